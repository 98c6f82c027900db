//! Finding an input that fails, then a shorter one.

use super::pace::{Answer, Pace};
use crate::build::{Config, Record, Request, Solution, build, noted_helper};
use crate::cache::Cache;
use crate::examine::objection_to;
use crate::files;
use crate::judge::{Case, Content, Evidence, Failure, Judge, Verdict, run_helper};
use crate::output::Remark;
use crate::process::{Program, Runner, in_parallel};
use crate::report;
use crate::workspace::{Check, Problem, Profile, Role};
use anyhow::{Context, Result, anyhow, ensure};
use indicatif::{ProgressBar, ProgressFinish};
use std::collections::HashSet;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};
use std::{fmt, iter, path::Path, thread};

const SHRINK_SEEDS: u64 = 1000;
const SHRINK_TIME: Duration = Duration::from_secs(20);
/// The time for shrinking after a `TLE` or an `MLE`. A much smaller input seldom breaks the same
/// limit.
const SHRINK_TIME_AT_A_LIMIT: Duration = Duration::from_secs(2);

/// The generator's arguments.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Draw {
    pub seed: u64,
    pub size: u32,
}

impl Draw {
    /// The name under which this draw's evidence is kept.
    fn label(self) -> String {
        format!("stress/seed-{}-size-{}", self.seed, self.size)
    }
}

impl fmt::Display for Draw {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "seed {} and size {}", self.seed, self.size)
    }
}

pub struct Counterexample {
    pub draw: Draw,
    pub input: Vec<u8>,
    pub answer: Option<Vec<u8>>,
    pub failure: Failure,
}

pub struct Hunt<'a> {
    problem: &'a Problem<'a>,
    generator: Program,
    reference: Option<Program>,
    pace: Pace,
    judge: Judge,
    solution: Solution,
    config: Config,
    /// Of all its programs.
    pub record: Record,
    pub tally: Mutex<Tally>,
}

/// What the runs that passed have shown.
#[derive(Default)]
pub struct Tally {
    /// Digests of the inputs that have been generated.
    pub inputs: HashSet<String>,
    /// How many outputs an answer or a checker has confirmed.
    pub confirmed: u64,
    /// The most CPU time that the solution has taken, and when.
    pub slowest: Option<(Duration, Draw)>,
    /// The length, the draw and the file of the smallest input that the reference did not answer.
    pub smallest_missed: Option<(usize, Draw, Evidence)>,
}

