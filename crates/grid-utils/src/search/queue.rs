//! The states that wait to be left, where steps have costs.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

/// A total cost, and the number of a state.
type Entry = (u64, usize);
const LAST: Entry = (u64::MAX, 0);

#[derive(Default)]
pub struct Queue {
    /// Steps that cost 0 or 1 come in order by themselves, so only the others go to a heap.
    near: VecDeque<Entry>,
    /// The entries that fit one word, with the number in its low `bits`. Without this heap,
    /// `grid-terrain` is a quarter slower.
    packed: BinaryHeap<Reverse<u64>>,
    bits: u32,
    others: BinaryHeap<Reverse<Entry>>,
    has_popped: bool,
}

impl Queue {
    pub fn new(room: usize) -> Queue {
        Queue { bits: room.max(1).ilog2() + 1, ..Queue::default() }
    }

    /// Adds a state that was reached by a step of this cost from the last one popped.
    #[inline(always)]
    pub fn push(&mut self, (total, state): Entry, step: u64) {
        let fits = state >> self.bits == 0 && total.leading_zeros() >= self.bits;
        match step {
            0 if self.has_popped => self.near.push_front((total, state)),
            0 | 1 => self.near.push_back((total, state)),
            _ if fits => self.packed.push(Reverse(total << self.bits | state as u64)),
            _ => self.others.push(Reverse((total, state))),
        }
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Option<Entry> {
        self.has_popped = true;
        let unpack = |word: u64| (word >> self.bits, (word % (1 << self.bits)) as usize);
        let packed = self.packed.peek().map_or(LAST, |top| unpack(top.0));
        let other = self.others.peek().map_or(LAST, |top| top.0);
        match self.near.front() {
            Some(&near) if near <= packed.min(other) => self.near.pop_front(),
            _ if other < packed => self.others.pop().map(|_| other),
            _ => self.packed.pop().map(|_| packed),
        }
    }
}
