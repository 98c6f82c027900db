//! `contest test`, `diff` and `accept`: `cargo test`, for the right packages.

use super::change::{REPORT_TO, Report};
use crate::status::Status;
use crate::workspace::{Settings, Workspace, cargo};
use anyhow::{Context, Result};
use cargo_metadata::Package;
use itertools::Itertools;
use std::process::{Command, Stdio, exit};

/// The exit status of `cargo test` when a test fails.
const FAILED: i32 = 101;

/// Every test of one package, or of all.
pub fn test(workspace: &Workspace, name: Option<&str>, arguments: &[String]) -> Result<Status> {
    workspace.warn_of_stray_fixtures();
    exit(status_of(cargo_test(workspace, name)?.args(arguments))?)
}

/// Runs just the snapshot tests, and prints just what has changed.
pub fn snapshots(workspace: &Workspace, name: Option<&str>, accept: bool) -> Result<Status> {
    let mut command = cargo_test(workspace, name)?;
    command.args(["--quiet", "--test", "fixtures", "--", "snapshot::"]);
    let folder = tempfile::tempdir()?;
    command.env(REPORT_TO, folder.path()).stdout(Stdio::null());
    let status = status_of(command.envs(accept.then_some(("INSTA_UPDATE", "always"))))?;
    let reports = Report::all_in(folder.path())?;
    drop(folder);
    for Report { problem, case, change } in &reports {
        println!("{}: {change}\n", console::style(format!("{problem} {case}").trim_end()).bold());
    }
    if status == 0 || !reports.is_empty() {
        println!("{}", summary(&reports, name, accept));
    }
    let all_pass = reports.iter().all(|report| report.change.passes);
    exit(if all_pass { status } else { FAILED })
}

fn summary(reports: &[Report], name: Option<&str>, accept: bool) -> String {
    let acceptable = reports.iter().filter(|report| report.change.is_acceptable()).count();
    let recipe = ["just accept"].into_iter().chain(name).join(" ");
    let taken = match accept {
        true => format!("{acceptable} stored."),
        false => format!("{acceptable} can be accepted: `{recipe}`, or `just review`."),
    };
    match (acceptable, reports.len() - acceptable) {
        (0, 0) => "No output has changed.".into(),
        (0, wrong) => format!("{wrong} to mend."),
        (_, 0) => taken,
        (_, wrong) => format!("{wrong} to mend, and {taken}"),
    }
}

fn cargo_test(workspace: &Workspace, name: Option<&str>) -> Result<Command> {
    let mut command = cargo(&workspace.root);
    command.args(["test", "--no-fail-fast"]);
    if let Some(name) = name {
        command.args(["--package", &workspace.package(name)?.name]);
        return Ok(command);
    }
    // An unsolved problem may not even compile.
    let is_unsolved = |package: &&Package| matches!(Settings::of(package), Ok(Some(settings)) if settings.unsolved);
    let unsolved =
        workspace.members.iter().filter(is_unsolved).map(|package| &package.name).collect_vec();
    if !unsolved.is_empty() {
        eprintln!("note: skipped, as unsolved: {}", unsolved.iter().join(", "));
    }
    command.arg("--workspace").args(unsolved.iter().map(|name| format!("--exclude={name}")));
    Ok(command)
}

fn status_of(cargo: &mut Command) -> Result<i32> {
    let status = cargo.status().context("cannot run cargo")?;
    Ok(status.code().unwrap_or(Status::Failed as i32))
}
