//! `Grid`, a rectangle of cells: making, indexing, iterating and printing. Other modules add
//! methods to it for reading, searching, walking, reshaping and summing.

use crate::{Cell, Pos, Positions, Rect, Size, Windows};
use std::{fmt, ops};

/// A rectangle of cells in one flat vector, indexed as `grid[pos]`, `grid[(row, col)]` or
/// `grid[row][col]`.
///
/// In `input!`, `Grid<T>` reads `rows cols` and then the rows, one character per [`Cell`];
/// [`Grid::of`] reads the rows alone, which is what `Display` prints. For numbers with spaces
/// between them, see [`Matrix`](crate::Matrix).
///
/// ```
/// use grid_utils::{Grid, Pos};
/// use proconio::{input, source::once::OnceSource};
///
/// input! { from OnceSource::from("2 3  S.# ..G"), mut maze: Grid<char> }
/// assert_eq!(maze.find(&'G'), Some(Pos::new(1, 2)));
/// assert_eq!(maze.get(Pos::new(0, 3)), None);
/// maze[(0, 1)] = '*';
/// assert_eq!(maze.to_string(), "S*#\n..G");
/// ```
///
/// # Panics
/// Indexing outside the grid panics, and names the position and the size.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Grid<T> {
    size: Size,
    cells: Vec<T>,
}

impl<T> Grid<T> {
    /// A grid with `cell` everywhere. O(cells). Panics as [`Size::area`].
    pub fn filled(size: Size, cell: T) -> Grid<T>
    where
        T: Clone,
    {
        Grid::from_vec(size, vec![cell; size.area()])
    }

    /// A grid with `cell(pos)` at each position, called in reading order. O(cells).
    /// Panics as [`Size::area`].
    pub fn from_fn(size: Size, cell: impl FnMut(Pos) -> T) -> Grid<T> {
        Grid::from_vec(size, size.positions().map(cell).collect())
    }

    /// A grid of these cells, taken in reading order. O(1).
    ///
    /// # Panics
    /// If there are not exactly `size.area()` of them.
    pub fn from_vec(size: Size, cells: Vec<T>) -> Grid<T> {
        assert!(cells.len() == size.area(), "{} cells in a {size} grid", cells.len());
        Grid { size, cells }
    }

    /// A grid of these rows, such as a `Vec<Vec<T>>`. O(cells).
    ///
    /// # Panics
    /// If they differ in length.
    #[track_caller]
    pub fn from_rows(rows: impl IntoIterator<Item = impl IntoIterator<Item = T>>) -> Grid<T> {
        let mut size = Size::new(0, 0);
        let mut cells = Vec::new();
        for row in rows {
            cells.extend(row);
            let length = cells.len() - size.area();
            assert!(
                size.rows == 0 || length == size.cols,
                "row {} has {length} cells, not {}",
                size.rows,
                size.cols
            );
            size = Size::new(size.rows + 1, length);
        }
        Grid::from_vec(size, cells)
    }

    /// The rectangle of all cells. O(1).
    ///
    /// # Panics
    /// If there are none.
    pub fn bounds(&self) -> Rect {
        assert!(!self.cells.is_empty(), "an empty grid has no bounds");
        Rect::new(Pos::ORIGIN, (self.size.rows - 1, self.size.cols - 1))
    }

    /// The height and width. O(1).
    pub fn size(&self) -> Size {
        self.size
    }

    /// The number of rows. O(1).
    pub fn height(&self) -> usize {
        self.size.rows
    }

    /// The number of columns. O(1).
    pub fn width(&self) -> usize {
        self.size.cols
    }

    /// Whether a cell is in the first or the last row or column. O(1).
    pub fn is_on_border(&self, place: impl Place) -> bool {
        self.size.is_on_border(place)
    }

    /// The cell at a [`Pos`] or a `(row, col)`, or `None` outside the grid. O(1).
    pub fn get(&self, place: impl Place) -> Option<&T> {
        self.cells.get(self.index_of(place.into())?)
    }

    /// As [`Grid::get`], for changing the cell.
    pub fn get_mut(&mut self, place: impl Place) -> Option<&mut T> {
        let index = self.index_of(place.into())?;
        self.cells.get_mut(index)
    }

    /// All cells, in reading order. O(1).
    pub fn cells(&self) -> &[T] {
        &self.cells
    }

    /// As [`Grid::cells`], for changing them.
    pub fn cells_mut(&mut self) -> &mut [T] {
        &mut self.cells
    }

    /// One row. O(1).
    ///
    /// # Panics
    /// If there is no such row.
    #[track_caller]
    pub fn row(&self, row: usize) -> &[T] {
        &self[row]
    }

    /// As [`Grid::row`], for changing its cells.
    #[track_caller]
    pub fn row_mut(&mut self, row: usize) -> &mut [T] {
        &mut self[row]
    }

    /// Swaps two cells. O(1). It panics outside the grid.
    #[track_caller]
    pub fn swap(&mut self, a: impl Place, b: impl Place) {
        self.cells.swap(self.size.index(a), self.size.index(b));
    }

    /// The rows, from the top or from the bottom. O(1) each.
    pub fn rows(&self) -> impl DoubleEndedIterator<Item = &[T]> + ExactSizeIterator {
        let Size { rows, cols } = self.size;
        (0..rows).map(move |row| &self.cells[row * cols..][..cols])
    }

    /// As [`Grid::rows`], for changing their cells. O(rows).
    pub fn rows_mut(&mut self) -> impl DoubleEndedIterator<Item = &mut [T]> + ExactSizeIterator {
        let Size { rows, cols } = self.size;
        let mut slices: Vec<_> = self.cells.chunks_mut(cols.max(1)).collect();
        // A grid without columns still has its rows.
        slices.resize_with(rows, Default::default);
        slices.into_iter()
    }

