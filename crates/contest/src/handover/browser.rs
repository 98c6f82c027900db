//! Opening a page.

use crate::process::detach;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::{env, thread, time::Duration};

/// Tries each command in `BROWSER` or, if that is not set, the system's own. Says whether one worked.
pub fn open(url: &str) -> bool {
    let commands = match env::var_os("BROWSER").filter(|list| !list.is_empty()) {
        Some(list) => env::split_paths(&list).filter_map(|entry| command(entry, url)).collect(),
        None => open::commands(url),
    };
    commands.into_iter().any(starts)
}

/// An entry is a program, or words in which `%s` may stand for the address.
fn command(entry: PathBuf, url: &str) -> Option<Command> {
    let text = entry.to_str()?;
    let words = if entry.is_file() { vec![text.into()] } else { shlex::split(text)? };
    let (program, arguments) = words.split_first()?;
    let mut command = Command::new(program);
    command.args(arguments.iter().map(|word| word.replace("%s", url)));
    command.args((!arguments.concat().contains("%s")).then_some(url));
    Some(command)
}

/// A browser that was not running yet does not end, so one that is still there after a second works.
fn starts(mut command: Command) -> bool {
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    let Ok(mut browser) = detach(&mut command).spawn() else {
        return false;
    };
    let ending = (0..100).find_map(|_| {
        thread::sleep(Duration::from_millis(10));
        browser.try_wait().ok()?
    });
    ending.is_none_or(|status| status.success())
}
