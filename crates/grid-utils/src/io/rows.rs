//! Reading a [`Grid`] of characters, with a token for each row, in `input!`. `read!` shares the
//! helpers `allocate`, `checked` and `decode`.

use super::{reject::unexpected, tokens::with_token};
use crate::{require, Cell, Grid, Size};
use proconio::source::{Readable, RuntimeReadable, Source};
use std::{io::BufRead, marker::PhantomData};

impl<T: Cell> Grid<T> {
    /// Reads only the rows of a grid whose size is known. That is O(cells). Memory grows with the rows
    /// that arrive, not with the size claimed, and a grid of over 2³⁰ cells is rejected.
    ///
    /// ```
    /// use grid_utils::Grid;
    /// use proconio::{input, source::once::OnceSource};
    ///
    /// input! { from OnceSource::from("2 ab cd"), n: usize, square: with Grid::<char>::of(n, n) }
    /// assert_eq!(square.transpose().to_string(), "ac\nbd");
    /// ```
    pub fn of(rows: usize, cols: usize) -> impl RuntimeReadable<Output = Grid<T>> {
        Grid::sized(Size::new(rows, cols))
    }

    /// As [`Grid::of`], for a [`Size`].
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

impl<T: Cell> Readable for Grid<T> {
    type Output = Grid<T>;
    fn read<R: BufRead, S: Source<R>>(source: &mut S) -> Grid<T> {
        let size = Size::read(source);
        read_rows(source, size)
    }
}

/// The reader that [`Grid::sized`] returns.
struct Rows<T>(Size, PhantomData<T>);

impl<T: Cell> RuntimeReadable for Rows<T> {
    type Output = Grid<T>;
    fn read<R: BufRead, S: Source<R>>(self, source: &mut S) -> Grid<T> {
        read_rows(source, self.0)
    }
}

fn read_rows<R: BufRead, T: Cell>(source: &mut impl Source<R>, size: Size) -> Grid<T> {
    let mut text = allocate(size);
    while text.len() < size.area() {
        with_token(source, "a row", |row| {
            text.extend(checked::<T>(row.as_bytes(), size.cols, "cell"))
        });
    }
    decode(size, text)
}

/// Returns `word` if it has exactly `width` bytes and each is a valid `T`. Otherwise rejects it.
/// `what` is the error message's word for a `T`, such as "cell" or "move".
pub fn checked<'a, T: Cell>(word: &'a [u8], width: usize, what: &str) -> &'a [u8] {
    // Unlike `all`, `fold` has no early exit, so the compiler can vectorise it.
    if word.len() == width && word.iter().fold(true, |all, &byte| all & T::accepts(byte)) {
        return word;
    }
    let word = String::from_utf8_lossy(word);
    match word.chars().find(|&c| !c.is_ascii() || !T::accepts(c as u8)) {
        Some(symbol) => unexpected(format_args!("a {what} in place of {symbol:?}"), &word),
        None => unexpected(format_args!("a word of {width} {what}(s)"), &word),
    }
}

/// Makes a grid from the concatenated bytes of its rows, each of which has passed [`checked`].
pub fn decode<T: Cell>(size: Size, text: Vec<u8>) -> Grid<T> {
    T::check(&text);
    Grid::from_vec(size, text.into_iter().map(T::from_byte).collect())
}

/// An empty vector for a grid's cells. It reserves at most 2²⁰ of them, since the input may claim a
/// wrong size. Rejects a grid of over 2³⁰ cells.
pub fn allocate<T>(size: Size) -> Vec<T> {
    let area = size.rows.saturating_mul(size.cols);
    require!(area <= 1 << 30, "a {size} grid has over 2^30 cells");
    Vec::with_capacity(area.min(1 << 20))
}
