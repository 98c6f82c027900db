//! Reading integers, eight digits at a time.

use super::{read::token, reject::unexpected};
use proconio::source::{Readable, Source};
use std::{io::BufRead, str::FromStr};

/// Reads an `i64`. It is faster than `input!`'s own `i64`, and has a short message where that panics.
pub enum Int {}

impl Readable for Int {
    type Output = i64;
    #[inline(always)]
    fn read<R: BufRead, S: Source<R>>(source: &mut S) -> i64 {
        integer(source, "an integer", digits)
    }
}

/// As [`Int`], for a `usize`.
pub enum Count {}

impl Readable for Count {
    type Output = usize;
    #[inline(always)]
    fn read<R: BufRead, S: Source<R>>(source: &mut S) -> usize {
        integer(source, "a count", digits)
    }
}

/// `digits` is the quick way, for the lengths that are expected. A bundle holds only the one in use.
#[inline(always)]
pub(super) fn integer<T: FromStr + TryFrom<u64>, R: BufRead>(
    source: &mut impl Source<R>,
    wanted: &str,
    digits: fn(&[u8]) -> Option<u64>,
) -> T {
    let token = token(source, wanted);
    match digits(token.as_bytes()).map(T::try_from) {
        Some(Ok(value)) => value,
        _ => parse(token, wanted),
    }
}

/// For what has a sign, is very long, or is no number.
#[inline(never)]
fn parse<T: FromStr>(token: &str, wanted: &str) -> T {
    token.parse().unwrap_or_else(|_| unexpected(wanted, token))
}

/// The value of 1 to 7 digits.
#[inline(always)]
pub(super) fn few_digits(text: &[u8]) -> Option<u64> {
    let digit = |byte: u8| u64::from(byte ^ b'0');
    match text.len() {
        // Sizes and positions are mostly one or two digits at random, so this does not branch on
        // which. Without it Coil Judge is 5% slower.
        length @ 1..=2 => {
            let (first, last) = (digit(text[0]), digit(text[length - 1]));
            (first.max(last) < 10).then_some((length as u64 - 1) * 10 * first + last)
        }
        3..=7 => text
            .iter()
            .try_fold(0, |value, &byte| (digit(byte) < 10).then(|| 10 * value + digit(byte))),
        _ => None,
    }
}

const ZEROS: u64 = u64::MAX / 255 * b'0' as u64;

/// The value of 1 to 19 digits. A digit at a time, `grid-sums` is a quarter slower.
#[inline(always)]
fn digits(text: &[u8]) -> Option<u64> {
    let length = text.len();
    let word = |at: usize| u64::from_le_bytes(text[at..at + 8].try_into().unwrap()) ^ ZEROS;
    // The first `count` digits of the text, of 1 to 8.
    let first = |count: usize| eight(word(0) << (8 * (8 - count)));
    match length {
        0..=7 => few_digits(text),
        8 => first(8),
        9..=16 => Some(first(length - 8)? * 100_000_000 + eight(word(length - 8))?),
        17..=19 => {
            let high = first(length - 16)? * 100_000_000 + eight(word(length - 16))?;
            Some(high * 100_000_000 + eight(word(length - 8))?)
        }
        _ => None,
    }
}

/// The value of eight digits, one per byte and the first in the lowest, unless one is over 9.
/// Each step joins every pair of neighbouring groups at once.
#[inline(always)]
fn eight(digits: u64) -> Option<u64> {
    const ONES: u64 = u64::MAX / 255;
    let is_valid = (digits | digits.wrapping_add(6 * ONES)) & (0xf0 * ONES) == 0;
    let twos = (digits.wrapping_mul(10 << 8 | 1) >> 8) & 0x00ff_00ff_00ff_00ff;
    let fours = (twos.wrapping_mul(100 << 16 | 1) >> 16) & 0xffff_0000_ffff;
    is_valid.then_some(fours.wrapping_mul(10_000 << 32 | 1) >> 32)
}
