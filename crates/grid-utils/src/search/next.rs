//! What a search knows of each state, and which states it will leave next.

use super::{queue::Queue, space::Space, stack::Stack, store::Store, Cost};
use std::{marker::PhantomData, mem};

/// Takes the steps that lead on from a state; see [`search_states`](crate::search_states).
pub struct Next<States, C> {
    pub(super) space: States,
    /// The states to which a better way has been found. With unit costs they are the next layer.
    pub(super) reached: Stack<usize>,
    /// The least cost of the states that are being left.
    distance: i64,
    /// With unit costs, a bit for each state that has been reached.
    pub(super) seen: Store<u64>,
    /// With other costs, this takes the place of the layers and the bits.
    pub(super) queue: Box<Queue>,
    costs: PhantomData<C>,
}

impl<States: Space, C: Cost> Next<States, C> {
    #[inline(always)]
    pub(super) fn new(space: States) -> Self {
        let (reached, seen, queue) = Default::default();
        Next { space, reached, distance: -1, seen, queue, costs: PhantomData }
    }

    /// The least cost of the state that is being left, for a rule that depends on the time. O(1).
    ///
    /// A state is left only at that cost, so it must never do harm to arrive early. To wait before
    /// a step, add the wait to the step's cost.
    pub fn cost(&self) -> i64 {
        self.distance
    }

    /// Offers a step to `state`. A step that is not allowed may lead anywhere. O(1).
    #[inline(always)]
    #[track_caller]
    pub fn to(&mut self, state: States::State, cost: C) {
        let amount = cost.amount();
        // A state that has its bit needs no branch on whether the step is allowed.
        let has_bit = |number: &usize| C::IS_UNIT && number / 64 < self.seen.dense.len();
        let number = match self.space.try_number(&state).filter(has_bit) {
            Some(number) => number,
            None if amount.is_some() => self.space.number(state),
            None => return,
        };
        self.relax(number, amount);
    }

    #[inline(always)]
    pub(super) fn relax(&mut self, number: usize, amount: Option<u64>) {
        let is_best = match C::IS_UNIT {
            true => set_bit(self.seen.slot(number / 64), number, amount.is_some()),
            false => amount.is_some_and(|amount| self.queue.relax(number, amount)),
        };
        self.reached.reserve(1);
        self.reached.push_if(is_best, number);
    }

    /// As `relax`, where the state has its bit and room is reserved. So nothing has to grow here,
    /// which gains up to a fifth on `grid-maze`.
    #[inline(always)]
    pub(super) fn relax_cell(&mut self, number: usize, amount: Option<u64>) {
        let is_best = match C::IS_UNIT {
            true => set_bit(&mut self.seen.dense[number / 64], number, amount.is_some()),
            false => amount.is_some_and(|amount| self.queue.relax(number, amount)),
        };
        self.reached.push_if(is_best, number);
    }

    /// Moves on to the states that are to be left next, and returns them in `buffer`. With other
    /// than unit costs that is a single state. There are none at the end of the search.
    #[inline(always)]
    #[track_caller]
    pub(super) fn next_batch<'a>(&mut self, buffer: &'a mut Vec<usize>) -> &'a [usize] {
        if C::IS_UNIT {
            self.distance += 1;
            return self.reached.take(buffer);
        }
        self.reached.length = 0;
        buffer.clear();
        if let Some((total, state)) = self.queue.pop() {
            self.distance = total.try_into().expect("the total cost overflows");
            buffer.push(state);
        }
        buffer
    }
}

/// Sets a state's bit if its step is allowed, and says whether that has changed it.
fn set_bit(word: &mut u64, number: usize, is_allowed: bool) -> bool {
    mem::replace(word, *word | u64::from(is_allowed) << (number % 64)) != *word
}
