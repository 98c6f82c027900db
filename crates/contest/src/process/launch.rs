//! Starting one of the user's own programs, such as a browser or an editor.

use super::os::{detach, waits_for_terminal};
use anyhow::{Context, Result, ensure};
use std::io::{self, IsTerminal};
use std::path::Path;
use std::process::{Command, Stdio};
use std::{thread, time::Duration};

/// The program and its arguments in the value of a variable such as `EDITOR`.
pub fn words_of(value: &str) -> Vec<String> {
    let words = shlex::split(value).filter(|it| it.len() > 1 && !Path::new(value).is_file());
    words.unwrap_or(vec![value.trim().into()])
}

/// Runs a program on the terminal until it ends. It is an error if it fails.
pub fn run_in_foreground(command: &mut Command) -> Result<()> {
    let program = command.get_program().display().to_string();
    let status = command.status().with_context(|| format!("cannot run {program}"))?;
    ensure!(status.success(), "{program} {}", super::Exit::from(status));
    Ok(())
}

/// Starts a program that may open a window and never end, so one that is still there after a second
/// counts as started. If it `may_use_terminal` and tries to, as `w3m` does, it is run in the foreground.
pub fn launch(command: impl Fn() -> Result<Command>, may_use_terminal: bool) -> Result<()> {
    let has_terminal = may_use_terminal && io::stdin().is_terminal() && io::stdout().is_terminal();
    let stream = || if has_terminal { Stdio::inherit() } else { Stdio::null() };
    let mut background = command()?;
    let program = background.get_program().display().to_string();
    background.stdin(stream()).stdout(stream()).stderr(Stdio::null());
    let mut child =
        detach(&mut background).spawn().with_context(|| format!("cannot run {program}"))?;
    for _ in 0..100 {
        thread::sleep(Duration::from_millis(10));
        if let Some(status) = child.try_wait()? {
            ensure!(status.success(), "{program} {}", super::Exit::from(status));
            return Ok(());
        }
        if waits_for_terminal(&child) {
            _ = child.kill().and(child.wait());
            return run_in_foreground(&mut command()?);
        }
    }
    thread::spawn(move || child.wait());
    Ok(())
}
