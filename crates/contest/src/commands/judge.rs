//! `contest judge`, whose steps `submit` and `watch` share.

use crate::build::{Build, Bundle, Record, Request, Solution, build};
use crate::excerpt::indented;
use crate::files::shown;
use crate::judge::{Judge, Judgement, Verdict};
use crate::outbox::{self, Submission};
use crate::report::{self, Sheet};
use crate::status::Status;
use crate::workspace::{Check, Fixture, Problem, Profile, Workspace, short_list};
use anyhow::{Context, Result, bail};
use contest_bundler::CompileError;
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use std::{fmt, path::Path, thread};

#[derive(Clone, Copy)]
pub struct Options<'a> {
    /// A file to judge in place of the problem's own solution. Then no file is written.
    pub instead: Option<&'a Path>,
    /// With `Profile::Debug`, every case runs with overflow checks and debug assertions.
    pub profile: Profile,
    /// Whether a solution that does not pass gets its file all the same.
    pub anyway: bool,
}

impl Options<'_> {
    pub const USUAL: Options<'static> =
        Options { instead: None, profile: Profile::Release, anyway: false };
}

/// What came of building and judging a problem.
#[derive(Default, Deserialize, Serialize)]
pub struct Examination {
    pub record: Record,
    /// The bundle of the problem's own solution, if it compiled.
    pub submission: Option<Submission>,
    /// `None` if it could not be judged.
    pub verdict: Option<Verdict>,
    pub objection: Option<Objection>,
    /// The strictest other `check` under which no case would be rejected.
    pub looser_check: Option<Check>,
}

/// Why a solution is handed over only with `--anyway`.
#[derive(Deserialize, Serialize)]
pub enum Objection {
    /// The judge would get no program out of it, for this reason.
    CompileError(String),
    Rejected {
        verdict: Verdict,
        case: String,
    },
    /// Its bundle may act differently from Cargo's build, in these places.
    Doubtful(String),
    /// Something other than the solution failed, such as its checker.
    NotJudged(String),
    /// Its cases ran and none rejects it, but nothing confirms it either.
    Unchecked(String),
}

impl Objection {
    fn verdict(&self) -> Option<Verdict> {
        match self {
            Objection::CompileError(_) => Some(Verdict::CompileError),
            Objection::Rejected { verdict, .. } => Some(*verdict),
            Objection::Unchecked(_) | Objection::Doubtful(_) => Some(Verdict::Unchecked),
            Objection::NotJudged(_) => None,
        }
    }
}

impl fmt::Display for Objection {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Objection::CompileError(_) => Verdict::CompileError.fmt(f),
            Objection::Rejected { verdict, case } => write!(f, "{verdict} on {case}"),
            Objection::Doubtful(_) => f.write_str("its bundle may act differently"),
            Objection::NotJudged(error) => f.write_str(error),
            Objection::Unchecked(why) => write!(f, "nothing was checked: {why}"),
        }
    }
}

impl Examination {
    /// An error if the solution could not be judged, or if nothing was checked.
    pub fn status(&self) -> Result<Status> {
        match &self.objection {
            None => Ok(Status::Fine),
            Some(why @ (Objection::NotJudged(_) | Objection::Unchecked(_))) => bail!("{why}"),
            Some(_) => Ok(Status::Rejected),
        }
    }
}

/// Spares each of these problems a run of Cargo. What goes wrong shows when its problem is judged.
pub fn build_validators(workspace: &Workspace, problems: &[&str]) {
    if problems.len() > 1 {
        let problems = problems.iter().flat_map(|name| workspace.problem(name)).collect_vec();
        _ = workspace.build_all(problems.iter().flat_map(Problem::validators), Profile::Checked);
    }
}

