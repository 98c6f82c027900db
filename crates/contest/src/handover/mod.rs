//! Gives a file to the user's clipboard and browser, or to their own command.

mod browser;
mod clipboard;

pub use clipboard::{FLAG as HOLD_CLIPBOARD, hold as hold_clipboard};

use crate::build::Present;
use crate::cache::Cache;
use crate::files::{self, shown};
use crate::outbox::{self, Submission};
use crate::process::run_in_foreground;
use crate::workspace::{Problem, Workspace, address};
use anyhow::{Result, bail, ensure};
use clipboard::Copied;
use std::path::PathBuf;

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
        Some(words) => run_command(problem, submission, words),
        None => copy_and_open(problem, submission),
    }
}

/// The folder that has a copy of each text of this problem that has been handed over.
pub fn history(workspace: &Workspace, problem: &str) -> PathBuf {
    workspace.target.join("contest/submitted").join(problem)
}

/// Where the copy of this very text is, once it has been handed over.
pub fn copy_of(workspace: &Workspace, Submission { package, text, .. }: &Submission) -> PathBuf {
    history(workspace, package).join(Cache::key(text)).join(format!("{package}.rs"))
}

fn keep_copy(workspace: &Workspace, submission: &Submission) -> Result<()> {
    files::replace_read_only(&copy_of(workspace, submission), submission.text.as_bytes())
}

fn copy_and_open(problem: &Problem, submission: &Submission) -> Result<()> {
    let (name, settings, file) =
        (problem.name(), &problem.settings, shown(&problem.submission_path()));
    let copied = clipboard::put(&submission.text);
    match &copied {
        Ok(Copied::Confirmed) => say!("{name} is on the clipboard."),
        Ok(Copied::ByTerminal) => say!(
            "There is no display, so the terminal was asked to copy {name}. That cannot be confirmed: check what you paste, or copy {file} yourself."
        ),
        Err(error) => {
            note!("there is no clipboard: {error:#}");
            say!("Copy {file} yourself.");
        }
    }
    copied.map_or(Ok(()), |_| keep_copy(problem.workspace, submission))?;
    let [url, title] = [&settings.url, &settings.title].map(|it| it.as_deref().unwrap_or_default());
    let version =
        problem.site.rust_version.map(|version| format!(" {version}")).unwrap_or_default();
    // A browser in the terminal keeps it until the user leaves, so this comes first.
    say!("Pick the language Rust{version} ({}).", submission.edition.as_str());
    match address::to_submit_at(url, title) {
        Some(form) if browser::open(&form) => say!("Opened {form}"),
        Some(form) => say!("There is no browser to open, so go to {form}"),
        None => say!("Its `url` is no http or https address, so no page was opened."),
    }
    Ok(())
}

/// A warning if the user's command cannot know that this file needs an older edition than the judge's newest.
pub fn doubt_about_edition(problem: &Problem, submission: &Submission) -> Option<String> {
    let words = problem.workspace.config.submit.as_ref()?;
    let (own, newest) = (submission.edition, problem.site.edition());
    (own != newest && !words.iter().any(|word| word.contains("{edition}"))).then(|| {
        format!("it was judged as edition {own}, but `submit` has no {{edition}} and may pick {newest}; set `edition = \"{newest}\"` in its manifest")
    })
}

/// Runs the workspace's own command on the terminal.
fn run_command(problem: &Problem, submission: &Submission, words: &[String]) -> Result<()> {
    let (workspace, name) = (problem.workspace, problem.name());
    let url = problem.settings.url.as_deref().unwrap_or_default();
    ensure!(
        !(url.is_empty() || url.starts_with('-'))
            || !words.iter().any(|word| word.contains("{url}")),
        "`submit` needs the address of {name}; set `url` in its manifest"
    );
    // The command gets the copy, since a later save may replace the file in `target/submit`.
    let file = copy_of(workspace, submission);
    let values =
        [("url", url), ("file", &file.to_string_lossy()), ("edition", submission.edition.as_str())];
    let mut command = workspace.command("submit", words, &values)?;
    keep_copy(workspace, submission)?;
    run_in_foreground(&mut command)?;
    say!("{} has ended. Only the judge's page can tell whether {name} arrived.", words[0]);
    Ok(())
}
