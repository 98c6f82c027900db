//! Runs the reference solution under a timeout, so that a slow one does not hold up a stress test.
//! A miss is a run in which the reference exceeds its time or memory limit.

use crate::judge::{helper_output, run_as_helper};
use crate::process::{LimitExceeded, Limits, Program, Runner};
use crate::workspace::{HelperRole, Problem};
use anyhow::Result;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;

/// The CPU time that is divided equally among all runs of the reference.
const TOTAL_BUDGET: Duration = Duration::from_secs(20);
/// The least time that one run is allowed, however many runs share the budget.
const MIN_ALLOWANCE: Duration = Duration::from_millis(100);
/// The reference's assumed start-up time, until one of its runs has been measured.
const ASSUMED_STARTUP: Duration = Duration::from_secs(1);
/// After this many misses at or below some size, the reference is skipped for inputs of that size
/// or larger.
const MAX_MISSES: usize = 5;

pub struct ReferenceTimeout {
    /// The time that one run of the reference may take, beyond the time that it needs to start.
    allowance: Duration,
    history: Mutex<ReferenceHistory>,
}

#[derive(Default)]
struct ReferenceHistory {
    /// The CPU time of the fastest run, which is the estimate of the start-up time.
    fastest: Option<Duration>,
    /// The generator's size for each miss. A miss is forgotten when the reference answers an input
    /// of at least that size.
    misses: Vec<u32>,
}

/// The result of asking the reference for an answer.
pub enum Answer {
    File(PathBuf),
    /// The reference was stopped at a limit.
    Missed,
    /// The reference was skipped, because it has missed too many inputs of this size or smaller.
    NotAsked,
}

impl ReferenceTimeout {
    pub fn new(runs: u64) -> ReferenceTimeout {
        ReferenceTimeout {
            allowance: TOTAL_BUDGET.div_f64(runs as f64).max(MIN_ALLOWANCE),
            history: Mutex::default(),
        }
    }

    /// Runs the reference on `input`, which the generator made with this `size`. An error means
    /// that the reference failed in some other way than by a miss.
    pub fn answer(
        &self,
        runner: &mut Runner,
        problem: &Problem,
        reference: &Program,
        size: u32,
        input: &Path,
    ) -> Result<Answer> {
        let history = self.history.lock().unwrap();
        if history.misses.iter().filter(|&&missed| missed <= size).count() >= MAX_MISSES {
            return Ok(Answer::NotAsked);
        }
        let time = 2 * history.fastest.unwrap_or(ASSUMED_STARTUP) + self.allowance;
        drop(history);
        let role = HelperRole::Reference.name();
        let limits = Limits { time, ..Limits::HELPER };
        let report = run_as_helper(runner, problem, role, reference.clone(), Some(input), limits)?;
        let mut history = self.history.lock().unwrap();
        if matches!(
            report.breach,
            Some(LimitExceeded::Cpu | LimitExceeded::Memory | LimitExceeded::Waiting)
        ) {
            history.misses.push(size);
            return Ok(Answer::Missed);
        }
        history.fastest = Some(history.fastest.map_or(report.cpu, |other| other.min(report.cpu)));
        history.misses.retain(|&missed| missed > size);
        helper_output(runner, role, report).map(Answer::File)
    }
}
