//! The lines of a new manifest that name its dependencies.

use super::Templates;
use crate::files;
use crate::workspace::{Site, Workspace};
use anyhow::{Context, Result};
use itertools::Itertools;
use toml::{Table, Value};

pub struct Dependencies<'a> {
    workspace: &'a Workspace,
    site: &'a Site,
    /// The workspace's manifest.
    root: Table,
    /// The template `versions.toml`, with the default version of each usual dependency.
    versions: Table,
}

impl<'a> Dependencies<'a> {
    pub fn new(
        workspace: &'a Workspace,
        site: &'a Site,
        templates: &Templates,
    ) -> Result<Dependencies<'a>> {
        Ok(Dependencies {
            workspace,
            site,
            root: files::read_text(&workspace.root.join("Cargo.toml"))?.parse()?,
            versions: templates.fill("versions.toml", &[]).parse().context("bad versions.toml")?,
        })
    }

    /// The dependencies of a solution: those that the workspace's settings name, or else each of
    /// the usual ones that is available.
    pub fn of_solution(&self) -> Result<String> {
        let Some(names) = &self.workspace.config.dependencies else {
            let mut usual = vec!["grid-utils", "itertools", "proconio"];
            if self.site.version_of("ac-library-rs").is_some() {
                usual.insert(0, "ac-library-rs");
            }
            return Ok(self.available(&usual));
        };
        let line = |name: &String| {
            self.line(name).with_context(|| {
                format!("the settings give new problems the dependency {name}; add it to [workspace.dependencies]")
            })
        };
        names.iter().unique().map(line).process_results(|mut lines| lines.join("\n"))
    }

    /// The lines for those of these dependencies whose source is known. The others are skipped.
    pub fn available(&self, names: &[&str]) -> String {
        names.iter().filter_map(|name| self.line(name)).join("\n")
    }

    /// The line for one dependency, with the features that the online judge's copy has. The source is
    /// `[workspace.dependencies]`, or else a member of the workspace, or else a known version.
    fn line(&self, name: &str) -> Option<String> {
        let key = toml_edit::Key::new(name);
        let derive = ["derive".into()];
        let features = match name {
            // This feature provides `#[fastout]`, which the bundler expands.
            "proconio" if self.site.version_of(name).is_none() => &derive,
            _ => self.site.features_of(name),
        };
        let with_features =
            |source: &str| format!("{key} = {{ {source}, features = {features:?} }}");
        if self.is_workspace_dependency(name) {
            return Some(if features.is_empty() {
                format!("{key}.workspace = true")
            } else {
                with_features("workspace = true")
            });
        }
        if let Some(member) = self.workspace.member(name)
            && let Some(folder) = member.manifest_path.parent()
            && let Ok(folder) = folder.strip_prefix(&self.workspace.root)
        {
            let path = Value::from(format!("../../{folder}"));
            return Some(format!("{key} = {{ path = {path} }}"));
        }
        let version = self.version(name)?;
        Some(if version.is_str() && !features.is_empty() {
            with_features(&format!("version = {version}"))
        } else {
            format!("{key} = {version}")
        })
    }

    fn is_workspace_dependency(&self, name: &str) -> bool {
        self.root.get("workspace").and_then(|table| table.get("dependencies")?.get(name)).is_some()
    }

    /// A crate's entry in `versions.toml`, which may be a whole table, or else a judge's version of it.
    fn version(&self, name: &str) -> Option<Value> {
        if let Some(version) = self.versions.get(name) {
            return Some(version.clone());
        }
        // A crate that only another judge has can still be used, since it is bundled.
        let version =
            self.site.version_of(name).or_else(|| self.workspace.sites.any_version_of(name));
        version.map(Value::from)
    }
}
