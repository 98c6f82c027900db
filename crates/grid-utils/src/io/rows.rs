//! Reading a [`Grid`] of characters.

use super::read::{ended, foreign, Read, ReadRows, Words};
use super::{input::text, reject::unexpected};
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
        let (mut rows, area) = (room(size), size.area());
        while rows.len() < area {
            match words.word() {
                Some(row) if row.len() == size.cols => rows.extend_from_slice(row),
                row => {
                    // A fault in an earlier row is named first.
                    decode::<T>(rows, size.cols, "cell");
                    refuse::<T>(row.unwrap_or_else(|| ended("a row")), size.cols, "cell")
                }
            }
        }
        Grid::from_vec(size, decode(rows, size.cols, "cell"))
    }
}

/// The cells of some rows that have this width. `what` names a cell in messages.
pub fn decode<T: Cell>(rows: Vec<u8>, width: usize, what: &str) -> Vec<T> {
    // Without an early exit, the compiler checks many bytes at once.
    let is_known = |bytes: &[u8]| bytes.iter().fold(true, |all, &byte| all & T::accepts(byte));
    if !is_known(&rows) {
        refuse::<T>(rows.chunks(width).find(|row| !is_known(row)).unwrap(), width, what);
    }
    T::check(&rows);
    rows.into_iter().map(T::from_byte).collect()
}

/// Rejects a word for an unknown character, or else for its width.
#[cold]
pub fn refuse<T: Cell>(word: &[u8], width: usize, what: &str) -> ! {
    match text(word).chars().find(|&c| !c.is_ascii() || !T::accepts(c as u8)) {
        Some(symbol) => unexpected(format_args!("a {what} in place of {symbol:?}"), word),
        None => unexpected(format_args!("a word of {width} {what}(s)"), word),
    }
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
    let area = size.rows.saturating_mul(size.cols);
    require!(area <= MOST_CELLS, "a {size} grid has over 2^30 cells");
    Vec::with_capacity(area.min(TRUSTED_CELLS))
}

struct Rows<T>(Size, PhantomData<T>);

impl<T: Cell> RuntimeReadable for Rows<T> {
    type Output = Grid<T>;
    fn read<R: BufRead, S: Source<R>>(self, source: &mut S) -> Grid<T> {
        Grid::read_rows(&mut foreign(source), self.0)
    }
}
