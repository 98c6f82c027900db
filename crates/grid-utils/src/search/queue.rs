//! The states that wait to be left, where steps have costs.

use super::store::Store;
use std::{cmp::Reverse, collections::BinaryHeap};

/// The mark of a state that waits in `soon`.
const SOON: u64 = 1;
/// The mark of a state whose least cost is known.
const KNOWN: u64 = 2;

/// Steps that cost 0 or 1 come in order by themselves, so only dearer ones need a heap.
#[derive(Default)]
pub struct Queue {
    /// The least cost of the state that was taken out last.
    paid: u64,
    /// The states that cost `paid`. The last goes first, which keeps to one part of a grid.
    now: Vec<usize>,
    /// The states that cost 1 more.
    soon: Vec<usize>,
    /// The others, each with its total cost in the high half and its number in the low one.
    later: BinaryHeap<Reverse<u128>>,
    /// Two bits for each state. A mark only ever rises.
    marks: Store<u64>,
    /// How far below `u64::MAX` each state's least total in `later` is, or 0 if it has none.
    margins: Store<u64>,
}

impl Queue {
    /// Adds a step from the state that was taken out last, if it is the best to `state` so far.
    #[inline(always)]
    pub fn offer(&mut self, state: usize, cost: u64) -> bool {
        let total = self.paid + cost;
        match cost {
            0 if self.raise_mark(state, KNOWN) => self.now.push(state),
            1 if self.raise_mark(state, SOON) => self.soon.push(state),
            2.. if self.lower_total(state, total) => {
                self.later.push(Reverse(u128::from(total) << 64 | state as u128));
            }
            _ => return false,
        }
        true
    }

    /// Takes out the cheapest state that has not been left yet, with its cost.
    #[inline(always)]
    pub fn pop(&mut self) -> Option<(u64, usize)> {
        while self.now.is_empty() {
            self.paid = if self.soon.is_empty() { self.least_later()? } else { self.paid + 1 };
            while let Some(state) = self.soon.pop().or_else(|| self.pop_later()) {
                self.offer(state, 0);
            }
            self.oldest_first();
        }
        Some((self.paid, self.now.pop()?))
    }

    /// Has the states that cost `paid` go in the order in which they came.
    pub fn oldest_first(&mut self) {
        self.now.reverse();
    }

    fn least_later(&self) -> Option<u64> {
        Some((self.later.peek()?.0 >> 64) as u64)
    }

    /// Takes a state out of `later` if it costs `paid`.
    #[inline(always)]
    fn pop_later(&mut self) -> Option<usize> {
        self.least_later().filter(|&total| total == self.paid)?;
        Some(self.later.pop()?.0 as usize)
    }

    /// Says whether the state's mark was lower.
    #[inline(always)]
    fn raise_mark(&mut self, state: usize, mark: u64) -> bool {
        let (word, shift) = (self.marks.at(state / 32), state % 32 * 2);
        let rise = mark.saturating_sub(*word >> shift & 3);
        *word += rise << shift;
        rise > 0
    }

    /// Says whether no way to the state was as cheap.
    #[inline(always)]
    fn lower_total(&mut self, state: usize, total: u64) -> bool {
        let margin = self.margins.at(state);
        if u64::MAX - total <= *margin {
            return false;
        }
        *margin = u64::MAX - total;
        *self.marks.at(state / 32) >> (state % 32 * 2) & 3 == 0
    }
}
