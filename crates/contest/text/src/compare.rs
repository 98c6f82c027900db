//! Comparing output with an answer token by token.

use fnv::FnvHasher;
use std::ffi::{CString, c_char};
use std::fs::File;
use std::hash::Hasher;
use std::io::{self, BufRead, BufReader};

/// A longer token is compared in pieces of this many bytes, and so is never a number.
const PIECE: usize = 1 << 16;

/// By default the tokens must be the same, whatever the spacing.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Comparison {
    /// Whether the case of ASCII letters is ignored.
    pub any_case: bool,
    pub spacing: Spacing,
    pub tolerance: Option<Tolerance>,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Spacing {
    #[default]
    Any,
    /// All spacing counts, except at the end of a line or of the text.
    Lines,
    Exact,
}

/// Two numbers count as equal if they are within the absolute or the relative tolerance.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Tolerance {
    pub absolute: f64,
    pub relative: f64,
    /// Whether it also applies where both are written as integers.
    pub of_integers: bool,
}

impl Tolerance {
    pub fn of(either: f64) -> Tolerance {
        // The epsilon covers the rounding of two decimals that are exactly the tolerance apart.
        let either = either + 2.0 * f64::EPSILON;
        Tolerance { absolute: either, relative: either, of_integers: false }
    }
}

/// A token and where it starts. It is empty at the end of the text.
#[derive(Clone, Default)]
pub struct Spot {
    pub token: Vec<u8>,
    /// Counted from 0.
    pub line: u64,
    pub offset: u64,
}

/// The first tokens that differ, or whose spacing does: the answer's, and the output's.
pub type Difference = [Spot; 2];

pub fn first_difference(
    answer: BufReader<File>,
    output: BufReader<File>,
    comparison: Comparison,
) -> io::Result<Option<Difference>> {
    compare(answer, output, comparison)
}

fn compare(
    answer: impl BufRead,
    output: impl BufRead,
    comparison: Comparison,
) -> io::Result<Option<Difference>> {
    let (mut a, mut b) = (TokenReader::new(answer), TokenReader::new(output));
    loop {
        // Most of a right output is the answer byte for byte, and need not be taken apart.
        let (left, right) = (a.source.fill_buf()?, b.source.fill_buf()?);
        let same = left.iter().zip(right).take_while(|(x, y)| x == y).count();
        let whole = left[..same].iter().rposition(is_space).filter(|_| !a.is_cut_off);
        a.skip(whole.unwrap_or(0))?;
        b.skip(whole.unwrap_or(0))?;

        let is_whole = !a.is_cut_off;
        let gaps = [a.advance(comparison.spacing)?, b.advance(comparison.spacing)?];
        let (expected, found) = (&a.spot.token, &b.spot.token);
        let is_close =
            |tolerance| is_whole && !a.is_cut_off && within_tolerance(expected, found, tolerance);
        let is_last_gap = comparison.spacing == Spacing::Lines && expected.is_empty();
        let is_equal = (gaps[0] == gaps[1] || is_last_gap)
            && (expected == found
                || (comparison.any_case && expected.eq_ignore_ascii_case(found))
                || comparison.tolerance.is_some_and(is_close));
        if !is_equal || a.is_cut_off != b.is_cut_off {
            return Ok(Some([a.spot, b.spot]));
        }
        if expected.is_empty() && is_whole {
            return Ok(None);
        }
    }
}

struct TokenReader<R> {
    source: R,
    line: u64,
    offset: u64,
    spot: Spot,
    /// Whether the last token was cut off at the length of a piece.
    is_cut_off: bool,
}

impl<R: BufRead> TokenReader<R> {
    fn new(source: R) -> TokenReader<R> {
        TokenReader { source, line: 0, offset: 0, spot: Spot::default(), is_cut_off: false }
    }

    fn skip(&mut self, length: usize) -> io::Result<()> {
        let skipped = &self.source.fill_buf()?[..length];
        self.line += skipped.iter().filter(|&&byte| byte == b'\n').count() as u64;
        self.offset += length as u64;
        self.source.consume(length);
        Ok(())
    }

    /// Reads the next token, and returns what counts of the white space before it.
    fn advance(&mut self, spacing: Spacing) -> io::Result<(u64, u64)> {
        let (mut breaks, mut digest) = (0, FnvHasher::default());
        while let block = self.source.fill_buf()?
            && let spaces @ 1.. = block.iter().take_while(|byte| is_space(byte)).count()
            && !self.is_cut_off
        {
            for &byte in block[..spaces].iter().filter(|_| spacing != Spacing::Any) {
                match (spacing, byte) {
                    (Spacing::Lines, b'\n') => {
                        (breaks, digest) = (breaks + 1, FnvHasher::default())
                    }
                    _ => digest.write_u8(byte),
                }
            }
            self.skip(spaces)?;
        }
        (self.spot.line, self.spot.offset) = (self.line, self.offset);
        self.spot.token.clear();
        loop {
            let (block, room) = (self.source.fill_buf()?, PIECE - self.spot.token.len());
            let length = block.iter().take(room).take_while(|byte| !is_space(byte)).count();
            if length == 0 {
                self.is_cut_off = room == 0;
                return Ok((breaks, digest.finish()));
            }
            self.spot.token.extend(&block[..length]);
            self.skip(length)?;
        }
    }
}

