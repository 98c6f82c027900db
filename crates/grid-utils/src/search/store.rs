//! `Store`, a map from state numbers to values, whose memory grows only with the work done.

use std::{collections::BTreeMap, mem};

/// The vector may always grow to this length.
const FREE_SLOTS: usize = 4096;
/// One look-up in the map takes about as long as clearing this many slots of a vector.
const SLOTS_PER_LOOK_UP: usize = 128;

/// A value for each number, which is `T::default()` until it is set.
///
/// A vector is quickest, but a search that visits a few states with large numbers must not pay for
/// all the numbers below them. So numbers beyond the vector go into a map, until the look-ups in
/// the map have cost as much as growing the vector would.
#[derive(Default)]
pub struct Store<T> {
    /// The values of the numbers below its length.
    pub dense: Vec<T>,
    sparse: Box<Sparse<T>>,
}

/// The values of the numbers beyond the vector.
#[derive(Default)]
struct Sparse<T> {
    values: BTreeMap<usize, T>,
    /// The largest number that has missed the vector.
    largest: usize,
    /// How many look-ups have missed the vector.
    look_ups: usize,
}

impl<T: Copy + Default> Store<T> {
    /// The value of `number`, for reading or writing.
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
    /// Counts a look-up of `number` that missed the vector `dense`, and returns the vector. If
    /// there have been enough misses to pay for it, first grows the vector and moves the whole map
    /// into it.
    #[cold]
    fn grow(&mut self, mut dense: Vec<T>, number: usize) -> Vec<T> {
        self.largest = self.largest.max(number);
        self.look_ups += 1;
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
    let mut store = Store::<u32>::default();
    let mut plain = BTreeMap::new();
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
