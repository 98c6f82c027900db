//! The files that new problems start from: those of `templates/`, or the workspace's own.

use crate::files::{self, shown};
use crate::workspace::{Workspace, fill};
use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use std::collections::BTreeMap;

macro_rules! built_in {
    ($($name:literal)*) => { [$(($name, include_str!(concat!("../../templates/", $name)))),*] };
}

pub struct Templates(BTreeMap<&'static str, String>);

impl Templates {
    pub fn of(workspace: &Workspace) -> Result<Templates> {
        let built_in = built_in!(
            "README.md" "checker.rs" "fixtures.rs" "generator.rs" "interactor.rs" "main.rs"
            "main-interactive.rs" "main-plain.rs" "manifest.toml" "reference.rs" "support.rs"
            "test.toml" "versions.toml"
        );
        let mut texts: BTreeMap<_, _> =
            built_in.into_iter().map(|(name, text)| (name, text.replace("\r\n", "\n"))).collect();
        let Some(folder) =
            workspace.config.templates.as_ref().map(|folder| workspace.root.join(folder))
        else {
            return Ok(Templates(texts));
        };
        // The workspace's `main.rs` serves whatever the dependencies are.
        if let Ok(main) = files::read_text(&folder.join("main.rs")) {
            texts.insert("main-plain.rs", main);
        }
        for entry in folder
            .read_dir()
            .with_context(|| format!("cannot list the templates in {}", shown(&folder)))?
        {
            let (path, names) = (entry?.path(), texts.keys().join(", "));
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            match texts.get_mut(&*name) {
                Some(text) => *text = files::read_text(&path)?,
                None => ensure!(
                    name.starts_with('.') || name.ends_with('~'),
                    "{} replaces no template; they are: {names}",
                    shown(&path)
                ),
            }
        }
        Ok(Templates(texts))
    }

    /// A template with a value for each `{{key}}`.
    pub fn fill(&self, name: &str, values: &[(&str, &str)]) -> String {
        fill(&self.0[name], ["{{", "}}"], values)
    }
}
