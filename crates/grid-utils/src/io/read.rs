//! How `read!` chooses a parser for a type, at compile time. A type that implements `Read` is
//! parsed straight from an [`Input`]. Any other type is parsed by proconio's `Readable`, as in
//! `input!`.
//!
//! Stable Rust has no specialisation, so this uses a relative of autoref specialisation: an
//! inherent function takes priority over a trait's function of the same name.

use super::Input;
use crate::{Grid, Size};
use proconio::source::Readable;
use std::io::BufRead;

/// A type that has its own parser on an [`Input`], which can see its bytes and line breaks.
pub trait Read {
    type Output;
    fn read<R: BufRead>(input: &mut Input<R>) -> Self::Output;
}

/// `read!` calls `Dispatch::<T>::read`. That resolves to the inherent function below if `T`
/// implements `Read`, and otherwise to [`ReadFallback::read`].
pub struct Dispatch<T>(T);

impl<T: Read> Dispatch<T> {
    pub fn read<R: BufRead>(input: &mut Input<R>) -> T::Output {
        T::read(input)
    }
}

/// The fallback for `Dispatch::read`, which uses proconio's `Readable`.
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

/// The fallback for `Dispatch::<T>::read_rows`, which `read!` calls for `T[rows, cols]`. The
/// inherent versions are in `fast.rs` and `matrix.rs`.
pub trait ReadRowsFallback {
    type Cell;
    fn read_rows<R: BufRead>(input: &mut Input<R>, size: Size) -> Grid<Self::Cell>;
}
