//! The `[workspace.metadata.contest]` table of the workspace's manifest.

use crate::process::user_command;
use anyhow::{Context, Result, bail};
use serde::{Deserialize, de::DeserializeOwned};
use std::path::{Path, PathBuf};
use std::process::Command;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Config {
    /// Entries for the table of judges.
    pub judges: toml::Table,
    /// The crates that every new problem depends on.
    pub dependencies: Option<Vec<String>>,
    /// A folder, from the workspace's root, whose files replace the templates of the same names.
    pub templates: Option<PathBuf>,
    /// A program and its arguments, which `submit` runs in place of using the clipboard.
    pub submit: Option<Vec<String>>,
    /// A program and its arguments, which opens a solution in the user's editor.
    pub open: Option<Vec<String>>,
}

/// The command for a setting such as `submit`, whose value is `words`: a program and its arguments.
/// Each `{key}` in the arguments is replaced from `values`. The command runs in the workspace's root,
/// without a shell.
pub fn command_of_setting(
    root: &Path,
    setting: &str,
    words: &[String],
    values: &[(&str, &str)],
) -> Result<Command> {
    let (program, arguments) =
        words.split_first().with_context(|| format!("`{setting}` names no program"))?;
    let is_path = program.contains(std::path::is_separator);
    let mut command = user_command(&if is_path { root.join(program) } else { program.into() });
    command.args(arguments.iter().map(|word| fill(word, ["{", "}"], values))).current_dir(root);
    Ok(command)
}

/// Replaces each placeholder, a key between `open` and `close`, with its value. An unknown key stays.
/// There is only one pass, so a value that looks like a placeholder stays too.
pub fn fill(text: &str, [open, close]: [&str; 2], values: &[(&str, &str)]) -> String {
    let mut pieces = text.split(open);
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let value_and_rest =
            |&(key, value)| Some([value, piece.strip_prefix(key)?.strip_prefix(close)?]);
        text.extend(values.iter().find_map(value_and_rest).unwrap_or([open, piece]));
    }
    text
}

/// Parses the table `[OWNER.metadata.NAME]`, where `owner` is "package" or "workspace". A table with
/// nearly that name is assumed to be a typo, and is an error.
pub fn table<T: DeserializeOwned>(
    metadata: &serde_json::Value,
    owner: &str,
    name: &str,
) -> Result<Option<T>> {
    for key in metadata.as_object().into_iter().flat_map(|all| all.keys()) {
        if key != name && strsim::osa_distance(&key.to_lowercase(), name) <= 2 {
            bail!("[{owner}.metadata.{key}] should be [{owner}.metadata.{name}]");
        }
    }
    // The table is converted to TOML, because TOML's errors name the key.
    let parse = |table| Ok(toml::Value::try_from(table)?.try_into()?);
    metadata.get(name).map(parse).transpose()
}
