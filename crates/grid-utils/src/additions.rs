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
    changes: Grid<i64>,
}

impl Additions {
    /// With nothing added yet. O(cells).
    pub fn new(size: Size) -> Additions {
        let changes = Grid::filled(size, 0);
        Additions { changes }
    }

    /// Adds `amount` to each cell in `area`. O(1).
    ///
    /// # Panics
    /// If it is not wholly inside the grid.
    #[track_caller]
    pub fn add(&mut self, area: impl Area, amount: i64) {
        let (start, end) = area.corners(self.changes.size());
        for (row, amount) in [(start.row, amount), (end.row, -amount)] {
            for (col, amount) in [(start.col, amount), (end.col, -amount)] {
                if let Some(change) = self.changes.get_mut(Pos::new(row, col)) {
                    *change += amount;
                }
            }
        }
    }

    /// All that was added to each cell. O(cells).
    #[must_use]
    pub fn totals(mut self) -> Grid<i64> {
        let mut above = vec![0; self.changes.size().cols];
        for row in self.changes.cells_mut().chunks_mut(above.len().max(1)) {
            let mut so_far = 0;
            for (cell, above) in row.iter_mut().zip(&mut above) {
                so_far += *cell;
                *above += so_far;
                *cell = *above;
            }
        }
        self.changes
    }
}
