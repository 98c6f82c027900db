//! The files that new problems start from: those of `templates/`, or the workspace's own.

use crate::files::{self, shown};
use crate::workspace::{Workspace, fill};
use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use std::collections::BTreeMap;

macro_rules! built_in {
    ($($name:literal)*) => { &[$(($name, include_str!(concat!("../../templates/", $name)))),*] };
}

const BUILT_IN: &[(&str, &str)] = built_in!(
    "README.md" "checker.rs" "fixtures.rs" "generator.rs" "interactor.rs" "main.rs"
    "main-codeforces.rs" "main-interactive.rs" "main-plain.rs" "main-plain-interactive.rs"
    "manifest.toml" "reference.rs" "support.rs" "test.toml" "versions.toml"
);

/// The text of each template, by its file name.
pub struct Templates {
    built_in: BTreeMap<String, String>,
    /// The workspace's own templates, which override the built-in ones.
    own: BTreeMap<String, String>,
}

impl Templates {
    /// Loads the templates. A file in the workspace's folder of templates must have a known name.
    pub fn of(workspace: &Workspace) -> Result<Templates> {
        let built_in =
            BUILT_IN.iter().map(|&(name, text)| (name.into(), text.replace("\r\n", "\n")));
        let mut templates = Templates { built_in: built_in.collect(), own: BTreeMap::new() };
        let Some(folder) = &workspace.config.templates else {
            return Ok(templates);
        };
        let folder = workspace.root.join(folder);
        let entries = folder.read_dir();
        for entry in
            entries.with_context(|| format!("cannot list the templates in {}", shown(&folder)))?
        {
            let path = entry?.path();
            let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
            if name.starts_with('.') || name.ends_with('~') {
                continue;
            }
            let judge = name.strip_prefix("main-").and_then(|rest| rest.strip_suffix(".rs"));
            let site = judge.and_then(|judge| workspace.sites.named(judge).ok());
            ensure!(
                site.is_some() || templates.built_in.contains_key(&name),
                "{} replaces no template; they are: {}, and main-JUDGE.rs for any judge",
                shown(&path),
                templates.built_in.keys().join(", ")
            );
            let name = site.map_or(name, |site| format!("main-{site}.rs"));
            templates.own.insert(name, files::read_text(&path)?);
        }
        Ok(templates)
    }

    /// The name of the template that a solution starts from. Any suitable template of the workspace's
    /// own is preferred to a built-in one. The "plain" templates do not use proconio.
    pub fn for_solution(
        &self,
        judge: Option<&str>,
        is_interactive: bool,
        has_proconio: bool,
    ) -> String {
        let usual = if is_interactive { "main-interactive.rs" } else { "main.rs" };
        let plain = if is_interactive { "main-plain-interactive.rs" } else { "main-plain.rs" };
        let general = if has_proconio { usual } else { plain };
        let of_judge = match judge {
            Some(judge) if !is_interactive => Some(format!("main-{judge}.rs")),
            _ => None,
        };
        let of_judge = of_judge.as_deref();

        let own = [of_judge, Some(general), Some(usual)]
            .into_iter()
            .flatten()
            .find(|&name| self.own.contains_key(name));
        // The built-in templates for judges all use proconio.
        let built_in = of_judge.filter(|&name| has_proconio && self.built_in.contains_key(name));
        own.or(built_in).unwrap_or(general).into()
    }

    /// The text of the template `name`, with each `{{key}}` replaced by its value.
    pub fn fill(&self, name: &str, values: &[(&str, &str)]) -> String {
        let text = self.own.get(name).unwrap_or_else(|| &self.built_in[name]);
        fill(text, ["{{", "}}"], values)
    }
}
