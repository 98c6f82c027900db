//! The main loop of a search, which every query about distances or routes runs. It is a
//! breadth-first search if every step costs 1 ("unit costs"), and Dijkstra's algorithm otherwise.
//!
//! The loop knows states by their numbers, which the `Space` assigns. `Next` holds the frontier.

use super::{cost::Amount, Next, Rule, Search, Space};
use crate::Offset;
use std::mem::{self, ManuallyDrop};

impl<R: Rule<States>, States: Space, Step: Offset + Copy> Search<'_, R, States, Step> {
    /// Expands the reachable states, the cheapest first, until `visit` returns true.
    ///
    /// - `visit(space, number, cost)` is called for each state just before it is expanded.
    /// - `on_relax(from, to)` is called for each step that gives the best path to `to` so far.
    ///
    /// Returns the number and cost of the state at which it stopped, if any. Also returns the
    /// space, which may have numbered more states.
    #[inline(always)]
    #[track_caller]
    pub(super) fn explore(
        &mut self,
        space: States,
        starts: impl IntoIterator<Item = States::State>,
        mut on_relax: impl FnMut(usize, usize),
        mut visit: impl FnMut(&States, usize, i64) -> bool,
    ) -> (Option<(usize, i64)>, States) {
        // `ManuallyDrop` removes the code that would drop `next` after a panic. That code keeps it
        // out of registers, which makes `grid-keys` a sixth slower.
        let mut next = ManuallyDrop::new(Next::new(space));
        // A breadth-first search over cells needs a visited bit for every cell from the start. So
        // that many small queries do not each pay for that, a query lists the states that it
        // touches. If they are fewer than the bitset's words, it clears them and caches the bitset.
        let words = if R::Cost::IS_UNIT { next.space.preallocated().div_ceil(64) } else { 0 };
        next.seen.dense =
            if self.cached.is_empty() { vec![0; words] } else { mem::take(&mut self.cached) };
        for start in starts {
            let number = next.space.number(start);
            next.relax(number, Some(0));
        }
        next.queue.oldest_first();

        let mut buffer = Vec::new();
        let mut touched = Vec::new();
        let mut found = None;
        'search: while let layer @ [_, ..] = next.next_batch(&mut buffer) {
            if touched.len() < words {
                touched.extend_from_slice(layer);
            }
            for &from in layer {
                if visit(&next.space, from, next.distance) {
                    found = Some((from, next.distance));
                    break 'search;
                }
                let before = next.reached.length;
                self.rule.expand(next.space.state(from), self.steps, &mut next);
                next.reached.since(before).iter().for_each(|&to| on_relax(from, to));
            }
        }

        let next = ManuallyDrop::into_inner(next);
        if touched.len() < words {
            self.cached = next.seen.dense;
            // States that were reached but not yet expanded have their bits set too.
            for state in touched.iter().chain(next.reached.since(0)) {
                self.cached[state / 64] = 0;
            }
        }
        (found, next.space)
    }
}
