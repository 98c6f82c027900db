//! Comparing output with an answer, token by token.

use super::excerpt;
use itertools::{EitherOrBoth, Itertools};

/// Describes the first token that differs. With a tolerance, two numbers are equal within it,
/// absolutely or relatively, unless both are written as integers.
pub fn first_difference(answer: &[u8], output: &[u8], tolerance: Option<f64>) -> Option<String> {
    let same =
        |a: &[u8], b: &[u8]| a == b || tolerance.is_some_and(|tolerance| close(a, b, tolerance));
    let mut pairs = tokens(answer).zip_longest(tokens(output));
    let differing =
        pairs.find(|pair| !matches!(pair, EitherOrBoth::Both(a, b) if same(a.text, b.text)))?;
    let (expected, found) = differing.left_and_right();

    let name = |token: &Option<Token>| match token {
        Some(token) => format!("`{}`", excerpt::line(token.text)),
        None => "the end of the output".into(),
    };
    let number = found.as_ref().or(expected.as_ref())?.line_number;
    let mut text = format!(
        "line {number}: expected {}, found {}",
        name(&expected),
        name(&found)
    );
    for (heading, token) in [("answer", expected), ("output", found)] {
        if let Some(token) = token.filter(|token| token.line.trim_ascii() != token.text) {
            text += &format!("\n{heading}: {}", excerpt::line(token.line));
        }
    }
    Some(text)
}

struct Token<'a> {
    text: &'a [u8],
    line: &'a [u8],
    line_number: usize,
}

fn tokens(text: &[u8]) -> impl Iterator<Item = Token<'_>> {
    text.split(|&byte| byte == b'\n')
        .zip(1..)
        .flat_map(|(line, line_number)| {
            let words = line
                .split(u8::is_ascii_whitespace)
                .filter(|word| !word.is_empty());
            words.map(move |text| Token {
                text,
                line,
                line_number,
            })
        })
}

fn close(expected: &[u8], found: &[u8], tolerance: f64) -> bool {
    let number = |token| {
        str::from_utf8(token)
            .ok()?
            .parse()
            .ok()
            .filter(|x: &f64| x.is_finite())
    };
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
    fn difference(answer: &str, output: &str, tolerance: Option<f64>) -> Option<String> {
        super::first_difference(answer.as_bytes(), output.as_bytes(), tolerance)
    }

    #[test]
    fn spacing_does_not_matter() {
        assert_eq!(difference("1 2 \r\n\r\n3\t\r\n", "1\n2 3", None), None);
    }

    #[test]
    fn the_first_difference_is_named() {
        for (answer, output, message) in [
            (
                "a\nb c d",
                "a\nb x y",
                "line 2: expected `c`, found `x`\nanswer: b c d\noutput: b x y",
            ),
            (
                "1\n2",
                "1",
                "line 2: expected `2`, found the end of the output",
            ),
            (
                "1",
                "1\n2",
                "line 2: expected the end of the output, found `2`",
            ),
            ("YES", "yes", "line 1: expected `YES`, found `yes`"),
            ("1", "\u{feff}1", "line 1: expected `1`, found `\\u{feff}1`"),
        ] {
            assert_eq!(difference(answer, output, None).as_deref(), Some(message));
        }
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
                difference(answer, output, Some(1e-9)).is_none(),
                equal,
                "{answer} {output}"
            );
        }
    }
}
