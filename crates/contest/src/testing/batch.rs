//! Runs the tests of many problems at once, after building them together.
//!
//! This is the engine of `contest test`, `diff` and `accept`. A [`Suite`] has one problem's tests.

use super::change::ChangedOutput;
use super::store::StoreMode;
use super::suite::{Suite, Test};
use crate::process::{Runner, in_parallel};
use crate::workspace::{Profile, Settings, Unit, Workspace, short_list};
use crate::{lazy, progress};
use anyhow::{Context, Result};
use cargo_metadata::Package;
use console::style;
use itertools::Itertools;

/// What a callback returns so that [`in_parallel`] does not stop early.
const KEEP_GOING: Option<()> = None;

/// Something to report: a changed output, or a failure of any other kind.
pub struct Finding {
    pub package: String,
    /// The name of the case. It is empty if the finding is about the whole package.
    pub case: String,
    /// `Ok` for a change to a snapshot, and `Err` for any other failure.
    pub result: Result<ChangedOutput>,
}

impl Finding {
    /// The change to a snapshot, unless this is another kind of failure.
    pub fn change(&self) -> Option<&ChangedOutput> {
        self.result.as_ref().ok()
    }

    /// Whether this is a change that does not fail its test, such as one that has been stored.
    pub fn passes(&self) -> bool {
        self.change().is_some_and(|change| change.passes)
    }
}

/// The results of one package's tests.
#[derive(Default)]
pub struct PackageReport {
    pub package: String,
    /// How many cases were run, or for a library how many tests.
    pub count: usize,
    /// Whether a problem has passed tests besides its cases.
    pub has_own_tests: bool,
    pub findings: Vec<Finding>,
}

impl PackageReport {
    pub fn new(package: &Package) -> PackageReport {
        PackageReport { package: package.name.to_string(), ..PackageReport::default() }
    }

    /// Whether nothing at all was tested.
    pub fn is_empty(&self) -> bool {
        self.count == 0 && !self.has_own_tests && self.findings.is_empty()
    }

    pub fn add(&mut self, case: &str, result: Result<ChangedOutput>) {
        self.findings.push(Finding { package: self.package.clone(), case: case.into(), result });
    }

    /// Counts a case that has been run, and adds its findings. An empty name stands for the tests of
    /// the whole problem, which are not counted.
    fn add_case(&mut self, case: &str, result: Result<Vec<ChangedOutput>>) {
        self.count += usize::from(!case.is_empty());
        match result {
            Ok(changes) => {
                for change in changes {
                    self.add(&change.case.clone(), Ok(change));
                }
            }
            Err(error) => self.add(case, Err(error)),
        }
    }
}

pub fn is_unsolved(package: &Package) -> bool {
    matches!(Settings::of(package), Ok(Some(settings)) if settings.unsolved)
}

/// The packages that are not marked `unsolved`. Prints a note that names the others.
pub fn without_unsolved(packages: Vec<&Package>) -> Vec<&Package> {
    let (unsolved, kept): (Vec<_>, _) =
        packages.into_iter().partition(|package| is_unsolved(package));
    if !unsolved.is_empty() {
        let names = short_list(unsolved.iter().map(|package| &package.name));
        note!("skipped, as unsolved: {names}; `just accept P` marks a problem as solved");
    }
    kept
}

/// Runs the tests that are `wanted`. Calls `on_report` for each problem, in order, as soon as its
/// tests have finished.
pub fn run_tests(
    workspace: &Workspace,
    problems: &[&Package],
    wanted: &dyn Fn(Test) -> bool,
    store_mode: StoreMode,
    on_report: &mut dyn FnMut(PackageReport),
) -> Result<()> {
    let suites =
        problems.iter().map(|problem| Suite::new(workspace.problem(&problem.name)?)).collect_vec();
    let mut plans = suites
        .iter()
        .zip(problems)
        .map(|(suite, problem)| ProblemTests::new(problem, suite, wanted))
        .collect_vec();
    build_programs(workspace, &plans)?;
    for plan in &mut plans {
        plan.drop_what_cannot_run();
    }
    run_cases(&mut plans, store_mode, on_report)
}

/// Builds the solutions, checkers, interactors and bundles that the tests need. A compile error is
/// not returned here. It is cached, and returned when that program is asked for.
fn build_programs(workspace: &Workspace, plans: &[ProblemTests]) -> Result<()> {
    workspace.build_all(plans.iter().flat_map(ProblemTests::solutions), Profile::Test)?;
    let suites = plans.iter().filter_map(|plan| plan.suite);
    let validators = suites.flat_map(|suite| suite.problem.validators());
    workspace.build_all(validators, Profile::CheckedHelper)?;
    progress::shown("Preparing the problems", plans.len(), |bar| {
        let prepare = |_: &mut Runner, index: u64| plans[index as usize].warm_up();
        in_parallel(plans.len() as u64, prepare, |_, ()| {
            bar.inc(1);
            Ok(KEEP_GOING)
        })
    })?;
    Ok(())
}

