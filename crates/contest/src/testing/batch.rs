//! Runs the tests of many problems at once, after building them together.

use super::change::ChangedOutput;
use super::store::StoreMode;
use super::suite::{Suite, Test};
use crate::process::{Runner, in_parallel};
use crate::workspace::{Profile, Settings, Workspace, short_list};
use crate::{lazy, progress};
use anyhow::{Context, Result};
use cargo_metadata::Package;
use console::style;
use itertools::Itertools;

/// A change, or a failure of any other kind.
pub struct Finding {
    pub package: String,
    /// Empty if it is about the whole package.
    pub case: String,
    pub what: Result<ChangedOutput>,
}

/// How one package did.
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

    pub fn add(&mut self, case: &str, what: Result<ChangedOutput>) {
        self.findings.push(Finding { package: self.package.clone(), case: case.into(), what });
    }
}

pub fn is_unsolved(package: &Package) -> bool {
    matches!(Settings::of(package), Ok(Some(settings)) if settings.unsolved)
}

/// The packages that are not marked `unsolved`. A note names those that are.
pub fn without_unsolved(packages: Vec<&Package>) -> Vec<&Package> {
    let (unsolved, kept): (Vec<_>, _) = packages.into_iter().partition(|it| is_unsolved(it));
    if !unsolved.is_empty() {
        let names = short_list(unsolved.iter().map(|package| &package.name));
        note!("skipped, as unsolved: {names}; `just accept P` marks a problem as solved");
    }
    kept
}

/// Runs the tests that are `wanted`, and hands each problem's report to `take`, in order.
pub fn run_tests(
    workspace: &Workspace,
    problems: &[&Package],
    wanted: &dyn Fn(Test) -> bool,
    store_mode: StoreMode,
    take: &mut dyn FnMut(PackageReport),
) -> Result<()> {
    let suites = problems.iter().map(|it| Suite::new(workspace.problem(&it.name)?)).collect_vec();
    let mut plans = suites
        .iter()
        .zip(problems)
        .map(|(suite, it)| ProblemTests::new(it, suite, wanted))
        .collect_vec();
    workspace.build_all(plans.iter().flat_map(ProblemTests::solutions), Profile::Test)?;
    let suites = plans.iter().filter_map(|plan| plan.suite);
    workspace
        .build_all(suites.flat_map(|suite| suite.problem.validators()), Profile::CheckedHelper)?;
    progress::shown("Preparing the problems", plans.len(), |bar| {
        let prepare = |_: &mut Runner, at: u64| plans[at as usize].warm_up();
        in_parallel(plans.len() as u64, prepare, |_, ()| {
            bar.inc(1);
            Ok(None::<()>)
        })
    })?;
    plans.iter_mut().for_each(ProblemTests::drop_what_cannot_run);

    // Each problem ends with an empty group of tests, at which its report is complete.
    let (mut groups, mut reports) = (Vec::new(), Vec::new());
    for ProblemTests { suite, tests, report } in &mut plans {
        let cases = tests.chunk_by(|a, b| a.case() == b.case()).chain([&[][..]]);
        groups.extend(cases.map(|tests| (*suite, tests)));
        reports.push(std::mem::take(report));
    }
    let mut reports = reports.into_iter().peekable();
    let run = |runner: &mut Runner, at: u64| {
        let (suite, tests) = groups[at as usize];
        suite.map_or(Ok(Vec::new()), |suite| suite.run(runner, tests, store_mode))
    };
    progress::shown("Running the cases", groups.len(), |bar| {
        in_parallel(groups.len() as u64, run, |at, found| {
            bar.inc(1);
            let report = reports.peek_mut().context("more groups than problems")?;
            match groups[at as usize].1.first() {
                Some(test) => {
                    report.count += usize::from(!test.case().is_empty());
                    match found {
                        Ok(changes) => {
                            changes.into_iter().for_each(|it| report.add(&it.case.clone(), Ok(it)))
                        }
                        Err(error) => report.add(&test.case(), Err(error)),
                    }
                }
                None => bar.suspend(|| reports.next().map(&mut *take)).unwrap_or_default(),
            }
            Ok(None::<()>)
        })
    })?;
    Ok(())
}

/// What is to be run of one problem.
struct ProblemTests<'a> {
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
        let suite = suite.as_ref().inspect_err(|error| report.add("", Err(lazy::copy(error)))).ok();
        let mut tests = suite.map(Suite::tests).unwrap_or_default();
        tests.retain(|&test| suite.is_some_and(|suite| suite.can_run(test)) && wanted(test));
        ProblemTests { suite: suite.filter(|_| !tests.is_empty()), tests, report }
    }

    /// The solution, and the wrong solutions that are to be run.
    fn solutions(&self) -> Vec<crate::workspace::Unit<'a>> {
        let Some(Suite { problem, .. }) = self.suite else {
            return Vec::new();
        };
        let wrong = self.tests.iter().filter_map(|test| match test {
            Test::Wrong { example, .. } => problem.example(example),
            _ => None,
        });
        [problem.unit()].into_iter().chain(wrong).collect()
    }

    /// Makes what the tests share, so that no core waits for another to make it.
    fn warm_up(&self) {
        if let Some(suite) = self.suite.filter(|suite| suite.prepare().is_ok()) {
            _ = self.tests.iter().any(is_bundle_test).then(|| suite.bundle());
        }
    }

    /// Reports a failure that keeps many tests from running once, and drops those tests.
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
    let mut texts = Vec::<(Vec<String>, String)>::new();
    for Finding { package, case, what } in findings {
        let text =
            what.as_ref().map_or_else(|error| format!("{error:#}"), ChangedOutput::to_string);
        let place = format!("{package} {case}").trim_end().to_owned();
        match texts.iter_mut().filter(|_| case.is_empty()).find(|(_, other)| *other == text) {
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
        match &*short_list(findings.map(|it| &it.case).filter(|case| !case.is_empty())) {
            "" => package.clone(),
            cases => format!("{package} ({cases})"),
        }
    });
    named.join(", ")
}
