//! Shows a problem's result in the user's pager, with nothing cut short.

use crate::examine::Examination;
use crate::process::{command_of, run_in_foreground};
use crate::report;
use anyhow::Result;
use std::env;
use std::io::{self, Seek};

/// Runs `PAGER` and waits for it. If that is not set, runs `less`, or `more` if `less` cannot be
/// started.
pub fn page(examination: &Examination) -> Result<()> {
    let mut text = tempfile::tempfile()?;
    report::write_full_text(examination, &mut text)?;
    text.rewind()?;
    let run = |pager: &str| run_in_foreground(command_of(pager).stdin(text.try_clone()?)).map(drop);
    match env::var("PAGER") {
        Ok(pager) if !pager.trim().is_empty() => run(&pager),
        _ => run("less")
            .or_else(|error| if error.is::<io::Error>() { run("more") } else { Err(error) }),
    }
}
