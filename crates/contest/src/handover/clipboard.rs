//! On X11 the clipboard's text lives in the program that set it. So a process of ours sets it, and
//! there stays until something else is copied.

use crate::process::{detach, this_tool};
use anyhow::{Context, Result, ensure};
use std::io::{self, BufRead, BufReader, Write};
use std::process::{Command, Stdio};
use std::{env, thread, time::Duration};

pub const FLAG: &str = "--hold-clipboard";

pub fn put(text: &str) -> Result<()> {
    let mut command = Command::new(this_tool());
    command.arg(FLAG).current_dir(env::temp_dir());
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
    let mut holder = detach(&mut command).spawn()?;
    holder.stdin.take().context("no pipe")?.write_all(text.as_bytes())?;
    let reply = BufReader::new(holder.stdout.take().context("no pipe")?).lines().next();
    let complaint = reply.context("the process that was to hold it has stopped")??;
    ensure!(complaint.is_empty(), "{complaint}");
    Ok(())
}

/// Puts stdin on the clipboard, and prints a line that is empty if that worked.
pub fn hold() -> Result<()> {
    let text = io::read_to_string(io::stdin())?;
    let set = arboard::Clipboard::new().and_then(|mut it| it.set_text(&text).map(|()| it));
    println!("{}", set.as_ref().err().map(ToString::to_string).unwrap_or_default());
    let mut clipboard = set?;
    while cfg!(not(any(windows, target_os = "macos")))
        && clipboard.get_text().is_ok_and(|now| now == text)
    {
        thread::sleep(Duration::from_secs(1));
    }
    Ok(())
}
