//! Builds what a new problem will need, while its statement is being read.

use crate::build::{BuildRequest, build};
use crate::cache::Cache;
use crate::digest::digest;
use crate::process::{self, detach, this_tool};
use crate::status::Status;
use crate::workspace::{Profile, Workspace};
use anyhow::Result;
use std::process::{Command, Stdio};
use std::{fs::File, thread};

pub const FLAG: &str = "--prepare";

/// Starts a process for it, which may outlive this one. If that fails, the first save says why.
pub fn prepare_in_background(workspace: &Workspace, problem: &str) {
    let mut command = Command::new(this_tool());
    command.args([FLAG, problem]).current_dir(&workspace.root);
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    if let Ok(mut child) = detach(&mut command).spawn() {
        thread::spawn(move || child.wait());
    }
}

/// Does this once for all problems that have the same dependencies and the same judge.
pub fn prepare(workspace: &Workspace, problem: &str) -> Result<Status> {
    process::lower_priority();
    let (problem, cache) = (workspace.problem(problem)?, Cache::open(&workspace.target)?);
    // A contest's problems arrive together. They take turns, and all but the first find the work done.
    let turn = File::create(cache.folder().join("turn"))?;
    _ = turn.lock();
    let key = digest((workspace.dependency_key(problem.unit())?, &problem.site.name));
    cache.get_or_insert_with(&(key + ".prepared"), || {
        // In the order of need: the first verdict, the first compile error, a checker,
        // `stress`, `run` and `accept`.
        if problem.site.has_crates() {
            workspace.dependencies(problem.unit())?;
        }
        build(&problem, BuildRequest::of(&problem));
        _ = workspace.check(problem.unit());
        for profile in [Profile::CheckedHelper, Profile::Helper, Profile::Judge, Profile::Test] {
            workspace.build_dependencies(problem.package, profile)?;
        }
        Ok(String::new())
    })?;
    Ok(Status::Fine)
}
