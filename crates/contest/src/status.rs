//! How a command ends.

use std::{fmt, process::ExitCode};

/// The exit status. Over several problems, the greatest wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Fine = 0,
    /// A solution was rejected.
    Rejected = 1,
    /// The command could not do its job.
    Failed = 2,
}

impl Status {
    /// Prints the error, if there is one.
    pub fn of(result: anyhow::Result<Status>) -> Status {
        result.unwrap_or_else(|error| {
            eprintln!("{} {error:#}", console::style("error:").for_stderr().red());
            if error.is::<CompileError>() { Status::Rejected } else { Status::Failed }
        })
    }
}

impl From<Status> for ExitCode {
    fn from(status: Status) -> ExitCode {
        ExitCode::from(status as u8)
    }
}

/// The one error that is the solution's fault: a judge would not get a program out of it.
#[derive(Debug)]
pub struct CompileError(pub String);

impl fmt::Display for CompileError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.0.trim_end())
    }
}

impl std::error::Error for CompileError {}
