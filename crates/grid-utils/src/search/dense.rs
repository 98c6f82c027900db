//! States on a grid: a cell, perhaps with something small.

use super::{Cells, Lookup, Space};
use crate::{Dir, Pos, Size};
use std::marker::PhantomData;

/// A copy of the grid for each value that goes with a cell.
#[derive(Clone)]
pub struct Dense<S> {
    pub(super) cells: Cells,
    area: usize,
    states: PhantomData<S>,
}

impl<S> Dense<S> {
    #[track_caller]
    pub(super) fn new(size: Size) -> Dense<S> {
        Dense { cells: Cells::new(size), area: size.area(), states: PhantomData }
    }
}

impl<S: Located> Space for Dense<S> {
    type State = S;

    #[track_caller]
    fn number(&mut self, state: S) -> usize {
        let (pos, copy) = state.split(self.cells);
        let first = copy.saturating_mul(self.area);
        assert!(first < 1 << 32, "what goes with a cell is negative or too large");
        first + self.cells.number(pos)
    }

    #[inline(always)]
    fn try_number(&self, state: &S) -> Option<usize> {
        let (pos, copy) = state.split(self.cells);
        let is_valid = self.cells.size.contains(pos) && copy < 1 << 16;
        is_valid.then(|| copy * self.area + self.cells.size.index(pos))
    }

    fn state(&self, number: usize) -> S {
        S::join(self.cells.state(number % self.area), number / self.area, self.cells)
    }
}

impl<S: Located> Lookup for Dense<S> {
    #[track_caller]
    fn find(&self, state: S) -> Option<usize> {
        Some(self.clone().number(state))
    }
}

/// A cell, perhaps with something small.
pub trait Located: Copy {
    /// Whether the state is only a position.
    #[doc(hidden)]
    const IS_POS: bool = false;
    /// Its cell and its copy of the grid. If its second cell is outside, that takes the first's place.
    #[doc(hidden)]
    fn split(self, cells: Cells) -> (Pos, usize);
    #[doc(hidden)]
    fn join(pos: Pos, copy: usize, cells: Cells) -> Self;
}

impl Located for Pos {
    const IS_POS: bool = true;
    fn split(self, _: Cells) -> (Pos, usize) {
        (self, 0)
    }
    fn join(pos: Pos, _: usize, _: Cells) -> Pos {
        pos
    }
}

impl<T: Extra> Located for (Pos, T) {
    fn split(self, cells: Cells) -> (Pos, usize) {
        match self.1.index(cells) {
            Ok(copy) => (self.0, copy),
            Err(outside) => (outside, 0),
        }
    }
    fn join(pos: Pos, copy: usize, cells: Cells) -> Self {
        (pos, T::from_index(copy, cells))
    }
}

impl<T: Extra> Located for (Pos, Dir, T) {
    fn split(self, cells: Cells) -> (Pos, usize) {
        let (pos, copy) = (self.0, self.2).split(cells);
        (pos, copy.saturating_mul(4) | self.1 as usize)
    }
    fn join(pos: Pos, copy: usize, cells: Cells) -> Self {
        (pos, Dir::ALL[copy % 4], T::from_index(copy / 4, cells))
    }
}

pub trait Extra: Copy {
    /// The error is a cell outside the grid.
    fn index(self, cells: Cells) -> Result<usize, Pos>;
    fn from_index(index: usize, cells: Cells) -> Self;
}

impl Extra for Dir {
    fn index(self, _: Cells) -> Result<usize, Pos> {
        Ok(self as usize)
    }
    fn from_index(index: usize, _: Cells) -> Dir {
        Dir::ALL[index % 4]
    }
}

impl Extra for bool {
    fn index(self, _: Cells) -> Result<usize, Pos> {
        Ok(self.into())
    }
    fn from_index(index: usize, _: Cells) -> bool {
        index > 0
    }
}

impl Extra for Pos {
    fn index(self, cells: Cells) -> Result<usize, Pos> {
        cells.size.contains(self).then(|| cells.size.index(self)).ok_or(self)
    }
    fn from_index(index: usize, cells: Cells) -> Pos {
        cells.state(index)
    }
}

macro_rules! integer_extras {
    ($($integer:ty)*) => {$(
        impl Extra for $integer {
            fn index(self, _: Cells) -> Result<usize, Pos> { Ok(self.try_into().unwrap_or(usize::MAX)) }
            fn from_index(index: usize, _: Cells) -> Self { index as Self }
        }
    )*};
}
integer_extras!(u8 u16 u32 u64 usize i32 i64);
