use crate::{Grid, Pos, Rect, Size};
use std::ops::{Add, Sub};

/// The sums of a grid's rectangles, each in O(1). It is made by [`Grid::sums`].
#[derive(Clone, Debug)]
pub struct Sums<T> {
    /// The sum of all that is above and to the left of each corner between cells.
    corners: Grid<T>,
}

impl<T: Copy + Default + Add<Output = T> + Sub<Output = T>> Grid<T> {
    /// The table of rectangle sums. The sum of all cells must fit in `T`. O(cells).
    #[must_use]
    pub fn sums(&self) -> Sums<T> {
        let size = Size::new(self.size().rows + 1, self.size().cols + 1);
        let mut corners = Vec::with_capacity(size.area());
        corners.resize(size.cols, T::default());
        for row in self.rows() {
            let mut so_far = T::default();
            corners.push(so_far);
            for &cell in row {
                so_far = so_far + cell;
                corners.push(corners[corners.len() - size.cols] + so_far);
            }
        }
        Sums {
            corners: Grid::from_vec(size, corners),
        }
    }
}

impl<T: Copy + Sub<Output = T>> Sums<T> {
    /// The sum of the cells in `rect`. O(1).
    ///
    /// # Panics
    /// If it is not wholly inside the grid.
    #[track_caller]
    pub fn over(&self, rect: Rect) -> T {
        let corners = &self.corners;
        rect.assert_inside(Size::new(corners.size().rows - 1, corners.size().cols - 1));
        let (start, end) = (rect.top_left(), rect.bottom_right() + Pos::new(1, 1));
        let left_of = |col| corners[Pos::new(end.row, col)] - corners[Pos::new(start.row, col)];
        left_of(end.col) - left_of(start.col)
    }
}
