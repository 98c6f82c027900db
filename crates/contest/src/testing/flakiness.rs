//! The flakiness check: reruns a case to see whether its output is stable enough for a snapshot.

use super::text::{Output, VARIES};
use crate::judge::Verdict;
use anyhow::Result;
use std::time::{Duration, Instant};

/// With 12 reruns, an output that has two equally likely forms looks stable once in 4096 checks.
const MAX_RERUNS: u32 = 12;
/// Even a slow case is rerun this many times.
const MIN_RERUNS: u32 = 2;
/// After [`MIN_RERUNS`], no rerun starts once this much time has passed.
const RERUN_TIME_BUDGET: Duration = Duration::from_millis(500);

/// The result of one run of a case.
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

/// Whether an output may become a snapshot.
pub enum Decision {
    /// The snapshot is to have this text.
    Store(String),
    /// Nothing is to be stored, for this reason.
    Refuse(String),
}

/// Compares `first`, which must not be a rejection, with more runs of the same case. An output that
/// varies is stored as the marker [`VARIES`] if every run is accepted, and is refused otherwise.
pub fn check_flakiness(first: Run, mut rerun: impl FnMut() -> Result<Run>) -> Result<Decision> {
    let start = Instant::now();
    let mut varies = false;
    for reruns_done in 0..MAX_RERUNS {
        if reruns_done >= MIN_RERUNS && start.elapsed() >= RERUN_TIME_BUDGET {
            break;
        }
        let other = rerun()?;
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
