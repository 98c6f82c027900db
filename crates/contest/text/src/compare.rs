//! Comparing output with an answer token by token.

use std::fs::File;
use std::io::{self, BufRead, BufReader};

/// A longer token is compared in pieces of this many bytes.
const PIECE: usize = 1 << 12;

#[derive(Clone, Copy, PartialEq)]
pub enum Comparison {
    Exact,
    /// Of ASCII letters.
    AnyCase,
    /// Two numbers are equal within this, absolutely or relatively, unless both are written as integers.
    Within(f64),
}

/// A token and where it starts. It is empty at the end of the text.
#[derive(Clone, Default)]
pub struct Spot {
    pub token: Vec<u8>,
    /// Counted from 0.
    pub line: u64,
    pub offset: u64,
}

/// The first tokens that differ: the answer's, and the output's.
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
    let (mut a, mut b) = (Reader::new(answer), Reader::new(output));
    loop {
        // Most of a right output is the answer byte for byte, and need not be taken apart.
        let (left, right) = (a.source.fill_buf()?, b.source.fill_buf()?);
        let same = left.iter().zip(right).take_while(|(x, y)| x == y).count();
        let whole = left[..same].iter().rposition(u8::is_ascii_whitespace).filter(|_| !a.goes_on);
        a.skip(whole.unwrap_or(0))?;
        b.skip(whole.unwrap_or(0))?;

        let is_whole = !a.goes_on;
        a.advance()?;
        b.advance()?;
        let (expected, found) = (&a.spot.token, &b.spot.token);
        let is_equal = match comparison {
            Comparison::AnyCase => expected.eq_ignore_ascii_case(found),
            Comparison::Within(tolerance) if is_whole && !a.goes_on => {
                expected == found || close(expected, found, tolerance)
            }
            _ => expected == found,
        };
        if !is_equal || a.goes_on != b.goes_on {
            return Ok(Some([a.spot, b.spot]));
        }
        if expected.is_empty() && is_whole {
            return Ok(None);
        }
    }
}

struct Reader<R> {
    source: R,
    line: u64,
    offset: u64,
    spot: Spot,
    /// Whether the last token was cut off at the length of a piece.
    goes_on: bool,
}

impl<R: BufRead> Reader<R> {
    fn new(source: R) -> Reader<R> {
        Reader { source, line: 0, offset: 0, spot: Spot::default(), goes_on: false }
    }

    fn skip(&mut self, length: usize) -> io::Result<()> {
        let skipped = &self.source.fill_buf()?[..length];
        self.line += skipped.iter().filter(|&&byte| byte == b'\n').count() as u64;
        self.offset += length as u64;
        self.source.consume(length);
        Ok(())
    }

    fn advance(&mut self) -> io::Result<()> {
        while let spaces @ 1.. =
            self.source.fill_buf()?.iter().take_while(|byte| byte.is_ascii_whitespace()).count()
            && !self.goes_on
        {
            self.skip(spaces)?;
        }
        (self.spot.line, self.spot.offset) = (self.line, self.offset);
        self.spot.token.clear();
        loop {
            let (block, room) = (self.source.fill_buf()?, PIECE - self.spot.token.len());
            let length =
                block.iter().take(room).take_while(|byte| !byte.is_ascii_whitespace()).count();
            if length == 0 {
                self.goes_on = room == 0;
                return Ok(());
            }
            self.spot.token.extend(&block[..length]);
            self.skip(length)?;
        }
    }
}

fn close(expected: &[u8], found: &[u8], tolerance: f64) -> bool {
    let number = |token| str::from_utf8(token).ok()?.parse().ok().filter(|x: &f64| x.is_finite());
    let is_integer = |token: &[u8]| !token.iter().any(|byte| b".eE".contains(byte));
    let (Some(a), Some(b)) = (number(expected), number(found)) else {
        return false;
    };
    // The epsilon covers the rounding of two decimals that are exactly the tolerance apart.
    let allowed = (tolerance + 2.0 * f64::EPSILON) * a.abs().max(1.0);
    !(is_integer(expected) && is_integer(found)) && (a - b).abs() <= allowed
}

#[cfg(test)]
mod tests {
    use super::Comparison::{self, AnyCase, Exact, Within};
    use std::io::BufReader;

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
                difference(answer, output, Exact),
                expected.map(|(line, token)| (line, token.into()))
            );
        }
        assert_eq!(difference("YES", "yEs", AnyCase), None);
    }

    #[test]
    fn a_long_token_is_still_one_token() {
        let piece = "7".repeat(super::PIECE);
        let (joined, apart) = (format!("{piece}{piece}"), format!("{piece} {piece}"));
        assert_eq!(difference(&joined, &format!("{joined}\n"), Exact), None);
        assert_eq!(difference(&apart, &apart.replace(' ', "\n"), Exact), None);
        assert!(
            difference(&joined, &apart, Exact).is_some()
                && difference(&apart, &joined, Exact).is_some()
        );
        assert!(difference(&apart, &format!("{apart} 1"), Exact).is_some());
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
            ("0.5", "nan", false),
            ("0.5", "-NaN", false),
            ("1e308", "inf", false),
            ("0.5", "0,5", false),
            ("word", "word", true),
        ] {
            assert_eq!(
                difference(answer, output, Within(1e-9)).is_none(),
                equal,
                "{answer} {output}"
            );
        }
    }
}
