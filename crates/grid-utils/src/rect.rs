use crate::{Pos, Size};

/// A rectangle of at least one cell, anywhere on the plane.
///
/// ```
/// use grid_utils::{Pos, Rect, Size};
///
/// let rect = Rect::bounding([Pos::new(1, 2), Pos::new(3, 3)]).unwrap();
/// assert_eq!(rect.size(), Size::new(3, 2));
/// assert_eq!(rect.margins(Size::new(4, 6)), [1, 0, 2, 2]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rect {
    min: Pos,
    max: Pos,
}

impl Rect {
    /// The smallest rectangle that holds all `points`, or `None` if there are none. O(points).
    pub fn bounding(points: impl IntoIterator<Item = Pos>) -> Option<Rect> {
        let cells = points.into_iter().map(|pos| Rect { min: pos, max: pos });
        cells.reduce(|a, b| Rect {
            min: Pos::new(a.min.row.min(b.min.row), a.min.col.min(b.min.col)),
            max: Pos::new(a.max.row.max(b.max.row), a.max.col.max(b.max.col)),
        })
    }

    /// The first cell in reading order. O(1).
    pub fn top_left(self) -> Pos {
        self.min
    }

    /// The last cell in reading order. O(1).
    pub fn bottom_right(self) -> Pos {
        self.max
    }

    /// The height and width. O(1).
    pub fn size(self) -> Size {
        let span = self.max - self.min;
        Size::new(span.row as usize + 1, span.col as usize + 1)
    }

    /// Whether `pos` is one of the cells. O(1).
    pub fn contains(self, pos: Pos) -> bool {
        (self.min.row..=self.max.row).contains(&pos.row)
            && (self.min.col..=self.max.col).contains(&pos.col)
    }

    /// How many rows or columns of a grid lie above, below, left and right of the rectangle:
    /// the order of [`Dir::ALL`](crate::Dir::ALL). O(1).
    ///
    /// # Panics
    /// If the rectangle is not wholly inside the grid.
    pub fn margins(self, grid: Size) -> [usize; 4] {
        let Rect { min, max } = self;
        let inside = grid.contains(min) && grid.contains(max);
        assert!(inside, "{min} to {max} is outside the {grid} grid");
        let below = grid.rows - 1 - max.row as usize;
        let right = grid.cols - 1 - max.col as usize;
        [min.row as usize, below, min.col as usize, right]
    }
}
