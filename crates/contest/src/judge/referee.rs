//! Runs a solution on one case and decides the verdict.

use super::compare::first_difference;
use super::excerpt::tail;
use super::{Outcome, Verdict};
use crate::files;
use crate::process::{self, Breach, Exit, Job, Limits, Program, Report, Runner};
use crate::workspace::{Check, Fixture, Problem, Profile};
use anyhow::{Context, Result, bail, ensure};
use std::path::{Path, PathBuf};
use std::{fs, time::Duration};

/// A solution may print this much more than twice the answer.
const SPARE_OUTPUT: u64 = 64 << 20;

#[derive(Clone)]
pub struct Referee {
    pub check: Check<Program>,
    pub limits: Limits,
    /// Whether the memory will be shown, and not just held to its limit.
    pub exact_memory: bool,
}

#[derive(Clone, Copy)]
pub enum Case<'a> {
    Input {
        input: &'a Path,
        answer: Option<&'a Path>,
    },
    /// A recorded dialogue, to be repeated exactly.
    Replay(&'a Path),
}

impl<'a> Case<'a> {
    /// The fixture's input where there is one: a right solution need not repeat a recording.
    pub fn of(fixture: &'a Fixture) -> Result<Case<'a>> {
        let answer = fixture.answer.as_deref();
        let input = fixture
            .input
            .as_deref()
            .map(|input| Case::Input { input, answer });
        input
            .or(fixture.dialogue.as_deref().map(Case::Replay))
            .context("an empty fixture")
    }
}

/// A verdict and its reason.
type Ruling = (Verdict, String);

impl Referee {
    pub fn new(problem: &Problem, profile: Profile) -> Result<Referee> {
        let build = |name| problem.build_helper(name, profile).map(Program::new);
        let time = Duration::from_millis(problem.settings.time_limit_ms);
        Ok(Referee {
            check: match &problem.settings.check {
                Check::Tokens => Check::Tokens,
                Check::Tolerance(tolerance) => Check::Tolerance(*tolerance),
                Check::Checker(name) => Check::Checker(build(name)?),
                Check::Interactor(name) => Check::Interactor(build(name)?),
            },
            limits: Limits {
                time,
                idle: Duration::MAX,
                memory: problem.settings.memory_limit_mb << 20,
                output: SPARE_OUTPUT,
            },
            exact_memory: false,
        })
    }

