//! `contest submit`

use super::judge::{judge, status};
use crate::build::CurrentDigests;
use crate::delivery::deliver;
use crate::examine::Options;
use crate::status::Status;
use crate::submit_folder;
use crate::workspace::{Problem, Workspace};
use anyhow::{Result, bail};

pub fn submit(problem: &Problem, anyway: bool) -> Result<Status> {
    let name = problem.name();
    let examination = judge(problem, Options::USUAL, anyway)?;
    let status = status(&examination, anyway);
    let Some(submission) = &examination.submission else { return status };
    if examination.objection.is_some() && !anyway {
        note!("{name} was not submitted; `--anyway` overrides that");
        return status;
    }
    _ = status.inspect_err(|error| warning!("{error:#}"));
    submission.edition_warning().inspect(|doubt| warning!("{doubt}"));

    // Cargo is asked again, since a manifest may have been saved too.
    let workspace = &Workspace::around(&problem.workspace.root)?;
    if let Some(input) = examination.fingerprint.first_change(&mut CurrentDigests::of(workspace)) {
        submit_folder::remove_stale(workspace, &|package| package == name)?;
        bail!("{input} has changed since {name} was judged, so nothing was sent");
    }
    deliver(&workspace.root, &workspace.target, submission)?;
    Ok(Status::Fine)
}
