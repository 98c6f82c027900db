//! `contest submit`: judges a problem, and then copies its bundle or runs the user's submit
//! command.

use super::judge::{judge, status};
use crate::build::CurrentDigests;
use crate::delivery::deliver;
use crate::examine::{Decision, Options};
use crate::status::Status;
use crate::submit_folder;
use crate::workspace::{Problem, Workspace};
use anyhow::{Result, bail};
use console::{Key, Term};
use std::io::{self, IsTerminal};

/// With `anyway`, the bundle is submitted without a question.
pub fn submit(problem: &Problem, anyway: bool) -> Result<Status> {
    let name = problem.name();
    let examination = judge(problem, Options::DEFAULT, anyway)?;
    let status = status(&examination, anyway);
    let submission = match examination.decision() {
        Decision::Refuse => return status,
        Decision::Send(submission) => submission,
        Decision::Confirm(submission, reasons) => {
            if !anyway && !confirm(name, &reasons)? {
                return Ok(if matches!(status, Ok(Status::Rejected)) {
                    Status::Rejected
                } else {
                    Status::Failed
                });
            }
            submission
        }
    };
    if let Err(error) = status {
        warning!("{error:#}");
    }
    if let Some(warning) = submission.edition_warning() {
        warning!("{warning}");
    }

    // Check that nothing changed while the solution was judged. The workspace is loaded again,
    // since the change may be in a manifest.
    let workspace = &Workspace::around(&problem.workspace.root)?;
    if let Some(input) = examination.fingerprint.first_change(&mut CurrentDigests::of(workspace)) {
        submit_folder::remove_stale(workspace, &|package| package == name)?;
        bail!("{input} has changed since {name} was judged, so nothing was sent");
    }
    // A rejected solution has no file yet, and a user without a clipboard is told to copy it.
    submit_folder::write(&workspace.target, submission)?;
    deliver(&workspace.root, &workspace.target, submission)?;
    Ok(Status::Fine)
}

/// Asks whether to submit in spite of these reasons. Without a terminal, the answer is no.
fn confirm(problem: &str, reasons: &[String]) -> Result<bool> {
    let reasons = crate::excerpt::indented(&reasons.join("\n"));
    if !io::stdin().is_terminal() || !io::stderr().is_terminal() {
        note!("{problem} was not submitted; `--anyway` overrides that\n{reasons}");
        return Ok(false);
    }
    eprintln!("Submit {problem} anyway?\n{reasons}\nPress y to confirm. Any other key cancels.");
    let is_confirmed = matches!(Term::stderr().read_key()?, Key::Char('y' | 'Y'));
    if !is_confirmed {
        note!("{problem} was not submitted");
    }
    Ok(is_confirmed)
}
