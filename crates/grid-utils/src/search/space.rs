//! `Space`, which maps the states of a search to numbers and back. The main loop uses only the
//! numbers.

use crate::{Pos, Size};

/// The states of a [`Search`](crate::Search): [`Cells`], [`Dense`](crate::Dense) or
/// [`Hashed`](crate::Hashed).
pub trait Space: Clone {
    /// The type of a state.
    type State: Clone;
    /// The state's number, which may be newly assigned. Panics for a state outside the grid.
    #[doc(hidden)]
    fn number(&mut self, state: Self::State) -> usize;
    /// The state that has this number.
    #[doc(hidden)]
    fn state(&self, number: usize) -> Self::State;

    /// The state's number, if the state is valid and its number is cheap to compute. Never panics.
    #[doc(hidden)]
    fn try_number(&self, _: &Self::State) -> Option<usize> {
        None
    }

    /// How many states need a visited bit allocated before a breadth-first search starts.
    #[doc(hidden)]
    fn preallocated(&self) -> usize {
        0
    }
}

/// A grid's cells as the states of a search, numbered in reading order.
#[derive(Clone, Copy)]
pub struct Cells {
    pub(super) size: Size,
}

impl Cells {
    #[track_caller]
    pub(super) fn new(size: Size) -> Cells {
        assert!(size.rows.max(size.cols) < 1 << 31, "too long a grid");
        Cells { size }
    }
}

impl Space for Cells {
    type State = Pos;

    #[track_caller]
    fn number(&mut self, pos: Pos) -> usize {
        self.size.index(pos)
    }

    fn preallocated(&self) -> usize {
        self.size.area()
    }

    fn state(&self, number: usize) -> Pos {
        (number / self.size.cols, number % self.size.cols).into()
    }
}
