//! The engine, which every question calls.

use super::{Next, Rule, Search, Space};
use crate::Offset;
use std::mem::ManuallyDrop;

impl<R: Rule<States>, States: Space, Step: Offset + Copy> Search<'_, R, States, Step> {
    /// Visits each state that can be reached, the cheapest first, until `visit` returns true. Returns
    /// that state's number and cost, and the space with all the states that were met. `improved` is
    /// told where each step starts and ends that is the best to its state so far.
    #[inline(always)]
    #[track_caller]
    pub(super) fn explore(
        &mut self,
        space: States,
        starts: impl IntoIterator<Item = States::State>,
        mut improved: impl FnMut(usize, usize),
        mut visit: impl FnMut(&States, usize, i64) -> bool,
    ) -> (Option<(usize, i64)>, States) {
        // Code to drop it after a panic would keep it out of registers, which costs `grid-keys` a sixth.
        let mut next = ManuallyDrop::new(Next::new(space));
        for start in starts {
            let number = next.space.number(start);
            next.offer(number, Some(0));
        }
        next.queue.oldest_first();
        let mut buffer = Vec::new();
        while let layer @ [_, ..] = next.advance(&mut buffer) {
            for &from in layer {
                if visit(&next.space, from, next.cost()) {
                    return (Some((from, next.cost())), ManuallyDrop::into_inner(next).space);
                }
                let before = next.reached.length;
                self.rule.leave(next.space.state(from), self.steps, &mut next);
                next.reached.since(before).iter().for_each(|&to| improved(from, to));
            }
        }
        (None, ManuallyDrop::into_inner(next).space)
    }
}
