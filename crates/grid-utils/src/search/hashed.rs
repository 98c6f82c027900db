//! States that are any values.

use super::space::Space;
use std::collections::hash_map::RandomState;
use std::hash::{BuildHasher, Hash, Hasher};

/// The states of [`search_states`](crate::search_states), which are numbered as they are met.
#[derive(Clone)]
pub struct Hashed<S> {
    states: Vec<S>,
    /// An open table. A slot has the top half of a hash and then a state's number plus 1, or is 0.
    /// With the standard `HashMap` and its hash, a search takes about twice as long.
    slots: Vec<u64>,
    keys: Folded,
}

impl<S: Eq + Hash> Hashed<S> {
    pub(super) fn new() -> Hashed<S> {
        let random = |n: u8| RandomState::new().hash_one(n);
        Hashed { states: Vec::new(), slots: vec![0; 16], keys: Folded(random(0), random(1) | 1) }
    }

    /// The state's number, or else the free slot for it and the half of its hash.
    #[inline(always)]
    pub(super) fn look_up(&self, state: &S) -> Result<usize, (usize, u64)> {
        let mut hasher = self.keys;
        state.hash(&mut hasher);
        let half = hasher.finish() >> 32;
        let mut at = half as usize;
        loop {
            at &= self.slots.len() - 1;
            let (slot, number) = (self.slots[at], self.slots[at] as u32 as usize);
            if slot == 0 {
                return Err((at, half));
            } else if slot >> 32 == half && self.states[number - 1] == *state {
                return Ok(number - 1);
            }
            at += 1;
        }
    }

    #[cold]
    fn grow(&mut self) {
        let mut slots = vec![0; 2 * self.slots.len()];
        for &slot in self.slots.iter().filter(|&&slot| slot != 0) {
            let mut places = ((slot >> 32) as usize..).map(|at| at & (slots.len() - 1));
            let free = places.find(|&at| slots[at] == 0).unwrap();
            slots[free] = slot;
        }
        self.slots = slots;
    }
}

impl<S: Clone + Eq + Hash> Space for Hashed<S> {
    type State = S;

    #[inline(always)]
    fn number(&mut self, state: S) -> usize {
        self.look_up(&state).unwrap_or_else(|(at, half)| {
            self.states.push(state);
            let count = u32::try_from(self.states.len()).expect("too many states");
            self.slots[at] = half << 32 | u64::from(count);
            if 2 * self.states.len() > self.slots.len() {
                self.grow();
            }
            self.states.len() - 1
        })
    }

    fn state(&self, number: usize) -> S {
        self.states[number].clone()
    }
}

/// Folds each word in by a multiplication of 128 bits. Its start and its factor are random for each
/// search, so no input can be prepared that makes states collide.
#[derive(Clone, Copy)]
struct Folded(u64, u64);

impl Hasher for Folded {
    #[inline(always)]
    fn write(&mut self, bytes: &[u8]) {
        for part in bytes.chunks(8) {
            let mut word = [part.len() as u8; 8];
            word[..part.len()].copy_from_slice(part);
            let product = u128::from(self.0 ^ u64::from_le_bytes(word)) * u128::from(self.1);
            self.0 = product as u64 ^ (product >> 64) as u64;
        }
    }

    #[inline(always)]
    fn finish(&self) -> u64 {
        let mut last = *self;
        last.write(&self.1.to_be_bytes());
        last.0
    }
}
