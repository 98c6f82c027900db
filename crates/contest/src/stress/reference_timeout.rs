//! Keeps a slow reference from holding up a stress test.

use crate::judge::{helper_output, run_as_helper};
use crate::process::{Breach, Limits, Program, Runner};
use crate::workspace::{HelperRole, Problem};
use anyhow::Result;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;

/// The CPU time that the reference may take over all runs.
const BUDGET: Duration = Duration::from_secs(20);
/// One run may always take this long.
const QUICK: Duration = Duration::from_millis(100);
/// The time that it may need to start, until it has been seen to do so.
const START: Duration = Duration::from_secs(1);
/// After this many inputs in a row that it has not answered, it is given no larger ones.
const MOST_MISSES: usize = 5;

pub struct ReferenceTimeout {
    /// The time that one run of the reference may take, beyond the time that it needs to start.
    allowance: Duration,
    seen: Mutex<Seen>,
}

#[derive(Default)]
struct Seen {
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
            allowance: BUDGET.div_f64(runs as f64).max(QUICK),
            seen: Mutex::default(),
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
        let seen = self.seen.lock().unwrap();
        if seen.misses.iter().filter(|&&missed| missed <= size).count() >= MOST_MISSES {
            return Ok(Answer::NotAsked);
        }
        let time = 2 * seen.fastest.unwrap_or(START) + self.allowance;
        drop(seen);
        let (role, limits) = (HelperRole::Reference.name(), Limits { time, ..Limits::HELPER });
        let report = run_as_helper(runner, problem, role, reference.clone(), Some(input), limits)?;
        let mut seen = self.seen.lock().unwrap();
        if matches!(report.breach, Some(Breach::Cpu | Breach::Memory | Breach::Waiting)) {
            seen.misses.push(size);
            return Ok(Answer::Missed);
        }
        seen.fastest = Some(seen.fastest.map_or(report.cpu, |other| other.min(report.cpu)));
        seen.misses.retain(|&missed| missed > size);
        helper_output(runner, role, report).map(Answer::File)
    }
}
