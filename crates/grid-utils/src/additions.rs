use crate::{Area, Grid, Pos, Size};

/// Additions to whole rectangles of a grid of zeros, each in O(1): the mirror of [`Grid::sums`].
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
    /// What is added from each cell on, downwards and rightwards.
    differences: Grid<i64>,
}

impl Additions {
    /// With nothing added yet. O(cells).
    pub fn new(size: Size) -> Additions {
        let differences = Grid::filled(size, 0);
        Additions { differences }
    }

    /// Adds `amount` to each cell in `area`. O(1).
    ///
    /// # Panics
    /// If it is not wholly inside the grid.
    #[track_caller]
    pub fn add(&mut self, area: impl Area, amount: i64) {
        let (start, end) = area.corners(self.differences.size());
        for (row, amount) in [(start.row, amount), (end.row, -amount)] {
            for (col, amount) in [(start.col, amount), (end.col, -amount)] {
                if let Some(change) = self.differences.get_mut(Pos::new(row, col)) {
                    *change += amount;
                }
            }
        }
    }

    /// All that was added to each cell. O(cells).
    #[must_use]
    pub fn totals(mut self) -> Grid<i64> {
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
