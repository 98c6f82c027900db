//! The jobs of `watch`, which run one at a time.

use super::worker::{Message, Order, Task, Worker};
use crate::report::View;
use anyhow::Result;
use std::collections::VecDeque;
use std::path::Path;
use std::sync::mpsc::TryRecvError;

#[derive(Clone, PartialEq)]
pub struct Job {
    pub task: Task,
    pub problem: String,
}

#[derive(Default)]
pub struct Jobs {
    running: Option<(Job, Worker)>,
    due: VecDeque<Job>,
    /// A worker that waits for the next job.
    spare: Option<Worker>,
}

impl Jobs {
    pub fn running(&self) -> Option<&Job> {
        self.running.as_ref().map(|running| &running.0)
    }

    pub fn is_idle(&self) -> bool {
        self.running.is_none() && self.due.is_empty()
    }

    /// Does this job after those that are due already.
    pub fn add(&mut self, job: Job) {
        if !self.due.contains(&job) {
            self.due.push_back(job);
        }
    }

    /// Stops the running job and returns it. Nothing else that was due is done either.
    pub fn stop(&mut self) -> Option<Job> {
        self.due.clear();
        Some(self.running.take()?.0)
    }

    /// Drops the spare worker, whose knowledge of the workspace is out of date.
    pub fn forget_workspace(&mut self) {
        self.spare = None;
    }

    /// The running job's next message, if there is one.
    pub fn message(&mut self) -> Option<(Job, Message)> {
        let (job, worker) = self.running.as_ref()?;
        match worker.message() {
            Ok(message) => return Some((job.clone(), message)),
            Err(TryRecvError::Disconnected) => self.running = None,
            Err(TryRecvError::Empty) => {}
        }
        None
    }

    /// Unless a job is running, starts the next and returns it. If none is due, readies a worker.
    pub fn go_on(&mut self, root: &Path, screen: impl FnOnce() -> View) -> Result<Option<&Job>> {
        if self.running.is_some() {
            return Ok(None);
        }
        let spare = self
            .spare
            .take()
            .and_then(|mut it| (self.due.is_empty() || it.is_alive()).then_some(it));
        let mut worker = spare.map_or_else(|| Worker::start(root), Ok)?;
        let Some(job) = self.due.pop_front() else {
            self.spare = Some(worker);
            return Ok(None);
        };
        let Job { task, problem } = job.clone();
        let order =
            Order { task, problem, screen: screen(), has_colours: console::colors_enabled() };
        worker.order(&order)?;
        Ok(Some(&self.running.insert((job, worker)).0))
    }
}
