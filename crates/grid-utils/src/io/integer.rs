//! The integer parser of `read!`. Its fast path converts eight digits at a time in a `u64` (SWAR).
//! A token that the fast path cannot read goes to `tokens::parse`, which also reports any error.

use super::input::{eight_bytes, ONES};
use super::{read::Read, tokens::parse, Count, Input, Int};
use crate::{require, Isize1, Usize1};
use std::{convert::TryFrom, io::BufRead, str::FromStr};

/// A type that `read!` reads as a plain integer: a primitive, or the marker `Int` or `Count`.
pub trait Integer {
    type Value: FromStr + TryFrom<i64>;
    /// What an error message says was expected.
    const NAME: &'static str = "an integer of its type";
}

impl Integer for Int {
    type Value = i64;
    const NAME: &'static str = "an integer";
}

impl Integer for Count {
    type Value = usize;
    const NAME: &'static str = "a count";
}

macro_rules! integers {
    ($($integer:ty)*) => {$( impl Integer for $integer { type Value = Self; } )*};
}
integers!(i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize);

impl<T: Integer> Read for T {
    type Output = T::Value;

    #[inline(always)]
    fn read<R: BufRead>(input: &mut Input<R>) -> T::Value {
        integer(input, T::NAME)
    }
}

impl Read for Usize1 {
    type Output = usize;
    fn read<R: BufRead>(input: &mut Input<R>) -> usize {
        let number: usize = integer(input, "an integer from 1");
        require!(number > 0, "expected an integer from 1, found 0");
        number - 1
    }
}

impl Read for Isize1 {
    type Output = isize;
    fn read<R: BufRead>(input: &mut Input<R>) -> isize {
        let number: isize = integer(input, isize::NAME);
        require!(number > isize::MIN, "{number} is too small for an Isize1");
        number - 1
    }
}

/// Reads the next token as an integer. `wanted` says what was expected, for an error message.
#[inline(always)]
pub fn integer<R: BufRead, T: FromStr + TryFrom<i64>>(input: &mut Input<R>, wanted: &str) -> T {
    let integer = input.fast_path(
        #[inline(always)]
        |bytes| parse_prefix(bytes),
    );
    integer.unwrap_or_else(|| slow_path(input, wanted))
}

#[cold]
fn slow_path<R: BufRead, T: FromStr>(input: &mut Input<R>, wanted: &str) -> T {
    parse(input, wanted)
}

/// Parses the integer at the start of `bytes`, and returns it with its length in bytes. Converting
/// eight digits at a time matters: without it, `grid-sums` is about a third slower.
///
/// Returns `None`, for the slow path to decide, if fewer than 24 bytes are buffered, if the integer
/// is over 19 bytes long with its sign, or if it does not fit both `i64` and `T`.
#[inline(always)]
fn parse_prefix<T: TryFrom<i64>>(bytes: &[u8]) -> Option<(T, usize)> {
    const POWERS: [u64; 9] =
        [1, 10, 100, 1000, 10_000, 100_000, 1_000_000, 10_000_000, 100_000_000];
    let bytes = bytes.get(..24)?;
    let sign = usize::from(bytes[0] == b'-');
    let mut value = 0u64;
    let mut length = 0;
    for block in 0..3 {
        // A minus is turned into a leading zero. Skipping it would make the loads depend on the
        // sign, which would delay finding the next token.
        let minus_as_zero = if block == 0 { sign as u64 * u64::from(b'-' ^ b'0') } else { 0 };
        let digits = eight_bytes(&bytes[8 * block..])? ^ (48 * ONES) ^ minus_as_zero;
        // XOR with '0' (48) has turned each digit into 0 to 9. Any other byte has a bit set in its
        // high nibble, either as it is or after adding 6.
        let non_digits = (digits | digits.wrapping_add(6 * ONES)) & (0xf0 * ONES);
        if non_digits == 0 {
            value = value.wrapping_mul(POWERS[8]).wrapping_add(combine_digits(digits));
            length += 8;
            continue;
        }
        let count = non_digits.trailing_zeros() as usize / 8;
        // Shift out all but the first `count` bytes. One shift by 64 would overflow, hence two.
        let last = combine_digits(digits << 8 << (56 - 8 * count));
        value = value.wrapping_mul(POWERS[count]).wrapping_add(last);
        length += count;
        break;
    }
    // `-0` and a lone minus go to the slow path, which accepts `-0` only for a signed type.
    let is_plain = (1..=19).contains(&length) && value >= sign as u64;
    let magnitude = i64::try_from(value).ok()?;
    let integer = T::try_from(if sign == 1 { -magnitude } else { magnitude }).ok()?;
    is_plain.then_some((integer, length))
}

/// The number that eight digits spell, given one per byte with the first in the lowest byte. Each
/// multiplication joins neighbouring groups: digits into twos, twos into fours, and fours into
/// eight.
fn combine_digits(digits: u64) -> u64 {
    let twos = (digits.wrapping_mul(10 << 8 | 1) >> 8) & 0x00ff_00ff_00ff_00ff;
    let fours = twos.wrapping_mul(100 << 16 | 1);
    u64::from(fours as u32 >> 16) * 10_000 + (fours >> 48)
}
