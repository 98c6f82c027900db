//! `Size`, a grid's height and width, with bounds checks and iteration over its positions.

use crate::{Place, Pos};
use std::{fmt, ops};

/// The extent of a grid whose top left cell is [`Pos::ORIGIN`]. In `input!` it reads `rows cols`.
///
/// ```
/// use grid_utils::{Pos, Size};
///
/// let size = Size::new(2, 3);
/// assert!(!size.contains(Pos::new(0, 3)));
/// assert_eq!(size.positions().last(), Some(Pos::new(1, 2)));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Size {
    /// The height.
    pub rows: usize,
    /// The width.
    pub cols: usize,
}

impl Size {
    /// The size with this height and width.
    pub const fn new(rows: usize, cols: usize) -> Size {
        Size { rows, cols }
    }

    /// The number of cells. O(1).
    ///
    /// # Panics
    /// If that overflows `usize`.
    pub fn area(self) -> usize {
        self.rows.checked_mul(self.cols).expect("too many cells")
    }

    /// Whether `pos` is one of the cells. O(1).
    pub fn contains(self, pos: Pos) -> bool {
        // The casts turn negative numbers into huge ones, so one comparison checks both bounds.
        ((pos.row as u64) < self.rows as u64) & ((pos.col as u64) < self.cols as u64)
    }

    /// Whether a cell is in the first or the last row or column. O(1).
    pub fn is_on_border(self, place: impl Place) -> bool {
        let pos: Pos = place.into();
        self.contains(pos)
            && !(self.contains(pos - Pos::new(1, 1)) && self.contains(pos + Pos::new(1, 1)))
    }

    /// The number of a cell in reading order, from 0. O(1). It panics outside the grid.
    #[inline]
    #[track_caller]
    pub fn index(self, place: impl Place) -> usize {
        let pos = place.into();
        if !self.contains(pos) {
            panic_outside(pos, self);
        }
        pos.row as usize * self.cols + pos.col as usize
    }

    /// The indices of a row's cells.
    #[inline]
    #[track_caller]
    pub(crate) fn row_range(self, row: usize) -> ops::Range<usize> {
        assert!(row < self.rows, "row {} is outside the {} grid", row, self);
        row * self.cols..(row + 1) * self.cols
    }

    /// The cell that has this [`index`](Size::index). O(1). It panics if none has.
    #[track_caller]
    pub fn position(self, index: usize) -> Pos {
        assert!(index < self.area(), "cell {} is outside the {} grid", index, self);
        (index / self.cols, index % self.cols).into()
    }

    /// Every position, in reading order or backwards. O(1) each.
    ///
    /// # Panics
    /// As [`Size::area`].
    pub fn positions(self) -> Positions {
        Positions { next: Pos::ORIGIN, remaining: self.area(), cols: self.cols as i64 }
    }
}

#[cold]
#[track_caller]
fn panic_outside(pos: Pos, size: Size) -> ! {
    panic!("{} is outside the {} grid", pos, size)
}

/// Prints `rows x cols`.
impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} x {}", self.rows, self.cols)
    }
}

/// The iterator of [`Size::positions`]. It borrows nothing.
#[derive(Clone, Debug)]
pub struct Positions {
    next: Pos,
    remaining: usize,
    cols: i64,
}

impl Iterator for Positions {
    type Item = Pos;

    fn next(&mut self) -> Option<Pos> {
        self.remaining = self.remaining.checked_sub(1)?;
        let pos = self.next;
        self.next.col += 1;
        if self.next.col == self.cols {
            self.next = Pos::new(pos.row + 1, 0);
        }
        Some(pos)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.remaining, Some(self.remaining))
    }
}

impl DoubleEndedIterator for Positions {
    fn next_back(&mut self) -> Option<Pos> {
        self.remaining = self.remaining.checked_sub(1)?;
        // How far the last remaining position is from the start of `next`'s row.
        let ahead = self.next.col + self.remaining as i64;
        Some(Pos::new(self.next.row + ahead / self.cols, ahead % self.cols))
    }
}

impl ExactSizeIterator for Positions {}
