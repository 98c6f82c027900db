//! Reading a [`Grid`] of characters.

use super::decode::{self, SMALL};
use super::read::{foreign, Read, ReadRows, Words};
use crate::{require, Cell, Grid, Size};
use proconio::source::{RuntimeReadable, Source};
use std::{io::BufRead, marker::PhantomData};

const MOST_CELLS: usize = 1 << 30;
/// Room for up to this many cells is reserved before they arrive.
const TRUSTED_CELLS: usize = 1 << 20;

impl<W: Words, T: Cell> Read<W> for Grid<T> {
    type Output = Grid<T>;
    #[inline(always)]
    fn read(words: &mut W) -> Grid<T> {
        let size = Size::read(words);
        Grid::read_rows(words, size)
    }
}

impl<W: Words, T: Cell> ReadRows<W> for Grid<T> {
    type Output = Grid<T>;
    #[inline(always)]
    fn read_rows(words: &mut W, size: Size) -> Grid<T> {
        let small = words.quick(
            #[inline(always)]
            |bytes| small_grid(bytes, size),
        );
        Grid::from_vec(size, small.unwrap_or_else(|| any_grid(words, size)))
    }
}

#[inline(always)]
fn small_grid<T: Cell>(bytes: &[u8], size: Size) -> Option<(Vec<T>, usize)> {
    let packed = &mut [0; 2 * SMALL];
    let end = decode::pack::<SMALL>(bytes, size, packed).filter(|_| T::accepts(bytes[0]))?;
    let mut cells = Box::new([T::from_byte(bytes[0]); SMALL]);
    decode::unpack(packed, &mut cells).then_some(())?;
    let mut cells = Vec::from(cells as Box<[T]>);
    cells.truncate(size.rows * size.cols);
    Some((cells, end))
}

#[inline(never)]
fn any_grid<T: Cell>(words: &mut impl Words, size: Size) -> Vec<T> {
    let (mut cells, area, seen) = (room(size), size.area(), &mut 0);
    while cells.len() < area {
        let row = words.token("a row");
        decode::word(row, size.cols, "cell", &mut cells);
        T::check(row, seen);
    }
    cells
}

impl<T: Cell> Grid<T> {
    /// Reads the rows of a grid whose size is known, as `Grid<T>[rows, cols]` does in `read!`. That
    /// is O(cells). Memory grows with the rows that arrive, not with the size claimed, and a grid of
    /// over 2³⁰ cells is rejected.
    ///
    /// ```
    /// use grid_utils::{Count, Grid, Input, Size};
    /// use proconio::input;
    ///
    /// let text = Input::from("2 ab cd");
    /// input! { from text, n: Count, square: with Grid::<char>::sized(Size::new(n, n)) }
    /// assert_eq!(square.transpose().to_string(), "ac\nbd");
    /// ```
    pub fn sized(size: Size) -> impl RuntimeReadable<Output = Grid<T>> {
        Rows(size, PhantomData)
    }

    /// The numbers that a grid of digits stands for. Any other cell is [`reject`](crate::reject)ed.
    /// O(cells).
    #[must_use]
    pub fn digits(&self) -> Grid<i64> {
        self.map(|cell| {
            let digit = cell.to_char().to_digit(10);
            require!(digit.is_some(), "expected a digit, found {:?}", cell.to_char());
            digit.unwrap_or(0).into()
        })
    }
}

/// An empty vector with room for a grid's first cells. It rejects a grid that is too large.
pub fn room<T>(size: Size) -> Vec<T> {
    Vec::with_capacity(area(size).min(TRUSTED_CELLS))
}

pub fn area(size: Size) -> usize {
    let area = size.rows.saturating_mul(size.cols);
    require!(area <= MOST_CELLS, "a {size} grid has over 2^30 cells");
    area
}

struct Rows<T>(Size, PhantomData<T>);

impl<T: Cell> RuntimeReadable for Rows<T> {
    type Output = Grid<T>;
    fn read<R: BufRead, S: Source<R>>(self, source: &mut S) -> Grid<T> {
        Grid::read_rows(&mut foreign(source), self.0)
    }
}
