//! `contest test`

use super::others;
use super::snapshot::{self, Storing};
use super::suite::Test;
use super::survey::{self, Report, survey, without_unsolved};
use crate::status::Status;
use crate::workspace::Workspace;
use anyhow::{Result, ensure};
use console::style;
use itertools::Itertools;
use libtest_mimic::{Arguments, Trial};

/// `filter` is what `cargo test` takes after `--`.
pub fn test(workspace: &Workspace, name: Option<&str>, filter: &[String]) -> Result<Status> {
    let packages = match name {
        Some(name) => workspace.packages(name)?,
        None => workspace.members.iter().filter(|it| *it.name != "contest-harness").collect(),
    };
    workspace.warn_of_stray_fixtures();
    snapshot::set_up_insta(&workspace.root, false);
    let (problems, libraries): (Vec<_>, Vec<_>) =
        without_unsolved(packages).into_iter().partition(|package| workspace.is_problem(package));
    let width = problems.iter().chain(&libraries).map(|package| package.name.len()).max();
    let mut tally = Tally { width: width.unwrap_or(0), reports: Vec::new() };

    let arguments = Arguments::from_iter(["contest test".into()].iter().chain(filter));
    let wanted = |test: Test| !arguments.is_filtered_out(&Trial::test(test.name(), || Ok(())));
    let (own_tests, mut failures) = others::of_problems(workspace, &problems, filter);
    survey(workspace, &problems, &wanted, Storing::AsInstaSays, &mut |mut report| {
        report.findings.retain(|finding| !finding.what.as_ref().is_ok_and(|change| change.passes));
        // If it does not compile, neither do its own tests.
        let has_run = report.count > 0 || report.findings.is_empty();
        if let Some(failure) = failures.remove(&report.package).filter(|_| has_run) {
            report.add("", Err(failure));
        }
        tally.add(report, "case");
    })?;
    for library in libraries {
        tally.add(others::of_library(workspace, library, filter), "test");
    }
    let has_run = |report: &Report| report.count > 0 || !report.findings.is_empty();
    ensure!(
        filter.is_empty()
            || own_tests > 0
            || tally.reports.is_empty()
            || tally.reports.iter().any(has_run),
        "no case or test matches {}",
        filter.join(" ")
    );
    Ok(tally.conclude())
}

struct Tally {
    /// Of the longest name.
    width: usize,
    reports: Vec<Report>,
}

impl Tally {
    fn add(&mut self, report: Report, unit: &str) {
        let Report { package, count, findings } = &report;
        let word =
            if findings.is_empty() { style("ok    ").green() } else { style("FAILED").red() };
        let count = match count {
            0 if !findings.is_empty() => String::new(),
            1 => format!("1 {unit}"),
            _ => format!("{count} {unit}s"),
        };
        say!("{}", format!("{word} {package:0$}  {count}", self.width).trim_end());
        self.reports.push(report);
    }

    fn conclude(self) -> Status {
        let findings = self.reports.iter().flat_map(|report| &report.findings).collect_vec();
        let passed = self.reports.iter().filter(|report| report.findings.is_empty()).count();
        if findings.is_empty() {
            say!("{passed} passed.");
            return Status::Fine;
        }
        say!("");
        survey::print(findings.iter().copied());
        if findings.iter().any(|it| it.what.as_ref().is_ok_and(|change| change.is_acceptable())) {
            say!("`just review` or `just accept` takes a new output.");
        }
        let failed = self.reports.len() - passed;
        say!("{passed} passed, {failed} failed: {}", survey::names(findings));
        Status::TestsFailed
    }
}