    /// An error means that the case could not be judged, which is never the solution's fault.
    pub fn judge(&self, runner: &mut Runner, solution: &Program, case: Case) -> Result<Outcome> {
        let (input, answer, check) = match case {
            Case::Input { input, answer } => (input, answer, &self.check),
            Case::Replay(script) => (script, None, &Check::Interactor(process::replayer()?)),
        };
        let input = files::as_judges_have_it(input, runner.scratch())?;
        let answer = answer.map(files::read_text).transpose()?;
        let feedback = runner.scratch().join("feedback");
        let called = |program: &Program| -> Result<Program> {
            let answer_file = feedback.with_file_name("answer");
            _ = fs::remove_dir_all(&feedback);
            _ = fs::remove_file(&answer_file);
            fs::create_dir(&feedback)?;
            fs::write(&answer_file, answer.as_deref().unwrap_or_default())?;
            Ok(program.with([input.clone(), answer_file, feedback.join("")]))
        };

        let mut job = Job::new("solution", solution.clone(), self.limits, Some(&input));
        job.limits.output += 2 * answer.as_ref().map_or(0, String::len) as u64;
        job.exact_memory = self.exact_memory;
        if let Check::Interactor(interactor) = check {
            job.interactor = Some(called(interactor)?);
        }
        let report = runner.run(&job)?;

        let (verdict, reason) = match (check, fault(&report), &answer) {
            (Check::Interactor(_), fault, _) => rule_on_dialogue(&report, fault, &feedback)?,
            (_, Some(fault), _) => fault,
            (Check::Checker(checker), ..) => {
                ask_checker(runner, called(checker)?, &report, &feedback)?
            }
            (_, _, None) => (
                Verdict::Unchecked,
                "there is no .ans to compare with".into(),
            ),
            (&Check::Tolerance(within), _, Some(answer)) => compare(answer, &report, Some(within))?,
            (Check::Tokens, _, Some(answer)) => compare(answer, &report, None)?,
        };
        Ok(Outcome {
            verdict,
            reason,
            evidence: if verdict.is_rejection() {
                evidence(&report)
            } else {
                String::new()
            },
            report,
        })
    }
}

fn compare(answer: &str, report: &Report, tolerance: Option<f64>) -> Result<Ruling> {
    let output = files::read(&report.stdout)?;
    Ok(
        match first_difference(answer.as_bytes(), &output, tolerance) {
            Some(difference) => (Verdict::WrongAnswer, difference),
            None => (Verdict::Accepted, String::new()),
        },
    )
}

fn ask_checker(
    runner: &mut Runner,
    checker: Program,
    report: &Report,
    feedback: &Path,
) -> Result<Ruling> {
    let job = Job::new("checker", checker, Limits::HELPER, Some(&report.stdout));
    let checked = runner.run(&job)?;
    ensure!(checked.breach.is_none(), "the checker {}", checked.ending());
    ruling_of("checker", &checked.exit, &checked.stderr, feedback)
}

fn evidence(report: &Report) -> String {
    let dialogue = match report.interactor {
        Some(_) => tail("the dialogue ends (< judge, > solution)", &report.stdout),
        None => String::new(),
    };
    dialogue + &tail("stderr ends", &report.stderr)
}

/// What is wrong with a run, whatever it printed.
fn fault(report: &Report) -> Option<Ruling> {
    let verdict = match (report.breach, &report.exit) {
        (Some(Breach::Cpu | Breach::Waiting), _) => Verdict::TimeLimit,
        (Some(Breach::Memory), _) => Verdict::MemoryLimit,
        (Some(Breach::Stdout | Breach::Stderr), _) => Verdict::OutputLimit,
        (None, Exit::Code(0)) => return None,
        // One request that the system refuses outright never shows as resident memory.
        (None, Exit::Killed(_)) if tail("", &report.stderr).contains("memory allocation of") => {
            Verdict::MemoryLimit
        }
        (None, _) => Verdict::RuntimeError,
    };
    Some((verdict, format!("it {}", report.ending())))
}

/// When one side leaves a dialogue the other tends to fail too, so the first to leave decides.
fn rule_on_dialogue(report: &Report, fault: Option<Ruling>, feedback: &Path) -> Result<Ruling> {
    let judge = report
        .interactor
        .as_ref()
        .context("no word from the interactor")?;
    let ruling = judge
        .exit
        .as_ref()
        .map(|exit| ruling_of("interactor", exit, &judge.stderr, feedback));
    let waiting = report.breach == Some(Breach::Waiting);
    match (ruling, fault) {
        (Some(Ok((Verdict::Accepted, _))), Some(fault)) => Ok(fault),
        (Some(ruling), _) if judge.left_first => ruling,
        (Some(ruling), None) => ruling,
        (None, None) => bail!("the interactor did not exit after the solution had"),
        _ if waiting && judge.cpu.is_some_and(|cpu| cpu > report.clock * 3 / 4) => {
            bail!("the interactor used up the solution's time")
        }
        (_, Some((verdict, reason))) if waiting => {
            Ok((verdict, reason + "; does it flush each line?"))
        }
        (_, Some(fault)) => Ok(fault),
    }
}

fn ruling_of(role: &str, exit: &Exit, stderr: &Path, feedback: &Path) -> Result<Ruling> {
    let message = || tail("it says", &feedback.join(process::MESSAGE_FILE));
    match exit {
        Exit::Code(process::ACCEPT) => Ok((Verdict::Accepted, String::new())),
        Exit::Code(process::REJECT) => Ok((
            Verdict::WrongAnswer,
            format!("the {role} rejects it{}", message()),
        )),
        _ => bail!(
            "the {role} failed: it {exit}, not 42 or 43{}{}",
            message(),
            tail("its stderr ends", stderr)
        ),
    }
}

/// Runs a generator or a reference, which must succeed, and returns the file of its output.
pub fn run_helper(
    runner: &mut Runner,
    role: &str,
    program: Program,
    stdin: Option<&Path>,
) -> Result<PathBuf> {
    let report = runner.run(&Job::new(role, program, Limits::HELPER, stdin))?;
    ensure!(
        fault(&report).is_none(),
        "the {role} failed: it {}{}",
        report.ending(),
        tail("its stderr ends", &report.stderr)
    );
    Ok(report.stdout)
}
