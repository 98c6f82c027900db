//! Opening a file in the user's editor, for `watch` and for an import.

use crate::process::{command_of, launch, run_in_foreground};
use crate::workspace::command_of_setting;
use anyhow::{Context, Result};
use std::{env, path::Path};

/// Opens a file with the command in the setting `open`, whose words are `words`. `root` is the
/// workspace's folder. With `may_use_terminal`, the command may take over the terminal.
pub fn by_setting(
    root: &Path,
    words: &[String],
    file: &Path,
    may_use_terminal: bool,
) -> Result<()> {
    let file = file.to_string_lossy();
    launch(|| command_of_setting(root, "open", words, &[("file", &file)]), may_use_terminal)
}

/// Opens a file with the setting `open` if there is one. Otherwise runs `VISUAL` or `EDITOR`, which
/// has the terminal until it exits.
pub fn edit(root: &Path, setting: Option<&[String]>, file: &Path) -> Result<()> {
    if let Some(words) = setting {
        return by_setting(root, words, file, true);
    }
    let mut editors = ["VISUAL", "EDITOR"].into_iter().flat_map(env::var);
    let editor = editors.find(|value| !value.trim().is_empty()).context(
        "no editor is set; set EDITOR, or `open = [\"code\", \"{file}\"]` in [workspace.metadata.contest]",
    )?;
    run_in_foreground(command_of(&editor).arg(file)).map(drop)
}
