//! The local judge.

mod case;
mod command;
mod excerpt;
mod exhibit;
mod failure;
mod habits;
mod languages;
mod panic;
mod programs;
mod replay;
mod run;
mod session;
mod validator;
mod verdict;

pub use case::{Case, Judge, run_helper};
pub use command::{Options, build_validators, judge, judge_and_deliver};
pub use exhibit::Exhibit;
pub use panic::overflow_of;
pub use programs::{Submission, helper};
pub use run::run;
pub use verdict::{Outcome, Verdict, mebibytes};

use crate::{process, status::Status};
use excerpt::indented;

/// A verdict and its reason.
type Ruling = (Verdict, String);

/// If this process was started as a supervisor or to replay a recording, does that job and exits.
/// Every `main` that judges calls it first.
pub fn serve_if_asked() {
    let args: Vec<_> = std::env::args_os().skip(1).collect();
    let status = match &args[..] {
        [flag] if flag == process::SUPERVISE => process::supervise().map(|()| 0),
        [flag, script, _answer, feedback] if flag == replay::FLAG => {
            replay::serve(script.as_ref(), feedback.as_ref())
        }
        _ => return,
    };
    std::process::exit(status.unwrap_or_else(|error| Status::of(Err(error)) as i32));
}
