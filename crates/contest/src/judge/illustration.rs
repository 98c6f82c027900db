//! Runs a solution against an illustration: a sample dialogue of an interactive problem that has no
//! interactor. The judge's lines are fed to the solution one at a time.
//!
//! The solution may ask different questions from the sample, so the replies need not fit. It is
//! therefore never rejected once it has printed something.

use super::replay::turns;
use super::{Verdict, VerdictAndReason};
use crate::files::{self, shown};
use crate::process::{JUDGE, Report, SOLUTION};
use anyhow::{Context, Result};
use itertools::Itertools;
use std::path::Path;

/// The lines that the judge says in a sample dialogue.
pub fn judge_lines(sample: &Path) -> Result<Vec<String>> {
    let text = files::read_text(sample)?;
    let turns = turns(&text).with_context(|| format!("{} cannot be used", shown(sample)))?;
    let of_judge = turns.into_iter().filter(|&(speaker, _)| speaker == JUDGE);
    Ok(of_judge.map(|(_, line)| line.into()).collect())
}

/// The verdict of a run against a sample dialogue. `run_failure` is the solution's crash or broken
/// limit, if any.
pub fn decide_verdict(
    report: &Report,
    run_failure: Option<VerdictAndReason>,
) -> Result<VerdictAndReason> {
    let dialogue = files::read(&report.stdout)?;
    let marks = dialogue.split(|&byte| byte == b'\n').filter_map(|line| line.first());
    // One character for each line of the dialogue, which says who wrote it.
    let speakers: String = marks.map(|&mark| char::from(mark)).collect();
    if !speakers.contains(SOLUTION) {
        return Ok(run_failure
            .unwrap_or((Verdict::WrongAnswer, "it ended without printing anything".into())));
    }
    let ending = run_failure.map(|(_, ending)| {
        format!("{ending}, perhaps because the sample's replies do not fit its questions")
    });
    // A reply is sent only while the solution waits, so a line that comes before one was flushed.
    let has_flushed = speakers.contains(&format!("{SOLUTION}{JUDGE}"));
    let hint = "it printed nothing before it waited for a reply; does it flush each line?\n\
                `#[fastout]`, `BufWriter` and `Output` hold lines back.";
    let reason = ending.into_iter().chain((!has_flushed).then(|| hint.into())).join("\n");
    Ok((Verdict::Unchecked, reason))
}
