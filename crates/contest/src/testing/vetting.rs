//! Finds out whether an output is steady enough to be stored.

use super::text::{Output, VARIES};
use crate::{judge::Verdict, process::Report};
use anyhow::Result;
use std::time::Duration;

/// How often a case is run again. With 12, an output that has two forms escapes once in 4096 times.
const RERUNS: [u32; 2] = [2, 12];
/// A slow case is run again only as often as fits into this time, but at least twice.
const PATIENCE: Duration = Duration::from_secs(1);

/// What one run of a case gave.
pub struct Run {
    verdict: Verdict,
    /// The output, as a snapshot has it.
    text: String,
    time: Duration,
}

impl Run {
    pub fn of(verdict: Verdict, output: &Output, report: &Report) -> Result<Run> {
        Ok(Run { verdict, text: output.exact()?, time: report.cpu })
    }
}

pub enum Vetted {
    /// The snapshot is to have this text.
    Store(String),
    /// Nothing is to be stored, for this reason.
    Refuse(String),
}

/// Compares a run that nothing rejects with more runs of its case.
pub fn vet(first: Run, mut again: impl FnMut() -> Result<Run>) -> Result<Vetted> {
    let affordable = PATIENCE.div_duration_f64(first.time) as u32;
    let mut varies = false;
    for _ in 0..affordable.clamp(RERUNS[0], RERUNS[1]) {
        let other = again()?;
        if other.verdict != first.verdict {
            return Ok(Vetted::Refuse(format!("but another run gets {}", other.verdict)));
        }
        varies |= other.text != first.text;
    }
    Ok(match (varies, first.verdict) {
        (false, _) => Vetted::Store(first.text),
        (true, Verdict::Accepted) => Vetted::Store(VARIES.into()),
        (true, _) => Vetted::Refuse(
            "and it varies between runs, as the order of a HashSet or a HashMap does; sort it, or add a checker".into(),
        ),
    })
}
