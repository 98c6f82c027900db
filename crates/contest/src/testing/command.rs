//! `contest test`, `diff` and `accept`: `cargo test`, for the right packages.

use crate::status::Status;
use crate::workspace::{Settings, Workspace, cargo};
use anyhow::{Context, Result};
use cargo_metadata::Package;
use itertools::Itertools;
use std::process::{Command, exit};

/// Every test of one package, or of all.
pub fn test(workspace: &Workspace, name: Option<&str>, arguments: &[String]) -> Result<Status> {
    finish(cargo_test(workspace, name)?.args(arguments))
}

/// Just the snapshot tests.
pub fn snapshots(workspace: &Workspace, name: Option<&str>, accept: bool) -> Result<Status> {
    let mut command = cargo_test(workspace, name)?;
    command.args(["--quiet", "--test", "fixtures", "--", "snapshot::"]);
    finish(command.envs(accept.then_some(("INSTA_UPDATE", "always"))))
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
    let unsolved = workspace
        .members
        .iter()
        .filter(is_unsolved)
        .map(|package| &package.name)
        .collect_vec();
    if !unsolved.is_empty() {
        eprintln!("note: skipped, as unsolved: {}", unsolved.iter().join(", "));
    }
    command
        .arg("--workspace")
        .args(unsolved.iter().map(|name| format!("--exclude={name}")));
    Ok(command)
}

/// Ends with Cargo's own exit status.
fn finish(command: &mut Command) -> Result<Status> {
    exit(
        command
            .status()
            .context("cannot run cargo")?
            .code()
            .unwrap_or(Status::Failed as i32),
    )
}
