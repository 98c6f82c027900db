//! The `[workspace.metadata.contest]` table of the workspace's manifest.

use crate::process::users_program;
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

/// The command that a setting gives, with a value for each `{key}` in its arguments. It runs in the
/// workspace's root, and without a shell.
pub fn command_of_setting(
    root: &Path,
    setting: &str,
    words: &[String],
    values: &[(&str, &str)],
) -> Result<Command> {
    let (program, arguments) =
        words.split_first().with_context(|| format!("`{setting}` names no program"))?;
    let is_path = program.contains(std::path::is_separator);
    let mut command = users_program(&if is_path { root.join(program) } else { program.into() });
    command.args(arguments.iter().map(|word| fill(word, ["{", "}"], values))).current_dir(root);
    Ok(command)
}

/// A text with a value for each key between these brackets. It takes one pass, so that a value
/// which looks like a key stays as it is.
pub fn fill(text: &str, [open, close]: [&str; 2], values: &[(&str, &str)]) -> String {
    let mut pieces = text.split(open);
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let known = |&(key, value)| Some([value, piece.strip_prefix(key)?.strip_prefix(close)?]);
        text.extend(values.iter().find_map(known).unwrap_or([open, piece]));
    }
    text
}

/// The table of this name in a manifest's `metadata`. A table with nearly that name is taken for a
/// typing mistake, and is an error.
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
