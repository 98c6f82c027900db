//! On X11 and Wayland the clipboard's text lives in the program that set it. So a process of ours
//! sets it, and there stays until something else is copied.

use super::Delivery;
use crate::process::{detach, this_tool};
use anyhow::{Context, Result, ensure};
use crossterm::clipboard::CopyToClipboard;
use std::io::{self, BufRead, BufReader, IsTerminal, Write};
use std::process::{Command, Stdio};
use std::{env, thread, time::Duration};

pub const FLAG: &str = "--hold-clipboard";

/// Without a display, the terminal is asked to copy the text by OSC 52. Terminals do not answer.
pub fn put(text: &str) -> Result<Delivery> {
    match put_on_display(text) {
        Ok(()) => Ok(Delivery::Copied),
        Err(_) if io::stdout().is_terminal() => {
            crossterm::execute!(io::stdout(), CopyToClipboard::to_clipboard_from(text))?;
            Ok(Delivery::NotConfirmed)
        }
        Err(error) => Err(error),
    }
}

fn put_on_display(text: &str) -> Result<()> {
    // A Mac or a Windows machine has a clipboard even then, but the user is not in front of it.
    let is_set = |name| env::var_os(name).is_some_and(|value| !value.is_empty());
    ensure!(
        !is_set("SSH_TTY") || is_set("DISPLAY") || is_set("WAYLAND_DISPLAY"),
        "this is a remote login"
    );
    let mut command = Command::new(this_tool());
    command.arg(FLAG).current_dir(env::temp_dir());
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
    let mut holder = detach(&mut command).spawn()?;
    holder.stdin.take().context("no pipe")?.write_all(text.as_bytes())?;
    let reply = BufReader::new(holder.stdout.take().context("no pipe")?).lines().next();
    thread::spawn(move || holder.wait());
    let complaint = reply.context("the process that was to hold it has stopped")??;
    ensure!(complaint.is_empty(), "{complaint}");
    Ok(())
}

/// Puts stdin on the clipboard, and prints a line that is empty if it could be read back from there.
pub fn hold() -> Result<()> {
    let text = io::read_to_string(io::stdin())?;
    let has_text =
        |clipboard: &mut arboard::Clipboard| clipboard.get_text().is_ok_and(|it| it == text);
    let set = || {
        let mut clipboard = arboard::Clipboard::new()?;
        clipboard.set_text(&text)?;
        // Under Wayland the text arrives a moment later.
        let mut tries = (0..100).inspect(|_| thread::sleep(Duration::from_millis(10)));
        ensure!(tries.any(|_| has_text(&mut clipboard)), "it did not take the text");
        Ok(clipboard)
    };
    let set = set();
    println!("{}", set.as_ref().err().map(ToString::to_string).unwrap_or_default());
    let mut clipboard = set?;
    while cfg!(not(any(windows, target_os = "macos"))) && has_text(&mut clipboard) {
        thread::sleep(Duration::from_secs(1));
    }
    Ok(())
}