/// Builds and judges a problem, prints the report, and writes its file if it passes. `settled` gets
/// the verdict before the slower search for warnings.
pub fn examine(
    problem: &Problem,
    options: Options,
    settled: &dyn Fn(Option<Verdict>),
) -> Result<Examination> {
    let (file, is_own) = (problem.submission_path(), options.instead.is_none());
    if is_own {
        outbox::take_away(problem.workspace, &file)?;
    }
    let fixtures = problem.fixtures()?;
    fixtures.warn_of_unused();
    let mut sheet = Sheet::new(problem, &fixtures.cases);

    let source = options.instead.unwrap_or(problem.source());
    let Build { solution, record } =
        build(problem, Request { source, profile: options.profile, ..Request::of(problem) });
    let solution = match solution {
        Ok(solution) => solution,
        Err(error) => {
            let kind = if error.is::<CompileError>() {
                Objection::CompileError
            } else {
                Objection::NotJudged
            };
            let objection =
                Some(kind(format!("{error:#}"))).inspect(|it| refuse(problem, it, is_own));
            let verdict = objection.as_ref().and_then(Objection::verdict);
            return Ok(Examination { record, verdict, objection, ..Examination::default() });
        }
    };
    sheet.built(&solution);

    let (bundle, judge) =
        (solution.bundle.as_ref(), judge_of(problem, &fixtures.cases, &mut record.clone()));
    let (judged, older_errors) = thread::scope(|scope| {
        let older = scope.spawn(|| bundle.and_then(Bundle::errors_on_older_rust));
        let tell = &mut |event: crate::judge::Event| sheet.event(&solution, event);
        let judge = judge.as_ref().map_err(crate::lazy::copy);
        (
            judge.and_then(|it| it.cases(problem, &solution, &fixtures.cases, tell)),
            older.join().unwrap(),
        )
    });
    let judgement = judged.as_ref().ok();
    if let Some(failure) = judgement.and_then(|it| it.failure.as_ref()) {
        sheet.explain(&solution, failure, is_own);
    }

    let doubts = bundle.and_then(Bundle::doubts);
    let (doubts, overridden) =
        if is_own && !options.anyway { (doubts, None) } else { (None, doubts) };
    overridden.inspect(|doubts| warning!("{doubts}"));
    let objection = objection(problem, &solution, &judged, older_errors, doubts);
    let passes = matches!(objection, None | Some(Objection::Unchecked(_)));
    let own = bundle.filter(|_| is_own);
    let submission = own.map(|bundle| Submission::new(problem, bundle, record.clone()));
    let written = own.zip(submission.as_ref()).filter(|_| passes || options.anyway);
    if let Some(objection) = objection.as_ref().filter(|_| !passes) {
        refuse(problem, objection, is_own && written.is_none());
    }
    if let Some((bundle, submission)) = written {
        submission.write(problem.workspace, &file)?;
        report::file(problem, bundle, &file);
    }
    let best = judgement.and_then(|it| it.results.iter().map(|result| result.verdict).min());
    let verdict = objection.as_ref().map_or(best, Objection::verdict);
    settled(verdict);
    if let Some(judgement) = judgement.filter(|_| passes) {
        warn(bundle, judgement, objection.is_none() && problem.settings.check != Check::None);
    }
    let looser_check = judgement.and_then(Judgement::looser_check);
    Ok(Examination { record, submission, verdict, objection, looser_check })
}

fn judge_of(problem: &Problem, cases: &[Fixture], record: &mut Record) -> Result<Judge> {
    if cases.is_empty() {
        problem.workspace.warn_of_stray_fixtures();
        bail!("nothing was checked: {} has no .in files", shown(&problem.fixture_folder()));
    }
    let mut judge = match cases.iter().any(|case| case.input.is_some()) {
        true => Judge::noted(problem, record).context("no case was run")?,
        false => Judge::of_limits(problem),
    };
    judge.exact_memory = true;
    Ok(judge)
}

/// The gravest thing that speaks against a solution that has been built.
fn objection(
    problem: &Problem,
    solution: &Solution,
    judged: &Result<Judgement>,
    older_errors: Option<String>,
    doubts: Option<String>,
) -> Option<Objection> {
    let judgement = match judged {
        Ok(judgement) => judgement,
        Err(error) => return Some(Objection::NotJudged(format!("{error:#}"))),
    };
    let too_large = solution.bundle.as_ref().and_then(|bundle| bundle.too_large.clone());
    let rejected = judgement
        .failure
        .as_ref()
        .map(|it| Objection::Rejected { verdict: it.verdict, case: it.case.name.clone() });
    let results = || judgement.results.iter();
    let is_unchecked = problem.settings.check != Check::None
        && results().all(|it| it.verdict == Verdict::Unchecked);
    let unchecked = is_unchecked.then(|| match results().all(|it| it.case.answer.is_none()) {
        true if results().any(|it| it.case.illustration.is_some()) => {
            "without an interactor, only you can judge its dialogue".into()
        }
        true => format!("{} has no .ans files", shown(&problem.fixture_folder())),
        false => "every case is `unchecked`".into(),
    });
    (too_large.or(older_errors).map(Objection::CompileError))
        .or(rejected)
        .or(doubts.map(Objection::Doubtful))
        .or(unchecked.map(Objection::Unchecked))
}

/// Prints the last lines about a solution that does not pass. A failure to judge it is not printed
/// here, because it is the command's error.
fn refuse(problem: &Problem, objection: &Objection, lacks_file: bool) {
    match objection {
        Objection::NotJudged(_) => return,
        Objection::CompileError(text) | Objection::Doubtful(text) => say!("{}", indented(text)),
        _ => {}
    }
    let fate = if lacks_file { ", so there is no file to submit" } else { "" };
    let way_out =
        if let Objection::Doubtful(_) = objection { "; `--anyway` overrides that" } else { "" };
    say!("{}: {objection}{fate}{way_out}", problem.name());
}

/// Warns of what may still fail on the judge, and names the cases that lack an answer if `needs_answers`.
fn warn(bundle: Option<&Bundle>, judgement: &Judgement, needs_answers: bool) {
    thread::scope(|scope| {
        let apis = scope.spawn(|| bundle.map_or(Ok(Vec::new()), Bundle::newer_apis));
        report::warnings(Ok(judgement.warnings()));
        report::warnings(apis.join().unwrap());
    });
    let unanswered = judgement
        .results
        .iter()
        .filter(|it| it.verdict == Verdict::Unchecked && it.case.answer.is_none());
    let names = short_list(unanswered.map(|result| &result.case.name));
    if needs_answers && !names.is_empty() {
        note!("not checked, for want of an .ans: {names}");
    }
}
