//! Builds what a new problem will need, while the user reads its statement.

use crate::build::{BuildRequest, build};
use crate::cache::Cache;
use crate::digest::digest;
use crate::process::{self, detach, this_tool};
use crate::status::Status;
use crate::workspace::{Profile, Workspace};
use anyhow::Result;
use std::process::{Command, Stdio};
use std::{fs::File, thread};

/// The hidden flag that makes this tool call [`prepare`].
pub const FLAG: &str = "--prepare";

/// Runs [`prepare`] in a process that may outlive this one. Errors are ignored, since the first real
/// build will report them.
pub fn prepare_in_background(workspace: &Workspace, problem: &str) {
    let mut command = Command::new(this_tool());
    command.args([FLAG, problem]).current_dir(&workspace.root);
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    if let Ok(mut child) = detach(&mut command).spawn() {
        thread::spawn(move || child.wait());
    }
}

/// Builds the problem's dependencies in each profile. This is done only once for all problems that
/// have the same dependencies and the same online judge.
pub fn prepare(workspace: &Workspace, problem: &str) -> Result<Status> {
    process::lower_priority();
    let problem = workspace.problem(problem)?;
    let cache = Cache::open(&workspace.target)?;
    // A contest's problems arrive together. With this lock, all but the first find the work done.
    let lock = File::create(cache.folder().join("turn"))?;
    _ = lock.lock();
    let key = digest((workspace.dependency_key(problem.unit())?, &problem.site.name));
    // The cache entry is empty, and only marks the work as done.
    cache.get_or_insert_with(&(key + ".prepared"), || {
        // Build in the order that the user will need things: for the first verdict, for the first
        // compile error, for a checker, and then for `stress`, `run` and `accept`.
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
