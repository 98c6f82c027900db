//! `contest judge`

use super::panic::{PANIC, panic_of};
use super::{Case, Outcome, Referee, Submission, Verdict, excerpt, indented, mebibytes};
use crate::bundle::Checks;
use crate::files::shown;
use crate::inputs::Inputs;
use crate::process::{Runner, in_parallel};
use crate::status::Status;
use crate::submit::Attempt;
use crate::workspace::{Fixture, Problem, Profile, Workspace};
use anyhow::{Context, Result, bail, ensure};
use contest_bundler::{BUNDLE_FILE, CompileError};
use itertools::Itertools;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::thread;

const MOST_WARNINGS: usize = 5;

/// With `Profile::Debug`, every case runs with overflow checks and debug assertions.
pub fn judge(problem: &Problem, instead: Option<&Path>, profile: Profile) -> Result<Status> {
    if instead.is_some() {
        return judge_and_deliver(problem, instead, profile, None);
    }
    let (folder, file) = (problem.workspace.submit(), problem.submission_path());
    folder.remake(&file, problem.name(), |attempt| {
        judge_and_deliver(problem, None, profile, Some(attempt))
    })
}

/// Spares each of these problems a run of Cargo. What goes wrong shows when its problem is judged.
pub fn build_validators(workspace: &Workspace, problems: &[&str]) {
    if problems.len() > 1 {
        let problems = problems.iter().flat_map(|name| workspace.problem(name)).collect_vec();
        _ = workspace.build_all(problems.iter().flat_map(Problem::validators), Profile::Release);
    }
}

fn judge_and_deliver(
    problem: &Problem,
    instead: Option<&Path>,
    profile: Profile,
    attempt: Option<&Attempt>,
) -> Result<Status> {
    let (settings, fixtures) = (&problem.settings, problem.fixtures()?);
    fixtures.warn_of_unused();
    let source =
        if problem.has_settings { "" } else { " (defaults: no [package.metadata.problem])" };
    println!(
        "{}: {} ms, {} MB{source}",
        problem.name(),
        settings.time_limit_ms,
        settings.memory_limit_mb
    );

    let unrecorded = Inputs::default();
    let inputs = attempt.map_or(&unrecorded, |attempt| &attempt.inputs);
    let submission = match Submission::new(problem, instead, profile, inputs) {
        Err(error) if error.is::<CompileError>() => return Ok(refuse(&error.to_string())),
        other => other?,
    };
    print_warnings(&submission);
    let mut session = Session {
        problem,
        submission: &submission,
        cases: &fixtures.cases,
        referee: None,
        verdicts: Vec::new(),
        stderr: None,
    };
    let ran = session.run_cases();
    if let Some(reason) = submission.too_large() {
        return Ok(refuse(reason));
    }
    if session.verdicts.iter().any(|verdict| verdict.is_rejection()) {
        return ran.map(|()| Status::Rejected);
    }
    if let Some((bundle, attempt)) = submission.bundle.as_ref().zip(attempt) {
        bundle.deliver(problem, problem.site, attempt)?;
    }
    session.warn_of_what_may_still_fail();
    ran.and_then(|()| session.say_what_was_not_checked())?;
    Ok(Status::Fine)
}

fn refuse(reason: &str) -> Status {
    println!("  {}\n{}", Verdict::CompileError, indented(reason));
    Status::Rejected
}

fn print_warnings(submission: &Submission) {
    let warnings = submission.bundle.as_ref().map_or(&[][..], |bundle| &bundle.lints);
    for warning in warnings.iter().take(MOST_WARNINGS) {
        eprintln!("warning: {warning}");
    }
    if warnings.len() > MOST_WARNINGS {
        eprintln!("warning: the compiler has {} more", warnings.len() - MOST_WARNINGS);
    }
}

/// One submission on all the cases.
struct Session<'a> {
    problem: &'a Problem<'a>,
    submission: &'a Submission,
    cases: &'a [Fixture],
    /// `None` until it has been built.
    referee: Option<Referee>,
    /// Of the first cases, as far as they could be judged.
    verdicts: Vec<Verdict>,
    /// The first case that wrote to stderr, and its first line there.
    stderr: Option<(&'a str, String)>,
}

