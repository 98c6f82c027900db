use crate::{Cell, Pos, Positions, Size};
use std::{fmt, ops};

/// A rectangle of cells in one flat vector, indexed by [`Pos`].
///
/// In `input!`, `Grid<T>` reads `rows cols` and then the rows, one character per [`Cell`];
/// [`Grid::sized`] reads the rows alone, which is what `Display` prints.
///
/// ```
/// use grid_utils::{Grid, Input, Pos};
/// use proconio::input;
///
/// input! { from Input::from("2 3  S.# ..G"), mut maze: Grid<char> }
/// assert_eq!(maze.find(&'G'), Some(Pos::new(1, 2)));
/// assert_eq!(maze.get(Pos::new(0, 3)), None);
/// maze[Pos::new(0, 1)] = '*';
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
        assert_eq!(cells.len(), size.area(), "cells in a {size} grid");
        Grid { size, cells }
    }

    /// The height and width. O(1).
    pub fn size(&self) -> Size {
        self.size
    }

    /// The cell at `pos`, or `None` outside the grid. O(1).
    pub fn get(&self, pos: Pos) -> Option<&T> {
        self.cells.get(self.index_of(pos)?)
    }

    /// As [`Grid::get`], for changing the cell.
    pub fn get_mut(&mut self, pos: Pos) -> Option<&mut T> {
        let index = self.index_of(pos)?;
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

    /// The rows, from the top. O(1) each.
    pub fn rows(&self) -> impl Iterator<Item = &[T]> {
        let Size { rows, cols } = self.size;
        (0..rows).map(move |row| &self.cells[row * cols..][..cols])
    }

    /// Every position, in reading order, without borrowing the grid. O(1) each.
    pub fn positions(&self) -> Positions {
        self.size.positions()
    }

    /// The first position in reading order that holds `cell`. O(cells).
    pub fn find(&self, cell: &T) -> Option<Pos>
    where
        T: PartialEq,
    {
        self.find_all(cell).next()
    }

    /// Every position that holds `cell`, in reading order. O(cells).
    pub fn find_all<'a>(&'a self, cell: &'a T) -> impl Iterator<Item = Pos> + 'a
    where
        T: PartialEq,
    {
        self.positions().filter(move |&pos| self[pos] == *cell)
    }

    /// How many cells equal `cell`. O(cells).
    pub fn count(&self, cell: &T) -> usize
    where
        T: PartialEq,
    {
        let Some(last) = self.cells.len().checked_sub(16) else {
            return self.cells.iter().filter(|&other| other == cell).count();
        };
        // Blocks of one length, summed by this plain loop, become vector code.
        let count = |block: &[T], mask: &[u8]| {
            let mut sum = 0;
            for i in 0..16 {
                sum += (block[i] == *cell) as u8 & mask[i];
            }
            sum as usize
        };
        // The last block overlaps the one before it, so its mask hides what is counted there.
        const MASKS: &[u8; 32] = b"00000000000000001111111111111111";
        let (blocks, rest) = (self.cells.chunks_exact(16), self.cells.len() % 16);
        let whole: usize = blocks.map(|block| count(block, &[1; 16])).sum();
        whole + count(&self.cells[last..][..16], &MASKS[rest..][..16])
    }

    /// A grid of the same size with `f` applied to each cell. O(cells).
    pub fn map<U>(&self, f: impl FnMut(&T) -> U) -> Grid<U> {
        Grid::from_vec(self.size, self.cells.iter().map(f).collect())
    }

    fn index_of(&self, pos: Pos) -> Option<usize> {
        let inside = self.size.contains(pos);
        inside.then(|| pos.row as usize * self.size.cols + pos.col as usize)
    }
}

impl<T: Clone> Grid<T> {
    /// The grid with its rows as columns. O(cells).
    pub fn transpose(&self) -> Grid<T> {
        self.turned(|pos| Pos::new(pos.col, pos.row))
    }

    /// The grid after a quarter turn clockwise. O(cells).
    pub fn rotate_right(&self) -> Grid<T> {
        self.turned(|pos| Pos::new(self.size.rows as i64 - 1 - pos.col, pos.row))
    }

    /// The grid after a quarter turn anticlockwise. O(cells).
    pub fn rotate_left(&self) -> Grid<T> {
        self.turned(|pos| Pos::new(pos.col, self.size.cols as i64 - 1 - pos.row))
    }

    fn turned(&self, source: impl Fn(Pos) -> Pos) -> Grid<T> {
        let size = Size::new(self.size.cols, self.size.rows);
        Grid::from_fn(size, |pos| self[source(pos)].clone())
    }
}

impl<T> ops::Index<Pos> for Grid<T> {
    type Output = T;

    #[track_caller]
    fn index(&self, pos: Pos) -> &T {
        let Some(cell) = self.get(pos) else {
            outside(pos, self.size)
        };
        cell
    }
}

impl<T> ops::IndexMut<Pos> for Grid<T> {
    #[track_caller]
    fn index_mut(&mut self, pos: Pos) -> &mut T {
        let size = self.size;
        let Some(cell) = self.get_mut(pos) else {
            outside(pos, size)
        };
        cell
    }
}

#[cold]
#[track_caller]
pub(crate) fn outside(pos: Pos, size: Size) -> ! {
    panic!("{pos} is outside the {size} grid")
}

/// Prints the rows with line breaks between them, and none after the last.
impl<T: Cell> fmt::Display for Grid<T> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let line = |row: &[T]| row.iter().map(|cell| cell.to_byte() as char).collect();
        f.write_str(&self.rows().map(line).collect::<Vec<String>>().join("\n"))
    }
}
