//! The loops that see every byte of test data: comparing, normalising, abridging and hashing. Those
//! that get whole files stream them, so their memory does not grow with the data.
//!
//! They are a crate of their own so that they are optimised, while the rest of the tool is not. For
//! the same reason nothing public here is generic: generic code is compiled in its caller's crate.

mod abridge;
mod blocks;
mod compare;
mod lines;

pub use abridge::{Abridged, abridge};
pub use blocks::{cr_to_lf, each_block, line_ends};
pub use compare::{Comparison, Difference, LocatedToken, Spacing, Tolerance, first_difference};
pub use lines::{WrongLine, answer_lines, has_extra_line, wrong_line};

use std::hash::{DefaultHasher, Hasher};

/// std's default hasher, wrapped so that its loop is compiled in this optimised crate.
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
