//! `contest test`: runs the tests of problems and libraries, and prints a line for each package.
//!
//! This tool runs a problem's fixtures itself. It calls `cargo test` for libraries, and for a
//! problem's *own tests*, such as its `#[test]` functions.

use super::batch::{self, PackageReport, run_tests, without_unsolved};
use super::selection::Selection;
use super::store::StoreMode;
use super::suite::{Suite, Test};
use super::unit_tests::CargoTests;
use crate::scaffold::lacks_test_target;
use crate::status::Status;
use crate::workspace::{Workspace, short_list};
use anyhow::{Result, ensure};
use cargo_metadata::Package;
use console::style;
use itertools::Itertools;
use libtest_mimic::Trial;

/// Tests the packages that `name` stands for, or else the whole workspace. `filter` is what
/// `cargo test` takes after `--`.
pub fn test(workspace: &Workspace, name: Option<&str>, filter: &[String]) -> Result<Status> {
    let packages = match name {
        Some(name) => workspace.packages(name)?,
        None => {
            workspace.members.iter().filter(|member| *member.name != "contest-harness").collect()
        }
    };
    if let Some(warning) = workspace.stray_fixtures() {
        warning.print();
    }
    let (problems, libraries): (Vec<_>, Vec<_>) =
        without_unsolved(packages).into_iter().partition(|package| workspace.is_problem(package));
    let width = problems.iter().chain(&libraries).map(|package| package.name.len()).max();
    let mut summary = Summary { width: width.unwrap_or(0), reports: Vec::new() };

    for problem in problems.iter().filter(|problem| lacks_test_target(workspace, problem)) {
        let name = &problem.name;
        warning!(
            "`cargo test` skips the fixtures of {name}; `just accept {name}` adds its test target"
        );
    }

    let selection = Selection::of(filter);
    let wanted = |test: Test| selection.includes(&Trial::test(test.name(), || Ok(())));
    let cargo = CargoTests { workspace, filter, shows_output: selection.shows_output() };
    if selection.only_lists() {
        list_tests(&cargo, &problems, &libraries, &wanted)?;
        return Ok(Status::Fine);
    }
    let mut own_tests = cargo.test_problems(&problems);
    run_tests(workspace, &problems, &wanted, StoreMode::AsInstaSays, &mut |mut report| {
        report.findings.retain(|finding| !finding.passes());
        // If the solution does not compile, its own tests would only repeat the same error.
        let has_compiled = report.count > 0 || report.findings.is_empty();
        if let Some(own) = own_tests.remove(&report.package)
            && has_compiled
        {
            report.has_own_tests = own.count > 0;
            report.findings.extend(own.findings);
        }
        summary.add(report, "case");
    })?;
    for library in libraries {
        summary.add(cargo.test_library(library), "test");
    }
    ensure!(
        filter.is_empty()
            || summary.reports.is_empty()
            || !summary.reports.iter().all(PackageReport::is_empty),
        "no case or test matches {}",
        filter.join(" ")
    );
    Ok(summary.conclude())
}

/// Prints the names of the tests, for `--list`.
fn list_tests(
    cargo: &CargoTests,
    problems: &[&Package],
    libraries: &[&Package],
    wanted: &dyn Fn(Test) -> bool,
) -> Result<()> {
    for problem in problems {
        let suite = Suite::new(cargo.workspace.problem(&problem.name)?)?;
        for test in suite.tests().into_iter().filter(|&test| wanted(test)) {
            say!("{} {}: test", problem.name, test.name());
        }
    }
    // `cargo test` gets `--list` too, so these calls only print names.
    cargo.test_problems(problems);
    for library in libraries {
        cargo.test_library(library);
    }
    Ok(())
}

/// The table of results, which is printed a line at a time.
struct Summary {
    /// The length of the longest package name.
    width: usize,
    reports: Vec<PackageReport>,
}

impl Summary {
    /// Prints a package's line. `unit` is what its count is of: "case" or "test".
    fn add(&mut self, report: PackageReport, unit: &str) {
        let PackageReport { package, count, findings, .. } = &report;
        let word = if report.is_empty() {
            style("none  ").yellow()
        } else if findings.is_empty() {
            style("ok    ").green()
        } else {
            style("FAILED").red()
        };
        let count = match count {
            0 => String::new(),
            1 => format!("1 {unit}"),
            _ => format!("{count} {unit}s"),
        };
        say!("{}", format!("{word} {package:0$}  {count}", self.width).trim_end());
        self.reports.push(report);
    }

    /// Prints each failure in full, and then the totals.
    fn conclude(self) -> Status {
        let (empty, tested): (Vec<_>, Vec<_>) =
            self.reports.iter().partition(|report| report.is_empty());
        let findings = tested.iter().flat_map(|report| &report.findings).collect_vec();
        let passed = tested.iter().filter(|report| report.findings.is_empty()).count();
        if !empty.is_empty() {
            let names = short_list(empty.iter().map(|report| &report.package));
            say!("Nothing was tested in {names}.");
        }
        if findings.is_empty() {
            say!("{passed} passed.");
            return Status::Fine;
        }
        say!("");
        batch::print(findings.iter().copied());
        for advice in findings.iter().filter_map(|finding| finding.change()?.advice()).unique() {
            say!("{advice}");
        }
        let failed = tested.len() - passed;
        say!("{passed} passed, {failed} failed: {}", batch::names(findings));
        Status::TestsFailed
    }
}
