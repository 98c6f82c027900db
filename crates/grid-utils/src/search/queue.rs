//! The priority queue of a search whose steps have different costs. States are known by number.

use super::store::Store;
use std::{cmp::Reverse, collections::BinaryHeap};

/// The mark of a state that is in the bucket `next`. Every state starts with the mark 0.
const IN_NEXT: u64 = 1;
/// The mark of a state whose least cost is final, because it has entered the bucket `current`.
const SETTLED: u64 = 2;

/// A bucket queue for steps that cost 0 or 1, as in 0-1 BFS, with a binary heap for dearer steps.
#[derive(Default)]
pub struct Queue {
    /// The total cost of the state that was popped last.
    distance: u64,
    /// The bucket of states whose total is `distance`. It is a stack, which keeps the search in one
    /// part of a grid for longer.
    current: Vec<usize>,
    /// The bucket of states whose total is `distance + 1`.
    next: Vec<usize>,
    /// States that were reached by a dearer step, each packed as `total << 64 | state`. An entry
    /// may be stale, and is then ignored when it is popped.
    heap: BinaryHeap<Reverse<u128>>,
    /// Two bits for each state: 0, `IN_NEXT` or `SETTLED`. A mark only ever rises.
    marks: Store<u64>,
    /// For each state, `u64::MAX` minus its least total by a dearer step. Inverting the totals
    /// makes the default of 0 stand for infinity.
    inverted_totals: Store<u64>,
}

impl Queue {
    /// Queues `state` if a step of this `cost`, from the state that was popped last, gives the best
    /// path to it so far. Returns whether it does.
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

    /// Removes the cheapest state that has not been expanded yet, and returns its total and its
    /// number.
    #[inline(always)]
    pub fn pop(&mut self) -> Option<(u64, usize)> {
        while self.current.is_empty() {
            self.distance = if self.next.is_empty() { self.heap_min()? } else { self.distance + 1 };
            // Move every state at the new distance into `current`, unless it is already settled.
            while let Some(state) = self.next.pop().or_else(|| self.pop_heap()) {
                self.relax(state, 0);
            }
            self.oldest_first();
        }
        Some((self.distance, self.current.pop()?))
    }

    /// Reverses the stack `current`, so that its states are popped in the order in which they were
    /// pushed.
    pub fn oldest_first(&mut self) {
        self.current.reverse();
    }

    /// The least total in the heap.
    fn heap_min(&self) -> Option<u64> {
        Some((self.heap.peek()?.0 >> 64) as u64)
    }

    /// Pops the heap's cheapest state, but only if its total equals `distance`.
    #[inline(always)]
    fn pop_heap(&mut self) -> Option<usize> {
        self.heap_min().filter(|&total| total == self.distance)?;
        Some(self.heap.pop()?.0 as usize)
    }

    /// Raises the state's mark to at least `mark`, without a branch. Returns whether it was lower.
    #[inline(always)]
    fn raise_mark(&mut self, state: usize, mark: u64) -> bool {
        let word = self.marks.slot(state / 32);
        let shift = state % 32 * 2;
        let rise = mark.saturating_sub(*word >> shift & 3);
        *word += rise << shift;
        rise > 0
    }

    /// Stores `total` if it is the state's least by a dearer step. Returns whether the state
    /// belongs in the heap, which also requires its mark to be 0: a state in a bucket has a cheaper
    /// path.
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
