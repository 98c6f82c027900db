//! Copies text to the clipboard.
//!
//! On X11 and Wayland, the clipboard's text lasts only as long as the process that set it. So the
//! tool starts itself again as a *holder* process to set it. On those systems, the holder keeps
//! running until something else is copied.

use super::Delivery;
use crate::process::{detach, this_tool};
use anyhow::{Context, Result, ensure};
use crossterm::clipboard::CopyToClipboard;
use std::io::{self, BufRead, BufReader, IsTerminal, Write};
use std::process::{Command, Stdio};
use std::{env, thread, time::Duration};

/// The hidden flag that starts this tool as the holder.
pub const FLAG: &str = "--hold-clipboard";

/// Copies text to the system's clipboard. If that fails, as without a display, asks tmux or the
/// terminal to copy it. That cannot be confirmed, because terminals do not answer the escape
/// sequence (OSC 52).
pub fn put(text: &str) -> Result<Delivery> {
    let Err(error) = put_on_display(text) else { return Ok(Delivery::Copied) };
    // tmux ignores OSC 52, and GNU screen prints it as text.
    let is_screen = is_set("STY") || env::var("TERM").is_ok_and(|kind| kind.starts_with("screen"));
    if is_set("TMUX") && io::stdout().is_terminal() {
        let mut tmux =
            Command::new("tmux").args(["load-buffer", "-w", "-"]).stdin(Stdio::piped()).spawn()?;
        tmux.stdin.take().context("no pipe")?.write_all(text.as_bytes())?;
        ensure!(tmux.wait()?.success(), "tmux did not take the text");
    } else if io::stdout().is_terminal() && !is_screen {
        crossterm::execute!(io::stdout(), CopyToClipboard::to_clipboard_from(text))?;
    } else {
        return Err(error);
    }
    Ok(Delivery::NotConfirmed)
}

fn is_set(variable: &str) -> bool {
    env::var_os(variable).is_some_and(|value| !value.is_empty())
}

/// Starts a holder, and waits until it reports whether the text is on the clipboard.
fn put_on_display(text: &str) -> Result<()> {
    // Over SSH, a Mac or a Windows machine still has a clipboard, but the user is not sitting at it.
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
    // Reap the holder whenever it exits.
    thread::spawn(move || holder.wait());
    let error_message = reply.context("the process that holds the clipboard has stopped")??;
    ensure!(error_message.is_empty(), "{error_message}");
    Ok(())
}

/// The holder's main function, which puts stdin on the clipboard. It prints one line: an empty one
/// if the text could be read back from the clipboard, or else the error.
pub fn hold() -> Result<()> {
    let text = io::read_to_string(io::stdin())?;
    let has_text = |clipboard: &mut arboard::Clipboard| {
        clipboard.get_text().is_ok_and(|copied| copied == text)
    };
    let set = || {
        let mut clipboard = arboard::Clipboard::new()?;
        clipboard.set_text(&text)?;
        // Under Wayland the text arrives a moment later.
        let mut tries = (0..100).inspect(|_| thread::sleep(Duration::from_millis(10)));
        ensure!(tries.any(|_| has_text(&mut clipboard)), "it did not take the text");
        Ok(clipboard)
    };
    let result = set();
    println!("{}", result.as_ref().err().map(ToString::to_string).unwrap_or_default());
    let mut clipboard = result?;
    while cfg!(not(any(windows, target_os = "macos"))) && has_text(&mut clipboard) {
        thread::sleep(Duration::from_secs(1));
    }
    Ok(())
}
