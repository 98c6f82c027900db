//! How `read!` chooses the way to read a type. Some types have a way that needs an [`Input`]. Every
//! other type is read as `input!` reads it, by proconio's `Readable`.

use super::Input;
use crate::{Grid, Size};
use proconio::source::Readable;
use std::io::BufRead;

/// A type that is read from the bytes of an [`Input`], and not from tokens.
pub trait Read {
    type Output;
    fn read<R: BufRead>(input: &mut Input<R>) -> Self::Output;
}

/// `read!` calls `Dispatch::<T>::read`. Rust prefers an inherent function to a trait's, so that is the
/// one below if `T` implements `Read`, and otherwise the one of `ReadFallback`.
pub struct Dispatch<T>(T);

impl<T: Read> Dispatch<T> {
    pub fn read<R: BufRead>(input: &mut Input<R>) -> T::Output {
        T::read(input)
    }
}

/// What `Dispatch::read` falls back on.
pub trait ReadFallback<T> {
    #[inline(always)]
    fn read<R: BufRead>(input: &mut Input<R>) -> T::Output
    where
        T: Readable,
    {
        T::read(input)
    }
}

impl<T> ReadFallback<T> for Dispatch<T> {}

/// `read!` calls `Dispatch::<T>::read_rows` for `T[rows, cols]`, which falls back on this in the same way.
pub trait ReadRowsFallback {
    type Cell;
    fn read_rows<R: BufRead>(input: &mut Input<R>, size: Size) -> Grid<Self::Cell>;
}
