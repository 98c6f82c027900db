//! Searches for a generated input on which the solution fails, and then for a shorter one.
//!
//! The generator prints an input for a seed and a size. The reference, if there is one, is a
//! trusted solution that gives the answers.

use super::reference_timeout::{Answer, ReferenceTimeout};
use crate::build::{BuildKind, BuildRequest, Fingerprint, Solution, build, tracked_helper};
use crate::digest::digest;
use crate::examine::objection_to;
use crate::files;
use crate::judge::{Case, CaseFiles, Content, Failure, Judge, Verdict, run_helper};
use crate::process::{Program, Runner, in_parallel};
use crate::report;
use crate::workspace::{Check, HelperRole, Problem, Profile};
use anyhow::{Context, Result, anyhow, ensure};
use indicatif::{ProgressBar, ProgressFinish};
use std::collections::HashSet;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};
use std::{fmt, iter, path::Path, thread};

/// How many seeds are tried at each size while shrinking.
const SHRINK_SEEDS: u64 = 1000;
const SHRINK_TIME: Duration = Duration::from_secs(20);
/// The time for shrinking after a `TLE` or an `MLE`. A much smaller input seldom breaks the same
/// limit.
const SHRINK_TIME_AT_A_LIMIT: Duration = Duration::from_secs(2);

/// The generator's arguments.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct GeneratorArgs {
    pub seed: u64,
    pub size: u32,
}

impl GeneratorArgs {
    /// The case name under which this run's files are saved.
    fn label(self) -> String {
        format!("stress/seed-{}-size-{}", self.seed, self.size)
    }
}

impl fmt::Display for GeneratorArgs {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "seed {} and size {}", self.seed, self.size)
    }
}

/// A generated input on which the solution fails.
pub struct Counterexample {
    pub args: GeneratorArgs,
    pub input: Vec<u8>,
    /// The reference's answer, if it gave one.
    pub answer: Option<Vec<u8>>,
    pub failure: Failure,
}

/// The built programs of a stress test, and its statistics.
pub struct StressTest<'a> {
    problem: &'a Problem<'a>,
    generator: Program,
    reference: Option<Program>,
    reference_timeout: ReferenceTimeout,
    judge: Judge,
    solution: Solution,
    build_kind: BuildKind,
    /// The inputs of the builds of all these programs.
    pub fingerprint: Fingerprint,
    pub counts: Mutex<RunCounts>,
}

/// Statistics for the summary that is printed if every run passes.
#[derive(Default)]
pub struct RunCounts {
    /// Digests of the inputs that have been generated.
    pub inputs: HashSet<String>,
    /// How many outputs an answer or a checker has confirmed.
    pub confirmed: u64,
    /// The most CPU time that the solution has taken, and on which input.
    pub slowest: Option<(Duration, GeneratorArgs)>,
    /// The smallest input on which the reference exceeded its limits.
    pub smallest_missed: Option<MissedInput>,
}

/// An input on which the reference exceeded its limits.
pub struct MissedInput {
    /// The input's length in bytes.
    length: usize,
    pub args: GeneratorArgs,
    pub case_files: CaseFiles,
}

