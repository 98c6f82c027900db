//! Gives a whole result to the user's pager.

use crate::examine::Examination;
use crate::process::{command_of, run_in_foreground};
use crate::report;
use anyhow::Result;
use std::env;
use std::io::{self, Seek};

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
