//! What a search knows of each state, and which states it will visit next.

use super::{queue::Queue, space::Space, store::Store, Cost};
use std::{marker::PhantomData, mem};

// Where steps have costs, each state has one of these marks, or 0 before it is reached.
/// It waits in the queue, and `totals` has its least cost so far.
const QUEUED: u64 = 1;
/// It can be reached for one more than the current layer.
const ONE_MORE: u64 = 2;
/// Its least cost is known.
const KNOWN: u64 = 3;

/// What one question leaves for the next, so that each costs only what it visits.
#[derive(Default)]
pub struct Tables {
    /// The states' marks, packed into words. With unit costs a mark is one bit, for "reached".
    pub marks: Store<u64>,
    /// The rest is boxed, so that the compiler can keep a [`Next`] in registers.
    pub parents: Box<Parents>,
    later: Box<Later>,
}

impl Tables {
    pub fn forget_far(&mut self) {
        self.marks.forget_far();
        self.parents.forget_far();
        self.later.totals.forget_far();
    }
}

/// For routes: the number of the state before each, plus 1. A start has 0.
type Parents = Store<u32>;

/// The states that cost more than the current layer.
#[derive(Default)]
struct Later {
    one_more: Vec<usize>,
    queue: Queue,
    totals: Store<u64>,
}

/// Takes the steps that lead on from a state; see [`search_states`](crate::search_states).
pub struct Next<States, C> {
    pub(super) space: States,
    pub(super) tables: Tables,
    /// The least cost of the states that are being left.
    pub(super) paid: u64,
    /// If a route is wanted, the entry in `parents` for the states that are reached now.
    pub(super) parent: Option<u32>,
    /// The first `length` of these are the next layer: the states to visit next, all at one cost.
    layer: Vec<usize>,
    length: usize,
    cost: PhantomData<C>,
}

impl<States: Space, C: Cost> Next<States, C> {
    /// How many marks a word holds.
    pub(super) const PER_WORD: usize = if C::IS_UNIT { 64 } else { 32 };

    #[inline(always)]
    pub(super) fn new(space: States, mut tables: Tables, parent: Option<u32>) -> Self {
        if tables.marks.near.is_empty() {
            tables.marks.near = vec![0; space.count().unwrap_or(0).div_ceil(Self::PER_WORD)];
        }
        Next { space, tables, paid: 0, parent, layer: Vec::new(), length: 0, cost: PhantomData }
    }

    /// Offers a step to `state`. A step that is not allowed may lead anywhere. O(1).
    #[inline(always)]
    #[track_caller]
    pub fn to(&mut self, state: States::State, cost: C) {
        let (marks, room) = (self.tables.marks.near.len(), self.layer.len());
        let is_quick = |number: &usize| number / Self::PER_WORD < marks && self.length < room;
        match (self.space.peek(&state).filter(is_quick), cost.amount()) {
            (Some(number), amount) => self.offer_near(number, amount),
            (None, Some(amount)) => self.reach(state, amount),
            (None, None) => {}
        }
    }

    /// Offers an allowed step to any state.
    #[inline(always)]
    #[track_caller]
    pub(super) fn reach(&mut self, state: States::State, amount: u64) {
        let number = self.space.number(state);
        self.reserve(1);
        if C::IS_UNIT {
            let is_new = set_bit(self.tables.marks.at(number / 64), number, true);
            self.note(number, is_new, true);
        } else {
            self.offer_near(number, Some(amount));
        }
    }

    /// Offers a step, after room has been reserved. With unit costs its mark must be in the vector.
    ///
    /// Whether a step is allowed and leads to a new state is hard for the processor to predict. With
    /// unit costs nothing here branches on it, which gains about a sixth on mazes.
    #[inline(always)]
    pub(super) fn offer_near(&mut self, number: usize, amount: Option<u64>) {
        if C::IS_UNIT {
            let is_new =
                set_bit(&mut self.tables.marks.near[number / 64], number, amount.is_some());
            self.note(number, is_new, true);
        } else if let Some(amount) = amount {
            let is_best = self.improve(number, amount);
            self.note(number, is_best, amount == 0);
        }
    }

