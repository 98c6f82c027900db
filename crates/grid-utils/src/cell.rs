/// A value that is written as one ASCII character, so that a [`Grid`] of it can be read and
/// printed. `char` and `u8` are cells as they stand; for a type of your own, see [`Legend`].
///
/// [`Grid`]: crate::Grid
pub trait Cell: Copy {
    /// The cell that this character stands for, if any.
    fn from_byte(byte: u8) -> Option<Self>;

    /// The character that stands for this cell.
    fn to_byte(self) -> u8;
}

/// Makes a type a [`Cell`] by listing its characters. A letter that is not listed is tried in
/// the other case. Printing a value that is not listed panics.
///
/// ```
/// use grid_utils::{Cell, Legend};
///
/// #[derive(Clone, Copy, Debug, PartialEq)]
/// enum Tile { Free, Wall }
///
/// impl Legend for Tile {
///     const LEGEND: &'static [(u8, Tile)] = &[(b'.', Tile::Free), (b'X', Tile::Wall)];
/// }
///
/// assert_eq!(Tile::from_byte(b'x'), Some(Tile::Wall));
/// assert_eq!(Tile::from_byte(b'#'), None);
/// ```
pub trait Legend: Copy + PartialEq + 'static {
    /// Each character with its meaning.
    const LEGEND: &'static [(u8, Self)];
}

impl<T: Legend> Cell for T {
    fn from_byte(byte: u8) -> Option<T> {
        // No early exit, so that the compiler can decode many cells at once. The last match wins.
        let mut found = None;
        for &(symbol, cell) in T::LEGEND {
            if symbol.is_ascii_alphabetic() && symbol ^ 0x20 == byte {
                found = Some(cell);
            }
        }
        for &(symbol, cell) in T::LEGEND {
            if symbol == byte {
                found = Some(cell);
            }
        }
        found
    }

    fn to_byte(self) -> u8 {
        let entry = T::LEGEND.iter().find(|entry| entry.1 == self);
        entry.expect("a cell is missing from its legend").0
    }
}

impl Cell for u8 {
    fn from_byte(byte: u8) -> Option<u8> {
        byte.is_ascii().then_some(byte)
    }

    fn to_byte(self) -> u8 {
        self
    }
}

/// A `char` outside ASCII is printed as `?`.
impl Cell for char {
    fn from_byte(byte: u8) -> Option<char> {
        byte.is_ascii().then_some(byte as char)
    }

    fn to_byte(self) -> u8 {
        if self.is_ascii() {
            self as u8
        } else {
            b'?'
        }
    }
}
