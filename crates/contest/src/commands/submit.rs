//! `contest submit`

use super::judge::{judge, status};
use crate::build::Present;
use crate::examine::Options;
use crate::handover::hand_over;
use crate::outbox;
use crate::status::Status;
use crate::workspace::{Problem, Workspace};
use anyhow::{Result, bail};

pub fn submit(problem: &Problem, anyway: bool) -> Result<Status> {
    let name = problem.name();
    let examination = judge(problem, Options::USUAL, anyway)?;
    let status = status(&examination, anyway);
    let Some(submission) = &examination.submission else { return status };
    if examination.objection.is_some() && !anyway {
        note!("{name} is not handed over; `--anyway` overrides that");
        return status;
    }
    _ = status.inspect_err(|error| warning!("{error:#}"));
    submission.doubt_about_edition().inspect(|doubt| warning!("{doubt}"));

    // Cargo is asked again, since a manifest may have been saved too.
    let workspace = &Workspace::around(&problem.workspace.root)?;
    if let Some(input) = examination.record.first_change(&mut Present::of(workspace)) {
        outbox::remove_stale(workspace, &|package| package == name)?;
        bail!("{input} has changed since {name} was judged, so nothing was handed over");
    }
    hand_over(&workspace.root, &workspace.target, submission)?;
    Ok(Status::Fine)
}
