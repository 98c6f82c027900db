//! Transposed, rotated, flipped, padded and cropped copies of a grid. Making one is O(cells).

use crate::{Grid, Pos, Rect, Size};

impl<T: Clone> Grid<T> {
    /// The grid with its rows as columns.
    #[must_use]
    pub fn transpose(&self) -> Grid<T> {
        self.remap_with_sides_swapped(|pos| Pos::new(pos.col, pos.row))
    }

    /// The grid after a quarter turn clockwise.
    #[must_use]
    pub fn rotate_right(&self) -> Grid<T> {
        self.remap_with_sides_swapped(|pos| {
            Pos::new(self.size().rows as i64 - 1 - pos.col, pos.row)
        })
    }

    /// The grid after a quarter turn anticlockwise.
    #[must_use]
    pub fn rotate_left(&self) -> Grid<T> {
        self.remap_with_sides_swapped(|pos| {
            Pos::new(pos.col, self.size().cols as i64 - 1 - pos.row)
        })
    }

    /// The grid with its top row at the bottom.
    #[must_use]
    pub fn flip_up_down(&self) -> Grid<T> {
        let last = self.size().rows as i64 - 1;
        self.remap(self.size(), |pos| Pos::new(last - pos.row, pos.col))
    }

    /// The grid with each row reversed.
    #[must_use]
    pub fn flip_left_right(&self) -> Grid<T> {
        let last = self.size().cols as i64 - 1;
        self.remap(self.size(), |pos| Pos::new(pos.row, last - pos.col))
    }

    /// The grid inside a border of `width` cells on every side.
    #[must_use]
    pub fn pad(&self, width: usize, border: T) -> Grid<T> {
        let size = Size::new(self.size().rows + 2 * width, self.size().cols + 2 * width);
        Grid::from_fn(size, |pos| self.get(pos - (width, width)).unwrap_or(&border).clone())
    }

    /// The cells in `rect`, in O(its cells).
    ///
    /// # Panics
    /// If it is not wholly inside the grid.
    #[must_use]
    #[track_caller]
    pub fn crop(&self, rect: Rect) -> Grid<T> {
        rect.assert_inside(self.size());
        self.remap(rect.size(), |pos| pos + rect.top_left())
    }

    /// As `remap`, with this grid's height and width swapped.
    fn remap_with_sides_swapped(&self, source: impl Fn(Pos) -> Pos) -> Grid<T> {
        self.remap(Size::new(self.size().cols, self.size().rows), source)
    }

    /// A grid of this `size` whose cell at `pos` is a copy of `self[source(pos)]`.
    fn remap(&self, size: Size, source: impl Fn(Pos) -> Pos) -> Grid<T> {
        Grid::from_fn(size, |pos| self[source(pos)].clone())
    }
}
