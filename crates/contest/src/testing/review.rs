//! `contest diff` and `contest accept`

use super::batch::{self, Finding, is_unsolved, run_tests, without_unsolved};
use super::change::ChangedOutput;
use super::store::StoreMode;
use super::suite::Test;
use crate::examine::{Objection, Options, examine};
use crate::judge::Verdict;
use crate::output::Remark;
use crate::scaffold::{add_test_target, lacks_test_target, mark_as_solved};
use crate::status::Status;
use crate::workspace::Workspace;
use anyhow::{Result, anyhow, ensure};
use cargo_metadata::Package;
use itertools::{Either, Itertools};

pub fn diff(workspace: &Workspace, name: Option<&str>) -> Result<Status> {
    let problems = without_unsolved(chosen(workspace, name)?);
    let (_, mut found) = look(workspace, &problems, &is_snapshot_test, StoreMode::AsInstaSays)?;
    found.retain(|finding| !is_format_upgrade(finding));
    batch::print(&found);
    let recipe = ["just accept"].into_iter().chain(name).join(" ");
    // cargo-insta reviews only new outputs.
    let review = if found.iter().any(is_removal) { "" } else { " or `just review`" };
    Ok(conclude(&found, &format!("can be accepted with `{recipe}`{review}")))
}

pub fn accept(workspace: &Workspace, name: Option<&str>, case: Option<&str>) -> Result<Status> {
    let (mut problems, mut found) = (chosen(workspace, name)?, Vec::new());
    if name.is_some() && case.is_none() {
        // An unsolved problem is kept whole or not at all.
        let unsolved = problems.iter().copied().filter(|it| is_unsolved(it)).collect_vec();
        let (fit, unfit): (Vec<_>, Vec<_>) =
            unsolved.into_iter().partition_map(|it| examined(workspace, it));
        (_, found) = look(workspace, &fit, &|_| true, StoreMode::Never)?;
        found.extend(unfit);
        found.retain(|finding| !finding.what.as_ref().is_ok_and(|change| change.is_acceptable));
        problems.retain(|problem| found.iter().all(|finding| finding.package != *problem.name));
    } else {
        problems = without_unsolved(problems);
    }
    let still_unsolved = found.iter().map(|finding| finding.package.clone()).dedup().collect_vec();

    let is_chosen =
        |test: Test| case.is_none_or(|case| test.case() == case.trim_end_matches(".in"));
    let wanted = |test: Test| is_snapshot_test(test) && is_chosen(test);
    let store_mode = if case.is_some() { StoreMode::ByName } else { StoreMode::Always };
    let (cases, stored) = look(workspace, &problems, &wanted, store_mode)?;
    if let (Some(name), Some(case)) = (name, case) {
        ensure!(cases > 0 || !stored.is_empty(), "{name} has no case {case} that the tests run");
    }
    found.extend(stored);
    let (of_cases, others): (Vec<_>, Vec<_>) = found.iter().partition(|it| !it.case.is_empty());
    batch::print(others);
    of_cases.into_iter().for_each(print_line);
    still_unsolved.iter().for_each(|name| say!("{name} is still unsolved."));
    for problem in problems {
        if is_unsolved(problem) {
            mark_as_solved(problem)?;
            say!("{} is now marked as solved, so the tests include it.", problem.name);
        }
        if workspace.is_problem(problem) && lacks_test_target(workspace, problem) {
            add_test_target(&workspace.problem(&problem.name)?)?;
        }
    }
    found.retain(|finding| !is_format_upgrade(finding));
    Ok(conclude(&found, "accepted"))
}

/// The problem if `judge` would give it a file, and otherwise what speaks against it.
fn examined<'a>(workspace: &Workspace, problem: &'a Package) -> Either<&'a Package, Finding> {
    let examination = examine(workspace, &problem.name, Options::USUAL, &mut |_| ());
    let Some(objection) = examination.objection.filter(Objection::is_blocking) else {
        return Either::Left(problem);
    };
    let reason = examination.judgement.failure.as_ref().map(|failure| &*failure.reason);
    let details =
        objection.details().or(reason).map(|text| format!(": {text}")).unwrap_or_default();
    let what = Err(anyhow!("{objection}{details}"));
    Either::Right(Finding { package: problem.name.to_string(), case: String::new(), what })
}

fn chosen<'a>(workspace: &'a Workspace, name: Option<&str>) -> Result<Vec<&'a Package>> {
    let Some(name) = name else {
        workspace.stray_fixtures().inspect(Remark::print);
        return Ok(workspace.members.iter().filter(|it| workspace.is_problem(it)).collect());
    };
    workspace.packages(name)
}

fn is_snapshot_test(test: Test) -> bool {
    matches!(test, Test::Snapshot(_) | Test::Refusal(_) | Test::NoOrphans)
}

/// Runs the tests that are `wanted`. Returns how many cases were run, and what was found.
fn look(
    workspace: &Workspace,
    problems: &[&Package],
    wanted: &dyn Fn(Test) -> bool,
    store_mode: StoreMode,
) -> Result<(usize, Vec<Finding>)> {
    let (mut cases, mut found) = (0, Vec::new());
    run_tests(workspace, problems, wanted, store_mode, &mut |report| {
        cases += report.count;
        found.extend(report.findings);
    })?;
    Ok((cases, found))
}

fn is_format_upgrade(finding: &Finding) -> bool {
    finding.what.as_ref().is_ok_and(|change| change.is_acceptable && change.diff.is_empty())
        && !is_removal(finding)
}

fn is_removal(finding: &Finding) -> bool {
    finding.what.as_ref().is_ok_and(|change| change.verdict.is_none())
}

fn print_line(finding: &Finding) {
    let text = match &finding.what {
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

/// Prints the summary. `fate` says what becomes of the changes that can be accepted.
fn conclude(found: &[Finding], fate: &str) -> Status {
    let acceptable = |verdict| {
        let fits = |change: &ChangedOutput| change.is_acceptable && change.verdict == verdict;
        found.iter().filter(|it| it.what.as_ref().is_ok_and(fits)).collect_vec()
    };
    let confirmed = acceptable(Some(Verdict::Accepted));
    let unchecked = acceptable(Some(Verdict::Unchecked));
    let removed = acceptable(None);
    let total = confirmed.len() + unchecked.len() + removed.len();
    if found.is_empty() {
        say!("No output has changed.");
    }
    if total > 0 {
        say!("{total} {fate}:");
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
    if found.len() > total {
        say!("{} failed.", found.len() - total);
    }
    Status::of_tests(found.iter().all(|it| it.what.as_ref().is_ok_and(|change| change.passes)))
}
