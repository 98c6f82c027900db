//! Starting one of the user's own programs, such as a browser or an editor.

use super::os::{self, detach, user_command, waits_for_terminal};
use anyhow::{Context, Result, ensure};
use std::io::{self, IsTerminal};
use std::path::Path;
use std::process::{Command, Stdio};
use std::{thread, time::Duration};

/// Splits the value of a variable such as `EDITOR` into a program and its arguments, as a shell
/// would. A value that is the path of a file is not split, even if it has spaces.
pub fn split_command(value: &str) -> Vec<String> {
    match shlex::split(value) {
        Some(words) if words.len() > 1 && !Path::new(value).is_file() => words,
        _ => vec![value.trim().into()],
    }
}

/// The command that the value of a variable such as `EDITOR` stands for.
pub fn command_of(value: &str) -> Command {
    let words = split_command(value);
    let mut command = user_command(words[0].as_ref());
    command.args(&words[1..]);
    command
}

/// How a program that had the terminal has ended.
#[derive(PartialEq)]
pub enum Ending {
    Finished,
    /// The user has stopped it with Ctrl-C.
    Interrupted,
}

/// Runs a program on the terminal until it ends. While it runs, Ctrl-C stops only that program. Any
/// failure other than Ctrl-C is an error.
pub fn run_in_foreground(command: &mut Command) -> Result<Ending> {
    let program = command.get_program().display().to_string();
    let status = os::in_foreground(command).with_context(|| format!("cannot run {program}"))?;
    if os::is_interruption(status) {
        return Ok(Ending::Interrupted);
    }
    ensure!(status.success(), "{program} {}", super::Exit::from(status));
    Ok(Ending::Finished)
}

/// Starts a program in the background. It may open a window and never exit, so if it is still
/// running after a second, it counts as a success.
///
/// If it `may_use_terminal` and tries to, as `w3m` does, it is killed and run again in the
/// foreground. That is why `command` is a function.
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
            return run_in_foreground(&mut command()?).map(drop);
        }
    }
    thread::spawn(move || child.wait());
    Ok(())
}
