//! Search states of any hashable type, which a hash map numbers.

use super::{Lookup, Space};
use std::{collections::HashMap, hash::Hash};

/// The states of [`search_states`](crate::search_states), which are numbered as they are met.
#[derive(Clone)]
pub struct Hashed<S> {
    pub(super) states: Vec<S>,
    pub(super) numbers: HashMap<S, usize>,
}

impl<S: Clone + Eq + Hash> Space for Hashed<S> {
    type State = S;

    fn number(&mut self, state: S) -> usize {
        let states = &mut self.states;
        *self.numbers.entry(state).or_insert_with_key(|state| {
            states.push(state.clone());
            states.len() - 1
        })
    }

    fn state(&self, number: usize) -> S {
        self.states[number].clone()
    }
}

impl<S: Clone + Eq + Hash> Lookup for Hashed<S> {
    fn find(&self, state: S) -> Option<usize> {
        self.numbers.get(&state).copied()
    }
}
