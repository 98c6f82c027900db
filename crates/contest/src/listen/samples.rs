//! A page's samples.

use crate::files::{self, shown};
use crate::process::{JUDGE, SOLUTION};
use crate::scaffold::Draft;
use crate::workspace::Fixture;
use serde::Deserialize;
use std::path::Path;

/// An answer with fewer decimals may be meant exactly.
const MIN_DECIMALS: usize = 6;
const MAX_DECIMALS: usize = 9;

#[derive(Deserialize)]
pub struct SampleCase {
    pub input: String,
    pub output: String,
}

/// A tolerance for answers that have many decimals: one unit in the last place of the shortest such
/// number.
pub fn tolerance(samples: &[SampleCase]) -> Option<f64> {
    let decimals = |word: &str| {
        let (whole, part) = word.trim_start_matches('-').split_once('.')?;
        let is_digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
        (is_digits(whole) && is_digits(part)).then_some(part.len())
    };
    let words = samples.iter().flat_map(|sample| sample.output.split_whitespace());
    let fewest = words.filter_map(decimals).filter(|&count| count >= MIN_DECIMALS).min()?;
    format!("1e-{}", fewest.min(MAX_DECIMALS)).parse().ok()
}

/// Adds the sample files that are missing, and returns the number of samples that gained one. A
/// file that is there and differs is left alone, with a note.
pub fn add(
    samples: &[SampleCase],
    folder: &Path,
    cases: &[Fixture],
    draft: &mut Draft,
    notes: &mut Vec<String>,
) -> usize {
    let holds = |file: &Path, text: &str| {
        let is_near = file.metadata().is_ok_and(|it| it.len() <= 2 * text.len() as u64 + 1024);
        is_near
            && files::read_text(file)
                .is_ok_and(|own| own.split_whitespace().eq(text.split_whitespace()))
    };
    let mut added = 0;
    for (sample, number) in samples.iter().zip(1..) {
        let usual = folder.join(format!("sample-{number}.in"));
        let mut known =
            cases.iter().filter_map(|case| Some((case.input.clone()?, case.answer.clone())));
        let known = match usual.exists() {
            true => known.find(|(input, _)| *input == usual),
            false => known.find(|(input, _)| holds(input, &sample.input)),
        };
        let (input, answer) = known.unwrap_or((usual, None));
        let answer = answer.unwrap_or(input.with_extension("ans"));
        let files = [(input, &sample.input), (answer, &sample.output)];
        if let Some((file, _)) =
            files.iter().find(|(file, text)| file.exists() && !holds(file, text))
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

/// Adds each sample that the folder lacks as an illustration, and returns how many those are. A page
/// does not say how the two sides take turns, so the file has the judge's lines and then the solution's.
pub fn add_dialogues(samples: &[SampleCase], folder: &Path, draft: &mut Draft) -> usize {
    let side = |mark: char, text: &str| {
        let lines = text.split(['\n', '\r']).filter(|line| !line.trim().is_empty());
        lines.map(|line| format!("{mark}{line}\n")).collect::<String>()
    };
    let mut added = 0;
    for (sample, number) in samples.iter().zip(1..) {
        let file = folder.join(format!("page/sample-{number}.interaction"));
        let text = side(JUDGE, &sample.input) + &side(SOLUTION, &sample.output);
        if !file.exists() && !text.is_empty() {
            draft.add(file, text);
            added += 1;
        }
    }
    added
}
