//! The loops that see every byte of test data, each in memory that does not grow with it.
//!
//! They are a crate of their own so that they are optimised, while the rest of the tool is not. For
//! the same reason nothing public here is generic, which would have it compiled with its caller.

mod abridge;
mod blocks;
mod compare;

pub use abridge::{Abridged, abridge};
pub use blocks::{each_block, line_ends, without_returns};
pub use compare::{Comparison, Difference, Spacing, Spot, Tolerance, first_difference};

use std::hash::{DefaultHasher, Hasher};

/// A hash of everything that is written to it.
#[derive(Default)]
pub struct Digest(DefaultHasher);

impl Hasher for Digest {
    #[inline(never)]
    fn write(&mut self, bytes: &[u8]) {
        self.0.write(bytes);
    }

    fn finish(&self) -> u64 {
        self.0.finish()
    }
}
