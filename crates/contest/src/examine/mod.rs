//! Builds a problem, judges it, and decides whether it is fit to send. This prints nothing and writes
//! no file to submit: the commands and `watch` show the [`Examination`], and act on it.

mod policy;
mod submission;

pub use policy::Objection;
pub use submission::Submission;

use crate::build::{
    Build, BuildKind, BuildRequest, Bundle, CurrentDigests, Fingerprint, Input, Solution, build,
};
use crate::files::shown;
use crate::judge::{Case, CaseResult, Judge, Judgement, Verdict};
use crate::output::Remark;
use crate::workspace::{Check, Fixture, Problem, Workspace, short_list};
use anyhow::{Context, Result, bail};
use itertools::Itertools;
use policy::BundleFlaws;
use serde::{Deserialize, Serialize};
use std::{path::Path, thread};

const MAX_LINTS: usize = 5;

#[derive(Clone, Copy)]
pub struct Options<'a> {
    /// A file to judge in place of the problem's own solution.
    pub other_solution: Option<&'a Path>,
    pub build_kind: BuildKind,
}

impl Options<'_> {
    pub const USUAL: Options<'static> =
        Options { other_solution: None, build_kind: BuildKind::Judge };

    /// Whether the program that is run is the one that the judge would run.
    pub fn is_for_the_judge(self) -> bool {
        self.other_solution.is_none() && self.build_kind == BuildKind::Judge
    }
}

#[derive(Clone, Default, Deserialize, Serialize)]
pub struct Examination {
    pub problem: String,
    /// Its limits, and where they come from. This is empty if its settings cannot be read.
    pub limits: String,
    /// The names of its cases.
    pub cases: Vec<String>,
    /// What was noticed on the way to the verdict.
    pub remarks: Vec<Remark>,
    pub judgement: Judgement,
    /// The gravest thing that speaks against the solution.
    pub objection: Option<Objection>,
    /// The bundle, if the very program that the judge would run has been built.
    pub submission: Option<Submission>,
    /// The `check` that the user may want instead.
    pub other_check: Option<OtherCheck>,
    /// Where a solution that passes panics once it has overflow checks.
    pub overflow: Option<String>,
    /// What else may still fail on the judge.
    pub warnings: Vec<Remark>,
    /// Of all that was read. The examination stands for as long as this holds.
    pub fingerprint: Fingerprint,
}

#[derive(Clone, Deserialize, Serialize)]
pub enum OtherCheck {
    /// Every output that has an answer passes it.
    Passing(Check),
    /// No comparison passes, so the outputs could be left to the user.
    None,
    /// Checks are off, and no comparison passes. They could be turned on all the same.
    Default,
}

