//! Enforces the limits on one running program, by sampling its CPU time, memory and output. This
//! runs in the supervisor, whose descendants are the program and, perhaps, its interactor.

use super::job::{LimitExceeded, Limits, Report};
use super::os::{self, Process, Usage, UsageSample};
use anyhow::Result;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

/// The time between two samples.
pub const TICK: Duration = Duration::from_millis(10);
/// How far a program may exceed its time limit if the time that it spends waiting is counted too.
const CLOCK_SLACK: Duration = Duration::from_millis(500);

pub struct Monitor<'a> {
    pub limits: Limits,
    pub stdout: PathBuf,
    pub stderr: PathBuf,
    /// The file that the program should write in place of stdout, if the problem names one.
    pub output_file: Option<PathBuf>,
    pub partner: Option<Partner<'a>>,
}

/// The interactor that the monitored program talks to. Every descendant of the supervisor, apart
/// from the interactor and its own, counts as part of the monitored program.
pub struct Partner<'a> {
    pub pid: u32,
    /// How many bytes the monitored program has sent it.
    pub received: &'a dyn Fn() -> u64,
}

/// The time that the program has spent neither computing nor waiting for a core.
#[derive(Default)]
struct Waits {
    /// The waiting that is the program's own fault, as when it sleeps or is deadlocked.
    own: Duration,
    /// The part of `own` since the program last did anything.
    unbroken: Duration,
    /// The time that it waited while its partner was at work.
    for_partner: Duration,
}

impl Monitor<'_> {
    /// Waits until the process exits, breaks a limit or `should_stop`, and then kills it if need
    /// be. `should_stop` is called at each tick, with the time for which the process has been idle.
    pub fn until_done(
        &self,
        mut process: Process,
        mut should_stop: impl FnMut(Duration) -> bool,
    ) -> Result<Report> {
        let partner = self.partner.as_ref().map(|partner| partner.pid);
        let mut peak = Usage::default();
        let mut waits = Waits::default();
        let mut breach = None;
        let mut previous = UsageSample::default();
        let mut sampled_at = Instant::now();
        while breach.is_none() && !process.exits_within(TICK) && !should_stop(waits.unbroken) {
            let sample = os::sample_descendants(partner);
            let elapsed = std::mem::replace(&mut sampled_at, Instant::now()).elapsed();
            if sample.is_some_and(|sample| sample.is_working) {
                waits.unbroken = Duration::ZERO;
            } else if partner.and_then(os::is_waiting_on_pipe) == Some(false) {
                waits.for_partner += elapsed;
            } else {
                waits.own += elapsed;
                let has_used_no_cpu =
                    sample.is_some_and(|sample| sample.usage.cpu == previous.usage.cpu);
                waits.unbroken =
                    if has_used_no_cpu { waits.unbroken + elapsed } else { Duration::ZERO };
            }
            if let Some(sample) = sample {
                // A child that is just starting shares all of its parent's memory, so the total
                // of several processes counts only once two samples in a row have reached it.
                let mut usage = sample.usage;
                if sample.processes > 1 {
                    usage.memory = usage.memory.min(previous.usage.memory);
                }
                peak = max_usage(peak, usage);
                previous = sample;
            }
            breach = self.resource_breach(peak).or(self.waiting_breach(&waits, peak.cpu));
        }

        let (status, usage) = process.finish()?;
        let usage = max_usage(usage, peak);
        let written = self.output_file.clone().filter(|file| file.is_file());
        Ok(Report {
            exit: status.into(),
            breach: self.resource_breach(usage).or(breach),
            cpu: usage.cpu,
            memory: usage.memory,
            output_file_missing: written != self.output_file,
            stdout: written.unwrap_or(self.stdout.clone()),
            stderr: self.stderr.clone(),
            interactor: None,
        })
    }

    /// The limit that the program has broken by waiting too long, if any.
    fn waiting_breach(&self, waits: &Waits, cpu: Duration) -> Option<LimitExceeded> {
        let allowed = self.limits.time + CLOCK_SLACK;
        if waits.for_partner > allowed {
            return Some(LimitExceeded::KeptWaiting);
        }
        if cpu + waits.own > allowed || waits.unbroken > self.limits.idle {
            return Some(LimitExceeded::Waiting);
        }
        None
    }

    /// The limit on memory, output or CPU time that the program has broken, if any.
    fn resource_breach(&self, usage: Usage) -> Option<LimitExceeded> {
        let size = |path: &Path| path.metadata().map_or(0, |file| file.len());
        let printed = match &self.partner {
            Some(partner) => (partner.received)(),
            None => size(&self.stdout) + self.output_file.as_deref().map_or(0, size),
        };
        let checks = [
            (usage.memory > self.limits.memory, LimitExceeded::Memory),
            (printed > self.limits.output, LimitExceeded::Stdout),
            (size(&self.stderr) > self.limits.output, LimitExceeded::Stderr),
            (usage.cpu > self.limits.time, LimitExceeded::Cpu),
        ];
        checks.into_iter().find_map(|(broken, breach)| broken.then_some(breach))
    }
}

fn max_usage(a: Usage, b: Usage) -> Usage {
    Usage { cpu: a.cpu.max(b.cpu), memory: a.memory.max(b.memory) }
}
