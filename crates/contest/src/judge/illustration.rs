//! A sample dialogue that is played to a solution, for a problem that has no interactor.
//!
//! The solution may ask other questions than the sample does, so the replies need not fit. Once it
//! has said anything, nothing that it does can therefore be held against it.

use super::replay::turns;
use super::{Verdict, VerdictAndReason};
use crate::files::{self, shown};
use crate::process::{JUDGE, Report, SOLUTION};
use anyhow::{Context, Result};
use std::path::Path;

pub fn judge_lines(sample: &Path) -> Result<Vec<String>> {
    let text = files::read_text(sample)?;
    let turns = turns(&text).with_context(|| format!("{} cannot be used", shown(sample)))?;
    Ok(turns.into_iter().filter(|turn| turn.0 == JUDGE).map(|turn| turn.1.into()).collect())
}

/// `fault` is what is wrong with the run itself.
pub fn decide_verdict(
    report: &Report,
    run_failure: Option<VerdictAndReason>,
) -> Result<VerdictAndReason> {
    let dialogue = files::read(&report.stdout)?;
    let marks = dialogue.split(|&byte| byte == b'\n').filter_map(|line| line.first());
    let speakers: String = marks.map(|&mark| char::from(mark)).collect();
    if !speakers.contains(SOLUTION) {
        return Ok(run_failure
            .unwrap_or((Verdict::WrongAnswer, "it ended without printing anything".into())));
    }
    let reason = match run_failure {
        _ if !speakers.split(JUDGE).rev().skip(1).any(|its_lines| its_lines.len() == 1) => {
            "it never sent one line and then waited; does it flush each line?\n\
             `#[fastout]`, `BufWriter` and `Output` hold lines back."
                .into()
        }
        Some((_, ending)) => {
            format!("{ending}, perhaps because the sample's replies do not fit its questions")
        }
        None => String::new(),
    };
    Ok((Verdict::Unchecked, reason))
}
