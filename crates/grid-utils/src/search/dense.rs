//! Search states that are a cell and perhaps a small extra value, such as a direction or a key
//! mask.
//!
//! These states are numbered without hashing. Each extra value has its own copy of the grid, and a
//! state's number is `copy * area + the cell's index`.

use super::{Cells, Lookup, Space};
use crate::{Dir, Pos, Size};
use std::{convert::TryInto, marker::PhantomData};

/// The states of [`Size::search_states`]: a copy of the grid for each value that goes with a cell.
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
        // The low limit on `copy` keeps this cheap. A larger one is left to `number`.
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

/// A state on a grid: a `Pos`, a `(Pos, T)` or a `(Pos, Dir, T)`. See [`Size::search_states`].
pub trait Located: Copy {
    /// Whether the state is only a position.
    #[doc(hidden)]
    const IS_POS: bool = false;
    /// The state's cell, and which copy of the grid it is in. If the extra value is a cell outside
    /// the grid, that cell is returned instead, so that the caller's bounds check reports it.
    #[doc(hidden)]
    fn split(self, cells: Cells) -> (Pos, usize);
    /// The inverse of `split`.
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

/// A value that goes with a cell in a state, and that maps to a small index.
pub trait Extra: Copy {
    /// The value's index. The error is for a value that is a cell outside the grid, and is that
    /// cell.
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
        if cells.size.contains(self) {
            Ok(cells.size.index(self))
        } else {
            Err(self)
        }
    }
    fn from_index(index: usize, cells: Cells) -> Pos {
        cells.state(index)
    }
}

// A negative integer gets the index `usize::MAX`, for which `Dense::number` panics.
macro_rules! integer_extras {
    ($($integer:ty)*) => {$(
        impl Extra for $integer {
            fn index(self, _: Cells) -> Result<usize, Pos> { Ok(self.try_into().unwrap_or(usize::MAX)) }
            fn from_index(index: usize, _: Cells) -> Self { index as Self }
        }
    )*};
}
integer_extras!(u8 u16 u32 u64 usize i32 i64);