impl<'a> StressTest<'a> {
    /// Builds the solution, the generator, the reference and any checker or interactor.
    /// `other_solution` replaces the problem's own. `runs` sets the reference's timeout.
    pub fn new(
        problem: &'a Problem,
        other_solution: Option<&Path>,
        build_kind: BuildKind,
        runs: u64,
    ) -> Result<StressTest<'a>> {
        let name = problem.name();
        let generator = problem.helper(HelperRole::Generator).with_context(|| {
            format!(
                "{name} has no generator; `new {name} --stress` starts examples/{name}-generator.rs"
            )
        })?;
        CaseFiles::of(problem, "stress").clear();
        let build_helpers = |fingerprint: &mut Fingerprint| {
            let generator = tracked_helper(problem, &generator, Profile::Helper, fingerprint)?;
            let reference = match problem.helper(HelperRole::Reference) {
                Some(name) if problem.settings.check != Check::None => {
                    Some(tracked_helper(problem, &name, Profile::CheckedHelper, fingerprint)?)
                }
                _ => None,
            };
            anyhow::Ok((generator, reference, Judge::tracked(problem, fingerprint)?))
        };
        // Cargo builds the helpers while the solution is bundled.
        let mut fingerprint = Fingerprint::default();
        let (helpers, built) = thread::scope(|scope| {
            let helpers = scope.spawn(|| build_helpers(&mut fingerprint));
            let source = other_solution.unwrap_or(problem.source());
            let built =
                build(problem, BuildRequest { source, build_kind, ..BuildRequest::of(problem) });
            (helpers.join().unwrap(), built)
        });
        fingerprint.extend(built.fingerprint);
        let (generator, reference, judge) = helpers?;
        let solution = built.solution?;
        if let Some(bundle) = &solution.bundle {
            for remark in bundle.remarks() {
                remark.print();
            }
            if let Some(objection) = objection_to(bundle) {
                warning!("{}", objection.details().unwrap_or_default());
            }
        }
        Ok(StressTest {
            problem,
            generator,
            reference,
            reference_timeout: ReferenceTimeout::new(runs),
            judge,
            solution,
            build_kind,
            fingerprint,
            counts: Mutex::default(),
        })
    }

    /// Tries `runs` inputs, and returns the first that fails. `args` gives the generator's
    /// arguments for each run number.
    pub fn search(
        &self,
        runs: u64,
        args: impl Fn(u64) -> GeneratorArgs + Sync,
    ) -> Result<Option<Counterexample>> {
        let bar = progress_bar(runs);
        let try_input = |runner: &mut Runner, run| self.try_input(runner, args(run), u64::MAX);
        in_parallel(runs, try_input, |_, failure| failure.inspect(|_| bar.inc(1)))
    }

    /// Looks for a shorter failing input. It runs the generator again from the smallest size up,
    /// and stops after the first size that gives one. Every input comes from the generator, so it
    /// is valid.
    pub fn shrink(&self, mut best: Counterexample) -> Counterexample {
        if let Err(error) = self.try_to_shrink(&mut best) {
            warning!("shrinking stopped early: {error:#}");
        }
        best.failure.find_failing_test(&self.judge, &self.solution);
        best
    }

    /// Replaces `best` with each shorter counterexample that is found.
    fn try_to_shrink(&self, best: &mut Counterexample) -> Result<()> {
        let largest = best.args.size;
        let start = Instant::now();
        // Each size is about a third larger than the last.
        let next_size = |&size: &u32| {
            (size < largest).then(|| size.saturating_add(size.div_ceil(3)).min(largest))
        };
        let time = match best.failure.verdict {
            Verdict::TimeLimit | Verdict::MemoryLimit => SHRINK_TIME_AT_A_LIMIT,
            _ => SHRINK_TIME,
        };
        let length_to_beat = AtomicU64::new(best.input.len() as u64);
        for size in iter::successors(Some(1), next_size) {
            let bar = progress_bar(SHRINK_SEEDS);
            let length_before = best.input.len();
            let try_input = |runner: &mut Runner, seed| {
                self.try_input(runner, GeneratorArgs { seed, size }, length_to_beat.load(Relaxed))
            };
            let out_of_time = in_parallel(SHRINK_SEEDS, try_input, |_, failure| {
                bar.inc(1);
                if let Some(failure) = failure?
                    && failure.input.len() < best.input.len()
                {
                    length_to_beat.store(failure.input.len() as u64, Relaxed);
                    *best = failure;
                }
                // `Some` stops the remaining runs.
                Ok((start.elapsed() > time).then_some(()))
            })?;
            if best.input.len() < length_before || out_of_time.is_some() {
                break;
            }
        }
        Ok(())
    }

    /// Generates an input and judges the solution on it. Returns `None` if the solution passes. An
    /// input of `length_to_beat` bytes or more is skipped.
    fn try_input(
        &self,
        runner: &mut Runner,
        args: GeneratorArgs,
        length_to_beat: u64,
    ) -> Result<Option<Counterexample>> {
        let mut attempt = || -> Result<Option<Counterexample>> {
            let generator = self.generator.with([args.seed.to_string(), args.size.to_string()]);
            let input =
                run_helper(runner, self.problem, HelperRole::Generator.name(), generator, None)?;
            // Every program gets the same text, which is also what is saved.
            let input = files::normalised(&input, &runner.scratch().join("generated"))?;
            let text = files::read(&input)?;
            if text.len() as u64 >= length_to_beat {
                return Ok(None);
            }
            self.counts.lock().unwrap().inputs.insert(digest(&text));

            let case_files =
                || CaseFiles::of(self.problem, &args.label()).with(Content::Input, &input, None);
            // An error is shown with the input that caused it.
            let with_input =
                |error: anyhow::Error| anyhow!("{error:#}{}", report::files(&case_files()));
            let solve = |reference| {
                self.reference_timeout.answer(runner, self.problem, reference, args.size, &input)
            };
            let answer = self.reference.as_ref().map(solve).transpose().map_err(with_input)?;
            if let Some(Answer::Missed) = answer {
                let smallest = &mut self.counts.lock().unwrap().smallest_missed;
                let length = text.len();
                if smallest.as_ref().is_none_or(|other| (length, args) < (other.length, other.args))
                {
                    *smallest = Some(MissedInput { length, args, case_files: case_files() });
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
            let Some(failure) = self.judge_case(runner, judge, args, case).map_err(with_input)?
            else {
                return Ok(None);
            };
            let answer = answer.as_deref().map(files::read).transpose()?;
            Ok(Some(Counterexample { args, input: text, answer, failure }))
        };
        attempt().with_context(|| format!("with {args}"))
    }

    /// Judges the solution on a case and returns its failure, if any. A run that is not rejected is
    /// added to the statistics.
    fn judge_case(
        &self,
        runner: &mut Runner,
        judge: &Judge,
        args: GeneratorArgs,
        case: Case,
    ) -> Result<Option<Failure>> {
        let outcome = judge.case(runner, &self.solution.program, case)?;
        let failure = || Failure::new(self.problem, &self.solution, &args.label(), &outcome);
        if outcome.verdict.is_rejection() {
            return Ok(Some(failure()));
        }
        let mut counts = self.counts.lock().unwrap();
        counts.slowest = counts.slowest.max(Some((outcome.report.cpu, args)));
        counts.confirmed += u64::from(outcome.verdict == Verdict::Accepted);
        drop(counts);
        // Without an answer an overflow would go unnoticed, so the input is run again with overflow
        // checks.
        if outcome.verdict == Verdict::Accepted || self.build_kind == BuildKind::Local {
            return Ok(None);
        }
        let Some(panic) = judge.overflow(runner, &self.solution, case) else { return Ok(None) };
        let mut failure = failure();
        failure.verdict = Verdict::RuntimeError;
        failure.reason = format!("with overflow checks, it panics at {panic}");
        failure.case_files.panels.retain(|panel| panel.content == Content::Input);
        Ok(Some(failure))
    }
}

/// A progress bar, which is drawn only on a terminal.
fn progress_bar(length: u64) -> ProgressBar {
    ProgressBar::new(length).with_finish(ProgressFinish::AndClear)
}
