//! The two ways of visiting cells in order of cost.

use super::Search;
use crate::{grid::outside, Pos};
use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

/// What the rule of a [`Search`] returns: a `bool`, or an `Option` of an integer.
pub trait Cost: sealed::Cost {}

impl<C: sealed::Cost> Cost for C {}

mod sealed {
    pub trait Cost {
        const IS_UNIT: bool;
        /// `None` if the step is not allowed.
        fn amount(self) -> Option<i64>;
    }

    impl Cost for bool {
        const IS_UNIT: bool = true;
        fn amount(self) -> Option<i64> {
            self.then_some(1)
        }
    }

    impl<T: TryInto<i64>> Cost for Option<T> {
        const IS_UNIT: bool = false;
        fn amount(self) -> Option<i64> {
            let amount = self?.try_into().unwrap_or(-1);
            assert!(amount >= 0, "a step's cost is negative or too large");
            Some(amount)
        }
    }
}

/// The number of the step that entered a cell, counted from 1. It is 0 for a start.
pub(super) type Entry = u32;

/// A position in 64 bits, since queues of these are most of a search's memory traffic.
fn pack(pos: Pos) -> u64 {
    (pos.row as u64) << 32 | pos.col as u64
}

fn unpack(packed: u64) -> Pos {
    Pos::new((packed >> 32) as i64, packed as u32 as i64)
}

/// Sets a bit if `is_allowed`, and says whether that changed it.
#[inline(always)]
fn mark_if(bits: &mut [u64], index: usize, is_allowed: bool) -> bool {
    let (word, place) = (&mut bits[index / 64], index % 64);
    let is_new = (*word >> place & 1 == 0) & is_allowed;
    *word |= u64::from(is_new) << place;
    is_new
}

impl<C: Cost, Rule: FnMut(Pos, Pos) -> C> Search<'_, Rule> {
    /// Visits each cell that can be reached, the cheapest first, until `visit` returns true.
    /// It is inlined so that the loop over a constant list of steps is unrolled.
    #[inline(always)]
    pub(super) fn explore(
        &mut self,
        starts: impl IntoIterator<Item = Pos>,
        visit: impl FnMut(Pos, i64, Entry) -> bool,
    ) -> Option<(Pos, i64)> {
        if C::IS_UNIT {
            self.by_layers(starts, visit)
        } else {
            self.by_costs(starts, visit)
        }
    }

    fn index(&self, pos: Pos) -> usize {
        pos.row as usize * self.size.cols + pos.col as usize
    }

    fn start(&self, pos: Pos) -> usize {
        if !self.size.contains(pos) {
            outside(pos, self.size);
        }
        self.index(pos)
    }

    #[inline(always)]
    fn by_layers(
        &mut self,
        starts: impl IntoIterator<Item = Pos>,
        mut visit: impl FnMut(Pos, i64, Entry) -> bool,
    ) -> Option<(Pos, i64)> {
        // A bit for each cell, which stays in the cache where a byte does not.
        let mut seen = vec![0u64; self.size.area() / 64 + 1];
        let (mut layer, mut next) = (Vec::new(), Vec::new());
        for start in starts {
            if mark_if(&mut seen, self.start(start), true) {
                layer.push((pack(start), 0));
            }
        }
        let mut cost = 0;
        while !layer.is_empty() {
            let mut length = 0;
            for &(from, entry) in &layer {
                let from = unpack(from);
                if visit(from, cost, entry) {
                    return Some((from, cost));
                }
                if next.len() < length + self.steps.len() {
                    next.resize(length + self.steps.len() + 64, (0, 0));
                }
                for (&step, entry) in self.steps.iter().zip(1..) {
                    let to = from + step;
                    if self.size.contains(to) {
                        // Walls are random, so a branch here would be mispredicted. Every cell is
                        // written, and only a new one is counted.
                        let is_allowed = (self.rule)(from, to).amount().is_some();
                        let is_new = mark_if(&mut seen, self.index(to), is_allowed);
                        next[length] = (pack(to), entry);
                        length += usize::from(is_new);
                    }
                }
            }
            next.truncate(length);
            std::mem::swap(&mut layer, &mut next);
            cost += 1;
        }
        None
    }

    /// Dijkstra's algorithm. Steps that cost 0 or 1 come in order by themselves, so they go to the
    /// ends of a queue, and only the others to the heap.
    #[inline(always)]
    fn by_costs(
        &mut self,
        starts: impl IntoIterator<Item = Pos>,
        mut visit: impl FnMut(Pos, i64, Entry) -> bool,
    ) -> Option<(Pos, i64)> {
        // Each cell's least cost so far, and the step that gave it.
        let mut best = vec![u64::MAX; self.size.area()];
        let mut entries = vec![0; self.size.area()];
        let key = |cost: u64, pos| u128::from(cost) << 64 | u128::from(pack(pos));
        let (mut queue, mut heap) = (VecDeque::new(), BinaryHeap::new());
        for start in starts {
            if std::mem::replace(&mut best[self.start(start)], 0) != 0 {
                queue.push_back(key(0, start));
            }
        }
        loop {
            let least = match (queue.front(), heap.peek()) {
                (Some(first), Some(Reverse(top))) if top < first => heap.pop()?.0,
                (Some(_), _) => queue.pop_front()?,
                (None, _) => heap.pop()?.0,
            };
            let (paid, from) = ((least >> 64) as u64, unpack(least as u64));
            if best[self.index(from)] < paid {
                continue;
            }
            let cost = i64::try_from(paid).expect("the total cost overflows");
            if visit(from, cost, entries[self.index(from)]) {
                return Some((from, cost));
            }
            for (&step, entry) in self.steps.iter().zip(1..) {
                let to = from + step;
                let allowed = self
                    .size
                    .contains(to)
                    .then(|| (self.rule)(from, to).amount());
                let Some(amount) = allowed.flatten() else {
                    continue;
                };
                let (index, total) = (self.index(to), paid + amount as u64);
                if total < best[index] {
                    (best[index], entries[index]) = (total, entry);
                    match amount {
                        0 => queue.push_front(key(total, to)),
                        1 => queue.push_back(key(total, to)),
                        _ => heap.push(Reverse(key(total, to))),
                    }
                }
            }
        }
    }
}