/// How far an examination has come.
pub enum Progress<'a> {
    /// Its limits and its cases are known.
    Begun(&'a Examination),
    /// These come in the order of the cases.
    Case(&'a CaseResult),
    /// Its verdict and its record are final. What takes another build is still to come.
    Settled(&'a Examination),
    /// The stretch of the input has been found that belongs to its failure.
    Narrowed(&'a Examination),
}

impl Examination {
    /// `None` if it could not be judged.
    pub fn verdict(&self) -> Option<Verdict> {
        match &self.objection {
            Some(objection) => objection.verdict(),
            None => self.judgement.results.iter().map(|result| result.verdict).min(),
        }
    }

    /// Whether it deserves a file to submit, and may be kept under test.
    pub fn passes(&self) -> bool {
        !self.objection.as_ref().is_some_and(Objection::is_blocking)
    }

    /// What belongs in `target/submit`, if anything. The user may want it `anyway`.
    pub fn to_write(&self, anyway: bool) -> Option<&Submission> {
        if anyway || self.passes() { self.submission.as_ref() } else { None }
    }
}

/// What is known of a problem's inputs before it has been examined. `name` is a package's.
pub fn first_inputs(workspace: &Workspace, name: &str) -> Vec<Input> {
    let source = workspace.member(name).and_then(|package| workspace.solution_of(package));
    source.map(Input::File).into_iter().chain([Input::Saves(workspace.fixtures_of(name))]).collect()
}

/// `tell` hears exactly once that the verdict is settled.
pub fn examine(
    workspace: &Workspace,
    name: &str,
    options: Options,
    on_progress: &mut dyn FnMut(Progress),
) -> Examination {
    // A package's limits lie among the fixtures, so those are noted before the settings are read.
    let fingerprint =
        Fingerprint::of(first_inputs(workspace, name), &mut CurrentDigests::of(workspace));
    let mut examination =
        Examination { problem: name.into(), fingerprint, ..Examination::default() };
    let examined =
        workspace.problem(name).and_then(|it| examination.run(&it, options, on_progress));
    if let Err(error) = examined {
        examination.objection = Some(Objection::of_error(&error));
        // What is missing was never read, so any save in its crate may have mended it.
        let folder = workspace.member(name).map(|it| it.manifest_path.with_file_name("").into());
        let inputs = folder.map(Input::Saves).into_iter();
        let inputs = inputs.chain([Input::File(workspace.root.join("Cargo.toml"))]);
        examination.fingerprint.add(inputs, &mut CurrentDigests::of(workspace));
        on_progress(Progress::Settled(&examination));
    }
    examination
}

/// What speaks against a bundle, whatever it prints.
pub fn objection_to(bundle: &Bundle) -> Option<Objection> {
    Objection::of_bundle(BundleFlaws {
        too_large: bundle.too_large.clone(),
        errors_on_older_rust: bundle.errors_on_older_rust(),
        doubts: bundle.doubts(),
    })
}

impl Examination {
    /// An error comes only before the verdict is settled.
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
        let (judgement, flaw) = thread::scope(|scope| {
            let flaw = scope.spawn(|| objection_to(solution.bundle.as_ref()?));
            let on_progress = &mut |result: &CaseResult| on_progress(Progress::Case(result));
            (judge.cases(problem, &solution, cases, on_progress), flaw.join().unwrap())
        });
        self.judgement = judgement?;
        let verdicts =
            self.judgement.results.iter().map(|it| (&*it.name, it.verdict)).collect_vec();
        self.objection = Objection::of_cases(&verdicts, why_unchecked(problem, cases)).max(flaw);
        self.other_check = other_check(&problem.settings.check, &self.judgement);
        on_progress(Progress::Settled(self));

        if self
            .judgement
            .failure
            .as_mut()
            .and_then(|it| it.find_failing_test(&judge, &solution))
            .is_some()
        {
            on_progress(Progress::Narrowed(self));
        }
        if let Some(failure) = &mut self.judgement.failure {
            let failed =
                cases.iter().filter(|case| case.name == failure.case).flat_map(Case::of).next();
            failed.into_iter().for_each(|case| failure.add_debug_run(&judge, &solution, case));
        } else if self.passes() {
            self.add_risk_warnings(problem, &judge, &solution, cases);
        }
        Ok(())
    }

    fn build(&mut self, problem: &Problem, options: Options) -> Result<Solution> {
        let source = options.other_solution.unwrap_or(problem.source());
        let Build { solution, fingerprint } = build(
            problem,
            BuildRequest { source, build_kind: options.build_kind, ..BuildRequest::of(problem) },
        );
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

    fn make_judge(&mut self, problem: &Problem, cases: &[Fixture]) -> Result<Judge> {
        if cases.is_empty() {
            self.remarks.extend(problem.workspace.stray_fixtures());
            let lack = match problem.settings.check.is_interactive() {
                true => "no sample's dialogue, and no .in file for an interactor",
                false => "no .in files",
            };
            bail!("nothing was checked: {} has {lack}", shown(&problem.fixture_folder()));
        }
        let mut judge = match cases.iter().any(|case| case.input.is_some()) {
            true => Judge::tracked(problem, &mut self.fingerprint).context("no case was run")?,
            false => Judge::of_limits(problem),
        };
        judge.exact_memory = true;
        Ok(judge)
    }

    fn add_risk_warnings(
        &mut self,
        problem: &Problem,
        judge: &Judge,
        solution: &Solution,
        cases: &[Fixture],
    ) {
        let (risks, newer_apis) = thread::scope(|scope| {
            let apis = scope.spawn(|| solution.bundle.as_ref().map(Bundle::newer_apis));
            (judge.risks(solution, cases, &self.judgement), apis.join().unwrap())
        });
        self.overflow = risks.overflow;
        self.warnings.extend(risks.stderr.into_iter().chain(risks.heap).map(Remark::Warning));
        self.warnings.extend(newer_apis.unwrap_or_default());
        let judged = cases.iter().zip(&self.judgement.results);
        let unanswered =
            judged.filter(|(case, it)| it.verdict == Verdict::Unchecked && case.answer.is_none());
        let names = short_list(unanswered.map(|(case, _)| &case.name));
        if self.objection.is_none() && problem.settings.check != Check::None && !names.is_empty() {
            self.warnings
                .push(Remark::Note(format!("not checked, since there is no .ans: {names}")));
        }
    }
}

fn other_check(now: &Check, judgement: &Judgement) -> Option<OtherCheck> {
    let passing = judgement.strictest_check_that_passes().map(OtherCheck::Passing);
    if *now == Check::None {
        return passing.or(Some(OtherCheck::Default));
    }
    let mut rejections =
        judgement.results.iter().map(|it| it.verdict).filter(|it| it.is_rejection());
    let is_only_wrong =
        judgement.failure.is_some() && rejections.all(|it| it == Verdict::WrongAnswer);
    if !is_only_wrong || !now.calls().is_empty() {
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

/// What is missing if no case is confirmed, unless the user has turned checks off.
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
