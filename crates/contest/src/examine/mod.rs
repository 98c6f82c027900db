//! Examines a problem: builds its solution, judges it, and decides whether it can be submitted.
//!
//! This prints nothing and writes no file to submit. The commands and `watch` show the resulting
//! [`Examination`], and act on it.

mod decision;
mod policy;
mod submission;

pub use decision::Decision;
pub use policy::Objection;
pub use submission::Submission;

use crate::build::{
    Build, BuildKind, BuildRequest, Bundle, CurrentDigests, Fingerprint, Input, Solution, build,
};
use crate::files::shown;
use crate::judge::{CaseResult, Judge, Judgement, LocalBuild, Risk, Verdict};
use crate::output::Remark;
use crate::workspace::{Check, Fixture, Problem, Workspace, short_list};
use anyhow::{Context, Result, bail};
use itertools::Itertools;
use policy::BundleFlaws;
use serde::{Deserialize, Serialize};
use std::{path::Path, thread};

/// At most this many of the compiler's warnings are shown.
const MAX_LINTS: usize = 5;

#[derive(Clone, Copy)]
pub struct Options<'a> {
    /// A file to judge in place of the problem's own solution.
    pub other_solution: Option<&'a Path>,
    pub build_kind: BuildKind,
}

impl Options<'_> {
    /// The problem's own solution, built as the online judge builds it.
    pub const DEFAULT: Options<'static> =
        Options { other_solution: None, build_kind: BuildKind::Judge };

    /// Whether the program that is run is the one that the online judge would run.
    pub fn is_for_the_judge(self) -> bool {
        self.other_solution.is_none() && self.build_kind == BuildKind::Judge
    }
}

/// Everything that was found by building and judging one problem.
#[derive(Clone, Default, Deserialize, Serialize)]
pub struct Examination {
    pub problem: String,
    /// The limits and where they come from, as text. Empty if the settings cannot be read.
    pub limits: String,
    /// The names of the problem's cases.
    pub cases: Vec<String>,
    /// Warnings and notes from before the verdict, such as the compiler's.
    pub remarks: Vec<Remark>,
    pub judgement: Judgement,
    /// The most serious reason not to submit the solution, if there is one.
    pub objection: Option<Objection>,
    /// The bundle to submit. `None` unless the program that the online judge would run was built.
    pub submission: Option<Submission>,
    /// A value of the setting `check` that the user may want instead of the current one.
    pub other_check: Option<OtherCheck>,
    /// The likely causes of a penalty that no verdict shows, the most serious first.
    pub risks: Vec<Risk>,
    /// Less likely ways in which a passing solution may still fail on the online judge.
    pub warnings: Vec<Remark>,
    /// Every input that was read. The examination is valid while this is fresh.
    pub fingerprint: Fingerprint,
}

/// A suggested change to the setting `check`.
#[derive(Clone, Deserialize, Serialize)]
pub enum OtherCheck {
    /// Use this comparison, under which every output that has an answer passes.
    Passing(Check),
    /// Turn checks off and leave the outputs to the user, since no comparison passes.
    None,
    /// Turn checks back on with the default comparison, although no comparison passes.
    Default,
}

