//! The states that were reached by a step which costs more than 1, the cheapest first.

use std::{cmp::Reverse, collections::BinaryHeap};

/// In an entry of one word, this many low bits hold the state's number and the rest its total.
const BITS: u32 = 23;

#[derive(Default)]
pub struct Queue {
    /// The entries that fit one word. This heap is a quarter quicker than one of pairs.
    packed: BinaryHeap<Reverse<u64>>,
    others: BinaryHeap<Reverse<(u64, usize)>>,
}

impl Queue {
    #[inline(always)]
    pub fn push(&mut self, total: u64, state: usize) {
        if state >> BITS == 0 && total.leading_zeros() >= BITS {
            self.packed.push(Reverse(total << BITS | state as u64));
        } else {
            self.others.push(Reverse((total, state)));
        }
    }

    /// The least total.
    #[inline(always)]
    pub fn least(&self) -> Option<u64> {
        let packed = self.packed.peek().map(|top| top.0 >> BITS);
        packed.into_iter().chain(self.others.peek().map(|top| top.0 .0)).min()
    }

    /// Takes out a state, if its total is at most `most`.
    #[inline(always)]
    pub fn pop(&mut self, most: u64) -> Option<usize> {
        if self.packed.peek().is_some_and(|top| top.0 >> BITS <= most) {
            return self.packed.pop().map(|top| (top.0 % (1 << BITS)) as usize);
        }
        self.others.peek().filter(|top| top.0 .0 <= most)?;
        self.others.pop().map(|top| top.0 .1)
    }

    pub fn states(&self) -> impl Iterator<Item = usize> + '_ {
        let packed = self.packed.iter().map(|entry| (entry.0 % (1 << BITS)) as usize);
        packed.chain(self.others.iter().map(|entry| entry.0 .1))
    }
}
