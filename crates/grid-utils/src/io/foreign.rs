//! Between this crate's readers and proconio's.

use super::*;
use proconio::source::{Readable, Source};

impl<R: BufRead> Source<R> for Input<R> {
    #[inline]
    fn next_token(&mut self) -> Option<&str> {
        self.word().map(text)
    }

    fn is_empty(&mut self) -> bool {
        !self.has_more()
    }
}

/// Any source of proconio's.
pub struct Foreign<S, R>(S, PhantomData<R>);

pub fn words<R: BufRead, S: Source<R>>(source: S) -> Foreign<S, R> {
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
                <Self as Read<_>>::read(&mut words(source))
            }
        }
    )*};
}
readable! {
    Int => i64; Count => usize; Size => Size; Pos => Pos; Pos1 => Pos; Moves => Moves;
    Grid<T> where T => Grid<T>;
}
