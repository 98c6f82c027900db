//! `contest submit`: judges a problem, and then copies its bundle or runs the user's submit
//! command.

use super::judge::{judge, status};
use crate::build::CurrentDigests;
use crate::delivery::deliver;
use crate::examine::Options;
use crate::status::Status;
use crate::submit_folder;
use crate::workspace::{Problem, Workspace};
use anyhow::{Result, bail};

/// With `anyway`, the bundle is submitted even if there is an objection to it.
pub fn submit(problem: &Problem, anyway: bool) -> Result<Status> {
    let name = problem.name();
    let examination = judge(problem, Options::DEFAULT, anyway)?;
    let status = status(&examination, anyway);
    let Some(submission) = &examination.submission else { return status };
    if examination.objection.is_some() && !anyway {
        note!("{name} was not submitted; `--anyway` overrides that");
        return status;
    }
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
    deliver(&workspace.root, &workspace.target, submission)?;
    Ok(Status::Fine)
}
