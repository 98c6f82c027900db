//! `contest diff`, which shows the outputs that differ from their snapshots, and `contest accept`,
//! which stores them and marks problems as solved.
//!
//! A [`Finding`] is a changed output or any other failure. An *unsolved* problem has
//! `unsolved = true` in its manifest, and tests skip it.

use super::batch::{self, Finding, is_unsolved, run_tests, without_unsolved};
use super::change::ChangedOutput;
use super::store::StoreMode;
use super::suite::Test;
use crate::examine::{Objection, Options, examine};
use crate::judge::Verdict;
use crate::scaffold::{add_test_target, lacks_test_target, mark_as_solved};
use crate::status::Status;
use crate::workspace::Workspace;
use anyhow::{Result, anyhow, ensure};
use cargo_metadata::Package;
use itertools::Itertools;

/// Prints the changed outputs of the problems that `name` stands for, or else of all problems.
pub fn diff(workspace: &Workspace, name: Option<&str>) -> Result<Status> {
    let problems = without_unsolved(select_packages(workspace, name)?);
    let (_, mut findings) =
        collect_findings(workspace, &problems, &is_snapshot_test, StoreMode::AsInstaSays)?;
    findings.retain(|finding| !is_format_upgrade(finding));
    batch::print(&findings);
    let recipe = ["just accept"].into_iter().chain(name).join(" ");
    // cargo-insta can review a new output, but not the removal of a snapshot.
    let review = if findings.iter().any(is_removal) { "" } else { " or `just review`" };
    Ok(conclude(&findings, &format!("can be accepted with `{recipe}`{review}")))
}

/// Stores the changed outputs of the problems that `name` stands for, or else of all problems. With
/// `case`, it stores only that one. An unsolved problem is included only if it is named without a
/// case, and is then marked as solved if it passes.
pub fn accept(workspace: &Workspace, name: Option<&str>, case: Option<&str>) -> Result<Status> {
    let mut problems = select_packages(workspace, name)?;
    let mut findings = Vec::new();
    if name.is_some() && case.is_none() {
        // An unsolved problem is accepted whole or not at all.
        findings = failures_of_unsolved(workspace, &problems)?;
        problems.retain(|problem| findings.iter().all(|finding| finding.package != *problem.name));
    } else {
        problems = without_unsolved(problems);
    }
    let still_unsolved =
        findings.iter().map(|finding| finding.package.clone()).dedup().collect_vec();

    let is_chosen =
        |test: Test| case.is_none_or(|case| test.case() == case.trim_end_matches(".in"));
    let wanted = |test: Test| is_snapshot_test(test) && is_chosen(test);
    let store_mode = if case.is_some() { StoreMode::ByName } else { StoreMode::Always };
    let (case_count, stored) = collect_findings(workspace, &problems, &wanted, store_mode)?;
    if let (Some(name), Some(case)) = (name, case) {
        ensure!(
            case_count > 0 || !stored.is_empty(),
            "{name} has no case {case} that the tests run"
        );
    }
    findings.extend(stored);

    let (about_cases, about_packages): (Vec<_>, Vec<_>) =
        findings.iter().partition(|finding| !finding.case.is_empty());
    batch::print(about_packages);
    for finding in about_cases {
        print_line(finding);
    }
    for name in &still_unsolved {
        say!("{name} is still unsolved.");
    }
    for problem in problems {
        if is_unsolved(problem) {
            mark_as_solved(problem)?;
            say!("{} is now marked as solved, so the tests include it.", problem.name);
        }
        if workspace.is_problem(problem) && lacks_test_target(workspace, problem) {
            add_test_target(&workspace.problem(&problem.name)?)?;
        }
    }
    findings.retain(|finding| !is_format_upgrade(finding));
    Ok(conclude(&findings, "accepted"))
}

/// Judges and tests those of the problems that are unsolved, and stores nothing. Returns the failures
/// that keep them from being marked as solved.
fn failures_of_unsolved(workspace: &Workspace, problems: &[&Package]) -> Result<Vec<Finding>> {
    let mut submittable = Vec::new();
    let mut objections = Vec::new();
    for &problem in problems.iter().filter(|problem| is_unsolved(problem)) {
        match why_not_submittable(workspace, problem) {
            None => submittable.push(problem),
            Some(objection) => objections.push(objection),
        }
    }
    let (_, mut findings) = collect_findings(workspace, &submittable, &|_| true, StoreMode::Never)?;
    findings.extend(objections);
    findings.retain(|finding| !finding.change().is_some_and(|change| change.is_acceptable));
    Ok(findings)
}