impl<'a> Hunt<'a> {
    pub fn new(
        problem: &'a Problem,
        instead: Option<&Path>,
        config: Config,
        runs: u64,
    ) -> Result<Hunt<'a>> {
        let name = problem.name();
        let generator = problem.helper(Role::Generator).with_context(|| {
            format!(
                "{name} has no generator; `new {name} --stress` starts examples/{name}-generator.rs"
            )
        })?;
        Evidence::of(problem, "stress").clear();
        let build_helpers = |record: &mut Record| {
            let generator = noted_helper(problem, &generator, Profile::Helper, record)?;
            let reference =
                problem.helper(Role::Reference).filter(|_| problem.settings.check != Check::None);
            let reference =
                reference.map(|name| noted_helper(problem, &name, Profile::CheckedHelper, record));
            anyhow::Ok((generator, reference.transpose()?, Judge::noted(problem, record)?))
        };
        // Cargo builds the helpers while the solution is bundled.
        let mut record = Record::default();
        let (helpers, built) = thread::scope(|scope| {
            let helpers = scope.spawn(|| build_helpers(&mut record));
            let source = instead.unwrap_or(problem.source());
            let built = build(problem, Request { source, config, ..Request::of(problem) });
            (helpers.join().unwrap(), built)
        });
        record.extend(built.record);
        let ((generator, reference, judge), solution) = (helpers?, built.solution?);
        if let Some(bundle) = &solution.bundle {
            bundle.remarks().iter().for_each(Remark::print);
            objection_to(bundle).inspect(|it| warning!("{}", it.details().unwrap_or_default()));
        }
        Ok(Hunt {
            problem,
            generator,
            reference,
            pace: Pace::new(runs),
            judge,
            solution,
            config,
            record,
            tally: Mutex::default(),
        })
    }

    /// The first of these draws that fails.
    pub fn search(
        &self,
        runs: u64,
        draw: impl Fn(u64) -> Draw + Sync,
    ) -> Result<Option<Counterexample>> {
        let bar = progress(runs);
        let play = |runner: &mut Runner, run| self.play(runner, draw(run), u64::MAX);
        in_parallel(runs, play, |_, failure| failure.inspect(|_| bar.inc(1)))
    }

    /// Asks the generator again, from the smallest size up, and stops after the first size that
    /// gives a shorter failing input. Every input is the generator's, so it stays valid.
    pub fn shrink(&self, mut best: Counterexample) -> Counterexample {
        if let Err(error) = self.try_to_shrink(&mut best) {
            warning!("shrinking stopped early: {error:#}");
        }
        best.failure.find_stretch(&self.judge, &self.solution);
        best
    }

    fn try_to_shrink(&self, best: &mut Counterexample) -> Result<()> {
        let (largest, start) = (best.draw.size, Instant::now());
        let next = |&size: &u32| {
            (size < largest).then(|| size.saturating_add(size.div_ceil(3)).min(largest))
        };
        let time = match best.failure.verdict {
            Verdict::TimeLimit | Verdict::MemoryLimit => SHRINK_TIME_AT_A_LIMIT,
            _ => SHRINK_TIME,
        };
        let to_beat = AtomicU64::new(best.input.len() as u64);
        for size in iter::successors(Some(1), next) {
            let (bar, before) = (progress(SHRINK_SEEDS), best.input.len());
            let play = |runner: &mut Runner, seed| {
                self.play(runner, Draw { seed, size }, to_beat.load(Relaxed))
            };
            let out_of_time = in_parallel(SHRINK_SEEDS, play, |_, failure| {
                bar.inc(1);
                if let Some(failure) =
                    failure?.filter(|failure| failure.input.len() < best.input.len())
                {
                    to_beat.store(failure.input.len() as u64, Relaxed);
                    *best = failure;
                }
                Ok((start.elapsed() > time).then_some(()))
            })?;
            if best.input.len() < before || out_of_time.is_some() {
                break;
            }
        }
        Ok(())
    }

    /// Judges the draw's input, if it has fewer bytes than `to_beat`.
    fn play(
        &self,
        runner: &mut Runner,
        draw: Draw,
        to_beat: u64,
    ) -> Result<Option<Counterexample>> {
        let mut attempt = || -> Result<Option<Counterexample>> {
            let generator = self.generator.with([draw.seed.to_string(), draw.size.to_string()]);
            let input = run_helper(runner, self.problem, Role::Generator.name(), generator, None)?;
            // Every program gets the same text, which is also what is saved.
            let input = files::as_judges_have_it(&input, &runner.scratch().join("generated"))?;
            let text = files::read(&input)?;
            if text.len() as u64 >= to_beat {
                return Ok(None);
            }
            self.tally.lock().unwrap().inputs.insert(Cache::key(&text));

            let evidence =
                || Evidence::of(self.problem, &draw.label()).with(Content::Input, &input, None);
            let with_input =
                |error: anyhow::Error| anyhow!("{error:#}{}", report::files(&evidence()));
            let solve =
                |reference| self.pace.answer(runner, self.problem, reference, draw.size, &input);
            let answer = self.reference.as_ref().map(solve).transpose().map_err(with_input)?;
            if let Some(Answer::Missed) = answer {
                let smallest = &mut self.tally.lock().unwrap().smallest_missed;
                if smallest.as_ref().is_none_or(|other| (text.len(), draw) < (other.0, other.1)) {
                    *smallest = Some((text.len(), draw, evidence()));
                }
            }
            let (judge, answer) = match answer {
                Some(Answer::File(answer)) => (&self.judge, Some(answer)),
                // Without the answer that it expects, a checker may reject a right output.
                Some(_) if !self.problem.settings.check.is_interactive() => {
                    (&Judge::of_limits(self.problem), None)
                }
                _ => (&self.judge, None),
            };
            ensure!(!text.trim_ascii().is_empty(), "the generator printed nothing");
            let case = Case::Input { input: &input, answer: answer.as_deref() };
            let Some(failure) = self.fault(runner, judge, draw, case).map_err(with_input)? else {
                return Ok(None);
            };
            let answer = answer.as_deref().map(files::read).transpose()?;
            Ok(Some(Counterexample { draw, input: text, answer, failure }))
        };
        attempt().with_context(|| format!("with {draw}"))
    }

    /// How the solution fails on this case, if it does.
    fn fault(
        &self,
        runner: &mut Runner,
        judge: &Judge,
        draw: Draw,
        case: Case,
    ) -> Result<Option<Failure>> {
        let outcome = judge.case(runner, &self.solution.program, case)?;
        let failure = || Failure::new(self.problem, &self.solution, &draw.label(), &outcome);
        if outcome.verdict.is_rejection() {
            return Ok(Some(failure()));
        }
        let mut tally = self.tally.lock().unwrap();
        tally.slowest = tally.slowest.max(Some((outcome.report.cpu, draw)));
        tally.confirmed += u64::from(outcome.verdict == Verdict::Accepted);
        drop(tally);
        // Without an answer an overflow would go unnoticed, so the input is run again with overflow
        // checks.
        if outcome.verdict == Verdict::Accepted || self.config == Config::Local {
            return Ok(None);
        }
        let Some(panic) = judge.overflow(runner, &self.solution, case) else { return Ok(None) };
        let mut failure = failure();
        failure.verdict = Verdict::RuntimeError;
        failure.reason = format!("with overflow checks, it panics at {panic}");
        failure.evidence.panels.retain(|panel| panel.content == Content::Input);
        Ok(Some(failure))
    }
}

/// A progress bar, which is drawn only on a terminal.
fn progress(length: u64) -> ProgressBar {
    ProgressBar::new(length).with_finish(ProgressFinish::AndClear)
}
