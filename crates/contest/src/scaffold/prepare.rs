//! Builds the judge's crates for a new problem, while its statement is being read.

use crate::process::detach;
use crate::status::Status;
use crate::workspace::{Site, Workspace};
use anyhow::Result;
use std::process::{Command, Stdio};
use std::{env, fs::File, thread};

pub const FLAG: &str = "--prepare";

/// Starts a process for it, which may outlive this one. If that fails, the first save says why.
pub fn prepare_meanwhile(workspace: &Workspace, problem: &str, site: &Site) {
    let Some(tool) = env::current_exe().ok().filter(|_| site.has_crates()) else {
        return;
    };
    let mut command = Command::new(tool);
    command.args([FLAG, problem]).current_dir(&workspace.root);
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    if let Ok(mut child) = detach(&mut command).spawn() {
        thread::spawn(move || child.wait());
    }
}

pub fn prepare(workspace: &Workspace, problem: &str) -> Result<Status> {
    // A contest's problems arrive together. They take turns, and all but the first find the work
    // done.
    let turn = File::create(crate::cache::Cache::open(&workspace.target)?.folder().join("turn"))?;
    _ = turn.lock();
    workspace.dependencies(workspace.problem(problem)?.unit()).map(|_| Status::Fine)
}
