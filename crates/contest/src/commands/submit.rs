//! `contest submit`

use super::judge::{Options, examine};
use crate::handover::{doubt_about_edition, hand_over};
use crate::status::Status;
use crate::workspace::Problem;
use anyhow::Result;

pub fn submit(problem: &Problem, anyway: bool) -> Result<Status> {
    let examination = examine(problem, Options { anyway, ..Options::USUAL }, &drop)?;
    let status = examination.status();
    match &examination.submission {
        Some(submission) if anyway || examination.objection.is_none() => {
            _ = status.inspect_err(|error| warning!("{error:#}"));
            doubt_about_edition(problem, submission).inspect(|doubt| warning!("{doubt}"));
            hand_over(problem, submission).map(|()| Status::Fine)
        }
        Some(_) => {
            note!("{} is not handed over; `--anyway` overrides that", problem.name());
            status
        }
        None => status,
    }
}
