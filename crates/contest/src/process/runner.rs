//! The tool's handle to a supervisor, which is the child process that runs programs under limits.
//! The two exchange lines of JSON, as `supervisor.rs` describes.

use super::{Job, Report, os, supervisor};
use anyhow::{Context, Result, anyhow};
use serde::de::DeserializeOwned;
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};

/// Runs programs under limits, one at a time.
pub struct Runner {
    supervisor: Child,
    replies: BufReader<ChildStdout>,
    scratch: PathBuf,
}

impl Runner {
    pub fn start() -> Result<Runner> {
        let mut command = Command::new(super::this_tool());
        command.arg(supervisor::FLAG).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut supervisor =
            os::detach(&mut command).spawn().context("cannot start a supervisor")?;
        let mut replies = BufReader::new(supervisor.stdout.take().context("no pipe")?);
        Ok(Runner { scratch: receive(&mut replies)?, supervisor, replies })
    }

    /// A folder that lasts as long as the runner. Programs run in it.
    pub fn scratch(&self) -> &Path {
        &self.scratch
    }

    /// Runs a job, and waits for it to end. A program that crashes or breaks a limit still gives a
    /// report. An error means that the job could not be run.
    pub fn run(&mut self, job: &Job) -> Result<Report> {
        let jobs = self.supervisor.stdin.as_mut().context("no pipe")?;
        jobs.write_all((serde_json::to_string(job)? + "\n").as_bytes())?;
        receive::<Result<Report, String>>(&mut self.replies)?.map_err(|error| anyhow!(error))
    }
}

/// Reads and parses the supervisor's next line.
fn receive<T: DeserializeOwned>(replies: &mut impl BufRead) -> Result<T> {
    let line = replies.lines().next().context("the supervisor has stopped")??;
    Ok(serde_json::from_str(&line)?)
}

impl Drop for Runner {
    fn drop(&mut self) {
        // Waiting closes its stdin first, which tells it to exit.
        _ = self.supervisor.wait();
    }
}
