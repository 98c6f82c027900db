//! Keeps a stress test to the sizes that its reference answers quickly.

use super::hunt::Draw;
use crate::judge::{helper_output, run_as_helper};
use crate::process::{Breach, Limits, Program, Runner};
use crate::workspace::{Problem, Role};
use anyhow::Result;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;

/// The CPU time that the reference may take over all runs.
const BUDGET: Duration = Duration::from_secs(20);
/// One run may always take this long.
const QUICK: Duration = Duration::from_millis(100);

pub struct Pace {
    /// The time that one run of the reference may take, beyond the time that it needs to start.
    allowance: Duration,
    seen: Mutex<Seen>,
}

#[derive(Default)]
struct Seen {
    fastest: Option<Duration>,
    largest_answered: u32,
    smallest_too_slow: Option<u32>,
}

impl Pace {
    pub fn new(runs: u64) -> Pace {
        Pace { allowance: BUDGET.div_f64(runs as f64).max(QUICK), seen: Mutex::default() }
    }

    /// Whether the reference has not yet been too slow at this size, or at a smaller one.
    pub fn allows(&self, size: u32) -> bool {
        self.seen.lock().unwrap().smallest_too_slow.is_none_or(|limit| size < limit)
    }

    /// The draw's own size if that is allowed. Otherwise its seed picks one of those that are.
    pub fn size_for(&self, draw: Draw) -> u32 {
        match self.seen.lock().unwrap().smallest_too_slow.filter(|&limit| draw.size >= limit) {
            Some(limit) => fastrand::Rng::with_seed(draw.seed).u32(1..limit),
            None => draw.size,
        }
    }

    /// If the reference has been too slow, the largest size that it has answered.
    pub fn limit(&self) -> Option<u32> {
        let seen = self.seen.lock().unwrap();
        seen.smallest_too_slow.map(|_| seen.largest_answered)
    }

    /// The file of the reference's answer, or `None` if this size is too large for it. At size 1
    /// there is nothing smaller to try, so being too slow is an error.
    pub fn answer(
        &self,
        runner: &mut Runner,
        problem: &Problem,
        reference: &Program,
        size: u32,
        input: &Path,
    ) -> Result<Option<PathBuf>> {
        if !self.allows(size) {
            return Ok(None);
        }
        let fastest = self.seen.lock().unwrap().fastest.filter(|_| size > 1);
        let time = fastest.map_or(Limits::HELPER.time, |start| 2 * start + self.allowance);
        let (role, limits) = (Role::Reference.name(), Limits { time, ..Limits::HELPER });
        let report = run_as_helper(runner, problem, role, reference.clone(), Some(input), limits)?;
        let mut seen = self.seen.lock().unwrap();
        if size > 1 && matches!(report.breach, Some(Breach::Cpu | Breach::Memory | Breach::Waiting))
        {
            seen.smallest_too_slow =
                Some(seen.smallest_too_slow.map_or(size, |other| other.min(size)));
            return Ok(None);
        }
        seen.fastest = Some(seen.fastest.map_or(report.cpu, |other| other.min(report.cpu)));
        seen.largest_answered = seen.largest_answered.max(size);
        helper_output(runner, role, report).map(Some)
    }
}
