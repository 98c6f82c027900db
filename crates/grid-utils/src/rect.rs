//! Rectangles of cells: `Rect`, the `Area` trait that also accepts ranges, and sliding windows.

use crate::{Pos, Positions, Size};
use std::ops::Bound::{Excluded, Included, Unbounded};
use std::ops::RangeBounds;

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
    /// The rectangle that has these cells at opposite corners. O(1).
    pub fn new(a: impl Into<Pos>, b: impl Into<Pos>) -> Rect {
        let (a, b) = (a.into(), b.into());
        Rect {
            min: Pos::new(a.row.min(b.row), a.col.min(b.col)),
            max: Pos::new(a.row.max(b.row), a.col.max(b.col)),
        }
    }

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

    /// Every cell, in reading order. O(1) each.
    pub fn positions(self) -> impl Iterator<Item = Pos> {
        self.size().positions().map(move |pos| pos + self.min)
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
        self.assert_inside(grid);
        let below = grid.rows - 1 - max.row as usize;
        let right = grid.cols - 1 - max.col as usize;
        [min.row as usize, below, min.col as usize, right]
    }

    #[track_caller]
    pub(crate) fn assert_inside(self, grid: Size) {
        let Rect { min, max } = self;
        let inside = grid.contains(min) && grid.contains(max);
        assert!(inside, "{} to {} is outside the {} grid", min, max, grid);
    }
}

/// A part of a grid: a [`Rect`], or a range of rows and one of columns, such as `(1..3, ..)`. Only
/// ranges can be empty.
pub trait Area {
    /// The half-open bounds: the top left cell, and the position just past the last row and column.
    /// Panics if the area is not inside the grid.
    #[doc(hidden)]
    fn corners(self, grid: Size) -> (Pos, Pos);
}

impl Area for Rect {
    #[track_caller]
    fn corners(self, grid: Size) -> (Pos, Pos) {
        self.assert_inside(grid);
        (self.min, self.max + Pos::new(1, 1))
    }
}

impl<Rows: RangeBounds<usize>, Cols: RangeBounds<usize>> Area for (Rows, Cols) {
    #[track_caller]
    fn corners(self, grid: Size) -> (Pos, Pos) {
        let (top, bottom) = half_open(self.0, grid.rows);
        let (left, right) = half_open(self.1, grid.cols);
        let is_inside = bottom <= grid.rows && right <= grid.cols;
        assert!(is_inside, "{:?} is outside the {} grid", (top..bottom, left..right), grid);
        // A reversed range counts as empty.
        ((top.min(bottom), left.min(right)).into(), (bottom, right).into())
    }
}

/// The range as `(start, end)`, with `end` excluded. A range with no end stops at `length`.
fn half_open(range: impl RangeBounds<usize>, length: usize) -> (usize, usize) {
    let start = match range.start_bound() {
        Included(&first) => first,
        Excluded(&before) => before.saturating_add(1),
        Unbounded => 0,
    };
    match range.end_bound() {
        Included(&last) => (start, last.saturating_add(1)),
        Excluded(&end) => (start, end),
        Unbounded => (start, length),
    }
}

/// The iterator of [`Grid::windows`](crate::Grid::windows). It borrows nothing.
#[derive(Clone, Debug)]
pub struct Windows {
    /// The top left corners of the remaining windows.
    pub(crate) corners: Positions,
    /// The offset from a window's top left cell to its bottom right one.
    pub(crate) span: Pos,
}

impl Iterator for Windows {
    type Item = Rect;

    fn next(&mut self) -> Option<Rect> {
        self.corners.next().map(|min| Rect::new(min, min + self.span))
    }
}
