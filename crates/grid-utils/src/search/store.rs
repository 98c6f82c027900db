//! A value for each state of a search, in memory that grows with the work done.

use std::{collections::BTreeMap, mem};

/// This many values fit into the vector from the start.
const FREE_SLOTS: usize = 4096;
/// A look-up in the map takes about as long as clearing this many values of a vector.
const SLOTS_PER_LOOK_UP: usize = 128;

/// Values by number, each of which starts as the default.
///
/// A vector is quickest, but a search that visits a few states with large numbers must not pay for
/// all the numbers below them. So those are kept in a map, until their look-ups have cost as
/// much as a longer vector would.
#[derive(Default)]
pub struct Store<T> {
    pub dense: Vec<T>,
    sparse: Box<Sparse<T>>,
}

#[derive(Default)]
struct Sparse<T> {
    values: BTreeMap<usize, T>,
    largest: usize,
    look_ups: usize,
}

impl<T: Copy + Default> Store<T> {
    #[inline(always)]
    pub fn slot(&mut self, number: usize) -> &mut T {
        if number >= self.dense.len() {
            // The vector is passed by value, so that the caller can keep it in registers.
            self.dense = self.sparse.grow(mem::take(&mut self.dense), number);
            if number >= self.dense.len() {
                return self.sparse.slot(number);
            }
        }
        &mut self.dense[number]
    }

    pub fn get(&self, number: usize) -> Option<&T> {
        self.dense.get(number).or_else(|| self.sparse.values.get(&number))
    }

    /// The values that may have been set, in the order of their numbers.
    pub fn entries(&self) -> impl Iterator<Item = (usize, T)> + '_ {
        let sparse = self.sparse.values.iter().map(|(&number, &value)| (number, value));
        self.dense.iter().copied().enumerate().chain(sparse)
    }
}

impl<T: Copy + Default> Sparse<T> {
    /// Returns the vector, which holds all values from now on if that has been paid for.
    #[cold]
    fn grow(&mut self, mut dense: Vec<T>, number: usize) -> Vec<T> {
        (self.largest, self.look_ups) = (self.largest.max(number), self.look_ups + 1);
        let affordable = FREE_SLOTS + SLOTS_PER_LOOK_UP * self.look_ups;
        if self.largest < affordable {
            dense.resize(affordable.min(self.largest + self.largest / 8 + 16), T::default());
            for (number, value) in mem::take(&mut self.values) {
                dense[number] = value;
            }
        }
        dense
    }

    #[cold]
    fn slot(&mut self, number: usize) -> &mut T {
        self.values.entry(number).or_default()
    }
}

#[test]
fn a_store_keeps_its_values_and_grows_only_with_its_use() {
    let (mut store, mut plain) = (Store::<u32>::default(), BTreeMap::new());
    let rng = &mut fastrand::Rng::with_seed(1);
    for step in 1..20_000 {
        let number = rng.usize(..300_000);
        *store.slot(number) += step;
        *plain.entry(number).or_insert(0) += step;
        assert!(store.dense.len() <= FREE_SLOTS + SLOTS_PER_LOOK_UP * step as usize);
        if step % 5000 == 0 {
            assert!(store.entries().filter(|entry| entry.1 > 0).eq(plain.clone()));
        }
    }
    assert!(store.sparse.values.is_empty());
}
