//! Opening a file in the user's editor, for `watch` and for an import.

use crate::process::{command_of, launch, run_in_foreground};
use crate::workspace::command_of_setting;
use anyhow::{Context, Result};
use std::{env, path::Path};

/// Opens a file by these words of the setting `open`.
pub fn by_setting(
    root: &Path,
    words: &[String],
    file: &Path,
    may_use_terminal: bool,
) -> Result<()> {
    let file = file.to_string_lossy();
    launch(|| command_of_setting(root, "open", words, &[("file", &file)]), may_use_terminal)
}

/// Opens a file by that setting, or else by `VISUAL` or `EDITOR`, which get the terminal until they end.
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
