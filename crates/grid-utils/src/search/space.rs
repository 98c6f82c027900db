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
    fn peek(&self, _: &Self::State) -> Option<usize> {
        None
    }

    /// How many states there are, if that is known before a search.
    #[doc(hidden)]
    fn count(&self) -> Option<usize> {
        None
    }
}

/// A grid's cells, in reading order.
#[derive(Clone, Copy)]
pub struct Cells {
    pub(super) size: Size,
    by_cols: u64,
}

impl Cells {
    #[track_caller]
    pub(super) fn new(size: Size) -> Cells {
        assert!(size.rows.max(size.cols) < 1 << 31, "too long a grid");
        Cells { size, by_cols: inverse(size.cols) }
    }
}

pub fn inverse(divisor: usize) -> u64 {
    u64::MAX / divisor.max(1) as u64
}

/// Divides by multiplying, which is exact while the number times the divisor is under 2⁶³. A
/// division of 64 bits takes dozens of cycles on many of Intel's processors.
#[inline(always)]
pub fn divide(number: usize, inverse: u64) -> usize {
    ((u128::from(number as u64 + 1) * u128::from(inverse)) >> 64) as usize
}

impl Space for Cells {
    type State = Pos;

    #[track_caller]
    fn number(&mut self, pos: Pos) -> usize {
        self.size.index(pos)
    }

    #[inline(always)]
    fn state(&self, number: usize) -> Pos {
        let row = divide(number, self.by_cols);
        (row, number - row * self.size.cols).into()
    }

    fn count(&self) -> Option<usize> {
        Some(self.size.area())
    }
}

#[test]
fn dividing_by_the_inverse_is_exact() {
    for divisor in [1, 2, 3, 7, 2000, 1 << 20, (1 << 31) - 1] {
        for quotient in [0, 1, 2, 999, usize::MAX].map(|it| it.min(u32::MAX as usize / divisor)) {
            let numbers = [0, divisor - 1].map(|rest| quotient * divisor + rest);
            assert_eq!(numbers.map(|it| divide(it, inverse(divisor))), [quotient; 2]);
        }
    }
}
