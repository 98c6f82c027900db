//! Gives a file to the user's clipboard and browser, or to their own command.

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

/// Hands over the very bytes that were judged. `root` and `target` are the workspace's folders.
pub fn deliver(root: &Path, target: &Path, submission: &Submission) -> Result<()> {
    if let Some(words) = &submission.recipient.command {
        // The command gets the copy, since a later save may replace the file in `target/submit`.
        return history::track_delivery(target, submission, |file| {
            run_submit_command(root, words, submission, file).map(Some)
        });
    }
    history::track_delivery(target, submission, |_| Ok(copy(submission)))?;
    open_form(submission);
    Ok(())
}

fn copy(submission: &Submission) -> Option<Delivery> {
    let (name, file) = (&submission.package, shown(&submission.file));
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

fn open_form(Submission { recipient, edition, .. }: &Submission) {
    let version = recipient.rust_version.as_ref().map(|it| format!(" {it}")).unwrap_or_default();
    // A browser in the terminal keeps it until the user leaves, so this comes first.
    say!("Pick the language Rust{version} ({edition}).");
    match &recipient.form {
        Some(form) if browser::open(form) => say!("Opened {form}"),
        Some(form) => say!("There is no browser to open, so go to {form}"),
        None => say!("Its `url` is not an http or https address, so no page was opened."),
    }
}

/// Runs the workspace's own command on the terminal.
fn run_submit_command(
    root: &Path,
    words: &[String],
    submission: &Submission,
    file: &Path,
) -> Result<Delivery> {
    let (name, url) = (&submission.package, &submission.recipient.url);
    ensure!(
        !(url.is_empty() || url.starts_with('-'))
            || !words.iter().any(|word| word.contains("{url}")),
        "`submit` needs the address of {name}; set `url` in its manifest"
    );
    let values = [
        ("url", &**url),
        ("file", &file.to_string_lossy()),
        ("edition", submission.edition.as_str()),
    ];
    let (delivery, ending) =
        match run_in_foreground(&mut command_of_setting(root, "submit", words, &values)?)? {
            Ending::Finished => (Delivery::Sent, "has ended"),
            Ending::Interrupted => (Delivery::NotConfirmed, "was stopped"),
        };
    say!("{} {ending}. Only the judge's page can tell whether {name} arrived.", words[0]);
    Ok(delivery)
}
