//! Runs `contest judge` or `contest submit` for one problem at a time. As a process, a run can be
//! stopped at any point.

use super::keys::Pause;
use crate::status::Status;
use anyhow::{Context, Result};
use std::collections::VecDeque;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};

pub struct Runs {
    tool: PathBuf,
    current: Option<Child>,
    /// While the current run is a submission, which nothing may stop.
    pause: Option<Pause>,
    due: VecDeque<String>,
}

impl Runs {
    pub fn new() -> Result<Runs> {
        Ok(Runs {
            tool: std::env::current_exe()?,
            current: None,
            pause: None,
            due: VecDeque::new(),
        })
    }

    /// Judges these in place of all that was due, so that nothing older follows their results.
    pub fn replace(&mut self, names: Vec<String>) {
        if self.pause.is_none() && self.stop() {
            say!("  stopped for a newer save");
        }
        self.due = names.into();
    }

    pub fn submit(&mut self, name: &str, pause: Pause) -> Result<()> {
        self.stop();
        self.due.clear();
        self.pause = Some(pause);
        self.start("submit", name, Stdio::inherit())
    }

    /// Says whether there was a run to stop.
    pub fn stop(&mut self) -> bool {
        self.current.take().is_some_and(|mut run| {
            matches!(run.try_wait(), Ok(None)) && run.kill().and(run.wait()).is_ok()
        })
    }

    /// Starts the next run, unless one is going on. Says whether the last one that was due has just
    /// failed to judge.
    pub fn go_on(&mut self) -> Result<bool> {
        let mut has_failed = false;
        if let Some(run) = &mut self.current {
            let Some(status) = run.try_wait()? else {
                return Ok(false);
            };
            has_failed = self.pause.is_none() && status.code() == Some(Status::Failed as i32);
            (self.current, self.pause) = (None, None);
        }
        match self.due.pop_front() {
            Some(name) => self.start("judge", &name, Stdio::null()).map(|()| false),
            None => Ok(has_failed),
        }
    }

    fn start(&mut self, command: &str, name: &str, stdin: Stdio) -> Result<()> {
        say!("");
        let run = Command::new(&self.tool).args([command, name]).stdin(stdin).spawn();
        self.current = Some(run.context("cannot start the judge")?);
        Ok(())
    }
}
