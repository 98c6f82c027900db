//! The states that wait to be left, where steps have costs.

use super::store::Store;
use std::{cmp::Reverse, collections::BinaryHeap};

/// The mark of a state that waits in `next`.
const IN_NEXT: u64 = 1;
/// The mark of a state whose least cost is known.
const SETTLED: u64 = 2;

/// Steps that cost 0 or 1 come in order by themselves, so only dearer ones need a heap.
#[derive(Default)]
pub struct Queue {
    /// The least cost of the state that was taken out last.
    distance: u64,
    /// The states that cost `distance`. The last goes first, which keeps to one part of a grid.
    current: Vec<usize>,
    /// The states that cost 1 more.
    next: Vec<usize>,
    /// The others, each with its total cost in the high half and its number in the low one.
    heap: BinaryHeap<Reverse<u128>>,
    /// Two bits for each state. A mark only ever rises.
    marks: Store<u64>,
    /// How far below `u64::MAX` each state's least total in `heap` is, or 0 if it has none.
    inverted_totals: Store<u64>,
}

impl Queue {
    /// Adds a step from the state that was taken out last, if it is the best to `state` so far.
    #[inline(always)]
    pub fn relax(&mut self, state: usize, cost: u64) -> bool {
        let total = self.distance + cost;
        match cost {
            0 if self.raise_mark(state, SETTLED) => self.current.push(state),
            1 if self.raise_mark(state, IN_NEXT) => self.next.push(state),
            2.. if self.lower_total(state, total) => {
                self.heap.push(Reverse(u128::from(total) << 64 | state as u128));
            }
            _ => return false,
        }
        true
    }

    /// Takes out the cheapest state that has not been left yet, with its cost.
    #[inline(always)]
    pub fn pop(&mut self) -> Option<(u64, usize)> {
        while self.current.is_empty() {
            self.distance = if self.next.is_empty() { self.heap_min()? } else { self.distance + 1 };
            while let Some(state) = self.next.pop().or_else(|| self.pop_heap()) {
                self.relax(state, 0);
            }
            self.oldest_first();
        }
        Some((self.distance, self.current.pop()?))
    }

    /// Has the states that cost `distance` go in the order in which they came.
    pub fn oldest_first(&mut self) {
        self.current.reverse();
    }

    fn heap_min(&self) -> Option<u64> {
        Some((self.heap.peek()?.0 >> 64) as u64)
    }

    /// Takes a state out of `heap` if it costs `distance`.
    #[inline(always)]
    fn pop_heap(&mut self) -> Option<usize> {
        self.heap_min().filter(|&total| total == self.distance)?;
        Some(self.heap.pop()?.0 as usize)
    }

    /// Says whether the state's mark was lower.
    #[inline(always)]
    fn raise_mark(&mut self, state: usize, mark: u64) -> bool {
        let (word, shift) = (self.marks.slot(state / 32), state % 32 * 2);
        let rise = mark.saturating_sub(*word >> shift & 3);
        *word += rise << shift;
        rise > 0
    }

    /// Says whether no way to the state was as cheap.
    #[inline(always)]
    fn lower_total(&mut self, state: usize, total: u64) -> bool {
        let inverted = self.inverted_totals.slot(state);
        if u64::MAX - total <= *inverted {
            return false;
        }
        *inverted = u64::MAX - total;
        *self.marks.slot(state / 32) >> (state % 32 * 2) & 3 == 0
    }
}