/// Runs the cases of all problems in parallel, and adds the results to the reports in order.
fn run_cases(
    plans: &mut [ProblemTests],
    store_mode: StoreMode,
    on_report: &mut dyn FnMut(PackageReport),
) -> Result<()> {
    // A group is the tests of one case, which one thread runs in order. An empty group marks the end
    // of a problem, where its report is complete.
    let mut groups = Vec::new();
    let mut reports = Vec::new();
    for ProblemTests { suite, tests, report } in plans {
        let cases = tests.chunk_by(|a, b| a.case() == b.case());
        groups.extend(cases.map(|tests| (*suite, tests)));
        groups.push((*suite, &[]));
        reports.push(std::mem::take(report));
    }
    let mut reports = reports.into_iter().peekable();
    let run_group = |runner: &mut Runner, index: u64| {
        let (suite, tests) = groups[index as usize];
        suite.map_or(Ok(Vec::new()), |suite| suite.run(runner, tests, store_mode))
    };
    progress::shown("Running the cases", groups.len(), |bar| {
        in_parallel(groups.len() as u64, run_group, |index, result| {
            bar.inc(1);
            let report = reports.peek_mut().context("more groups than problems")?;
            let (_, tests) = groups[index as usize];
            if let Some(test) = tests.first() {
                report.add_case(&test.case(), result);
            } else if let Some(finished) = reports.next() {
                bar.suspend(|| on_report(finished));
            }
            Ok(KEEP_GOING)
        })
    })?;
    Ok(())
}

/// The tests to run for one problem, and its report so far.
struct ProblemTests<'a> {
    /// `None` if the problem could not be loaded, or none of its tests is wanted.
    suite: Option<&'a Suite<'a>>,
    tests: Vec<Test<'a>>,
    report: PackageReport,
}

impl<'a> ProblemTests<'a> {
    fn new(
        package: &Package,
        suite: &'a Result<Suite<'a>>,
        wanted: &dyn Fn(Test) -> bool,
    ) -> ProblemTests<'a> {
        let mut report = PackageReport::new(package);
        let suite = match suite {
            Ok(suite) => suite,
            Err(error) => {
                report.add("", Err(lazy::copy(error)));
                return ProblemTests { suite: None, tests: Vec::new(), report };
            }
        };
        let mut tests = suite.tests();
        tests.retain(|&test| suite.can_run(test) && wanted(test));
        let suite = if tests.is_empty() { None } else { Some(suite) };
        ProblemTests { suite, tests, report }
    }

    /// The solution, and the wrong solutions that are to be run.
    fn solutions(&self) -> Vec<Unit<'a>> {
        let Some(Suite { problem, .. }) = self.suite else {
            return Vec::new();
        };
        let wrong = self.tests.iter().filter_map(|test| match test {
            Test::Wrong { example, .. } => problem.example(example),
            _ => None,
        });
        [problem.unit()].into_iter().chain(wrong).collect()
    }

    /// Builds the programs that the tests share, so that no test blocks while another builds them.
    /// The suite caches any error, and [`Self::drop_what_cannot_run`] reports it.
    fn warm_up(&self) {
        let Some(suite) = self.suite else { return };
        if suite.prepare().is_ok() && self.tests.iter().any(is_bundle_test) {
            _ = suite.bundle();
        }
    }

    /// Drops the tests whose program could not be built, and reports that error only once.
    fn drop_what_cannot_run(&mut self) {
        let Some(suite) = self.suite else { return };
        if let Err(error) = suite.prepare() {
            self.report.add("", Err(error));
            self.tests.clear();
        } else if self.tests.iter().any(is_bundle_test)
            && let Err(error) = suite.bundle()
        {
            self.report.add("bundle", Err(error));
            self.tests.retain(|test| !is_bundle_test(test));
        }
    }
}

fn is_bundle_test(test: &Test) -> bool {
    matches!(test, Test::Bundle(_))
}

/// Prints each finding in full. A failure that several packages share, as when their library does
/// not compile, is printed once.
pub fn print<'a>(findings: impl IntoIterator<Item = &'a Finding>) {
    // Each text, after the places ("package case") that it is about.
    let mut texts = Vec::<(Vec<String>, String)>::new();
    for Finding { package, case, result } in findings {
        let text = match result {
            Ok(change) => change.to_string(),
            Err(error) => format!("{error:#}"),
        };
        let place = format!("{package} {case}").trim_end().to_owned();
        let duplicate =
            if case.is_empty() { texts.iter_mut().find(|(_, other)| *other == text) } else { None };
        match duplicate {
            Some((places, _)) => places.push(place),
            None => texts.push((vec![place], text)),
        }
    }
    for (places, text) in texts {
        say!("{}: {text}\n", style(short_list(places)).bold());
    }
}

/// The packages and their cases, in the form `p (a, b), q`.
pub fn names<'a>(findings: impl IntoIterator<Item = &'a Finding>) -> String {
    let by_package = findings.into_iter().chunk_by(|finding| &finding.package);
    let mut named = by_package.into_iter().map(|(package, findings)| {
        let cases = findings.map(|finding| &finding.case).filter(|case| !case.is_empty());
        match &*short_list(cases) {
            "" => package.clone(),
            cases => format!("{package} ({cases})"),
        }
    });
    named.join(", ")
}
