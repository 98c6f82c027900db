//! Runs a solution on one case and decides the verdict.
//!
//! A validator is a checker or an interactor. A helper is any program of a problem other than its
//! solution, such as a generator or a reference solution. A package is a problem in the ICPC
//! package format. A `Runner` runs programs under limits, and gives a `Report` of each run.

use super::panic::{THREAD_PANIC, has_thread_panic};
use super::validator::{Protocol, Validator, ValidatorFiles, ValidatorRole, overflow_hint};
use super::{Outcome, Verdict, VerdictAndReason, illustration, replay};
use crate::build::{Fingerprint, helper, tracked_helper};
use crate::excerpt::{self, tail};
use crate::files::{self, first_difference};
use crate::process::{Exit, Interactor, Job, LimitExceeded, Limits, Program, Report, Runner};
use crate::workspace::{Call, Check, Fixture, Problem, Profile, Settings, Site};
use anyhow::{Context, Result, bail, ensure};
use contest_text::{Comparison, Difference, LocatedToken, Spacing, Tolerance};
use std::path::{Path, PathBuf};
use std::{fs, time::Duration};

/// Unless the problem sets an output limit, a solution may print this many bytes plus twice the
/// size of the answer.
const OUTPUT_ALLOWANCE: u64 = 64 << 20;

/// A problem's limits, and its way of checking an output.
#[derive(Clone)]
pub struct Judge {
    method: CheckMethod,
    settings: Settings,
    pub limits: Limits,
    /// Whether to measure memory exactly, because it will be shown and not just checked against the
    /// limit.
    pub exact_memory: bool,
}

#[derive(Clone)]
enum CheckMethod {
    /// Leaves the output unchecked.
    Nothing,
    Compare(Comparison),
    /// Compares with the answer, under the flags that the package gives for each case.
    CompareByFlags,
    Checker(Validator),
    /// An interactor, and the checker of the file that it writes, if there is one.
    Interactor(Validator, Option<Validator>),
    /// Feeds the solution the judge's lines from a sample dialogue. See [`Case::Illustration`].
    Illustrate,
}

