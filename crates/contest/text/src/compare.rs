//! Comparing a solution's output with the expected answer, token by token.

use fnv::FnvHasher;
use std::ffi::{CString, c_char};
use std::fs::File;
use std::hash::Hasher;
use std::io::{self, BufRead, BufReader};

/// A longer token is compared in pieces of this many bytes, and so is never a number.
const PIECE: usize = 1 << 16;

/// The rules of a comparison. By default the tokens must be identical, and spacing is ignored.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Comparison {
    /// Whether the case of ASCII letters is ignored.
    pub any_case: bool,
    pub spacing: Spacing,
    pub tolerance: Option<Tolerance>,
}

/// How much of the white space between tokens must match.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Spacing {
    /// White space only separates tokens.
    #[default]
    Any,
    /// White space must match, except at the end of a line or of the text.
    Lines,
    /// All white space must match.
    Exact,
}

/// Two numbers count as equal if they are within the absolute or the relative tolerance.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Tolerance {
    pub absolute: f64,
    pub relative: f64,
    /// Whether the tolerance also applies when both numbers are written as integers.
    pub applies_to_integers: bool,
}

impl Tolerance {
    /// A tolerance of `either`, absolute or relative, that does not apply to two integers.
    pub fn of(either: f64) -> Tolerance {
        // The epsilon covers the rounding of two decimals that are exactly the tolerance apart.
        let either = either + 2.0 * f64::EPSILON;
        Tolerance { absolute: either, relative: either, applies_to_integers: false }
    }
}

/// A token and where it starts. The token is empty at the end of the text.
#[derive(Clone, Default)]
pub struct LocatedToken {
    pub token: Vec<u8>,
    /// Counted from 0.
    pub line: u64,
    /// In bytes, from the start of the text.
    pub offset: u64,
}

/// The first pair of tokens that differ, or whose preceding white space does: `[answer's,
/// output's]`.
pub type Difference = [LocatedToken; 2];

/// Returns `None` if the output matches the answer. This wrapper is not generic, so that the
/// comparison is compiled in this optimised crate.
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
    let mut answer = TokenReader::new(answer);
    let mut output = TokenReader::new(output);
    loop {
        // Whether the next read starts a token, and does not continue a very long one.
        let starts_token = !answer.is_cut_off;

        // Fast path: a correct output is mostly identical to the answer, so skip the buffers'
        // common prefix, up to its last white space.
        let left = answer.source.fill_buf()?;
        let right = output.source.fill_buf()?;
        let common = left.iter().zip(right).take_while(|(x, y)| x == y).count();
        if starts_token && let Some(last_space) = left[..common].iter().rposition(is_space) {
            answer.skip(last_space)?;
            output.skip(last_space)?;
        }

        let expected_gap = answer.advance(comparison.spacing)?;
        let found_gap = output.advance(comparison.spacing)?;
        let expected = &answer.spot.token;
        let found = &output.spot.token;
        let is_whole_token = starts_token && !answer.is_cut_off;
        let is_close = |tolerance| is_whole_token && within_tolerance(expected, found, tolerance);
        let ignores_gap = comparison.spacing == Spacing::Lines && expected.is_empty();
        let is_equal = (expected_gap == found_gap || ignores_gap)
            && (expected == found
                || (comparison.any_case && expected.eq_ignore_ascii_case(found))
                || comparison.tolerance.is_some_and(is_close));
        if !is_equal || answer.is_cut_off != output.is_cut_off {
            return Ok(Some([answer.spot, output.spot]));
        }
        if expected.is_empty() && starts_token {
            return Ok(None);
        }
    }
}

/// A summary of the white space before a token. Two gaps match if their summaries are equal.
#[derive(PartialEq)]
struct Gap {
    /// The number of LFs under `Spacing::Lines`, and otherwise 0.
    line_breaks: u64,
    /// A digest of the other bytes that must match. Under `Spacing::Lines`, those after the last LF.
    digest: u64,
}

