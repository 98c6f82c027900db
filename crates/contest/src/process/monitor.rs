//! Holding one running program to its limits.

use super::job::{Breach, Limits, Report};
use super::os::{self, Process, Sample, Usage};
use anyhow::Result;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

pub const TICK: Duration = Duration::from_millis(10);
const CLOCK_SLACK: Duration = Duration::from_millis(500);

pub struct Monitor<'a> {
    pub limits: Limits,
    pub stdout: PathBuf,
    pub stderr: PathBuf,
    /// What the program may write in place of stdout.
    pub output_file: Option<PathBuf>,
    pub partner: Option<Partner<'a>>,
}

/// The program at the other end of a dialogue. Every other descendant is part of the monitored one.
pub struct Partner<'a> {
    pub pid: u32,
    /// How many bytes the monitored program has sent it.
    pub received: &'a dyn Fn() -> u64,
}

/// The time that the program has spent neither computing nor waiting for a core.
#[derive(Default)]
struct Waits {
    own: Duration,
    /// The part of `own` since the program last did anything.
    unbroken: Duration,
    /// The time that it waited while its partner was at work.
    for_partner: Duration,
}

impl Monitor<'_> {
    /// Waits until the process exits, breaks a limit or is `called_off`. That is told for how long
    /// the process has been waiting.
    pub fn until_done(
        &self,
        mut process: Process,
        mut should_stop: impl FnMut(Duration) -> bool,
    ) -> Result<Report> {
        let partner = self.partner.as_ref().map(|partner| partner.pid);
        let (mut peak, mut waits, mut stall) = (Usage::default(), Waits::default(), None);
        let (mut last, mut last_at) = (Sample::default(), Instant::now());
        while stall.is_none() && !process.exits_within(TICK) && !should_stop(waits.unbroken) {
            let sample = os::sample_descendants(partner);
            let passed = std::mem::replace(&mut last_at, Instant::now()).elapsed();
            match sample {
                Some(sample) if sample.is_working => waits.unbroken = Duration::ZERO,
                _ if partner.and_then(os::is_waiting_on_pipe) == Some(false) => {
                    waits.for_partner += passed
                }
                Some(sample) if sample.usage.cpu == last.usage.cpu => {
                    (waits.own, waits.unbroken) = (waits.own + passed, waits.unbroken + passed);
                }
                _ => (waits.own, waits.unbroken) = (waits.own + passed, Duration::ZERO),
            }
            if let Some(sample) = sample {
                // A child that is just starting shares all of its parent's memory, so a sum counts
                // only once it has been seen twice.
                let memory = sample.usage.memory.min(if sample.processes > 1 {
                    last.usage.memory
                } else {
                    u64::MAX
                });
                (peak, last) = (max_usage(peak, Usage { memory, ..sample.usage }), sample);
            }
            stall = self.breach(peak).or(self.stall(&waits, peak.cpu));
        }

        let (status, usage) = process.finish()?;
        let usage = max_usage(usage, peak);
        let written = self.output_file.clone().filter(|file| file.is_file());
        Ok(Report {
            exit: status.into(),
            breach: self.breach(usage).or(stall),
            cpu: usage.cpu,
            memory: usage.memory,
            lacks_file: written != self.output_file,
            stdout: written.unwrap_or(self.stdout.clone()),
            stderr: self.stderr.clone(),
            interactor: None,
        })
    }

    fn stall(&self, waits: &Waits, cpu: Duration) -> Option<Breach> {
        let allowed = self.limits.time + CLOCK_SLACK;
        if waits.for_partner > allowed {
            return Some(Breach::KeptWaiting);
        }
        (cpu + waits.own > allowed || waits.unbroken > self.limits.idle).then_some(Breach::Waiting)
    }

    fn breach(&self, usage: Usage) -> Option<Breach> {
        let size = |path: &Path| path.metadata().map_or(0, |file| file.len());
        let printed = self.partner.as_ref().map_or_else(
            || size(&self.stdout) + self.output_file.as_deref().map_or(0, size),
            |partner| (partner.received)(),
        );
        let checks = [
            (usage.memory > self.limits.memory, Breach::Memory),
            (printed > self.limits.output, Breach::Stdout),
            (size(&self.stderr) > self.limits.output, Breach::Stderr),
            (usage.cpu > self.limits.time, Breach::Cpu),
        ];
        checks.into_iter().find_map(|(broken, breach)| broken.then_some(breach))
    }
}

fn max_usage(a: Usage, b: Usage) -> Usage {
    Usage { cpu: a.cpu.max(b.cpu), memory: a.memory.max(b.memory) }
}
