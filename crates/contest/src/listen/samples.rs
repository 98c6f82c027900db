//! Turns the samples from a problem's page into fixture files. The files are added to a [`Draft`],
//! which the caller then writes to disk.

use crate::files::{self, shown};
use crate::process::{JUDGE, SOLUTION};
use crate::scaffold::Draft;
use crate::workspace::Fixture;
use serde::{Deserialize, Deserializer};
use std::path::Path;

/// An answer with fewer decimals than this may be meant exactly, so it suggests no tolerance.
const MIN_DECIMALS: usize = 6;
/// A guessed tolerance is never stricter than this many decimals.
const MAX_DECIMALS: usize = 9;

#[derive(Deserialize)]
pub struct Sample {
    #[serde(deserialize_with = "plain_text")]
    pub input: String,
    #[serde(deserialize_with = "plain_text")]
    pub output: String,
}

fn plain_text<'a, D: Deserializer<'a>>(from: D) -> Result<String, D::Error> {
    Ok(with_plain_spaces(&String::deserialize(from)?))
}

/// Replaces the spaces that lay out a web page with those that the judge's own files have.
fn with_plain_spaces(text: &str) -> String {
    let plain = |c: char| match c {
        // Spaces of no width, the soft hyphen, and the marks that set the direction of text.
        '\u{180e}' | '\u{200b}' | '\u{2060}' | '\u{feff}' | '\u{ad}' => None,
        '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => None,
        // Unicode's other line breaks.
        '\u{85}' | '\u{2028}' | '\u{2029}' => Some('\n'),
        _ if c.is_whitespace() && !c.is_ascii() => Some(' '),
        _ => Some(c),
    };
    let mut result = String::new();
    for line in text.split_inclusive('\n') {
        // A page puts one no-break space in an empty line, so that the line keeps its height.
        let is_empty = line.trim_end_matches(['\r', '\n']) == "\u{a0}";
        result.extend(line.chars().skip(is_empty.into()).filter_map(plain));
    }
    result
}

/// Guesses a tolerance from the numbers in the answers that have at least [`MIN_DECIMALS`]
/// decimals: one unit in the last place of the least precise. `None` if there is no such number.
pub fn tolerance(samples: &[Sample]) -> Option<f64> {
    let decimals = |word: &str| {
        let (whole, fraction) = word.trim_start_matches('-').split_once('.')?;
        let is_digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
        (is_digits(whole) && is_digits(fraction)).then_some(fraction.len())
    };
    let words = samples.iter().flat_map(|sample| sample.output.split_whitespace());
    let fewest = words.filter_map(decimals).filter(|&count| count >= MIN_DECIMALS).min()?;
    format!("1e-{}", fewest.min(MAX_DECIMALS)).parse().ok()
}

/// Adds the sample files that `folder` lacks, and returns the number of samples that gained one.
/// `cases` are the problem's existing cases. If an existing file differs from its sample, that
/// sample is skipped, with a line in `notes`.
pub fn add(
    samples: &[Sample],
    folder: &Path,
    cases: &[Fixture],
    draft: &mut Draft,
    notes: &mut Vec<String>,
) -> usize {
    let mut added = 0;
    for (sample, number) in samples.iter().zip(1..) {
        let usual = folder.join(format!("sample-{number}.in"));
        let mut existing =
            cases.iter().filter_map(|case| Some((case.input.clone()?, case.answer.clone())));
        // The user may have renamed the sample, so without its usual file look for its content.
        let same_case = if usual.exists() {
            existing.find(|(input, _)| *input == usual)
        } else {
            existing.find(|(input, _)| has_same_tokens(input, &sample.input))
        };
        let (input, answer) = same_case.unwrap_or((usual, None));
        let answer = answer.unwrap_or(input.with_extension("ans"));
        let files = [(input, &sample.input), (answer, &sample.output)];
        if let Some((file, _)) =
            files.iter().find(|(file, text)| file.exists() && !has_same_tokens(file, text))
        {
            notes.push(format!(
                "sample {number} differs from {}, which was left as it is",
                shown(file)
            ));
            continue;
        }
        added += usize::from(files.iter().any(|(file, _)| !file.exists()));
        for (file, text) in files.into_iter().filter(|(file, _)| !file.exists()) {
            draft.add(file, text.clone());
        }
    }
    added
}

/// Whether a file has this text, apart from ASCII whitespace. A much larger file is not read.
fn has_same_tokens(file: &Path, text: &str) -> bool {
    let is_small_enough =
        file.metadata().is_ok_and(|metadata| metadata.len() <= 2 * text.len() as u64 + 1024);
    is_small_enough
        && files::read_text(file)
            .is_ok_and(|content| content.split_ascii_whitespace().eq(text.split_ascii_whitespace()))
}

/// Adds the samples of an interactive problem that `folder` lacks, as `.interaction` files under
/// `page`, and returns how many it added. A page does not say how the two sides take turns, so a
/// file has all of the judge's lines and then all of the solution's.
pub fn add_dialogues(samples: &[Sample], folder: &Path, draft: &mut Draft) -> usize {
    let marked_lines = |mark: char, text: &str| {
        let lines = text.split(['\n', '\r']).filter(|line| !line.trim().is_empty());
        lines.map(|line| format!("{mark}{line}\n")).collect::<String>()
    };
    let mut added = 0;
    for (sample, number) in samples.iter().zip(1..) {
        let file = folder.join(format!("page/sample-{number}.interaction"));
        let text = marked_lines(JUDGE, &sample.input) + &marked_lines(SOLUTION, &sample.output);
        if !file.exists() && !text.is_empty() {
            draft.add(file, text);
            added += 1;
        }
    }
    added
}

#[test]
fn a_pages_spaces_become_plain_and_other_text_is_kept() {
    for (sent, saved) in [
        ("1\n\u{a0}\n2\r\n\u{a0}\r\n\u{a0}", "1\n\n2\r\n\r\n"),
        ("\u{a0}#\u{a0}\n\u{a0}\u{a0}\u{a0}\n", " # \n   \n"),
        ("1\u{2009}2\u{202f}3\u{3000}4\u{2028}5", "1 2 3 4\n5"),
        ("\u{feff}1\u{200b}0 \u{200e}-1\n\u{200b}\n", "10 -1\n\n"),
        (" \n\té 答案 👩\u{200d}💻\n", " \n\té 答案 👩\u{200d}💻\n"),
    ] {
        assert_eq!(with_plain_spaces(sent), saved);
    }
}
