//! `Torus`, for movement that wraps around the edges of a grid.

use crate::{Offset, Pos, Size};

/// A grid whose opposite edges are joined. Everything here is O(1).
///
/// ```
/// use grid_utils::{Dir, Pos, Size, Torus};
///
/// let torus = Torus::new(Size::new(15, 15));
/// assert_eq!(torus.step(Pos::ORIGIN, Dir::Up), Pos::new(14, 0));
/// assert_eq!(torus.distance(Pos::ORIGIN, Pos::new(14, 8)), 1 + 7);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Torus {
    size: Size,
}

impl Torus {
    /// The torus of this size.
    ///
    /// # Panics
    /// If it has no cells.
    pub const fn new(size: Size) -> Torus {
        assert!(size.rows > 0 && size.cols > 0, "a torus needs a cell");
        Torus { size }
    }

    /// The height and width.
    pub const fn size(self) -> Size {
        self.size
    }

    /// The cell that `pos` lands on, however far outside it is.
    #[must_use]
    pub fn wrap(self, pos: Pos) -> Pos {
        let (rows, cols) = (self.size.rows as i64, self.size.cols as i64);
        Pos::new(pos.row.rem_euclid(rows), pos.col.rem_euclid(cols))
    }

    /// The cell after one step, which is a [`Dir`](crate::Dir) or any offset.
    #[must_use]
    pub fn step(self, from: Pos, step: impl Offset) -> Pos {
        self.wrap(from + step)
    }

    /// The fewest steps up, down, left or right between two cells.
    pub fn distance(self, a: Pos, b: Pos) -> usize {
        let gap = self.wrap(a - b);
        let (down, right) = (gap.row as usize, gap.col as usize);
        down.min(self.size.rows - down) + right.min(self.size.cols - right)
    }
}
