//! `Next`, the frontier of a search: which states have been reached, and which to expand next.
//!
//! With unit costs, where every step costs 1, it holds the layers and the visited bits of a
//! breadth-first search. With other costs it uses the priority queue of Dijkstra's algorithm.

use super::{queue::Queue, stack::Stack, store::Store, Cost, Space};
use std::{marker::PhantomData, mem};

/// Receives the steps that lead from a state; see [`search_states`](crate::search_states).
pub struct Next<States, C> {
    pub(super) space: States,
    /// The states whose best path has improved during this batch. With unit costs they are the next
    /// layer.
    pub(super) reached: Stack<usize>,
    /// The least cost of the states that are being expanded. It is -1 before the first batch.
    pub(super) distance: i64,
    /// With unit costs, a bit for each state that has been reached.
    pub(super) seen: Store<u64>,
    /// With other costs, the priority queue, which replaces the layers and `seen`.
    pub(super) queue: Box<Queue>,
    costs: PhantomData<C>,
}

impl<States: Space, C: Cost> Next<States, C> {
    #[inline(always)]
    pub(super) fn new(space: States) -> Self {
        let (reached, seen, queue) = Default::default();
        Next { space, reached, distance: -1, seen, queue, costs: PhantomData }
    }

    /// The least cost of the state that is being expanded, for a rule that depends on the time.
    /// O(1).
    ///
    /// A state is expanded only at that cost, so arriving early must never be worse than arriving
    /// late. To wait before a step, add the wait to the step's cost.
    pub fn cost(&self) -> i64 {
        self.distance
    }

    /// Adds a step to `state`. If `cost` does not allow the step, `state` need not be valid. O(1).
    #[inline(always)]
    #[track_caller]
    pub fn to(&mut self, state: States::State, cost: C) {
        let amount = cost.amount();
        // Fast path: if `seen` already has room for the state's bit, `relax` is branchless, so call
        // it whether or not the step is allowed. Otherwise number the state only for an allowed
        // step.
        let has_bit = |number: &usize| C::IS_UNIT && number / 64 < self.seen.dense.len();
        let number = match self.space.try_number(&state).filter(has_bit) {
            Some(number) => number,
            None if amount.is_some() => self.space.number(state),
            None => return,
        };
        self.relax(number, amount);
    }

    /// Adds the state `number` to `reached` if this step gives the best path to it so far. `amount`
    /// is the step's cost, or `None` if the step is not allowed.
    #[inline(always)]
    pub(super) fn relax(&mut self, number: usize, amount: Option<u64>) {
        let is_best = match C::IS_UNIT {
            true => set_bit(self.seen.slot(number / 64), number, amount.is_some()),
            false => amount.is_some_and(|amount| self.queue.relax(number, amount)),
        };
        self.reached.reserve(1);
        self.reached.push_if(is_best, number);
    }

    /// As `relax`, but `seen` must already have room for the state's bit, and the caller must have
    /// reserved room in `reached`. Leaving out the code to grow them makes `grid-maze` up to a
    /// fifth faster.
    #[inline(always)]
    pub(super) fn relax_cell(&mut self, number: usize, amount: Option<u64>) {
        let is_best = match C::IS_UNIT {
            true => set_bit(&mut self.seen.dense[number / 64], number, amount.is_some()),
            false => amount.is_some_and(|amount| self.queue.relax(number, amount)),
        };
        self.reached.push_if(is_best, number);
    }

    /// Moves the states to expand next into `buffer`, and returns them: a whole layer with unit
    /// costs, and otherwise the single cheapest state. The batch is empty when the search is
    /// finished.
    #[inline(always)]
    #[track_caller]
    pub(super) fn next_batch<'a>(&mut self, buffer: &'a mut Vec<usize>) -> &'a [usize] {
        if C::IS_UNIT {
            self.distance += 1;
            return self.reached.take(buffer);
        }
        self.reached.length = 0;
        buffer.clear();
        if let Some((sum, state)) = self.queue.pop() {
            self.distance = std::convert::TryInto::try_into(sum).expect("the total cost overflows");
            buffer.push(state);
        }
        buffer
    }
}

/// Sets the bit of the state `number` in its `word` if the step is allowed, and returns whether the
/// word changed. It is branchless.
fn set_bit(word: &mut u64, number: usize, is_allowed: bool) -> bool {
    mem::replace(word, *word | u64::from(is_allowed) << (number % 64)) != *word
}
