//! Starting and stopping one process, with no more than the standard library gives.

use super::{GLANCE, Usage};
use std::process::{Child, Command, ExitStatus};
use std::{io, thread, time::Duration};

pub fn detach(command: &mut Command) -> &mut Command {
    command
}

pub fn grant_stack(_bytes: u64) {}

pub fn start_small(_command: &mut Command) {}

pub fn end_on_closed_pipe() {}

/// Nothing is detached, so Ctrl-C reaches every process by itself.
pub fn stdin_has_closed() -> bool {
    false
}

pub struct Process {
    pub child: Child,
}

impl Process {
    pub fn spawn(command: &mut Command) -> io::Result<Process> {
        command.spawn().map(|child| Process { child })
    }

    pub(super) fn doze(&self, at_most: Duration) {
        thread::sleep(at_most.min(GLANCE));
    }

    pub(super) fn has_exited(&mut self) -> bool {
        !matches!(self.child.try_wait(), Ok(None))
    }

    pub fn finish(mut self) -> io::Result<(ExitStatus, Option<Usage>)> {
        self.child.kill()?;
        Ok((self.child.wait()?, None))
    }
}
