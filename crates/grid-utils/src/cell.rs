//! `Cell` and `Legend`, which map the characters of a grid to values and back.

/// A value that is written as one ASCII character, so that a [`Grid`] of it can be read and
/// printed. `char` and `u8` are cells as they stand; for a type of your own, see [`Legend`].
///
/// [`Grid`]: crate::Grid
pub trait Cell: Copy {
    /// Whether this character stands for a cell.
    fn accepts(byte: u8) -> bool;

    /// The cell that a character stands for. Only an accepted one is ever passed.
    fn from_byte(byte: u8) -> Self;

    /// The character that stands for this cell.
    fn to_byte(self) -> u8;

    /// The character to print. Only a `char` cell may go beyond ASCII. Any other non-ASCII cell
    /// gives NUL, for which printing a grid panics.
    #[doc(hidden)]
    fn to_char(self) -> char {
        Some(self.to_byte()).filter(u8::is_ascii).unwrap_or(0).into()
    }

    /// Rejects a grid whose characters are each valid but cannot be mixed, such as `U` and `^`.
    #[doc(hidden)]
    fn check(_grid: &[u8]) {}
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
/// assert_eq!(Tile::from_byte(b'x'), Tile::Wall);
/// assert!(!Tile::accepts(b'#'));
/// ```
pub trait Legend: Copy + PartialEq + 'static {
    /// Each character with its meaning.
    const LEGEND: &'static [(u8, Self)];

    /// The implementation of `Cell::check`.
    #[doc(hidden)]
    fn check_grid(_grid: &[u8]) {}
}

// The loops in `accepts` and `from_byte` are branchless, so that the compiler can vectorise the
// decoding of many cells. That speeds up every grid with a legend, and every word of moves.
impl<T: Legend> Cell for T {
    fn accepts(byte: u8) -> bool {
        T::LEGEND.iter().fold(false, |known, &(symbol, _)| known | same_letter(symbol, byte))
    }

    fn from_byte(byte: u8) -> T {
        let mut found = T::LEGEND[0].1;
        for &(symbol, cell) in T::LEGEND {
            // If the legend lists both cases of a letter (which differ by 0x20), the case must
            // match.
            let lists_both_cases = T::LEGEND.iter().any(|other| other.0 == symbol ^ 0x20);
            let hit = (symbol == byte) | (!lists_both_cases & same_letter(symbol, byte));
            found = if hit { cell } else { found };
        }
        found
    }

    fn to_byte(self) -> u8 {
        T::LEGEND.iter().find(|entry| entry.1 == self).expect("a cell is missing from its legend").0
    }

    fn check(grid: &[u8]) {
        T::check_grid(grid);
    }
}

/// Whether the bytes are equal, ignoring ASCII case. It is branchless.
fn same_letter(symbol: u8, byte: u8) -> bool {
    let case = symbol.is_ascii_alphabetic() as u8 * 0x20;
    symbol | case == byte | case
}

impl Cell for u8 {
    fn accepts(byte: u8) -> bool {
        byte.is_ascii()
    }

    fn from_byte(byte: u8) -> u8 {
        byte
    }

    fn to_byte(self) -> u8 {
        self
    }
}

/// Only ASCII is read, but any `char` is printed.
impl Cell for char {
    fn accepts(byte: u8) -> bool {
        byte.is_ascii()
    }

    fn from_byte(byte: u8) -> char {
        byte as char
    }

    fn to_byte(self) -> u8 {
        self.is_ascii().then_some(self as u8).expect("the cell is not ASCII")
    }

    fn to_char(self) -> char {
        self
    }
}