    /// The columns from the left, each with its cells from the top. Both can be reversed. O(1) a cell.
    pub fn columns(
        &self,
    ) -> impl DoubleEndedIterator<Item = impl DoubleEndedIterator<Item = &T> + ExactSizeIterator>
           + ExactSizeIterator {
        let cols = self.size.cols;
        (0..cols).map(move |col| self.cells.iter().skip(col).step_by(cols))
    }

    /// Every cell with its position, in reading order. O(1) each.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (Pos, &T)> {
        self.positions().zip(&self.cells)
    }

    /// As [`Grid::iter`], for changing the cells.
    pub fn iter_mut(&mut self) -> impl Iterator<Item = (Pos, &mut T)> {
        self.positions().zip(&mut self.cells)
    }

    /// Every rectangle of this size that is inside, in reading order. O(1) each. [`Grid::crop`]
    /// gives the cells of one, and [`Sums::over`](crate::Sums::over) its sum.
    ///
    /// # Panics
    /// If `window` has no cells.
    pub fn windows(&self, window: Size) -> Windows {
        assert!(window.area() > 0, "a window needs a cell");
        // How many rows and columns a window's top left corner can be in.
        let rows = (self.size.rows + 1).saturating_sub(window.rows);
        let cols = (self.size.cols + 1).saturating_sub(window.cols);
        Windows {
            corners: Size::new(rows, cols).positions(),
            span: Pos::from((window.rows - 1, window.cols - 1)),
        }
    }

    /// Every position, in reading order, without borrowing the grid. O(1) each.
    pub fn positions(&self) -> Positions {
        self.size.positions()
    }

    /// A grid of the same size with `f` applied to each cell. O(cells).
    #[must_use]
    pub fn map<U>(&self, f: impl FnMut(&T) -> U) -> Grid<U> {
        Grid::from_vec(self.size, self.cells.iter().map(f).collect())
    }

    fn index_of(&self, pos: Pos) -> Option<usize> {
        self.size.contains(pos).then(|| self.size.index(pos))
    }
}

impl<T: PartialEq> Grid<T> {
    /// The first position in reading order that holds `cell`. O(cells).
    pub fn find(&self, cell: &T) -> Option<Pos> {
        // Find the block first, because `contains` compares many bytes at once and `position` does
        // not. That makes a search through a large maze about 5% faster.
        let start = 256 * self.cells.chunks(256).position(|block| block.contains(cell))?;
        let index = start + self.cells[start..].iter().position(|other| other == cell)?;
        Some((index / self.size.cols, index % self.size.cols).into())
    }

    /// Every position that holds `cell`, in reading order. O(cells).
    pub fn find_all<'a>(&'a self, cell: &'a T) -> impl Iterator<Item = Pos> + 'a {
        self.iter().filter(move |other| other.1 == cell).map(|(pos, _)| pos)
    }

    /// How many cells equal `cell`. O(cells).
    pub fn count(&self, cell: &T) -> usize {
        // Summing in a `u8`, 255 cells at a time, lets the compiler compare 16 cells at once.
        // `Iterator::count` widens each to 64 bits first, which is several times slower on bytes.
        let count = |block: &[T]| block.iter().fold(0, |sum, other| sum + u8::from(other == cell));
        self.cells.chunks(255).map(count).map(usize::from).sum()
    }
}

impl<T: Cell + PartialEq> Grid<T> {
    /// As [`Grid::find`], for a cell that must be there, such as a start.
    ///
    /// # Panics
    /// If there is none.
    #[track_caller]
    pub fn locate(&self, cell: &T) -> Pos {
        let Some(pos) = self.find(cell) else { panic!("the grid has no {:?}", cell.to_char()) };
        pos
    }
}

/// A cell of a grid: a [`Pos`], a reference to one, or `(row, col)`.
pub trait Place: Into<Pos> {}

impl Place for Pos {}

impl Place for &Pos {}

impl Place for (usize, usize) {}

impl<T, P: Place> ops::Index<P> for Grid<T> {
    type Output = T;

    #[track_caller]
    fn index(&self, place: P) -> &T {
        &self.cells[self.size.index(place)]
    }
}

impl<T, P: Place> ops::IndexMut<P> for Grid<T> {
    #[track_caller]
    fn index_mut(&mut self, place: P) -> &mut T {
        &mut self.cells[self.size.index(place)]
    }
}

/// `grid[row]` is a row, so that `grid[row][col]` is a cell.
impl<T> ops::Index<usize> for Grid<T> {
    type Output = [T];

    #[track_caller]
    fn index(&self, row: usize) -> &[T] {
        &self.cells[self.size.row_range(row)]
    }
}

impl<T> ops::IndexMut<usize> for Grid<T> {
    #[track_caller]
    fn index_mut(&mut self, row: usize) -> &mut [T] {
        &mut self.cells[self.size.row_range(row)]
    }
}

/// Prints the rows with line breaks between them, and none after the last. A `u8` prints as a
/// character, however it was read. A cell that is not visible text panics.
impl<T: Cell> fmt::Display for Grid<T> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut text = String::new();
        for (index, cell) in self.cells.iter().enumerate() {
            if index > 0 && index % self.size.cols == 0 {
                text.push('\n');
            }
            let symbol = cell.to_char();
            assert!(symbol >= ' ' || symbol == '\t', "a cell is no text; map it to a wider type");
            text.push(symbol);
        }
        f.write_str(&text)
    }
}
