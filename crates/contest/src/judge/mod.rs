//! The local judge. It runs a built solution on test cases and returns the results. It prints
//! nothing.

mod case;
mod case_files;
mod failing_test;
mod failure;
mod illustration;
mod judgement;
mod local_build;
mod looser_checks;
mod panic;
mod replay;
mod risks;
mod validator;
mod verdict;

pub use case::{Case, Judge, helper_output, run_as_helper, run_helper};
pub use case_files::{CaseFiles, Content, FilePart, Mark, Panel, claim_folder, share_folder};
pub use failing_test::FailingTest;
pub use failure::Failure;
pub use judgement::{CaseResult, Judgement};
pub use local_build::LocalBuild;
pub use risks::{Risk, RiskKind};
pub use verdict::{Outcome, Verdict};

use crate::{process, status::Status};

/// A verdict, and the text that explains it to the user, which may be empty.
type VerdictAndReason = (Verdict, String);

/// If this process was started with `--supervise` or `--replay`, does that job and exits. Every
/// `main` that uses the judge must call this first.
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
