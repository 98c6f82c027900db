//! `Pos`, a signed position on a grid, and its arithmetic.

use crate::Dir;
use std::{fmt, ops};

/// A cell, or the offset between two cells. Rows grow downwards and columns rightwards, from 0.
///
/// Both parts are signed, so a step off a grid is an ordinary value that [`Grid::get`] answers
/// with `None`. Positions sort in reading order. Everything here is O(1) and overflows as `i64`
/// does. In `input!`, `Pos` reads `row col`; [`Pos1`] reads them counted from 1.
///
/// ```
/// use grid_utils::{Dir, Pos};
///
/// let pos = Pos::new(2, 3) + Dir::Up + Dir::Left.offset() * 5;
/// assert_eq!(pos.to_string(), "(1,-2)");
/// assert_eq!(pos.manhattan(Pos::ORIGIN), 3);
/// ```
///
/// [`Grid::get`]: crate::Grid::get
/// [`Pos1`]: crate::Pos1
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Pos {
    /// Counted from the top.
    pub row: i64,
    /// Counted from the left.
    pub col: i64,
}

impl Pos {
    /// The top left cell.
    pub const ORIGIN: Pos = Pos::new(0, 0);

    /// The steps up, down, left and right: the order of [`Dir::ALL`].
    pub const SIDES: [Pos; 4] = [Pos::new(-1, 0), Pos::new(1, 0), Pos::new(0, -1), Pos::new(0, 1)];

    /// The steps to the cells that share a side or a corner, in reading order.
    pub const KING: [Pos; 8] = [
        Pos::new(-1, -1),
        Pos::new(-1, 0),
        Pos::new(-1, 1),
        Pos::new(0, -1),
        Pos::new(0, 1),
        Pos::new(1, -1),
        Pos::new(1, 0),
        Pos::new(1, 1),
    ];

    /// A knight's moves, in reading order.
    pub const KNIGHT: [Pos; 8] = [
        Pos::new(-2, -1),
        Pos::new(-2, 1),
        Pos::new(-1, -2),
        Pos::new(-1, 2),
        Pos::new(1, -2),
        Pos::new(1, 2),
        Pos::new(2, -1),
        Pos::new(2, 1),
    ];

    /// The position in this row and column.
    pub const fn new(row: i64, col: i64) -> Pos {
        Pos { row, col }
    }

    /// The row and the column, as indices of other tables.
    ///
    /// # Panics
    /// If one is negative.
    #[track_caller]
    pub fn to_usize(self) -> (usize, usize) {
        assert!(self.row >= 0 && self.col >= 0, "{} is negative", self);
        (self.row as usize, self.col as usize)
    }

    /// The number of steps up, down, left or right that lead to `other`.
    pub fn manhattan(self, other: Pos) -> usize {
        (self.row.abs_diff(other.row) + self.col.abs_diff(other.col)) as usize
    }

    /// The positions that share a side with this one, in the order of [`Dir::ALL`].
    #[inline]
    pub fn neighbours4(self) -> [Pos; 4] {
        // `Dir::ALL.map` is not always inlined, which makes a search that calls this a third
        // slower.
        let [up, down, left, right] = Dir::ALL;
        [self + up, self + down, self + left, self + right]
    }

    /// The positions that share a side or a corner with this one, in reading order.
    pub fn neighbours8(self) -> [Pos; 8] {
        Pos::KING.map(|step| self + step)
    }
}

/// From `(row, col)`.
impl From<(usize, usize)> for Pos {
    fn from((row, col): (usize, usize)) -> Pos {
        Pos::new(row as i64, col as i64)
    }
}

impl From<&Pos> for Pos {
    fn from(pos: &Pos) -> Pos {
        *pos
    }
}

/// What can be added to a [`Pos`]: another `Pos`, a [`Dir`], or `(rows, cols)`, which may be
/// negative. Signed pairs implement this trait but not `Into<Pos>`, so that a literal such as `(0,
/// 1)` is still inferred as a pair of `usize` where a position is wanted.
pub trait Offset {
    /// The rows and columns that it adds.
    fn to_pos(self) -> Pos;
}

impl<T: Into<Pos>> Offset for T {
    fn to_pos(self) -> Pos {
        self.into()
    }
}

macro_rules! signed_pairs {
    ($($integer:ty)*) => {$(
        impl Offset for ($integer, $integer) {
            fn to_pos(self) -> Pos { Pos::new(self.0 as _, self.1 as _) }
        }
    )*};
}
signed_pairs!(i32 i64 isize);

impl<T: Offset> ops::Add<T> for Pos {
    type Output = Pos;
    fn add(self, by: T) -> Pos {
        let by = by.to_pos();
        Pos::new(self.row + by.row, self.col + by.col)
    }
}

impl<T: Offset> ops::Sub<T> for Pos {
    type Output = Pos;
    fn sub(self, by: T) -> Pos {
        self + -by.to_pos()
    }
}

impl<T: Offset> ops::Add<T> for &Pos {
    type Output = Pos;
    fn add(self, by: T) -> Pos {
        *self + by
    }
}

impl<T: Offset> ops::Sub<T> for &Pos {
    type Output = Pos;
    fn sub(self, by: T) -> Pos {
        *self - by
    }
}

impl<T: Offset> ops::AddAssign<T> for Pos {
    fn add_assign(&mut self, by: T) {
        *self = *self + by;
    }
}

impl<T: Offset> ops::SubAssign<T> for Pos {
    fn sub_assign(&mut self, by: T) {
        *self = *self - by;
    }
}

impl ops::Mul<i64> for Pos {
    type Output = Pos;
    fn mul(self, by: i64) -> Pos {
        Pos::new(self.row * by, self.col * by)
    }
}

impl ops::Neg for Pos {
    type Output = Pos;
    fn neg(self) -> Pos {
        self * -1
    }
}

/// Prints `(row,col)`.
impl fmt::Display for Pos {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "({},{})", self.row, self.col)
    }
}
