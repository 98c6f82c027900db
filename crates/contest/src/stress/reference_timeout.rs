//! Keeps a slow reference from holding up a stress test.

use crate::judge::{helper_output, run_as_helper};
use crate::process::{Breach, Limits, Program, Runner};
use crate::workspace::{HelperRole, Problem};
use anyhow::Result;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;

/// The CPU time that the reference may take over all runs.
const TOTAL_BUDGET: Duration = Duration::from_secs(20);
/// One run may always take this long.
const MIN_ALLOWANCE: Duration = Duration::from_millis(100);
/// The time that it may need to start, until it has been seen to do so.
const ASSUMED_STARTUP: Duration = Duration::from_secs(1);
/// After this many inputs in a row that it has not answered, it is given no larger ones.
const MAX_MISSES: usize = 5;

pub struct ReferenceTimeout {
    /// The time that one run of the reference may take, beyond the time that it needs to start.
    allowance: Duration,
    history: Mutex<ReferenceHistory>,
}

#[derive(Default)]
struct ReferenceHistory {
    fastest: Option<Duration>,
    /// The sizes of the inputs that it has not answered, unless it has since answered one as large.
    misses: Vec<u32>,
}

pub enum Answer {
    File(PathBuf),
    /// It was stopped at a limit.
    Missed,
    NotAsked,
}

impl ReferenceTimeout {
    pub fn new(runs: u64) -> ReferenceTimeout {
        ReferenceTimeout {
            allowance: TOTAL_BUDGET.div_f64(runs as f64).max(MIN_ALLOWANCE),
            history: Mutex::default(),
        }
    }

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
        let (role, limits) = (HelperRole::Reference.name(), Limits { time, ..Limits::HELPER });
        let report = run_as_helper(runner, problem, role, reference.clone(), Some(input), limits)?;
        let mut history = self.history.lock().unwrap();
        if matches!(report.breach, Some(Breach::Cpu | Breach::Memory | Breach::Waiting)) {
            history.misses.push(size);
            return Ok(Answer::Missed);
        }
        history.fastest = Some(history.fastest.map_or(report.cpu, |other| other.min(report.cpu)));
        history.misses.retain(|&missed| missed > size);
        helper_output(runner, role, report).map(Answer::File)
    }
}
