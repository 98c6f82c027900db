//! Reading integers, eight digits at a time.

use super::*;

/// Reads an `i64`, also in proconio's `input!`, with a short message for anything else.
pub enum Int {}

impl<W: Words> Read<W> for Int {
    type Output = i64;
    #[inline(always)]
    fn read(words: &mut W) -> i64 {
        integer(words, "an integer")
    }
}

/// As [`Int`], for a `usize`.
pub enum Count {}

impl<W: Words> Read<W> for Count {
    type Output = usize;
    #[inline(always)]
    fn read(words: &mut W) -> usize {
        integer(words, "a count")
    }
}

/// `wanted` names it in messages.
#[inline(always)]
pub fn integer<T: FromStr + TryFrom<i64>>(words: &mut impl Words, wanted: &str) -> T {
    words
        .quick(
            #[inline(always)]
            |text| leading(text),
        )
        .unwrap_or_else(|| parse(words, wanted))
}

#[inline(never)]
fn parse<T: FromStr>(words: &mut impl Words, wanted: &str) -> T {
    let token = token(words, wanted);
    text(token).parse().unwrap_or_else(|_| unexpected(wanted, token))
}

/// Two integers that are likely to be small.
#[inline(always)]
pub fn pair<T: FromStr + From<u8>>(words: &mut impl Words, a: &str, b: &str) -> (T, T) {
    // Sizes and positions are mostly one or two digits at random, so this does not branch on
    // which. Without it Coil Judge is 5% slower.
    let small = |text: &[u8], at: usize| {
        let (first, second) = (text.get(at)? ^ 48, text.get(at + 1)? ^ 48);
        let more = u8::from(second < 10);
        (first < 10).then(|| (first + more * 9 * first + more * second, at + 1 + more as usize))
    };
    let both = words.quick(|text| {
        let (a, end) = small(text, 0).filter(|it| text.get(it.1) == Some(&b' '))?;
        small(text, end + 1).map(|(b, end)| ((a.into(), b.into()), end))
    });
    both.unwrap_or_else(|| (parse(words, a), parse(words, b)))
}

/// The integer that the text starts with, and its length. A digit at a time, `grid-sums` is a
/// quarter slower.
#[inline(always)]
fn leading<T: TryFrom<i64>>(text: &[u8]) -> Option<(T, usize)> {
    const POWERS: [u64; 8] = [1, 10, 100, 1000, 10_000, 100_000, 1_000_000, 10_000_000];
    let text = text.get(..24)?;
    let word = |at: usize| eight_bytes(text, at).unwrap() ^ (48 * ONES);
    let others = |word: u64| (word | word.wrapping_add(6 * ONES)) & (0xf0 * ONES);
    let count = |others: u64| others.trailing_zeros() as usize / 8;
    let join = |high: u64, word: u64, count: usize| {
        high * POWERS[count] + eight(word << 8 << (56 - 8 * count))
    };
    // A minus counts as a zero. Stepping over it would hold up the next token, by 8%.
    let is_negative = text[0] == b'-';
    let first = word(0) ^ (u64::from(is_negative) * 0x1d);
    if first as u8 > 9 {
        return None;
    }
    let (value, length) = match (others(word(0)) & !255, others(word(8))) {
        (0, 0) => {
            let count = Some(count(others(word(16)))).filter(|&count| count < 4)?;
            (join(eight(first) * 100_000_000 + eight(word(8)), word(16), count), 16 + count)
        }
        (0, others) => (join(eight(first), word(8), count(others)), 8 + count(others)),
        (others, _) => {
            let count = Some(count(others)).filter(|&count| count > is_negative.into())?;
            (join(0, first, count), count)
        }
    };
    let value = i64::try_from(value).ok()?;
    Some((T::try_from(if is_negative { -value } else { value }).ok()?, length))
}

/// The value of eight digits, one per byte and the first in the lowest. Each step joins every pair
/// of neighbouring groups at once.
#[inline(always)]
fn eight(digits: u64) -> u64 {
    let twos = (digits.wrapping_mul(10 << 8 | 1) >> 8) & 0x00ff_00ff_00ff_00ff;
    let fours = twos.wrapping_mul(100 << 16 | 1);
    u64::from(fours as u32 >> 16) * 10_000 + (fours >> 48)
}
