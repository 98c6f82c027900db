//! Gives a file to the user's clipboard and browser, or to their own command.

mod browser;
mod clipboard;

pub use clipboard::{FLAG as HOLD_CLIPBOARD, hold as hold_clipboard};

use crate::build::Present;
use crate::files::{self, shown};
use crate::outbox::{self, Submission};
use crate::process::Exit;
use crate::workspace::{Problem, Workspace, address};
use anyhow::{Context, Result, bail, ensure};
use std::process::Command;

/// Hands over the very bytes that were judged, unless something that went into them has changed.
pub fn hand_over(problem: &Problem, submission: &Submission) -> Result<()> {
    // Cargo is asked again, since a manifest may have been saved too.
    let workspace = &Workspace::around(&problem.workspace.root)?;
    if let Some(input) = submission.record.first_change(&mut Present::of(workspace)) {
        outbox::remove_stale(workspace, &|package| package == problem.name())?;
        bail!(
            "{input} has changed since {} was judged, so nothing was handed over",
            problem.name()
        );
    }
    match &workspace.config.submit {
        Some(words) => run_command(problem, submission, words)?,
        None => copy_and_open(problem, submission),
    }
    Ok(())
}

fn copy_and_open(problem: &Problem, submission: &Submission) {
    let (name, settings, site) = (problem.name(), &problem.settings, problem.site);
    match clipboard::put(&submission.text) {
        Ok(()) => say!("{name} is on the clipboard."),
        Err(error) => {
            note!("there is no clipboard: {error:#}");
            say!("Copy {} yourself.", shown(&problem.submission_path()));
        }
    }
    let [url, title] = [&settings.url, &settings.title].map(|it| it.as_deref().unwrap_or_default());
    match address::to_submit_at(url, title) {
        Some(form) if browser::open(&form) => say!("Opened {form}"),
        Some(form) => say!("There is no browser to open, so go to {form}"),
        None => say!("Its `url` is no http or https address, so no page was opened."),
    }
    let version = site.rust_version.map(|version| format!(" {version}")).unwrap_or_default();
    say!("Pick the language Rust{version} ({}).", submission.edition.as_str());
}

/// Runs the workspace's own command on the terminal.
fn run_command(problem: &Problem, submission: &Submission, words: &[String]) -> Result<()> {
    let workspace = problem.workspace;
    let (program, arguments) = words.split_first().context("`submit` names no program")?;
    let url = problem.settings.url.as_deref().unwrap_or_default();
    ensure!(
        !(url.is_empty() || url.starts_with('-'))
            || !words.iter().any(|word| word.contains("{url}")),
        "`submit` needs the address of {}; set `url` in its manifest",
        problem.name()
    );
    // A later save may replace the file in `target/submit` before the command has read it.
    let file = workspace.target.join(format!("contest/submitted/{}.rs", problem.name()));
    files::replace_read_only(&file, submission.text.as_bytes())?;
    let values =
        [("url", url), ("file", &file.to_string_lossy()), ("edition", submission.edition.as_str())];
    let is_path = program.contains(std::path::is_separator);
    let mut command =
        Command::new(if is_path { workspace.root.join(program) } else { program.into() });
    command.args(arguments.iter().map(|word| crate::scaffold::fill(word, ["{", "}"], &values)));
    let status = command.current_dir(&workspace.root).status();
    let status = status.with_context(|| format!("cannot run {program}"))?;
    ensure!(status.success(), "{program} {}", Exit::from(status));
    Ok(())
}