/// Why `contest judge` would make no file to submit for this problem. `None` if it would make one.
fn why_not_submittable(workspace: &Workspace, problem: &Package) -> Option<Finding> {
    let examination = examine(workspace, &problem.name, Options::DEFAULT, &mut |_| ());
    let objection = examination.objection.filter(Objection::is_blocking)?;
    let reason = examination.judgement.failure.as_ref().map(|failure| &*failure.reason);
    let details =
        objection.details().or(reason).map(|text| format!(": {text}")).unwrap_or_default();
    let result = Err(anyhow!("{objection}{details}"));
    Some(Finding { package: problem.name.to_string(), case: String::new(), result })
}

/// The packages that `name` stands for, or else all problems.
fn select_packages<'a>(workspace: &'a Workspace, name: Option<&str>) -> Result<Vec<&'a Package>> {
    if let Some(name) = name {
        return workspace.packages(name);
    }
    if let Some(warning) = workspace.stray_fixtures() {
        warning.print();
    }
    Ok(workspace.members.iter().filter(|member| workspace.is_problem(member)).collect())
}

fn is_snapshot_test(test: Test) -> bool {
    matches!(test, Test::Snapshot(_) | Test::Refusal(_) | Test::NoOrphans)
}

/// Runs the tests that are `wanted`. Returns how many cases were run, and the findings.
fn collect_findings(
    workspace: &Workspace,
    problems: &[&Package],
    wanted: &dyn Fn(Test) -> bool,
    store_mode: StoreMode,
) -> Result<(usize, Vec<Finding>)> {
    let mut case_count = 0;
    let mut findings = Vec::new();
    run_tests(workspace, problems, wanted, store_mode, &mut |report| {
        case_count += report.count;
        findings.extend(report.findings);
    })?;
    Ok((case_count, findings))
}

/// Whether the output is unchanged, and its snapshot was only rewritten in the current format.
fn is_format_upgrade(finding: &Finding) -> bool {
    finding.change().is_some_and(|change| change.is_acceptable && change.diff.is_empty())
        && !is_removal(finding)
}

/// Whether the finding is a snapshot whose fixture is gone.
fn is_removal(finding: &Finding) -> bool {
    finding.change().is_some_and(|change| change.verdict.is_none())
}

/// Prints one line that says what `accept` did with a case.
fn print_line(finding: &Finding) {
    let text = match &finding.result {
        _ if is_format_upgrade(finding) => {
            "unchanged, and its snapshot is now in the current format".into()
        }
        Ok(change) if is_removal(finding) => change.heading(),
        Ok(change) if change.is_acceptable => format!("{}, stored", change.heading()),
        Ok(change) => format!("not stored: {change}"),
        Err(error) => format!("not stored: {error:#}"),
    };
    say!("{} {}: {}", finding.package, finding.case, text.lines().next().unwrap_or_default());
}

/// Prints the summary. `acceptable_label` follows the number of acceptable changes, as in
/// "3 accepted".
fn conclude(findings: &[Finding], acceptable_label: &str) -> Status {
    let acceptable = |verdict| {
        let matches = |change: &ChangedOutput| change.is_acceptable && change.verdict == verdict;
        findings.iter().filter(|finding| finding.change().is_some_and(matches)).collect_vec()
    };
    let confirmed = acceptable(Some(Verdict::Accepted));
    let unchecked = acceptable(Some(Verdict::Unchecked));
    let removed = acceptable(None);
    let total = confirmed.len() + unchecked.len() + removed.len();
    if findings.is_empty() {
        say!("No output has changed.");
    }
    if total > 0 {
        say!("{total} {acceptable_label}:");
    }
    if !confirmed.is_empty() {
        say!("  {} that an answer or a checker confirms", confirmed.len());
    }
    if !unchecked.is_empty() {
        say!("  {} that nothing checked: {}", unchecked.len(), batch::names(unchecked));
    }
    if !removed.is_empty() {
        say!("  {} removed: {}", removed.len(), batch::names(removed));
    }
    if findings.len() > total {
        say!("{} failed.", findings.len() - total);
    }
    Status::of_tests(findings.iter().all(Finding::passes))
}
