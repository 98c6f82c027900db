//! Opening a solution in the user's editor, for `watch` and for an import.

use crate::process::{launch, run_in_foreground, words_of};
use crate::workspace::{Problem, Workspace};
use anyhow::{Context, Result};
use std::{env, path::Path, process::Command};

/// Opens a file by the workspace's setting `open`. Returns `None` if there is no such setting.
pub fn by_setting(
    workspace: &Workspace,
    file: &Path,
    may_use_terminal: bool,
) -> Option<Result<()>> {
    let (words, file) = (workspace.config.open.as_ref()?, file.to_string_lossy());
    Some(launch(|| workspace.command("open", words, &[("file", &file)]), may_use_terminal))
}

/// Opens a solution by that setting, or else by `VISUAL` or `EDITOR`, which get the terminal until they end.
pub fn edit(problem: &Problem) -> Result<()> {
    by_setting(problem.workspace, problem.source(), true).unwrap_or_else(|| {
        let mut editors = ["VISUAL", "EDITOR"].into_iter().flat_map(env::var);
        let editor = editors.find(|value| !value.trim().is_empty()).context(
            "no editor is set; set EDITOR, or `open = [\"code\", \"{file}\"]` in [workspace.metadata.contest]",
        )?;
        let words = words_of(&editor);
        run_in_foreground(Command::new(&words[0]).args(&words[1..]).arg(problem.source()))
    })
}
