//! Holding one running program to its limits.

use super::job::{Breach, Limits, Report};
use super::os::{self, Process, Usage};
use anyhow::Result;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

pub const TICK: Duration = Duration::from_millis(10);
const CLOCK_SLACK: Duration = Duration::from_millis(500);

pub struct Watch {
    pub limits: Limits,
    pub stdout: PathBuf,
    pub stderr: PathBuf,
}

impl Watch {
    /// Waits until the process exits, breaks a limit or is `called_off`. Every other
    /// descendant counts as part of it, except the `bystander`.
    pub fn until_done(
        self,
        mut process: Process,
        bystander: Option<u32>,
        mut called_off: impl FnMut() -> bool,
    ) -> Result<Report> {
        let start = Instant::now();
        let (mut peak, mut queued) = (Usage::default(), Duration::ZERO);
        let (mut activity, mut active_at) = (Duration::ZERO, start);
        let mut stalled = false;
        while !process.exits_within(TICK) && !called_off() {
            if let Some(sample) = os::sample_descendants(bystander) {
                peak = greater(peak, sample.usage);
                queued = sample.queued;
                let now = sample.usage.cpu + sample.running + sample.queued;
                if now != activity {
                    (activity, active_at) = (now, Instant::now());
                }
                stalled = active_at.elapsed() > self.limits.idle;
            }
            // A busy machine is not the program's fault.
            stalled |= start.elapsed().saturating_sub(queued) > self.limits.time + CLOCK_SLACK;
            if stalled || self.breach(peak).is_some() {
                break;
            }
        }
        let clock = start.elapsed();
        let (status, usage) = process.finish()?;
        let usage = usage.map(|usage| greater(usage, peak));
        Ok(Report {
            exit: status.into(),
            breach: self
                .breach(usage.unwrap_or_default())
                .or(stalled.then_some(Breach::Waiting)),
            clock,
            cpu: usage.map(|usage| usage.cpu),
            memory: usage.map(|usage| usage.memory),
            stdout: self.stdout,
            stderr: self.stderr,
            interactor: None,
        })
    }

    fn breach(&self, usage: Usage) -> Option<Breach> {
        let flooded = |path: &Path| path.metadata().is_ok_and(|f| f.len() > self.limits.output);
        let checks = [
            (usage.memory > self.limits.memory, Breach::Memory),
            (flooded(&self.stdout), Breach::Stdout),
            (flooded(&self.stderr), Breach::Stderr),
            (usage.cpu > self.limits.time, Breach::Cpu),
        ];
        checks
            .into_iter()
            .find_map(|(broken, breach)| broken.then_some(breach))
    }
}

fn greater(a: Usage, b: Usage) -> Usage {
    Usage {
        cpu: a.cpu.max(b.cpu),
        memory: a.memory.max(b.memory),
    }
}