/// As C's `isspace`.
fn is_space(byte: &u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

fn within_tolerance(expected: &[u8], found: &[u8], tolerance: Tolerance) -> bool {
    let is_integer = |token: &[u8]| !token.iter().any(|byte| b".eE".contains(byte));
    let (Some(a), Some(b)) = (parse_number(expected), parse_number(found)) else {
        return false;
    };
    match tolerance.of_integers || !(is_integer(expected) && is_integer(found)) {
        true => (a - b).abs() <= tolerance.absolute.max(tolerance.relative * a.abs()),
        false => [expected, found].iter().all(|token| matches!(*token, b"0" | b"-0")),
    }
}

/// A finite number as C reads one, which may be hexadecimal.
fn parse_number(token: &[u8]) -> Option<f64> {
    unsafe extern "C" {
        fn strtod(text: *const c_char, end: *mut *const c_char) -> f64;
    }
    let as_in_c = || {
        let (text, mut end) = (CString::new(token).ok()?, std::ptr::null());
        // SAFETY: the text ends in a zero, and `end` is only compared.
        let value = unsafe { strtod(text.as_ptr(), &mut end) };
        // `scanf`, which the default validator uses, also takes an exponent that has no digits.
        let (read, rest) = token.split_at(end.addr() - text.as_ptr().addr());
        let is_exponent = matches!(rest, [b'e' | b'E'] | [b'e' | b'E', b'+' | b'-'])
            && !read.iter().any(|it| b"eExX".contains(it));
        (!read.is_empty() && (rest.is_empty() || is_exponent)).then_some(value)
    };
    str::from_utf8(token).ok()?.parse().ok().or_else(as_in_c).filter(|x: &f64| x.is_finite())
}

#[cfg(test)]
mod tests {
    use super::{Comparison, Spacing, Tolerance};
    use std::io::BufReader;

    const EXACT: Comparison =
        Comparison { any_case: false, spacing: Spacing::Any, tolerance: None };

    /// The line and the token in the output, read through buffers that end at every kind of place.
    fn difference(answer: &str, output: &str, comparison: Comparison) -> Option<(u64, String)> {
        let read = |size| {
            let (answer, output) =
                (BufReader::with_capacity(size, answer.as_bytes()), output.as_bytes());
            let [_, found] = super::compare(answer, output, comparison).unwrap()?;
            Some((found.line, String::from_utf8(found.token).unwrap()))
        };
        assert!([1, 2, 3, 7].into_iter().all(|size| read(size) == read(1 << 16)));
        read(1 << 16)
    }

    #[test]
    fn the_first_difference_is_found_whatever_the_spacing() {
        for (answer, output, expected) in [
            ("1 2 \r\n\r\n3\t\r\n", "1\n2 3", None),
            ("a\nb c d", "a\nb x y", Some((1, "x"))),
            ("1 23", "1 2 3", Some((0, "2"))),
            ("1\n2", "1", Some((0, ""))),
            ("1", "1\n2", Some((1, "2"))),
            ("YES", "yes", Some((0, "yes"))),
        ] {
            assert_eq!(
                difference(answer, output, EXACT),
                expected.map(|(line, token)| (line, token.into()))
            );
        }
        assert_eq!(difference("YES", "yEs", Comparison { any_case: true, ..EXACT }), None);
    }

    #[test]
    fn spacing_counts_as_far_as_is_asked() {
        for (output, by_lines, exactly) in [
            (" a b\n\nc\n", true, true),
            (" a b \t\r\n \nc", true, false),
            (" a b\n\nc\n\n", true, false),
            ("a b\n\nc\n", false, false),
            (" a  b\n\nc\n", false, false),
            (" a b\nc\n", false, false),
            (" a b\n\n c\n", false, false),
            (" a\nb\n\nc\n", false, false),
        ] {
            let passes = |spacing| {
                difference(" a b\n\nc\n", output, Comparison { spacing, ..EXACT }).is_none()
            };
            assert_eq!(
                [Spacing::Lines, Spacing::Exact].map(passes),
                [by_lines, exactly],
                "{output:?}"
            );
        }
    }

    #[test]
    fn a_long_token_is_still_one_token() {
        let piece = "7".repeat(super::PIECE);
        let (joined, apart) = (format!("{piece}{piece}"), format!("{piece} {piece}"));
        assert_eq!(difference(&joined, &format!("{joined}\n"), EXACT), None);
        assert_eq!(difference(&apart, &apart.replace(' ', "\n"), EXACT), None);
        assert!(
            difference(&joined, &apart, EXACT).is_some()
                && difference(&apart, &joined, EXACT).is_some()
        );
        assert!(difference(&apart, &format!("{apart} 1"), EXACT).is_some());
    }

    #[test]
    fn a_tolerance_applies_to_finite_numbers_only() {
        for (answer, output, equal) in [
            ("0.008789062", "0.008789063", true),
            ("0.008789062", "0.008789064", false),
            ("2", "2.0000000001", true),
            ("1e12", "1000000000900.0", true),
            ("1e12", "1000000001100.0", false),
            ("1000000000000", "1000000000001", false),
            ("0", "-0", true),
            ("0.5", "nan", false),
            ("0.5", "-NaN", false),
            ("1e308", "inf", false),
            ("0.5", "0,5", false),
            ("0.5", "0.5e+", true),
            ("0.5", "5e-1e", false),
            ("word", "word", true),
        ] {
            assert_eq!(
                difference(
                    answer,
                    output,
                    Comparison { tolerance: Some(Tolerance::of(1e-9)), ..EXACT }
                )
                .is_none(),
                equal,
                "{answer} {output}"
            );
        }
    }
}
