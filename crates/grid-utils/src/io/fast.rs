//! The fast path of `read!` for sizes, positions and grids. It works on the bytes of each token and
//! not on a `&str`, but makes the same checks as `input!`. Without it, the Coil Judge solution is a
//! third slower.

use super::integer::integer;
use super::read::{Dispatch, Read};
use super::reject::ended;
use super::rows::{allocate, checked, decode};
use crate::{Cell, Grid, Input, Pos, Size};
use std::io::BufRead;

impl Read for Size {
    type Output = Size;
    #[inline(always)]
    fn read<R: BufRead>(input: &mut Input<R>) -> Size {
        Size::new(integer(input, "a height"), integer(input, "a width"))
    }
}

impl Read for Pos {
    type Output = Pos;
    #[inline(always)]
    fn read<R: BufRead>(input: &mut Input<R>) -> Pos {
        Pos::new(integer(input, "a row number"), integer(input, "a column number"))
    }
}

impl<T: Cell> Read for Grid<T> {
    type Output = Grid<T>;
    #[inline(always)]
    fn read<R: BufRead>(input: &mut Input<R>) -> Grid<T> {
        let size = <Size as Read>::read(input);
        Dispatch::<Grid<T>>::read_rows(input, size)
    }
}

impl<T: Cell> Dispatch<Grid<T>> {
    /// Reads the rows of a grid whose size is known, for `Grid<T>[rows, cols]` in `read!`.
    #[inline(always)]
    pub fn read_rows<R: BufRead>(input: &mut Input<R>, size: Size) -> Grid<T> {
        let mut text = allocate(size);
        while text.len() < size.area() {
            let row = input.next_bytes().unwrap_or_else(|| ended("a row"));
            text.extend(checked::<T>(row, size.cols, "cell"));
        }
        decode(size, text)
    }
}
