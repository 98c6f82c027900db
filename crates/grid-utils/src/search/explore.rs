//! The engine: it visits states in order of cost.

use super::{queue::Queue, space::Space, Rule, Search};
use std::{marker::PhantomData, mem};

/// What a step costs: a `bool` if each that is allowed costs 1, or else an `Option` of an integer.
pub trait Cost: sealed::Cost {}

impl<C: sealed::Cost> Cost for C {}

pub(super) mod sealed {
    pub trait Cost {
        const IS_UNIT: bool;
        /// `None` if the step is not allowed.
        fn amount(self) -> Option<u64>;
    }

    impl Cost for bool {
        const IS_UNIT: bool = true;
        fn amount(self) -> Option<u64> {
            self.then_some(1)
        }
    }

    impl<T: TryInto<i64>> Cost for Option<T> {
        const IS_UNIT: bool = false;
        #[track_caller]
        fn amount(self) -> Option<u64> {
            let amount = self?.try_into().unwrap_or(-1);
            assert!(amount >= 0, "a step's cost is negative or too large");
            Some(amount as u64)
        }
    }
}

/// Takes the steps that lead on from a state; see [`search_states`](crate::search_states).
pub struct Next<States, C> {
    pub(super) space: States,
    /// The cost of the state that is being left.
    paid: u64,
    /// With unit costs, a bit for each state that has been reached. Otherwise a word for each:
    /// [`FREE`] less its least cost so far, or 0 before it is reached, or [`DONE`] once it is left.
    table: Vec<u64>,
    /// The first `length` of these have just been reached. With unit costs they are the next layer.
    layer: Vec<usize>,
    length: usize,
    cost: PhantomData<C>,
}

/// What one question leaves for the next, so that each costs only what it visits.
#[derive(Default)]
pub struct Scratch {
    /// All zeros. A question that reaches so much that a new one is cheaper leaves none.
    table: Option<Vec<u64>>,
    /// For routes: the state before each, counted from 1.
    pub parents: Vec<u32>,
}

const DONE: u64 = u64::MAX;
const FREE: u64 = DONE - 1;

impl<States: Space, C: Cost> Next<States, C> {
    const PER_WORD: usize = if C::IS_UNIT { 64 } else { 1 };

    /// Offers a step to `state`. A step that is not allowed may lead anywhere. O(1).
    #[inline(always)]
    #[track_caller]
    pub fn to(&mut self, state: States::State, cost: C) {
        // A state that has its bit needs no branch on its cost, which makes `grid-keys` 6% faster.
        let (amount, known) = (cost.amount(), self.space.peek(&state));
        let words = self.table.len();
        match (known.filter(|number| C::IS_UNIT && number / 64 < words), amount) {
            (Some(number), _) => {
                self.reserve(0);
                self.offer(number, amount);
            }
            (None, Some(amount)) => self.reach(state, amount),
            (None, None) => {}
        }
    }

    #[inline(always)]
    #[track_caller]
    fn reach(&mut self, state: States::State, amount: u64) {
        let number = self.space.number(state);
        grow(&mut self.table, number / Self::PER_WORD);
        self.reserve(0);
        self.offer(number, Some(amount));
    }

    #[inline(always)]
    fn reserve(&mut self, offers: usize) {
        grow(&mut self.layer, self.length + offers);
    }

    /// With unit costs every state is written and only a new one is counted, since a branch makes
    /// `grid-maze` 16% slower. With other costs the branch makes `grid-walls` 11% faster.
    #[inline(always)]
    pub(super) fn offer(&mut self, number: usize, amount: Option<u64>) {
        let word = &mut self.table[number / Self::PER_WORD];
        let old = *word;
        let new = match C::IS_UNIT {
            true => old | u64::from(amount.is_some()) << (number % 64),
            false => old.max(amount.map_or(0, |amount| (FREE - self.paid - amount).max(1))),
        };
        if C::IS_UNIT || new != old {
            (*word, self.layer[self.length]) = (new, number);
            self.length += usize::from(new != old);
        }
    }

    /// Queues the layer, and replaces it with the cheapest state that has not been left, if any.
    #[inline(always)]
    fn keep_cheapest(&mut self, queue: &mut Queue) {
        for &state in &self.layer[..mem::take(&mut self.length)] {
            let total = FREE - self.table[state];
            queue.push((total, state), total - self.paid);
        }
        while let Some((total, state)) = queue.pop() {
            if mem::replace(&mut self.table[state], DONE) != DONE {
                self.reserve(0);
                (self.paid, self.layer[0], self.length) = (total, state, 1);
                return;
            }
        }
    }
}

/// The table is passed by value, so that the rest of a [`Next`] can stay in registers. By reference,
/// `grid-maze` is 18% slower.
#[inline(always)]
pub fn grow<T: Clone + Default>(table: &mut Vec<T>, index: usize) {
    #[cold]
    fn longer<T: Clone + Default>(mut table: Vec<T>, index: usize) -> Vec<T> {
        table.resize(index + 64, T::default());
        table
    }
    if index >= table.len() {
        *table = longer(mem::take(table), index);
    }
}

impl<R: Rule<States>, States: Space> Search<'_, R, States> {
    /// Visits each state that can be reached, the cheapest first, until `visit` returns true, and
    /// returns that state's number and cost. `reached` is told of each best step so far, and of
    /// the starts as steps from `usize::MAX`.
    #[inline(always)]
    #[track_caller]
    pub(super) fn explore(
        &mut self,
        space: States,
        starts: impl IntoIterator<Item = States::State>,
        mut reached: impl FnMut(usize, &[usize]),
        mut visit: impl FnMut(&States, usize, i64) -> bool,
    ) -> (Option<(usize, i64)>, States) {
        let (is_unit, room) = (<R::Cost as sealed::Cost>::IS_UNIT, self.space.room());
        let words = if is_unit { room / 64 + 1 } else { room };
        let table = self.scratch.table.take().unwrap_or_else(|| vec![0; words]);
        let mut log = Vec::<usize>::new();

        let mut next =
            Next { space, paid: 0, table, layer: Vec::new(), length: 0, cost: PhantomData };
        for start in starts {
            next.reach(start, 0);
        }
        reached(usize::MAX, &next.layer[..next.length]);
        let (mut layer, mut queue, mut found) = (Vec::new(), Queue::new(room), None);
        loop {
            if log.len() < words / 8 {
                log.extend(&next.layer[..next.length]);
            }
            if !is_unit {
                next.keep_cheapest(&mut queue);
            }
            if next.length == 0 || found.is_some() {
                break;
            }
            mem::swap(&mut layer, &mut next.layer);
            let due = &layer[..mem::take(&mut next.length)];
            let cost = i64::try_from(next.paid).expect("the total cost overflows");
            // Making room state by state, or checking the range below, makes `grid-maze` 5% slower.
            next.reserve(room.min(due.len() * self.steps.len()));
            for &from in due {
                if visit(&next.space, from, cost) {
                    found = Some((from, cost));
                    break;
                }
                let (state, before) = (next.space.state(from), next.length);
                self.rule.leave(state, self.steps, &mut next);
                reached(from, next.layer.get(before..next.length).unwrap_or(&[]));
            }
            next.paid += u64::from(is_unit);
        }
        if log.len() < words / 8 {
            for state in log {
                next.table[if is_unit { state / 64 } else { state }] = 0;
            }
            self.scratch.table = Some(next.table);
        }
        (found, next.space)
    }
}