/// An event that is reported while an examination runs.
pub enum Progress<'a> {
    /// The limits and the cases are known.
    Begun(&'a Examination),
    /// A case has been judged. These events come in the order of the cases.
    Case(&'a CaseResult),
    /// The verdict and the fingerprint are final. Checks that need another build are still to come.
    Settled(&'a Examination),
    /// The input lines of the failing test have been found.
    FailingTestFound(&'a Examination),
}

impl Examination {
    /// The overall verdict, or `None` if the solution could not be judged.
    pub fn verdict(&self) -> Option<Verdict> {
        match &self.objection {
            Some(objection) => objection.verdict(),
            None => self.judgement.results.iter().map(|result| result.verdict).min(),
        }
    }

    /// Whether the solution gets a file to submit, and may be marked as solved.
    pub fn passes(&self) -> bool {
        !self.objection.as_ref().is_some_and(Objection::is_blocking)
    }

    /// The submission to write to `target/submit`, if any. With `anyway`, it need not pass.
    pub fn to_write(&self, anyway: bool) -> Option<&Submission> {
        if anyway || self.passes() { self.submission.as_ref() } else { None }
    }
}

/// The inputs of a problem that are known before it is examined: its solution's source file and its
/// fixtures. `name` is the problem's package name.
pub fn initial_inputs(workspace: &Workspace, name: &str) -> Vec<Input> {
    let source = workspace.member(name).and_then(|package| workspace.solution_of(package));
    source
        .map(Input::File)
        .into_iter()
        .chain([Input::Mtimes(workspace.fixtures_of(name))])
        .collect()
}

/// Examines the problem called `name`. An error becomes the examination's `objection`.
/// `on_progress` gets `Progress::Settled` exactly once.
pub fn examine(
    workspace: &Workspace,
    name: &str,
    options: Options,
    on_progress: &mut dyn FnMut(Progress),
) -> Examination {
    // An ICPC package keeps its limits among the fixtures, so fingerprint the fixtures before the
    // settings are read.
    let fingerprint =
        Fingerprint::of(initial_inputs(workspace, name), &mut CurrentDigests::of(workspace));
    let mut examination =
        Examination { problem: name.into(), fingerprint, ..Examination::default() };
    let examined =
        workspace.problem(name).and_then(|problem| examination.run(&problem, options, on_progress));
    if let Err(error) = examined {
        examination.objection = Some(Objection::of_error(&error));
        // The fix may be in a file that was never read, so any save in the crate or of the
        // workspace's manifest makes this result stale.
        let folder =
            workspace.member(name).map(|package| package.manifest_path.with_file_name("").into());
        let inputs = folder.map(Input::Mtimes).into_iter();
        let inputs = inputs.chain([Input::File(workspace.root.join("Cargo.toml"))]);
        examination.fingerprint.add(inputs, &mut CurrentDigests::of(workspace));
        on_progress(Progress::Settled(&examination));
    }
    examination
}

/// The reason not to submit a bundle, whatever its output, if there is one.
pub fn objection_to(bundle: &Bundle) -> Option<Objection> {
    Objection::of_bundle(BundleFlaws {
        too_large: bundle.too_large.clone(),
        errors_on_older_rust: bundle.errors_on_older_rust(),
        doubts: bundle.doubts(),
    })
}

impl Examination {
    /// Fills in the examination. It returns an error only before it has reported
    /// `Progress::Settled`.
    fn run(
        &mut self,
        problem: &Problem,
        options: Options,
        on_progress: &mut dyn FnMut(Progress),
    ) -> Result<()> {
        let fixtures = problem.fixtures()?;
        let cases = &fixtures.cases;
        self.limits = describe_limits(problem);
        self.cases = cases.iter().map(|case| case.name.clone()).collect();
        self.remarks.extend(fixtures.warning());
        on_progress(Progress::Begun(self));

        let solution = self.build(problem, options)?;
        let judge = self.make_judge(problem, cases)?;
        let (judgement, bundle_objection) = thread::scope(|scope| {
            let bundle_objection = scope.spawn(|| objection_to(solution.bundle.as_ref()?));
            let on_result = &mut |result: &CaseResult| on_progress(Progress::Case(result));
            let judgement = judge.cases(problem, &solution, cases, on_result);
            (judgement, bundle_objection.join().unwrap())
        });
        self.judgement = judgement?;
        let verdicts = self
            .judgement
            .results
            .iter()
            .map(|result| (&*result.name, result.verdict))
            .collect_vec();
        let case_objection = Objection::of_cases(&verdicts, why_unchecked(problem, cases));
        self.objection = case_objection.max(bundle_objection);
        self.other_check = other_check(&problem.settings.check, &self.judgement);
        on_progress(Progress::Settled(self));

        if let Some(failure) = &mut self.judgement.failure
            && failure.find_failing_test(&judge, &solution).is_some()
        {
            on_progress(Progress::FailingTestFound(self));
        }
        self.add_risks(problem, &judge, &solution, cases);
        if options.build_kind == BuildKind::Judge {
            let request = request(problem, options);
            let local = LocalBuild { problem, request, judge: &judge, solution: &solution };
            let note = local.add_runs(cases, &mut self.judgement, &mut self.fingerprint);
            self.warnings.extend(note);
        }
        Ok(())
    }

    /// Builds the solution, and adds its fingerprint, warnings and submission to the examination.
    fn build(&mut self, problem: &Problem, options: Options) -> Result<Solution> {
        let Build { solution, fingerprint } = build(problem, request(problem, options));
        self.fingerprint.extend(fingerprint.clone());
        let solution = solution?;
        if let Some(bundle) = &solution.bundle {
            self.remarks.extend(bundle.remarks());
            self.remarks.extend(bundle.lints.iter().take(MAX_LINTS).cloned().map(Remark::Warning));
            if bundle.lints.len() > MAX_LINTS {
                let more = bundle.lints.len() - MAX_LINTS;
                self.remarks
                    .push(Remark::Warning(format!("the compiler has {more} more warning(s)")));
            }
            if options.is_for_the_judge() {
                self.submission = Some(Submission::new(problem, bundle, fingerprint));
            }
        }
        Ok(solution)
    }

    /// The judge for these cases. Fails if there are none.
    fn make_judge(&mut self, problem: &Problem, cases: &[Fixture]) -> Result<Judge> {
        if cases.is_empty() {
            self.remarks.extend(problem.workspace.stray_fixtures());
            let missing = if problem.settings.check.is_interactive() {
                "no sample's dialogue, and no .in file for an interactor"
            } else {
                "no .in files"
            };
            bail!("nothing was checked: {} has {missing}", shown(&problem.fixture_folder()));
        }
        // If every case is a dialogue, there is no need to build a checker or an interactor.
        let mut judge = if cases.iter().any(|case| case.input.is_some()) {
            Judge::tracked(problem, &mut self.fingerprint).context("no case was run")?
        } else {
            Judge::of_limits(problem)
        };
        judge.exact_memory = true;
        Ok(judge)
    }

    /// Adds the ways in which the solution may fail on the online judge, whatever its verdict here.
    fn add_risks(
        &mut self,
        problem: &Problem,
        judge: &Judge,
        solution: &Solution,
        cases: &[Fixture],
    ) {
        self.risks = Risk::without_running(solution, cases, &self.judgement);
        // The other checks compile the solution again, which would slow down every failing save.
        if !self.passes() {
            return;
        }
        let (checked, newer_apis) = thread::scope(|scope| {
            let apis = scope.spawn(|| solution.bundle.as_ref().map(Bundle::newer_apis));
            (judge.run_with_checks(solution, cases), apis.join().unwrap())
        });
        self.risks.splice(..0, checked.overflow);
        self.warnings.extend(checked.heap.map(Remark::Warning));
        self.warnings.extend(newer_apis.unwrap_or_default());
        let judged = cases.iter().zip(&self.judgement.results);
        let unanswered = judged
            .filter(|(case, result)| result.verdict == Verdict::Unchecked && case.answer.is_none());
        let names = short_list(unanswered.map(|(case, _)| &case.name));
        if self.objection.is_none() && problem.settings.check != Check::None && !names.is_empty() {
            self.warnings
                .push(Remark::Note(format!("not checked, since there is no .ans: {names}")));
        }
    }
}

fn request<'a>(problem: &Problem<'a>, options: Options<'a>) -> BuildRequest<'a> {
    let source = options.other_solution.unwrap_or(problem.source());
    BuildRequest { source, build_kind: options.build_kind, ..BuildRequest::of(problem) }
}

/// Suggests another `check` if checks are off, or if every rejection is a wrong answer from a plain
/// comparison.
fn other_check(current: &Check, judgement: &Judgement) -> Option<OtherCheck> {
    let passing = judgement.strictest_check_that_passes().map(OtherCheck::Passing);
    if *current == Check::None {
        return passing.or(Some(OtherCheck::Default));
    }
    let verdicts = judgement.results.iter().map(|result| result.verdict);
    let mut rejections = verdicts.filter(|verdict| verdict.is_rejection());
    let has_only_wrong_answers =
        judgement.failure.is_some() && rejections.all(|verdict| verdict == Verdict::WrongAnswer);
    let has_validator = !current.calls().is_empty();
    if !has_only_wrong_answers || has_validator {
        return None;
    }
    passing.or(Some(OtherCheck::None))
}

fn describe_limits(problem: &Problem) -> String {
    let settings = &problem.settings;
    let source = match &settings.package {
        Some(package) if package.lacks_time_limit => {
            " (the time limit is assumed, since the package gives none)"
        }
        None if !problem.has_settings => " (defaults: no [package.metadata.problem])",
        _ => "",
    };
    format!("{} ms, {} MB{source}", settings.time_limit_ms, settings.memory_limit_mb)
}

/// The explanation to give if no case turns out to be accepted or rejected. `None` if the user has
/// turned checks off.
fn why_unchecked(problem: &Problem, cases: &[Fixture]) -> Option<String> {
    if problem.settings.check == Check::None {
        return None;
    }
    Some(if cases.iter().any(|case| case.illustration.is_some()) {
        let folder = shown(&problem.fixture_folder());
        format!(
            "only you can judge a sample's dialogue, and {folder} has no .in file for an interactor"
        )
    } else if cases.iter().all(|case| case.answer.is_none()) {
        format!("{} has no .ans files", shown(&problem.fixture_folder()))
    } else {
        "every case is `unchecked`".into()
    })
}