#[derive(Clone, Copy)]
pub enum Case<'a> {
    Input {
        input: &'a Path,
        answer: Option<&'a Path>,
    },
    /// A recorded dialogue, which the solution must repeat exactly.
    Replay(&'a Path),
    /// A sample dialogue. Its judge's lines are fed to the solution, whatever the solution asks.
    Illustration(&'a Path),
}

impl<'a> Case<'a> {
    /// The case for a fixture. An input is preferred to a recorded dialogue, since a correct
    /// solution need not repeat the recording.
    pub fn of(fixture: &'a Fixture) -> Result<Case<'a>> {
        let answer = fixture.answer.as_deref();
        let input = fixture.input.as_deref().map(|input| Case::Input { input, answer });
        let dialogue = fixture.dialogue.as_deref().map(Case::Replay);
        let illustration = fixture.illustration.as_deref().map(Case::Illustration);
        input.or(dialogue).or(illustration).context("an empty fixture")
    }
}

impl Judge {
    /// The judge for a problem. Builds its checker and interactor, if it has them.
    pub fn new(problem: &Problem) -> Result<Judge> {
        Judge::with(problem, &mut |name| helper(problem, name, Profile::CheckedHelper))
    }

    /// As [`Judge::new`], and adds the inputs of the checker and interactor to `fingerprint`.
    pub fn tracked(problem: &Problem, fingerprint: &mut Fingerprint) -> Result<Judge> {
        Judge::with(problem, &mut |name| {
            tracked_helper(problem, name, Profile::CheckedHelper, fingerprint)
        })
    }

    /// `build_helper` builds a checker or an interactor, given its name.
    fn with(
        problem: &Problem,
        build_helper: &mut dyn FnMut(&str) -> Result<Program>,
    ) -> Result<Judge> {
        use Protocol::{Icpc, Testlib};
        use ValidatorRole::{Checker, Interactor};
        problem.refuse_polygon_package()?;
        let mut build = |call: &Call, protocol, role| {
            let (name, arguments) = call.name_and_arguments()?;
            anyhow::Ok(Validator {
                program: build_helper(name)?,
                protocol,
                role,
                arguments: matches!(call, Call::WithArguments(_)).then(|| arguments.into()),
            })
        };
        Ok(Judge {
            method: match &problem.settings.check {
                Check::OfPackage => CheckMethod::CompareByFlags,
                Check::Checker(call) => CheckMethod::Checker(build(call, Icpc, Checker)?),
                Check::TestlibChecker(call) => CheckMethod::Checker(build(call, Testlib, Checker)?),
                Check::Interactor(call) => {
                    CheckMethod::Interactor(build(call, Icpc, Interactor)?, None)
                }
                Check::TestlibInteractor(call) => {
                    CheckMethod::Interactor(build(call, Testlib, Interactor)?, None)
                }
                Check::TestlibPair(first, then) => CheckMethod::Interactor(
                    build(first, Testlib, Interactor)?,
                    Some(build(then, Testlib, Checker)?),
                ),
                other => comparison(other, problem.site)
                    .map_or(CheckMethod::Nothing, CheckMethod::Compare),
            },
            ..Judge::of_limits(problem)
        })
    }

    /// A judge that only enforces the problem's limits, and builds no checker or interactor. It can
    /// replay recorded dialogues, and leaves every other output unchecked.
    pub fn of_limits(problem: &Problem) -> Judge {
        Judge {
            method: CheckMethod::Nothing,
            settings: problem.settings.clone(),
            limits: Limits {
                time: Duration::from_millis(problem.settings.time_limit_ms),
                idle: Duration::MAX,
                memory: problem.settings.memory_limit_mb << 20,
                stack: problem.stack(),
                output: problem.settings.output_limit.unwrap_or(OUTPUT_ALLOWANCE),
            },
            exact_memory: false,
        }
    }

    /// The job that runs a solution on an input. If the problem names an input file, stdin is
    /// empty, as on the online judge.
    pub fn job(&self, solution: &Program, input: &Path) -> Job {
        let files = self.settings.named_files(input);
        let stdin = if files.input.is_none() { Some(input) } else { None };
        Job { files, ..Job::new("solution", solution.clone(), self.limits, stdin) }
    }

    /// Runs a solution on one case. An error means that the case could not be judged, which is
    /// never the solution's fault.
    pub fn case(&self, runner: &mut Runner, solution: &Program, case: Case) -> Result<Outcome> {
        let scratch = runner.scratch().to_owned();
        let normalise = |path, name| files::normalised(path, &scratch.join(name));
        let (Case::Input { input: original_path, .. }
        | Case::Replay(original_path)
        | Case::Illustration(original_path)) = case;
        // A dialogue is checked in its own way, whatever the problem's method is.
        let (input, answer, method) = match case {
            Case::Input { input, answer } => (normalise(input, "input")?, answer, &self.method),
            Case::Illustration(script) => {
                (std::path::absolute(script)?, None, &CheckMethod::Illustrate)
            }
            Case::Replay(script) => (
                std::path::absolute(script)?,
                None,
                &CheckMethod::Interactor(replay::validator(), None),
            ),
        };
        let answer = answer.map(|answer| normalise(answer, "answer")).transpose()?;
        // The package finds a case's test group from the input's original path.
        let package = self.settings.package.as_ref().map(|package| (package, original_path));
        if let Some((package, input)) = package {
            package.ensure_can_judge(input)?;
        }
        let feedback = scratch.join("feedback");
        let validator_files =
            ValidatorFiles { input: &input, answer: answer.as_deref(), package, feedback };
        if matches!(method, CheckMethod::Checker(_) | CheckMethod::Interactor(..)) {
            // Clear the previous case's feedback.
            _ = fs::remove_dir_all(&validator_files.feedback);
        }
        let method = match (method, package) {
            (CheckMethod::CompareByFlags, Some((package, _))) => {
                &CheckMethod::Compare(package.comparison(original_path)?)
            }
            _ => method,
        };

        let mut job = self.job(solution, &input);
        if let (None, Some(answer)) = (self.settings.output_limit, validator_files.answer) {
            job.limits.output += 2 * answer.metadata()?.len();
        }
        job.exact_memory = self.exact_memory;
        if let CheckMethod::Illustrate = method {
            job.script = Some(illustration::judge_lines(&input)?);
        }
        if let CheckMethod::Interactor(interactor, _) = method {
            let program = interactor
                .program_with_arguments(&validator_files, &validator_files.transcript())?;
            job.interactor = Some(Interactor { program, accepting: interactor.accepting_status() });
        }
        let report = runner.run(&job)?;

        let ((verdict, reason), difference) =
            self.decide_verdict(runner, method, &report, &validator_files)?;
        if verdict.is_rejection() {
            // A full disk can make a correct solution fail, and must not give a verdict.
            files::ensure_room(&scratch, 1)?;
        }
        Ok(Outcome { verdict, reason, input, answer, difference, report })
    }

    /// Decides the verdict of a finished run. Also returns where the output first differs from the
    /// answer, if they were compared.
    fn decide_verdict(
        &self,
        runner: &mut Runner,
        method: &CheckMethod,
        report: &Report,
        validator_files: &ValidatorFiles,
    ) -> Result<(VerdictAndReason, Option<Difference>)> {
        let run_failure = run_failure(report)?
            .map(|failure| self.with_input_file_hint(failure))
            .or(self.missing_output_file(report));
        let mut difference = None;
        let (verdict, reason) = match (method, run_failure, validator_files.answer) {
            (CheckMethod::Interactor(interactor, checker), run_failure, _) => {
                let (verdict, reason) =
                    interactive_verdict(interactor, report, run_failure, validator_files)?;
                match (verdict, checker) {
                    (Verdict::Accepted, Some(checker)) => {
                        checker.check(runner, validator_files, &validator_files.transcript())?
                    }
                    (Verdict::Accepted, None) => {
                        interactor.unread_transcript(validator_files).unwrap_or((verdict, reason))
                    }
                    _ => (verdict, reason),
                }
            }
            (CheckMethod::Illustrate, run_failure, _) => {
                return Ok((illustration::decide_verdict(report, run_failure)?, None));
            }
            (_, Some(run_failure), _) => run_failure,
            (CheckMethod::Checker(checker), ..) => {
                checker.check(runner, validator_files, &report.stdout)?
            }
            (CheckMethod::Nothing | CheckMethod::CompareByFlags, ..) | (_, _, None) => {
                (Verdict::Unchecked, String::new())
            }
            (&CheckMethod::Compare(comparison), _, Some(answer)) => {
                difference = first_difference(answer, &report.stdout, comparison)?;
                match &difference {
                    Some(found) => (Verdict::WrongAnswer, describe_difference(found)),
                    None => (Verdict::Accepted, String::new()),
                }
            }
        };
        if verdict == Verdict::Unchecked && has_thread_panic(&report.stderr) {
            return Ok(((Verdict::RuntimeError, THREAD_PANIC.into()), None));
        }
        Ok(((verdict, reason), difference))
    }

    /// Adds the name of the problem's input file to the reason for a runtime error. A solution that
    /// reads stdin by mistake crashes, and its own message does not say why.
    fn with_input_file_hint(&self, (verdict, reason): VerdictAndReason) -> VerdictAndReason {
        match &self.settings.input_file {
            Some(name) if verdict == Verdict::RuntimeError => {
                (verdict, format!("{reason}; its input is in the file {name}, and stdin is empty"))
            }
            _ => (verdict, reason),
        }
    }

    /// A wrong answer, if the problem names an output file and the run did not write it.
    fn missing_output_file(&self, report: &Report) -> Option<VerdictAndReason> {
        let name = self.settings.output_file.as_ref()?;
        report
            .output_file_missing
            .then(|| (Verdict::WrongAnswer, format!("it did not write the file {name}")))
    }
}

fn describe_difference([expected, found]: &Difference) -> String {
    let name = |spot: &LocatedToken| match &spot.token[..] {
        [] => "the end of the output".into(),
        token => format!("`{}`", excerpt::line(token)),
    };
    let line = 1 + if found.token.is_empty() { expected.line } else { found.line };
    if expected.token == found.token {
        return format!("line {line}: the spacing differs before {}", name(found));
    }
    format!("line {line}: expected {}, found {}", name(expected), name(found))
}

/// How the setting `check` compares an output with its answer. `None` if it is not a plain
/// comparison.
pub(super) fn comparison(check: &Check, site: &Site) -> Option<Comparison> {
    let plain = Comparison::default();
    Some(match *check {
        Check::Tokens => plain,
        Check::TokensAnyCase => Comparison { any_case: true, ..plain },
        Check::Lines => Comparison { spacing: Spacing::Lines, ..plain },
        Check::Tolerance(within) => Comparison {
            tolerance: Some(Tolerance::of(within)),
            any_case: site.ignores_case,
            ..plain
        },
        _ => return None,
    })
}

/// The verdict for a run that broke a limit or crashed, whatever it printed. `None` if it exited
/// normally. An error means that the program is not to blame.
fn run_failure(report: &Report) -> Result<Option<VerdictAndReason>> {
    let verdict = match (report.breach, &report.exit) {
        (Some(LimitExceeded::KeptWaiting), _) => {
            bail!(
                "the interactor is too slow, or hangs: the solution waited for it for longer than the time limit"
            )
        }
        (_, Exit::Killed(how)) if how.contains("SIGXFSZ") => {
            bail!("this system limits the size of files, and the output is larger")
        }
        (Some(LimitExceeded::Cpu | LimitExceeded::Waiting), _) => Verdict::TimeLimit,
        (Some(LimitExceeded::Memory), _) => Verdict::MemoryLimit,
        (Some(LimitExceeded::Stdout | LimitExceeded::Stderr), _) => Verdict::OutputLimit,
        (None, Exit::Code(0)) => return Ok(None),
        // An allocation that the system refuses outright never shows as resident memory.
        (None, Exit::Killed(_)) if tail("", &report.stderr).contains("memory allocation of") => {
            Verdict::MemoryLimit
        }
        (None, _) => Verdict::RuntimeError,
    };
    Ok(Some((verdict, format!("it {}", report.ending()))))
}

/// The verdict of an interactive run. When one side exits, the other tends to fail too, so the side
/// that exited first decides. `run_failure` is the solution's crash or broken limit, if any.
fn interactive_verdict(
    interactor: &Validator,
    report: &Report,
    run_failure: Option<VerdictAndReason>,
    validator_files: &ValidatorFiles,
) -> Result<VerdictAndReason> {
    let interactor_run = report.interactor.as_ref().context("the interactor gave no result")?;
    ensure!(!interactor_run.flooded, "the interactor wrote too much output");
    let interactor_verdict = interactor_run
        .exit
        .as_ref()
        .map(|exit| interactor.verdict_from_exit(exit, &interactor_run.stderr, validator_files));
    let waiting = report.breach == Some(LimitExceeded::Waiting);
    match (interactor_verdict, run_failure) {
        (Some(Ok((Verdict::Accepted, _))), Some(run_failure)) => Ok(run_failure),
        (Some(verdict), _) if interactor_run.left_first => verdict,
        (Some(verdict), None) => verdict,
        (None, None) => bail!("the interactor did not exit after the solution had"),
        (_, Some((verdict, reason))) if waiting => {
            Ok((verdict, reason + "; does it flush each line?"))
        }
        (_, Some(run_failure)) => Ok(run_failure),
    }
}

/// Runs a generator or a reference, which must succeed, and returns the path of its output. A
/// reference may use either the problem's named files or the standard streams. `role` names the
/// helper in error messages.
pub fn run_helper(
    runner: &mut Runner,
    problem: &Problem,
    role: &str,
    program: Program,
    input: Option<&Path>,
) -> Result<PathBuf> {
    let report = run_as_helper(runner, problem, role, program, input, Limits::HELPER)?;
    helper_output(runner, role, report)
}

/// Runs a helper under these limits, and does not check whether it succeeded. [`helper_output`]
/// does that.
pub fn run_as_helper(
    runner: &mut Runner,
    problem: &Problem,
    role: &str,
    program: Program,
    input: Option<&Path>,
    limits: Limits,
) -> Result<Report> {
    let files = input.map(|input| problem.settings.named_files(input)).unwrap_or_default();
    runner.run(&Job { files, ..Job::new(role, program, limits, input) })
}

/// The path of a helper's output, or an error if the helper failed.
pub fn helper_output(runner: &Runner, role: &str, report: Report) -> Result<PathBuf> {
    let ending = run_failure(&report)?.map(|(_, reason)| reason + overflow_hint(&report.exit));
    if let Some(ending) = ending.or(has_thread_panic(&report.stderr).then(|| THREAD_PANIC.into())) {
        files::ensure_room(runner.scratch(), 1)?;
        bail!("the {role} failed: {ending}{}", tail("its stderr ends", &report.stderr));
    }
    Ok(report.stdout)
}
