//! The engine, which every question calls.

use super::{cost::Amount, Next, Rule, Search, Space};
use crate::Offset;
use std::mem::{self, ManuallyDrop};

impl<R: Rule<States>, States: Space, Step: Offset + Copy> Search<'_, R, States, Step> {
    /// Visits each state that can be reached, the cheapest first, until `visit` returns true. Returns
    /// that state's number and cost, and the space with all the states that were met. `on_relax` is
    /// told where each step starts and ends that is the best to its state so far.
    #[inline(always)]
    #[track_caller]
    pub(super) fn explore(
        &mut self,
        space: States,
        starts: impl IntoIterator<Item = States::State>,
        mut on_relax: impl FnMut(usize, usize),
        mut visit: impl FnMut(&States, usize, i64) -> bool,
    ) -> (Option<(usize, i64)>, States) {
        // Code to drop it after a panic would keep it out of registers, which costs `grid-keys` a sixth.
        let mut next = ManuallyDrop::new(Next::new(space));
        // Cells have their bits from the start. So that a small question does not pay for them all, it
        // notes the states that it meets, clears their bits, and leaves those to the next.
        let words = if R::Cost::IS_UNIT { next.space.preallocated().div_ceil(64) } else { 0 };
        next.seen.dense = if self.cached_bits.is_empty() {
            vec![0; words]
        } else {
            mem::take(&mut self.cached_bits)
        };
        for start in starts {
            let number = next.space.number(start);
            next.relax(number, Some(0));
        }
        next.queue.oldest_first();

        let (mut buffer, mut touched, mut found) = (Vec::new(), Vec::new(), None);
        'search: while let layer @ [_, ..] = next.next_batch(&mut buffer) {
            if touched.len() < words {
                touched.extend_from_slice(layer);
            }
            for &from in layer {
                if visit(&next.space, from, next.cost()) {
                    found = Some((from, next.cost()));
                    break 'search;
                }
                let before = next.reached.length;
                self.rule.expand(next.space.state(from), self.steps, &mut next);
                next.reached.since(before).iter().for_each(|&to| on_relax(from, to));
            }
        }

        let next = ManuallyDrop::into_inner(next);
        if touched.len() < words {
            self.cached_bits = next.seen.dense;
            for state in touched.iter().chain(next.reached.since(0)) {
                self.cached_bits[state / 64] = 0;
            }
        }
        (found, next.space)
    }
}
