//! `Dir`, the four directions on a grid, with their turns and their spellings.

use crate::{require, Cell, Legend, Pos};
use std::{fmt, ops, str::FromStr};

/// One of the four directions, printed as `U`, `D`, `L` and `R`. Everything here is O(1).
///
/// It is read from those letters, from `NSWE` or from `^v<>`, in either case: by `try_from` for a
/// `char`, by `parse`, in `input!`, and as a grid's cell. A grid must not mix the three alphabets.
/// For a whole word, see [`Moves`](crate::Moves).
/// `dir as usize` is its place in [`Dir::ALL`], and it indexes any `[T; 4]` in that order.
///
/// ```
/// use grid_utils::{Dir, Pos};
///
/// assert_eq!(Dir::Up.turn_right(), Dir::Right);
/// assert_eq!(Pos::new(4, 4) + Dir::Up, Pos::new(3, 4));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Dir {
    /// Towards row 0.
    Up,
    /// Away from row 0.
    Down,
    /// Towards column 0.
    Left,
    /// Away from column 0.
    Right,
}

use Dir::{Down, Left, Right, Up};

impl Dir {
    /// Up, down, left, right.
    pub const ALL: [Dir; 4] = [Up, Down, Left, Right];

    /// What one step adds to a position.
    #[must_use]
    pub const fn offset(self) -> Pos {
        Pos::SIDES[self as usize]
    }

    /// The direction after half a turn.
    #[must_use]
    pub const fn opposite(self) -> Dir {
        [Down, Up, Right, Left][self as usize]
    }

    /// The direction after a quarter turn anticlockwise.
    #[must_use]
    pub const fn turn_left(self) -> Dir {
        [Left, Right, Down, Up][self as usize]
    }

    /// The direction after a quarter turn clockwise.
    #[must_use]
    pub const fn turn_right(self) -> Dir {
        self.turn_left().opposite()
    }
}

impl From<Dir> for Pos {
    fn from(dir: Dir) -> Pos {
        dir.offset()
    }
}

impl From<&Dir> for Pos {
    fn from(dir: &Dir) -> Pos {
        dir.offset()
    }
}

impl Legend for Dir {
    #[rustfmt::skip]
    const LEGEND: &'static [(u8, Dir)] = &[
        (b'U', Up), (b'D', Down), (b'L', Left), (b'R', Right),
        (b'N', Up), (b'S', Down), (b'W', Left), (b'E', Right),
        (b'^', Up), (b'v', Down), (b'<', Left), (b'>', Right),
    ];

    fn check_grid(grid: &[u8]) {
        // `LEGEND` lists the three alphabets in turn, with four entries each.
        let index = |byte| Dir::LEGEND.iter().position(|entry| entry.0.eq_ignore_ascii_case(byte));
        let mut alphabets = grid.iter().flat_map(index).map(|index| index / 4);
        let first = alphabets.next();
        require!(alphabets.all(|it| Some(it) == first), "the grid mixes alphabets of directions");
    }
}

impl<T> ops::Index<Dir> for [T; 4] {
    type Output = T;
    fn index(&self, dir: Dir) -> &T {
        &self[dir as usize]
    }
}

impl<T> ops::IndexMut<Dir> for [T; 4] {
    fn index_mut(&mut self, dir: Dir) -> &mut T {
        &mut self[dir as usize]
    }
}

impl fmt::Display for Dir {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        char::from(self.to_byte()).fmt(f)
    }
}

impl std::convert::TryFrom<char> for Dir {
    /// The character that is not a direction.
    type Error = char;

    fn try_from(symbol: char) -> Result<Dir, char> {
        let byte = u8::try_from(symbol).ok().filter(|&byte| Dir::accepts(byte));
        byte.map(Dir::from_byte).ok_or(symbol)
    }
}

impl FromStr for Dir {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Dir, &'static str> {
        // proconio reads a `Dir` by this function, and leaves a byte-order mark on the first token.
        let text = text.trim_start_matches('\u{feff}');
        let byte = text.bytes().next().filter(|&byte| text.len() == 1 && Dir::accepts(byte));
        byte.map(Dir::from_byte).ok_or("expected one of UDLR, NSWE or ^v<>")
    }
}
