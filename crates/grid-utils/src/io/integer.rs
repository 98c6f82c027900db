//! How `read!` reads integers: eight digits at a time. Any token that this cannot read goes to `parse`,
//! which also finds what is wrong with it.

use super::input::{eight_bytes, ONES};
use super::{read::Read, tokens::parse, Count, Input, Int};
use crate::{require, Isize1, Usize1};
use std::{io::BufRead, str::FromStr};

/// A type that stands for a plain integer.
pub trait Integer {
    type Value: FromStr + TryFrom<i64>;
    /// What messages call it.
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

/// `wanted` names the integer in messages.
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

/// The integer that the bytes start with, and its length, if it has at most 19 digits. It takes eight
/// digits at a time, without which `grid-sums` is about a third slower.
#[inline(always)]
fn parse_prefix<T: TryFrom<i64>>(bytes: &[u8]) -> Option<(T, usize)> {
    const POWERS: [u64; 9] =
        [1, 10, 100, 1000, 10_000, 100_000, 1_000_000, 10_000_000, 100_000_000];
    let bytes = bytes.get(..24)?;
    let sign = usize::from(bytes[0] == b'-');
    let (mut value, mut length) = (0u64, 0);
    for block in 0..3 {
        // Stepping over a minus would hold up the next token, so it is turned into a zero.
        let minus_as_zero = if block == 0 { sign as u64 * u64::from(b'-' ^ b'0') } else { 0 };
        let digits = eight_bytes(&bytes[8 * block..])? ^ (48 * ONES) ^ minus_as_zero;
        // A digit is now its value. Any other byte has one of its top bits set, now or plus 6.
        let non_digits = (digits | digits.wrapping_add(6 * ONES)) & (0xf0 * ONES);
        if non_digits == 0 {
            (value, length) =
                (value.wrapping_mul(POWERS[8]).wrapping_add(combine_digits(digits)), length + 8);
            continue;
        }
        let count = non_digits.trailing_zeros() as usize / 8;
        let last = combine_digits(digits << 8 << (56 - 8 * count));
        (value, length) = (value.wrapping_mul(POWERS[count]).wrapping_add(last), length + count);
        break;
    }
    // `-0` is left to `parse`, which takes it only for a signed type.
    let is_plain = (1..=19).contains(&length) && value >= sign as u64;
    let value = i64::try_from(value).ok().filter(|_| is_plain)?;
    Some((T::try_from(if sign == 1 { -value } else { value }).ok()?, length))
}

/// The value of eight digits, one per byte and the first in the lowest. Each step joins every pair
/// of neighbouring groups at once.
fn combine_digits(digits: u64) -> u64 {
    let twos = (digits.wrapping_mul(10 << 8 | 1) >> 8) & 0x00ff_00ff_00ff_00ff;
    let fours = twos.wrapping_mul(100 << 16 | 1);
    u64::from(fours as u32 >> 16) * 10_000 + (fours >> 48)
}
