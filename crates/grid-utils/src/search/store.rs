//! A value for each state of a search, in memory that grows with the work done.

use std::{collections::BTreeMap, mem};

/// This many values fit into the vector from the start.
const FREE: usize = 4096;
/// A look-up in the map takes about as long as clearing this many values of a vector.
const PER_LOOK_UP: usize = 128;

/// Values by number, each of which starts as the default.
///
/// A vector is quickest, but a search that visits a few states with large numbers must not pay for
/// all the numbers below them. So those are kept in a map, until their look-ups have cost as
/// much as a longer vector would.
#[derive(Default)]
pub struct Store<T> {
    pub near: Vec<T>,
    far: Box<Far<T>>,
}

#[derive(Default)]
struct Far<T> {
    values: BTreeMap<usize, T>,
    largest: usize,
    look_ups: usize,
}

impl<T: Copy + Default> Store<T> {
    #[inline(always)]
    pub fn at(&mut self, number: usize) -> &mut T {
        if number >= self.near.len() {
            // The vector is passed by value, so that the caller can keep it in registers.
            self.near = self.far.grow(mem::take(&mut self.near), number);
            if number >= self.near.len() {
                return self.far.at(number);
            }
        }
        &mut self.near[number]
    }

    pub fn get(&self, number: usize) -> Option<&T> {
        self.near.get(number).or_else(|| self.far.values.get(&number))
    }

    /// The values that may have been set, in the order of their numbers.
    pub fn entries(&self) -> impl Iterator<Item = (usize, T)> + '_ {
        let far = self.far.values.iter().map(|(&number, &value)| (number, value));
        self.near.iter().copied().enumerate().chain(far)
    }
}

impl<T: Copy + Default> Far<T> {
    /// Returns the vector, which holds all values from now on if that has been paid for.
    #[cold]
    fn grow(&mut self, mut near: Vec<T>, number: usize) -> Vec<T> {
        (self.largest, self.look_ups) = (self.largest.max(number), self.look_ups + 1);
        let affordable = FREE + PER_LOOK_UP * self.look_ups;
        if self.largest < affordable {
            near.resize(affordable.min(self.largest + self.largest / 8 + 16), T::default());
            for (number, value) in mem::take(&mut self.values) {
                near[number] = value;
            }
        }
        near
    }

    #[cold]
    fn at(&mut self, number: usize) -> &mut T {
        self.values.entry(number).or_default()
    }
}

#[test]
fn a_store_keeps_its_values_and_grows_only_with_its_use() {
    let (mut store, mut plain) = (Store::<u32>::default(), BTreeMap::new());
    let rng = &mut fastrand::Rng::with_seed(1);
    for step in 1..20_000 {
        let number = rng.usize(..300_000);
        *store.at(number) += step;
        *plain.entry(number).or_insert(0) += step;
        assert!(store.near.len() <= FREE + PER_LOOK_UP * step as usize);
        if step % 5000 == 0 {
            assert!(store.entries().filter(|entry| entry.1 > 0).eq(plain.clone()));
        }
    }
    assert!(store.far.values.is_empty());
}
