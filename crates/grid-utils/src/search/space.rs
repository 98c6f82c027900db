//! The states of a search, and their numbers. The engine knows only the numbers.

use crate::{Pos, Size};

/// The states of a [`Search`](crate::Search): [`Cells`], [`Dense`](crate::Dense) or
/// [`Hashed`](crate::Hashed).
pub trait Space: Clone {
    /// One of them.
    type State: Clone;
    #[doc(hidden)]
    fn number(&mut self, state: Self::State) -> usize;
    #[doc(hidden)]
    fn state(&self, number: usize) -> Self::State;

    /// Its number, if that is valid and quick to tell.
    #[doc(hidden)]
    fn try_number(&self, _: &Self::State) -> Option<usize> {
        None
    }

    /// How many states get their bits before a search starts.
    #[doc(hidden)]
    fn preallocated(&self) -> usize {
        0
    }
}

/// A grid's cells, in reading order.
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
