//! `contest judge`

use super::exhibit::height;
use super::session::Session;
use super::{Submission, Verdict, habits, indented};
use crate::bundle::Bundle;
use crate::files::shown;
use crate::inputs::Inputs;
use crate::status::Status;
use crate::submit::{self, Attempt};
use crate::workspace::{Check, Problem, Profile, Workspace, short_list};
use anyhow::{Result, bail, ensure};
use contest_bundler::CompileError;
use itertools::Itertools;
use std::{path::Path, thread};

const MOST_WARNINGS: usize = 5;

#[derive(Clone, Copy)]
pub struct Options {
    /// With `Profile::Debug`, every case runs with overflow checks and debug assertions.
    pub profile: Profile,
    /// Whether a solution that is rejected, or cannot be judged, gets its file all the same.
    pub anyway: bool,
}

/// What judging came to.
pub struct Judged {
    pub is_rejected: bool,
    /// Why no case confirms the solution, if none does and the manifest does not say so.
    pub nothing_checked: Option<String>,
    /// What was written to `target/submit`.
    pub delivered: Option<Bundle>,
}

const REJECTED: Judged = Judged { is_rejected: true, nothing_checked: None, delivered: None };

pub fn judge(problem: &Problem, instead: Option<&Path>, options: Options) -> Result<Status> {
    let judged = match instead {
        Some(_) => examine(problem, instead, options, None)?,
        None => judge_and_deliver(problem, options)?,
    };
    match judged {
        Judged { is_rejected: true, .. } => Ok(Status::Rejected),
        Judged { nothing_checked: Some(reason), .. } => bail!("nothing was checked: {reason}"),
        _ => Ok(Status::Fine),
    }
}

/// Judges the problem's own solution, and writes its file if every case ran and none rejects it.
pub fn judge_and_deliver(problem: &Problem, options: Options) -> Result<Judged> {
    let file = problem.submission_path();
    Attempt::make(problem, problem.site, &file, |attempt| {
        examine(problem, None, options, Some(attempt))
    })
}

/// Spares each of these problems a run of Cargo. What goes wrong shows when its problem is judged.
pub fn build_validators(workspace: &Workspace, problems: &[&str]) {
    if problems.len() > 1 {
        let problems = problems.iter().flat_map(|name| workspace.problem(name)).collect_vec();
        _ = workspace.build_all(problems.iter().flat_map(Problem::validators), Profile::Checked);
    }
}

fn examine(
    problem: &Problem,
    instead: Option<&Path>,
    options: Options,
    attempt: Option<&mut Attempt>,
) -> Result<Judged> {
    let (name, settings, fixtures) = (problem.name(), &problem.settings, problem.fixtures()?);
    fixtures.warn_of_unused();
    let source =
        if problem.has_settings { "" } else { " (defaults: no [package.metadata.problem])" };
    say!("{name}: {} ms, {} MB{source}", settings.time_limit_ms, settings.memory_limit_mb);

    let rejected = |verdict: Verdict, place: &str| {
        if instead.is_none_or(|file| submit::is_solution(problem, file)) {
            submit::withdraw(problem);
        }
        let fate = if instead.is_none() { ", so there is no file to submit" } else { "" };
        say!("{name}: {verdict}{place}{fate}");
        Ok(REJECTED)
    };
    let refused = |reason: &str| {
        say!("{}", indented(reason));
        rejected(Verdict::CompileError, "")
    };
    let unrecorded = Inputs::default();
    let inputs = attempt.as_ref().map_or(&unrecorded, |attempt| &attempt.inputs);
    let submission = match Submission::new(problem, instead, options.profile, inputs) {
        Err(error) if error.is::<CompileError>() => return refused(&error.to_string()),
        other => other?,
    };
    let above = 1 + print_lints(&submission, instead.unwrap_or(problem.source()));
    let cases = &fixtures.cases;
    let session =
        match (!cases.is_empty()).then(|| Session::run(problem, &submission, cases, above)) {
            Some(Err(error)) if options.anyway => {
                warning!("{error:#}");
                None
            }
            session => session.transpose()?,
        };
    let failure = session.as_ref().and_then(|session| session.failure.as_ref());
    if !options.anyway {
        if let Some(reason) = submission.too_large() {
            return refused(reason);
        }
        if let Some(failure) = failure {
            if failure.differs && instead.is_none() {
                say!(
                    "Many right answers? Set `check = \"none\"`, or use `just submit {name} --anyway`."
                );
            }
            return rejected(failure.verdict, &format!(" on {}", failure.case.name));
        }
    }
    match submission.bundle.as_ref().and_then(Bundle::doubts) {
        Some(doubts) if !options.anyway && attempt.is_some() => {
            say!("{}", indented(&doubts));
            say!("{name}: there is no file to submit; `--anyway` overrides that");
            return Ok(REJECTED);
        }
        Some(doubts) => warning!("{doubts}"),
        None => {}
    }

    let is_rejected = failure.is_some() || submission.too_large().is_some();
    let is_delivered = attempt.is_some();
    if let Some((bundle, attempt)) = submission.bundle.as_ref().zip(attempt) {
        attempt.deliver(bundle.source.text())?;
        bundle.announce(problem, None, &attempt.file);
    }
    match (!is_rejected).then(|| look_further(problem, &submission, session.as_ref())).flatten() {
        Some(errors) if options.anyway => warning!("{errors}"),
        Some(errors) => return refused(&errors),
        None => {}
    }
    let nothing_checked =
        note_unchecked(problem, session.as_ref()).err().map(|why| why.to_string());
    Ok(Judged {
        is_rejected,
        nothing_checked,
        delivered: submission.bundle.filter(|_| is_delivered),
    })
}

/// Returns how many rows that took.
fn print_lints(submission: &Submission, source: &Path) -> usize {
    let lints = submission
        .bundle
        .iter()
        .map(|it| [habits::warnings(source), it.lints.clone()].concat())
        .concat();
    let more = lints
        .len()
        .checked_sub(MOST_WARNINGS + 1)
        .map(|more| format!("the compiler has {} more", more + 1));
    let lines = lints
        .iter()
        .take(MOST_WARNINGS)
        .chain(&more)
        .map(|lint| format!("warning: {lint}\n"))
        .join("");
    eprint!("{lines}");
    height(&lines)
}

/// Warns of what may still fail on the judge, and returns the errors of the judge's own compiler.
fn look_further(
    problem: &Problem,
    submission: &Submission,
    session: Option<&Session>,
) -> Option<String> {
    thread::scope(|scope| {
        let of_cases = scope.spawn(|| session.map(Session::warnings).unwrap_or_default());
        let errors = submission.bundle.as_ref().and_then(|it| it.errors_on(problem, problem.site));
        of_cases.join().unwrap().iter().for_each(|warning| warning!("{warning}"));
        errors
    })
}

/// Names the cases that were not checked. It is an error if all are.
fn note_unchecked(problem: &Problem, session: Option<&Session>) -> Result<()> {
    let folder = shown(&problem.fixture_folder());
    let Some(session) = session else {
        problem.workspace.warn_of_stray_fixtures();
        bail!("{folder} has no .in files that could be run");
    };
    if matches!(problem.settings.check, Check::None) {
        return Ok(());
    }
    if session.verdicts.iter().all(|&verdict| verdict == Verdict::Unchecked) {
        ensure!(
            session.unanswered().count() < session.verdicts.len(),
            "{folder} has no .ans files"
        );
        bail!("every case is `unchecked`");
    }
    let names = short_list(session.unanswered());
    if !names.is_empty() {
        note!("not checked, for want of an .ans: {names}");
    }
    Ok(())
}
