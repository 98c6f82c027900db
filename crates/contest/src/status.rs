//! The exit status of a command.

use contest_bundler::CompileError;
use std::process::ExitCode;

/// The exit status. Over several problems, the greatest wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Fine = 0,
    /// A solution was rejected.
    Rejected = 1,
    /// The command could not do its job.
    Failed = 2,
    /// The status of `cargo test` when a test fails.
    TestsFailed = 101,
    /// As shells report Ctrl-C.
    Interrupted = 130,
    /// As shells report SIGTERM.
    Terminated = 143,
}

impl Status {
    pub fn of_tests(all_pass: bool) -> Status {
        if all_pass { Status::Fine } else { Status::TestsFailed }
    }

    /// The status for a command's result. Prints the error, if there is one.
    pub fn of(result: anyhow::Result<Status>) -> Status {
        result.unwrap_or_else(|error| {
            remark!(console::style("error").for_stderr().red(), "{error:#}");
            if error.is::<CompileError>() { Status::Rejected } else { Status::Failed }
        })
    }
}

impl From<Status> for ExitCode {
    fn from(status: Status) -> ExitCode {
        ExitCode::from(status as u8)
    }
}
