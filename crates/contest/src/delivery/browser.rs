//! Opening a page.

use crate::process::{launch, users_program, words_of};
use std::{env, ffi::OsString};

/// Tries each command in `BROWSER` or, if that is not set, the system's own. Says whether one worked.
pub fn open(url: &str) -> bool {
    let commands: Vec<_> = match env::var_os("BROWSER").filter(|list| !list.is_empty()) {
        Some(list) => env::split_paths(&list).map(|it| words(&it.to_string_lossy(), url)).collect(),
        None => {
            return (0..open::commands(url).len())
                .any(|at| launch(|| Ok(open::commands(url).remove(at)), true).is_ok());
        }
    };
    let command = |words: &[OsString]| {
        let mut command = users_program(words[0].as_ref());
        command.args(&words[1..]);
        Ok(command)
    };
    commands.iter().any(|words| launch(|| command(words), true).is_ok())
}

/// An entry is a program, or words in which `%s` may stand for the address.
fn words(entry: &str, url: &str) -> Vec<OsString> {
    let words = words_of(entry).into_iter().map(|word| word.replace("%s", url));
    words.chain((!entry.contains("%s")).then(|| url.into())).map(OsString::from).collect()
}
