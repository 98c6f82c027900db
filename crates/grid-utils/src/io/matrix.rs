//! `Matrix`, which reads a [`Grid`] that has a token for each cell, in `input!` and in `read!`.

use super::read::{Dispatch, Read, ReadRowsFallback};
use super::rows::allocate;
use super::tokens::BYTE_ORDER_MARK;
use crate::{Grid, Input, Size};
use proconio::source::{Readable, RuntimeReadable, Source};
use std::{io::BufRead, marker::PhantomData};

/// Reads `rows cols` and then a token for each cell, as a [`Grid`]. `T` is any type that `input!`
/// reads, such as `i64`, `f64` or `Usize1`. The limits are those of [`Grid::of`].
///
/// A `Grid<u8>` always prints as text, so use a wider type for numbers that are to be printed.
pub struct Matrix<T>(Size, PhantomData<T>);

impl<T: Readable> Matrix<T> {
    /// Reads only the cells of a grid whose size is known. O(bytes).
    ///
    /// ```
    /// use grid_utils::Matrix;
    /// use proconio::{input, source::once::OnceSource};
    ///
    /// input! { from OnceSource::from("2  1 2  3 4"), n: usize, a: with Matrix::<i64>::of(n, n) }
    /// assert_eq!(a[1], [3, 4]);
    /// ```
    pub fn of(rows: usize, cols: usize) -> impl RuntimeReadable<Output = Grid<T::Output>> {
        Self::sized(Size::new(rows, cols))
    }

    /// As [`Matrix::of`], for a [`Size`].
    pub fn sized(size: Size) -> impl RuntimeReadable<Output = Grid<T::Output>> {
        Matrix::<T>(size, PhantomData)
    }
}

#[inline(always)]
fn read_cells<T>(size: Size, mut read_cell: impl FnMut() -> T) -> Grid<T> {
    let mut cells = allocate(size);
    for _ in 0..size.area() {
        cells.push(read_cell());
    }
    Grid::from_vec(size, cells)
}

impl<T: Readable> Readable for Matrix<T> {
    type Output = Grid<T::Output>;
    fn read<R: BufRead, S: Source<R>>(source: &mut S) -> Self::Output {
        Self::sized(<Size as Readable>::read(source)).read(source)
    }
}

impl<T: Readable> RuntimeReadable for Matrix<T> {
    type Output = Grid<T::Output>;
    fn read<R: BufRead, S: Source<R>>(self, source: &mut S) -> Self::Output {
        let mut source = WithoutBom { source, first: String::new() };
        read_cells(self.0, || T::read(&mut source))
    }
}

/// Wraps a source of tokens and strips its leading byte-order mark, which proconio's own types
/// would fail to parse.
struct WithoutBom<S> {
    source: S,
    /// The first token, once it has been read.
    first: String,
}

impl<R: BufRead, S: Source<R>> Source<R> for WithoutBom<S> {
    fn next_token(&mut self) -> Option<&str> {
        if !self.first.is_empty() {
            return self.source.next_token();
        }
        while self.first.is_empty() {
            self.first = self.source.next_token()?.trim_start_matches(BYTE_ORDER_MARK).into();
        }
        Some(&self.first)
    }

    fn is_empty(&mut self) -> bool {
        self.source.is_empty()
    }
}

impl<T: Read> Read for Matrix<T> {
    type Output = Grid<T::Output>;
    fn read<R: BufRead>(input: &mut Input<R>) -> Self::Output {
        let size = <Size as Read>::read(input);
        Dispatch::<Self>::read_rows(input, size)
    }
}

impl<T: Read> Dispatch<Matrix<T>> {
    /// Reads `Matrix<T>[rows, cols]` in `read!`, where `T` has a fast parser, as integers do.
    pub fn read_rows<R: BufRead>(input: &mut Input<R>, size: Size) -> Grid<T::Output> {
        read_cells(size, || T::read(input))
    }
}

/// Reads `Matrix<T>[rows, cols]` in `read!` for any other `T`.
impl<T: Readable> ReadRowsFallback for Dispatch<Matrix<T>> {
    type Cell = T::Output;
    fn read_rows<R: BufRead>(input: &mut Input<R>, size: Size) -> Grid<T::Output> {
        Matrix::<T>::sized(size).read(input)
    }
}
