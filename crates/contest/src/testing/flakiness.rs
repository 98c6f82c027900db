//! Finds out whether an output is steady enough to be stored.

use super::text::{Output, VARIES};
use crate::judge::Verdict;
use anyhow::Result;
use std::time::{Duration, Instant};

/// How often a case is run again. With 12, an output that has two forms escapes once in 4096 times.
const MAX_RERUNS: u32 = 12;
/// A slow case is run again only for this long, but at least twice.
const RERUN_TIME_BUDGET: Duration = Duration::from_millis(500);

/// What one run of a case gave.
pub struct Run {
    verdict: Verdict,
    /// The output, as a snapshot has it.
    text: String,
}

impl Run {
    pub fn of(verdict: Verdict, output: &Output) -> Result<Run> {
        Ok(Run { verdict, text: output.exact()? })
    }
}

pub enum Decision {
    /// The snapshot is to have this text.
    Store(String),
    /// Nothing is to be stored, for this reason.
    Refuse(String),
}

/// Compares a run that nothing rejects with more runs of its case.
pub fn check_flakiness(first: Run, mut again: impl FnMut() -> Result<Run>) -> Result<Decision> {
    let (start, mut varies) = (Instant::now(), false);
    for _ in (0..MAX_RERUNS).take_while(|&done| done < 2 || start.elapsed() < RERUN_TIME_BUDGET) {
        let other = again()?;
        if other.verdict != first.verdict {
            return Ok(Decision::Refuse(format!("but another run gets {}", other.verdict)));
        }
        varies |= other.text != first.text;
    }
    Ok(match (varies, first.verdict) {
        (false, _) => Decision::Store(first.text),
        (true, Verdict::Accepted) => Decision::Store(VARIES.into()),
        (true, _) => Decision::Refuse(
            "and it varies between runs, as the order of a HashSet or a HashMap does; sort it, or add a checker".into(),
        ),
    })
}
