//! How `read!` finds the way to read a type, and how proconio's `input!` reads this crate's types.

use super::{input::text, reject, Count, Input, Int, Moves, Pos1};
use crate::{Cell, Grid, Pos, Size};
use proconio::source::{Readable, Source};
use std::{fmt::Display, io::BufRead, marker::PhantomData};

/// A source of tokens: an [`Input`], or any source of proconio's.
pub trait Words {
    /// The next token, as bytes that have not been checked for being text.
    fn word(&mut self) -> Option<&[u8]>;

    /// Lets `read` try the bytes that have arrived, from the next token on. It returns a value and
    /// how many bytes it used. If it does not, or if no space follows those, nothing is read and
    /// the caller falls back on [`word`](Words::word), which also finds what is wrong.
    fn quick<T>(&mut self, _read: impl FnOnce(&[u8]) -> Option<(T, usize)>) -> Option<T> {
        None
    }

    /// The next token. `wanted` names it in the message if there is none.
    #[inline(always)]
    fn token(&mut self, wanted: impl Display) -> &[u8] {
        self.word().unwrap_or_else(move || ended(wanted))
    }
}

#[cold]
pub fn ended(wanted: impl Display) -> ! {
    reject(format_args!("expected {wanted}, but the input ended"))
}

/// A type that this crate reads by itself, from a source `W`.
pub trait Read<W> {
    type Output;
    fn read(words: &mut W) -> Self::Output;
}

/// A kind of grid that can be read without its size, as in `Grid<u8>[rows, cols]`.
pub trait ReadRows<W> {
    type Output;
    fn read_rows(words: &mut W, size: Size) -> Self::Output;
}

/// `read!` calls `Of::<T>::read`. Rust prefers a type's own function to a trait's, so that is the
/// one below if `T` has `Read`, and otherwise that of [`ByProconio`].
pub struct Of<T>(T);

impl<T: Read<Input>> Of<T> {
    pub fn read<W>(input: &mut W) -> <T as Read<W>>::Output
    where
        T: Read<W>,
    {
        T::read(input)
    }
}

impl<T: ReadRows<Input>> Of<T> {
    pub fn read_rows<W>(input: &mut W, size: Size) -> <T as ReadRows<W>>::Output
    where
        T: ReadRows<W>,
    {
        T::read_rows(input, size)
    }
}

pub trait ByProconio<T> {
    fn read<R: BufRead>(input: &mut Input<R>) -> T::Output
    where
        T: Readable,
    {
        T::read(input)
    }
}

impl<T> ByProconio<T> for Of<T> {}

impl<R: BufRead> Source<R> for Input<R> {
    fn next_token(&mut self) -> Option<&str> {
        self.word().map(text)
    }

    fn is_empty(&mut self) -> bool {
        !self.has_more()
    }
}

/// Any source of proconio's, as [`Words`].
pub struct Foreign<S, R>(S, PhantomData<R>);

pub fn foreign<R: BufRead, S: Source<R>>(source: S) -> Foreign<S, R> {
    Foreign(source, PhantomData)
}

impl<R: BufRead, S: Source<R>> Words for Foreign<S, R> {
    fn word(&mut self) -> Option<&[u8]> {
        self.0.next_token().map(str::as_bytes)
    }
}

macro_rules! readable {
    ($($marker:ty $(where $cell:ident)? => $output:ty;)*) => {$(
        impl$(<$cell: Cell>)? Readable for $marker {
            type Output = $output;
            fn read<R: BufRead, S: Source<R>>(source: &mut S) -> $output {
                <Self as Read<_>>::read(&mut foreign(source))
            }
        }
    )*};
}
readable! {
    Int => i64; Count => usize; Size => Size; Pos => Pos; Pos1 => Pos; Moves => Moves;
    Grid<T> where T => Grid<T>;
}
