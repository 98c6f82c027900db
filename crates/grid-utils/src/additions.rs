//! `Additions`, a two-dimensional difference array.

use crate::{Area, Grid, Pos, Size};

/// Additions to whole rectangles of a grid of zeros, each in O(1): the inverse of [`Grid::sums`].
/// The totals overflow as `i64` does.
///
/// ```
/// use grid_utils::{Additions, Rect, Size};
///
/// let mut paint = Additions::new(Size::new(1, 3));
/// paint.add(Rect::new((0, 0), (0, 1)), 5);
/// paint.add(Rect::new((0, 1), (0, 2)), -1);
/// assert_eq!(paint.totals().cells(), [5, 4, -1]);
/// ```
#[derive(Clone, Debug)]
pub struct Additions {
    /// Each entry is added to its own cell, and to every cell that is neither above nor left of it.
    differences: Grid<i64>,
}

impl Additions {
    /// A grid of zeros of this size. O(cells).
    pub fn new(size: Size) -> Additions {
        let differences = Grid::filled(size, 0);
        Additions { differences }
    }

    /// Adds `amount` to each cell in `area`. O(1).
    ///
    /// # Panics
    /// If `area` is not wholly inside the grid.
    #[track_caller]
    pub fn add(&mut self, area: impl Area, amount: i64) {
        let (start, end) = area.corners(self.differences.size());
        // Inclusion-exclusion on the four corners. A corner outside the grid would affect no cell.
        for (row, amount) in [(start.row, amount), (end.row, -amount)] {
            for (col, amount) in [(start.col, amount), (end.col, -amount)] {
                if let Some(change) = self.differences.get_mut(Pos::new(row, col)) {
                    *change += amount;
                }
            }
        }
    }

    /// The sum of all that was added to each cell. O(cells).
    #[must_use]
    pub fn totals(mut self) -> Grid<i64> {
        // The totals are the prefix sums of the differences. `above` has the previous row's totals.
        let mut above = vec![0; self.differences.size().cols];
        for row in self.differences.cells_mut().chunks_mut(above.len().max(1)) {
            let mut row_sum = 0;
            for (cell, above) in row.iter_mut().zip(&mut above) {
                row_sum += *cell;
                *above += row_sum;
                *cell = *above;
            }
        }
        self.differences
    }
}
