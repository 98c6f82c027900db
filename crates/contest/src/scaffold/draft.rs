//! New files that are written all together or not at all.

use super::Templates;
use crate::files::{self, shown};
use crate::workspace::Workspace;
use anyhow::{Context, Result, ensure};
use std::fs;
use std::path::{Path, PathBuf};

#[derive(Default)]
pub struct Draft {
    /// What to create: a file with its text, or a folder with `None`.
    entries: Vec<(PathBuf, Option<String>)>,
    /// A file that exists, and its new text. It is written last, once nothing else can fail.
    change: Option<(PathBuf, String)>,
}

impl Draft {
    pub fn add(&mut self, path: PathBuf, text: String) {
        self.entries.push((path, Some(text)));
    }

    /// Adds `examples/<problem>-<role>.rs` in the crate's `folder`, and the `support` module if that
    /// uses it. `role` is the name of a template, such as `generator`.
    pub fn add_helper(&mut self, folder: &Path, templates: &Templates, problem: &str, role: &str) {
        let text = templates.fill(&format!("{role}.rs"), &[("name", problem)]);
        let support = folder.join("examples/support/mod.rs");
        let has_support = support.exists() || self.entries.iter().any(|(path, _)| *path == support);
        if text.contains("mod support;") && !has_support {
            self.add(support, templates.fill("support.rs", &[("name", problem)]));
        }
        self.add(folder.join(format!("examples/{problem}-{role}.rs")), text);
    }

    /// Sets the new text of an existing file. A draft can change only one.
    pub fn change(&mut self, path: PathBuf, text: String) {
        self.change = Some((path, text));
    }

    pub fn add_folder(&mut self, path: PathBuf) {
        self.entries.push((path, None));
    }

    /// Writes everything, and checks that Cargo then knows the package. Returns the entries that it
    /// created. After an error, it removes them all again.
    pub fn write(self, workspace: &Workspace, package: &str) -> Result<Vec<PathBuf>> {
        let mut made = Vec::new();
        if let Err(error) = self.try_write(workspace, package, &mut made) {
            for path in made.iter().rev() {
                _ = fs::remove_file(path).or_else(|_| fs::remove_dir(path));
            }
            return Err(error);
        }
        Ok(self
            .entries
            .into_iter()
            .map(|(path, _)| path)
            .filter(|path| made.contains(path))
            .collect())
    }

    /// Adds each file and folder that it creates to `made`, so that the caller can undo a failure.
    fn try_write(
        &self,
        workspace: &Workspace,
        package: &str,
        made: &mut Vec<PathBuf>,
    ) -> Result<()> {
        for (path, text) in &self.entries {
            let Some(text) = text else {
                make_folder(path, made)?;
                continue;
            };
            make_folder(path.parent().unwrap_or(path), made)?;
            files::create(path, text.as_bytes())?;
            made.push(path.clone());
        }
        ensure!(
            Workspace::around(&workspace.root)?.member(package).is_some(),
            "{package} would not be in the workspace; add \"crates/*\" to the members of [workspace] in {}",
            shown(&workspace.root.join("Cargo.toml"))
        );
        if let Some((path, text)) = &self.change {
            files::replace(path, text.as_bytes())?;
        }
        Ok(())
    }
}

/// Creates a folder and its missing ancestors, and adds each new one to `made`.
fn make_folder(folder: &Path, made: &mut Vec<PathBuf>) -> Result<()> {
    let missing: Vec<_> = folder.ancestors().take_while(|up| !up.is_dir()).collect();
    for folder in missing.into_iter().rev() {
        fs::create_dir(folder).with_context(|| format!("cannot create {}", shown(folder)))?;
        made.push(folder.into());
    }
    Ok(())
}
