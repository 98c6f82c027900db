//! `contest test`

use super::batch::{self, PackageReport, run_tests, without_unsolved};
use super::selection::Selection;
use super::store::StoreMode;
use super::suite::{Suite, Test};
use super::unit_tests::CargoTests;
use crate::output::Remark;
use crate::scaffold::lacks_test_target;
use crate::status::Status;
use crate::workspace::{Workspace, short_list};
use anyhow::{Result, ensure};
use console::style;
use itertools::Itertools;
use libtest_mimic::Trial;

/// `filter` is what `cargo test` takes after `--`.
pub fn test(workspace: &Workspace, name: Option<&str>, filter: &[String]) -> Result<Status> {
    let packages = match name {
        Some(name) => workspace.packages(name)?,
        None => workspace.members.iter().filter(|it| *it.name != "contest-harness").collect(),
    };
    workspace.stray_fixtures().inspect(Remark::print);
    let (problems, libraries): (Vec<_>, Vec<_>) =
        without_unsolved(packages).into_iter().partition(|package| workspace.is_problem(package));
    let width = problems.iter().chain(&libraries).map(|package| package.name.len()).max();
    let mut summary = Summary { width: width.unwrap_or(0), reports: Vec::new() };

    for problem in problems.iter().filter(|it| lacks_test_target(workspace, it)) {
        let name = &problem.name;
        warning!(
            "`cargo test` skips the fixtures of {name}; `just accept {name}` adds its test target"
        );
    }

    let selection = Selection::of(filter);
    let wanted = |test: Test| selection.has(&Trial::test(test.name(), || Ok(())));
    let cargo = CargoTests { workspace, filter, shows_output: selection.shows_output() };
    if selection.only_lists() {
        for problem in &problems {
            let suite = Suite::new(workspace.problem(&problem.name)?)?;
            let tests = suite.tests().into_iter().filter(|&test| wanted(test));
            tests.for_each(|test| say!("{} {}: test", problem.name, test.name()));
        }
        cargo.of_problems(&problems);
        libraries.into_iter().for_each(|library| _ = cargo.of_library(library));
        return Ok(Status::Fine);
    }
    let mut own_tests = cargo.of_problems(&problems);
    run_tests(workspace, &problems, &wanted, StoreMode::AsInstaSays, &mut |mut report| {
        report.findings.retain(|finding| !finding.what.as_ref().is_ok_and(|change| change.passes));
        // If the solution does not compile, its own tests fail for the same reason.
        let has_compiled = report.count > 0 || report.findings.is_empty();
        if let Some(own) = own_tests.remove(&report.package).filter(|_| has_compiled) {
            report.has_own_tests = own.count > 0;
            report.findings.extend(own.findings);
        }
        summary.add(report, "case");
    })?;
    for library in libraries {
        summary.add(cargo.of_library(library), "test");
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

struct Summary {
    /// The length of the longest name.
    width: usize,
    reports: Vec<PackageReport>,
}

impl Summary {
    fn add(&mut self, report: PackageReport, unit: &str) {
        let PackageReport { package, count, findings, .. } = &report;
        let word = match findings.is_empty() {
            _ if report.is_empty() => style("none  ").yellow(),
            true => style("ok    ").green(),
            false => style("FAILED").red(),
        };
        let count = match count {
            0 => String::new(),
            1 => format!("1 {unit}"),
            _ => format!("{count} {unit}s"),
        };
        say!("{}", format!("{word} {package:0$}  {count}", self.width).trim_end());
        self.reports.push(report);
    }

    fn conclude(self) -> Status {
        let (empty, tested): (Vec<_>, Vec<_>) = self.reports.iter().partition(|it| it.is_empty());
        let findings = tested.iter().flat_map(|report| &report.findings).collect_vec();
        let passed = tested.iter().filter(|report| report.findings.is_empty()).count();
        if !empty.is_empty() {
            say!("Nothing was tested in {}.", short_list(empty.iter().map(|it| &it.package)));
        }
        if findings.is_empty() {
            say!("{passed} passed.");
            return Status::Fine;
        }
        say!("");
        batch::print(findings.iter().copied());
        let advice = findings.iter().filter_map(|it| it.what.as_ref().ok()?.advice());
        advice.unique().for_each(|advice| say!("{advice}"));
        let failed = tested.len() - passed;
        say!("{passed} passed, {failed} failed: {}", batch::names(findings));
        Status::TestsFailed
    }
}