    /// Records a step if it is the best so far. `is_next` puts its state into the next layer.
    #[inline(always)]
    fn note(&mut self, number: usize, is_best: bool, is_next: bool) {
        self.layer[self.length] = number;
        self.length += usize::from(is_best & is_next);
        if let Some(parent) = self.parent.filter(|_| is_best) {
            *self.tables.parents.at(number) = parent;
        }
    }

    /// Says whether a step with a cost is the best so far. Steps that cost 0 or 1 come in order by
    /// themselves, so only dearer ones need the queue.
    #[inline(always)]
    fn improve(&mut self, number: usize, amount: u64) -> bool {
        if amount <= 1 {
            let mark = if amount == 0 { KNOWN } else { ONE_MORE };
            let is_best = self.raise_mark(number, mark) < mark;
            self.tables.later.one_more.extend((is_best && amount == 1).then_some(number));
            return is_best;
        }
        let (old, total) = (self.raise_mark(number, QUEUED), self.paid + amount);
        let least = self.tables.later.totals.at(number);
        let is_best = (old < QUEUED) | (old == QUEUED) & (total < *least);
        if is_best {
            *least = total;
            self.tables.later.queue.push(total, number);
        }
        is_best
    }

    /// Returns the mark that the state had.
    #[inline(always)]
    fn raise_mark(&mut self, number: usize, mark: u64) -> u64 {
        let (word, shift) = (self.tables.marks.at(number / 32), number % 32 * 2);
        let old = *word >> shift & 3;
        *word += mark.saturating_sub(old) << shift;
        old
    }

    /// Makes room in the next layer. It is passed by value, so that it can stay in registers.
    #[inline(always)]
    pub(super) fn reserve(&mut self, states: usize) {
        #[cold]
        fn longer(mut layer: Vec<usize>, length: usize) -> Vec<usize> {
            layer.resize(2 * length + 64, 0);
            layer
        }
        if self.length + states > self.layer.len() {
            self.layer = longer(mem::take(&mut self.layer), self.length + states);
        }
    }

    /// Swaps the next layer into `buffer`, and returns it. It is empty at the end of the search.
    #[inline(always)]
    pub(super) fn take_layer<'a>(&mut self, buffer: &'a mut Vec<usize>) -> &'a [usize] {
        while !C::IS_UNIT && self.length == 0 {
            let soon = (!self.tables.later.one_more.is_empty()).then(|| self.paid + 1);
            let Some(paid) = soon.or_else(|| self.tables.later.queue.least()) else { break };
            self.paid = paid;
            while let Some(state) =
                self.tables.later.one_more.pop().or_else(|| self.tables.later.queue.pop(paid))
            {
                let is_new = self.raise_mark(state, KNOWN) < KNOWN;
                self.reserve(1);
                self.layer[self.length] = state;
                self.length += usize::from(is_new);
            }
        }
        mem::swap(buffer, &mut self.layer);
        &buffer[..mem::take(&mut self.length)]
    }

    /// Ends the question. Also returns the states that have a mark and have been in no layer.
    #[inline(always)]
    pub(super) fn finish(mut self) -> (States, Tables, Vec<usize>) {
        let (mut waiting, later) = (self.layer, &mut *self.tables.later);
        waiting.truncate(self.length);
        if !C::IS_UNIT {
            waiting.append(&mut later.one_more);
            waiting.extend(mem::take(&mut later.queue).states());
        }
        (self.space, self.tables, waiting)
    }
}

/// Sets a state's bit if its step is allowed, and says whether that has changed it.
#[inline(always)]
fn set_bit(word: &mut u64, number: usize, is_allowed: bool) -> bool {
    mem::replace(word, *word | u64::from(is_allowed) << (number % 64)) != *word
}
