//! Opens a web page in the user's browser.

use crate::process::{launch, split_command, user_command};
use std::{env, ffi::OsString};

/// Tries each command in `BROWSER` or, if that is not set, the system's usual ones. Returns whether
/// one of them worked.
pub fn open(url: &str) -> bool {
    let Some(browsers) = env::var_os("BROWSER").filter(|list| !list.is_empty()) else {
        // `launch` may need a command twice, and a `Command` cannot be cloned.
        return (0..open::commands(url).len())
            .any(|index| launch(|| Ok(open::commands(url).remove(index)), true).is_ok());
    };
    let commands: Vec<_> = env::split_paths(&browsers)
        .map(|entry| command_line(&entry.to_string_lossy(), url))
        .collect();
    let command = |words: &[OsString]| {
        let mut command = user_command(words[0].as_ref());
        command.args(&words[1..]);
        Ok(command)
    };
    commands.iter().any(|words| launch(|| command(words), true).is_ok())
}

/// The program and the arguments for one entry of `BROWSER`. The address replaces `%s`, or is the
/// last argument if the entry has no `%s`.
fn command_line(entry: &str, url: &str) -> Vec<OsString> {
    let mut words: Vec<OsString> =
        split_command(entry).into_iter().map(|word| word.replace("%s", url).into()).collect();
    if !entry.contains("%s") {
        words.push(url.into());
    }
    words
}
