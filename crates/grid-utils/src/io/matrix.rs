//! Reading a [`Grid`] that has a token for each cell.

use super::read::{Of, Read, ReadRows, Words};
use super::rows::room;
use crate::{Grid, Input, Size};
use proconio::source::{Readable, RuntimeReadable, Source};
use std::{io::BufRead, marker::PhantomData};

/// Reads `rows cols` and then a token for each cell, as a [`Grid`]. `T` is anything that `input!`
/// reads, such as `i64`, `f64` or `Usize1`. Its limits are those of [`Grid::sized`].
///
/// A `Grid<u8>` always prints as text, so use a wider type for numbers that are to be printed.
pub struct Matrix<T>(Size, PhantomData<T>);

impl<T: Readable> Matrix<T> {
    /// Reads the cells of a grid whose size is known, as `Matrix<T>[rows, cols]` does in `read!`.
    /// O(bytes).
    pub fn sized(size: Size) -> impl RuntimeReadable<Output = Grid<T::Output>> {
        Matrix::<T>(size, PhantomData)
    }
}

#[inline(always)]
fn matrix<T>(size: Size, mut cell: impl FnMut() -> T) -> Grid<T> {
    let mut cells = room(size);
    for _ in 0..size.area() {
        cells.push(cell());
    }
    Grid::from_vec(size, cells)
}

impl<W: Words, T: Read<W>> Read<W> for Matrix<T> {
    type Output = Grid<T::Output>;
    fn read(words: &mut W) -> Self::Output {
        let size = <Size as Read<W>>::read(words);
        Self::read_rows(words, size)
    }
}

impl<W: Words, T: Read<W>> ReadRows<W> for Matrix<T> {
    type Output = Grid<T::Output>;
    fn read_rows(words: &mut W, size: Size) -> Self::Output {
        matrix(size, || T::read(words))
    }
}

/// What `Of::read_rows` falls back on, for cells that only proconio reads.
pub trait RowsByProconio<T: Readable> {
    fn read_rows<R: BufRead>(input: &mut Input<R>, size: Size) -> Grid<T::Output> {
        Matrix::<T>::sized(size).read(input)
    }
}

impl<T: Readable> RowsByProconio<T> for Of<Matrix<T>> {}

impl<T: Readable> Readable for Matrix<T> {
    type Output = Grid<T::Output>;
    fn read<R: BufRead, S: Source<R>>(source: &mut S) -> Self::Output {
        Self::sized(<Size as Readable>::read(source)).read(source)
    }
}

impl<T: Readable> RuntimeReadable for Matrix<T> {
    type Output = Grid<T::Output>;
    fn read<R: BufRead, S: Source<R>>(self, source: &mut S) -> Self::Output {
        matrix(self.0, || T::read(source))
    }
}
