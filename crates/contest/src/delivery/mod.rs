//! Delivers a bundle to the online judge: by copying it to the clipboard and opening the judge's
//! page, or by running the user's own `submit` command.
//!
//! A [`Submission`] is the bundle's text with its `recipient`, which says where and how to submit
//! it.

mod browser;
mod clipboard;
mod history;

pub use clipboard::{FLAG as HOLD_CLIPBOARD, hold as hold_clipboard};
pub use history::{Delivery, History};

use crate::examine::Submission;
use crate::files::shown;
use crate::process::{Ending, run_in_foreground};
use crate::workspace::command_of_setting;
use anyhow::{Result, ensure};
use std::path::Path;

/// Submits exactly the bytes that were judged, with the workspace's `submit` command. Without such
/// a command, copies them and opens the submission form. `root` and `target` are the workspace's
/// folders.
pub fn deliver(root: &Path, target: &Path, submission: &Submission) -> Result<()> {
    if let Some(words) = &submission.recipient.command {
        // The command gets the history's copy of the bundle, since a later save may replace the
        // file in `target/submit`.
        return history::track_delivery(target, submission, |file| {
            run_submit_command(root, words, submission, file).map(Some)
        });
    }
    history::track_delivery(target, submission, |_| Ok(copy(submission)))?;
    open_form(submission);
    Ok(())
}

/// Copies the bundle to the clipboard, and tells the user how that went. Returns `None` if there is
/// no clipboard.
fn copy(submission: &Submission) -> Option<Delivery> {
    let name = &submission.package;
    let file = shown(&submission.file);
    let copied = clipboard::put(&submission.text);
    match &copied {
        Ok(Delivery::NotConfirmed) => say!(
            "There is no display, so the terminal was asked to copy {name}. That cannot be confirmed: check what you paste, or copy {file} yourself."
        ),
        Ok(_) => say!("{name} is on the clipboard."),
        Err(error) => {
            note!("there is no clipboard: {error:#}");
            say!("Copy {file} yourself.");
        }
    }
    copied.ok()
}

/// Says which language to pick, and opens the judge's submission form in the browser.
fn open_form(Submission { recipient, edition, .. }: &Submission) {
    let version =
        recipient.rust_version.as_ref().map(|version| format!(" {version}")).unwrap_or_default();
    // Print this first, because a text-mode browser keeps the terminal until the user quits it.
    say!("Pick the language Rust{version} ({edition}).");
    match &recipient.form {
        Some(form) if browser::open(form) => say!("Opened {form}"),
        Some(form) => say!("There is no browser to open, so go to {form}"),
        None => say!("Its `url` is not an http or https address, so no page was opened."),
    }
}

/// Runs the workspace's `submit` command on the terminal. `words` are its program and arguments, in
/// which `{url}`, `{file}` and `{edition}` are filled in.
fn run_submit_command(
    root: &Path,
    words: &[String],
    submission: &Submission,
    file: &Path,
) -> Result<Delivery> {
    let name = &submission.package;
    let url = &submission.recipient.url;
    let needs_url = words.iter().any(|word| word.contains("{url}"));
    // The command would take an address that starts with a dash for an option.
    let has_usable_url = !url.is_empty() && !url.starts_with('-');
    ensure!(
        has_usable_url || !needs_url,
        "`submit` needs the address of {name}; set `url` in its manifest"
    );
    let values = [
        ("url", &**url),
        ("file", &file.to_string_lossy()),
        ("edition", submission.edition.as_str()),
    ];
    let ending = run_in_foreground(&mut command_of_setting(root, "submit", words, &values)?)?;
    let (delivery, ending) = match ending {
        Ending::Finished => (Delivery::Sent, "has ended"),
        Ending::Interrupted => (Delivery::NotConfirmed, "was stopped"),
    };
    say!("{} {ending}. Only the judge's page can tell whether {name} arrived.", words[0]);
    Ok(delivery)
}