/// Splits a text into tokens, and tracks its line and offset.
struct TokenReader<R> {
    source: R,
    line: u64,
    offset: u64,
    /// The token that was read last.
    spot: LocatedToken,
    /// Whether that token was cut off at `PIECE` bytes, so that the next read continues it.
    is_cut_off: bool,
}

impl<R: BufRead> TokenReader<R> {
    fn new(source: R) -> TokenReader<R> {
        TokenReader { source, line: 0, offset: 0, spot: LocatedToken::default(), is_cut_off: false }
    }

    /// Consumes `length` bytes, which must already be buffered.
    fn skip(&mut self, length: usize) -> io::Result<()> {
        let skipped = &self.source.fill_buf()?[..length];
        self.line += skipped.iter().filter(|&&byte| byte == b'\n').count() as u64;
        self.offset += length as u64;
        self.source.consume(length);
        Ok(())
    }

    /// Reads the next token into `spot`, and returns the gap before it.
    fn advance(&mut self, spacing: Spacing) -> io::Result<Gap> {
        let mut line_breaks = 0;
        let mut digest = FnvHasher::default();
        while let block = self.source.fill_buf()?
            && let spaces @ 1.. = block.iter().take_while(|byte| is_space(byte)).count()
            && !self.is_cut_off
        {
            if spacing != Spacing::Any {
                for &byte in &block[..spaces] {
                    if spacing == Spacing::Lines && byte == b'\n' {
                        line_breaks += 1;
                        // White space at the end of a line does not count.
                        digest = FnvHasher::default();
                    } else {
                        digest.write_u8(byte);
                    }
                }
            }
            self.skip(spaces)?;
        }
        self.spot.line = self.line;
        self.spot.offset = self.offset;
        self.spot.token.clear();
        loop {
            let block = self.source.fill_buf()?;
            let room = PIECE - self.spot.token.len();
            let length = block.iter().take(room).take_while(|byte| !is_space(byte)).count();
            if length == 0 {
                self.is_cut_off = room == 0;
                return Ok(Gap { line_breaks, digest: digest.finish() });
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

/// Whether two tokens, whose text differs, are numbers that count as equal.
fn within_tolerance(expected: &[u8], found: &[u8], tolerance: Tolerance) -> bool {
    let is_integer = |token: &[u8]| !token.iter().any(|byte| b".eE".contains(byte));
    let (Some(a), Some(b)) = (parse_number(expected), parse_number(found)) else {
        return false;
    };
    if !tolerance.applies_to_integers && is_integer(expected) && is_integer(found) {
        // Integers must have the same text, except that `-0` equals `0`.
        return [expected, found].iter().all(|token| matches!(*token, b"0" | b"-0"));
    }
    (a - b).abs() <= tolerance.absolute.max(tolerance.relative * a.abs())
}

/// Parses a finite number as C does, which includes hexadecimal. Rust's parser is tried first.
fn parse_number(token: &[u8]) -> Option<f64> {
    unsafe extern "C" {
        fn strtod(text: *const c_char, end: *mut *const c_char) -> f64;
    }
    let as_in_c = || {
        let text = CString::new(token).ok()?;
        let mut end = std::ptr::null();
        // SAFETY: the text ends in a zero, and `end` is only compared.
        let value = unsafe { strtod(text.as_ptr(), &mut end) };
        // The ICPC's default validator uses `scanf`, which also accepts an exponent with no digits.
        let (read, rest) = token.split_at(end.addr() - text.as_ptr().addr());
        let is_exponent = matches!(rest, [b'e' | b'E'] | [b'e' | b'E', b'+' | b'-'])
            && !read.iter().any(|byte| b"eExX".contains(byte));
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

    /// The line and the output's token at the first difference. Also checks that the result is the
    /// same with tiny buffers, which end at every kind of place.
    fn difference(answer: &str, output: &str, comparison: Comparison) -> Option<(u64, String)> {
        let read = |size| {
            let answer = BufReader::with_capacity(size, answer.as_bytes());
            let [_, found] = super::compare(answer, output.as_bytes(), comparison).unwrap()?;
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
        let joined = format!("{piece}{piece}");
        let apart = format!("{piece} {piece}");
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
