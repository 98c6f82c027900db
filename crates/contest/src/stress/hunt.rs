//! Finding an input that fails, then a shorter one.

use crate::cache::Cache;
use crate::files;
use crate::judge::{Case, Outcome, Referee, Submission, helper, run_helper};
use crate::process::{Program, Runner, in_parallel};
use crate::workspace::{Problem, Profile, Role};
use anyhow::{Context, Result, ensure};
use indicatif::{ProgressBar, ProgressFinish};
use std::collections::HashSet;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};
use std::{fmt, iter, path::Path};

const SHRINK_SEEDS: u64 = 1000;
const SHRINK_TIME: Duration = Duration::from_secs(20);

/// The generator's arguments.
#[derive(Clone, Copy)]
pub struct Round {
    pub seed: u64,
    pub size: u32,
}

impl fmt::Display for Round {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "seed {} and size {}", self.seed, self.size)
    }
}

pub struct Failure {
    pub round: Round,
    pub input: Vec<u8>,
    pub answer: Option<Vec<u8>>,
    pub outcome: Outcome,
}

pub struct Hunt {
    generator: Program,
    reference: Option<Program>,
    referee: Referee,
    pub submission: Submission,
    /// Digests of the inputs that have been generated.
    inputs: Mutex<HashSet<String>>,
}

impl Hunt {
    pub fn new(problem: &Problem, instead: Option<&Path>, profile: Profile) -> Result<Hunt> {
        let build = |role: Role| {
            let (name, missing) = (problem.name(), role.name());
            let program = problem.helper(role).with_context(|| {
                format!("{name} has no {missing}; `new {name} --stress` starts examples/{name}-{missing}.rs")
            })?;
            helper(problem, &program, Profile::Release)
        };
        let has_reference =
            problem.settings.check.needs_answer() || problem.helper(Role::Reference).is_some();
        Ok(Hunt {
            generator: build(Role::Generator)?,
            reference: has_reference.then(|| build(Role::Reference)).transpose()?,
            referee: Referee::new(problem, Profile::Release)?,
            submission: Submission::new(problem, instead, profile)?,
            inputs: Mutex::default(),
        })
    }

    pub fn different_inputs(&self) -> usize {
        self.inputs.lock().unwrap().len()
    }

    /// The first of these rounds that fails.
    pub fn search(
        &self,
        runs: u64,
        round: impl Fn(u64) -> Round + Sync,
    ) -> Result<Option<Failure>> {
        let bar = progress(runs);
        let play = |runner: &mut Runner, run| self.play(runner, round(run), u64::MAX);
        in_parallel(runs, play, |_, failure| failure.inspect(|_| bar.inc(1)))
    }

    /// Asks the generator again, from the smallest size up, and stops after the first size that
    /// gives a shorter failing input. Every input is the generator's, so it stays valid.
    pub fn shrink(&self, mut best: Failure) -> Failure {
        if let Err(error) = self.try_to_shrink(&mut best) {
            eprintln!("warning: shrinking stopped early: {error:#}");
        }
        best
    }

    fn try_to_shrink(&self, best: &mut Failure) -> Result<()> {
        let (largest, start) = (best.round.size, Instant::now());
        let next = |&size: &u32| {
            (size < largest).then(|| size.saturating_add(size.div_ceil(3)).min(largest))
        };
        let to_beat = AtomicU64::new(best.input.len() as u64);
        for size in iter::successors(Some(1), next) {
            let (bar, before) = (progress(SHRINK_SEEDS), best.input.len());
            let play = |runner: &mut Runner, seed| {
                self.play(runner, Round { seed, size }, to_beat.load(Relaxed))
            };
            let out_of_time = in_parallel(SHRINK_SEEDS, play, |_, failure| {
                bar.inc(1);
                if let Some(failure) =
                    failure?.filter(|failure| failure.input.len() < best.input.len())
                {
                    to_beat.store(failure.input.len() as u64, Relaxed);
                    *best = failure;
                }
                Ok((start.elapsed() > SHRINK_TIME).then_some(()))
            })?;
            if best.input.len() < before || out_of_time.is_some() {
                break;
            }
        }
        Ok(())
    }

    /// Judges the round's input, if it has fewer bytes than `to_beat`.
    fn play(&self, runner: &mut Runner, round: Round, to_beat: u64) -> Result<Option<Failure>> {
        let mut attempt = || -> Result<Option<Failure>> {
            let generator = self
                .generator
                .with([round.seed.to_string(), round.size.to_string()]);
            let input = run_helper(runner, Role::Generator.name(), generator, None)?;
            // Every program gets the same text, which is also what is saved.
            let input = files::as_judges_have_it(&input, &runner.scratch().join("generated"))?;
            let text = files::read(&input)?;
            if text.len() as u64 >= to_beat {
                return Ok(None);
            }
            self.inputs.lock().unwrap().insert(Cache::key(&text));
            let solve =
                |reference| run_helper(runner, Role::Reference.name(), reference, Some(&input));
            let answer = self.reference.clone().map(solve).transpose()?;
            ensure!(
                !text.trim_ascii().is_empty(),
                "the generator printed nothing"
            );
            let case = Case::Input {
                input: &input,
                answer: answer.as_deref(),
            };
            let outcome = self.referee.judge(runner, &self.submission.program, case)?;
            if !outcome.verdict.is_rejection() {
                return Ok(None);
            }
            let answer = answer.as_deref().map(files::read).transpose()?;
            Ok(Some(Failure {
                round,
                input: text,
                answer,
                outcome,
            }))
        };
        attempt().with_context(|| format!("with {round}"))
    }
}

/// Drawn only on a terminal.
fn progress(length: u64) -> ProgressBar {
    ProgressBar::new(length).with_finish(ProgressFinish::AndClear)
}