impl Session<'_> {
    /// Prints a row for each case and their tally, and then all about the first that fails.
    fn run_cases(&mut self) -> Result<()> {
        let (problem, submission, cases) = (self.problem, self.submission, self.cases);
        if cases.is_empty() {
            problem.workspace.warn_of_stray_fixtures();
            bail!("nothing was checked: {} has no .in files", shown(&problem.fixture_folder()));
        }
        let referee = Referee::new(problem, Profile::Release).context("nothing was checked")?;
        let referee = self.referee.insert(referee);
        referee.exact_memory = true;
        let width = cases.iter().map(|case| case.name.chars().count()).max().unwrap_or(0);
        let (earliest, mut first_failure) = (AtomicU64::new(u64::MAX), None);
        let run = |runner: &mut Runner, index| {
            let case = &cases[index as usize];
            let outcome = referee.judge(runner, &submission.program, Case::of(case)?)?;
            let may_be_first =
                outcome.verdict.is_rejection() && index < earliest.fetch_min(index, Relaxed);
            let evidence = may_be_first.then(|| outcome.evidence(problem, &case.name));
            let stderr =
                outcome.wrote_to_stderr().then(|| excerpt::window(&outcome.report.stderr, 0));
            anyhow::Ok((outcome, evidence, stderr))
        };
        in_parallel(cases.len() as u64, run, |index, ran| {
            let case = &cases[index as usize];
            let (outcome, evidence, stderr) = ran.with_context(|| {
                format!("cannot judge {}, so it and any later cases were not checked", case.name)
            })?;
            print_row(&format!("{:width$}", case.name), &outcome);
            self.verdicts.push(outcome.verdict);
            if let Some(evidence) = evidence {
                first_failure.get_or_insert((case, outcome.verdict, evidence));
            }
            if let Some(text) = stderr {
                let first = excerpt::lines(text.trim_ascii_start()).map(excerpt::line).next();
                self.stderr.get_or_insert((&case.name, first.unwrap_or_default()));
            }
            Ok(None::<()>)
        })?;

        let counts = self.verdicts.iter().sorted().dedup_with_count();
        let mut counts = counts.map(|(count, verdict)| format!("{count} {verdict}"));
        println!("  {}", counts.join(", "));
        if let Some((case, verdict, evidence)) = first_failure {
            self.show_failure(case, verdict, &evidence);
        }
        Ok(())
    }

    fn show_failure(&self, case: &Fixture, verdict: Verdict, evidence: &str) {
        let story = self.submission.translate(evidence);
        println!("\n{verdict} on {}{story}", case.name);
        if !evidence.contains(&format!("{PANIC}{BUNDLE_FILE}"))
            && let Some((_, panic)) = self.first_panic(Checks::All, std::slice::from_ref(case))
        {
            println!("with overflow checks and debug assertions, it panics at {panic}");
        }
    }

    /// The first of these cases on which a build with more checks panics.
    fn first_panic<'c>(
        &self,
        checks: Checks,
        cases: &'c [Fixture],
    ) -> Option<(&'c Fixture, String)> {
        let referee = self.referee.as_ref().filter(|_| !cases.is_empty())?;
        self.submission.checked(checks)?;
        let run = |runner: &mut Runner, index| {
            let case = &cases[index as usize];
            let panic = panic_of(checks, self.submission, referee, runner, Case::of(case).ok()?);
            Some((case, panic?))
        };
        in_parallel(cases.len() as u64, run, |_, found| Ok(found)).ok()?
    }

    fn warn_of_what_may_still_fail(&self) {
        if let Some((case, line)) = &self.stderr {
            let line = indented(&self.submission.translate(line));
            eprintln!(
                "warning: it writes to stderr on {case}, which takes time on the judge too:\n{line}"
            );
        }
        let overflow = thread::scope(|scope| {
            let passed = &self.cases[..self.verdicts.len()];
            let overflow = scope.spawn(|| self.first_panic(Checks::Overflow, passed));
            if let Some(bundle) = &self.submission.bundle {
                bundle.warn_of_newer_apis(self.problem, self.problem.site);
            }
            overflow.join().unwrap()
        });
        if let Some((case, panic)) = overflow {
            eprintln!("warning: with overflow checks, {} panics at {panic}", case.name);
        }
    }

    fn say_what_was_not_checked(&self) -> Result<()> {
        let folder = shown(&self.problem.fixture_folder());
        ensure!(
            self.verdicts.contains(&Verdict::Accepted),
            "nothing was checked: {folder} has no .ans files"
        );
        let cases = self.cases.iter().zip(&self.verdicts);
        let unchecked = cases.filter(|(_, verdict)| **verdict == Verdict::Unchecked);
        let names = unchecked.map(|(case, _)| &case.name).collect_vec();
        if !names.is_empty() {
            let more = if names.len() > MOST_WARNINGS { ", …" } else { "" };
            eprintln!(
                "note: not checked, for want of an .ans: {}{more}",
                names.iter().take(MOST_WARNINGS).join(", ")
            );
        }
        Ok(())
    }
}

fn print_row(name: &str, outcome: &Outcome) {
    let (verdict, report) = (outcome.verdict, &outcome.report);
    let time = format!("{:.0} ms", report.cpu.as_secs_f64() * 1e3);
    println!("  {name} {time:>8} {:>9}  {verdict}", mebibytes(report.memory));
    if verdict.is_rejection() {
        println!("{}", indented(&outcome.reason));
    }
}
