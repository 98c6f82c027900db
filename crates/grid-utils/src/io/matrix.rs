//! Reading a [`Grid`] that has a token for each cell.

use super::input::gap;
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

#[inline(never)]
fn cells<W: Words, T: Read<W>>(words: &mut W, size: Size) -> Vec<T::Output> {
    let (mut cells, area) = (room(size), size.area());
    while cells.len() < area {
        // Every cell that has arrived is read in one go, which spares asking the reader for each.
        let any = words.quick(|bytes| {
            let (mut start, mut end) = (0, None);
            while cells.len() < area {
                let Some((cell, length)) = T::leading(&bytes[start..]) else { break };
                let Some(gap @ 1..) = gap(&bytes[start + length..]) else { break };
                cells.push(cell);
                (start, end) = (start + length + gap, Some(start + length));
            }
            Some(((), end?))
        });
        if any.is_none() {
            cells.push(T::read(words));
        }
    }
    cells
}

impl<W: Words, T: Read<W>> Read<W> for Matrix<T> {
    type Output = Grid<T::Output>;
    #[inline(always)]
    fn read(words: &mut W) -> Self::Output {
        let size = <Size as Read<W>>::read(words);
        Self::read_rows(words, size)
    }
}

impl<W: Words, T: Read<W>> ReadRows<W> for Matrix<T> {
    type Output = Grid<T::Output>;
    #[inline(always)]
    fn read_rows(words: &mut W, size: Size) -> Self::Output {
        Grid::from_vec(size, cells::<W, T>(words, size))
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
        let mut cells = room(self.0);
        (0..self.0.area()).for_each(|_| cells.push(T::read(source)));
        Grid::from_vec(self.0, cells)
    }
}
