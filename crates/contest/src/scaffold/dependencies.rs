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
            let of_judge =
                Some("ac-library-rs").filter(|name| self.site.version_of(name).is_some());
            let usual = of_judge.into_iter().chain(["grid-utils", "itertools", "proconio"]);
            return Ok(self.available(&usual.collect_vec()));
        };
        let line = |name: &String| {
            self.line(name).with_context(|| {
                format!("the settings give new problems the dependency {name}; add it to [workspace.dependencies]")
            })
        };
        names.iter().unique().map(line).process_results(|mut lines| lines.join("\n"))
    }

    pub fn available(&self, names: &[&str]) -> String {
        names.iter().filter_map(|name| self.line(name)).join("\n")
    }

    /// The line for one dependency, with the features that the judge's copy has.
    fn line(&self, name: &str) -> Option<String> {
        let (key, derive) = (toml_edit::Key::new(name), ["derive".into()]);
        let features = match name {
            // This feature has `#[fastout]`, which a bundle writes out.
            "proconio" if self.site.version_of(name).is_none() => &derive,
            _ => self.site.features_of(name),
        };
        let with_features = |source: &str| {
            Some(format!("{key} = {{ {source}, features = {features:?} }}"))
                .filter(|_| !features.is_empty())
        };
        if self
            .root
            .get("workspace")
            .and_then(|table| table.get("dependencies")?.get(name))
            .is_some()
        {
            return with_features("workspace = true").or(Some(format!("{key}.workspace = true")));
        }
        let member = self.workspace.member(name);
        let folder = member.and_then(|member| {
            member.manifest_path.parent()?.strip_prefix(&self.workspace.root).ok()
        });
        let path =
            folder.map(|folder| format!("{{ path = {} }}", Value::from(format!("../../{folder}"))));
        let version = self
            .versions
            .get(name)
            .cloned()
            .or_else(|| self.site.version_of(name).map(Value::from))
            // A crate that only another judge has is bundled.
            .or_else(|| self.workspace.sites.any_version_of(name).map(Value::from));
        match (path, version) {
            (Some(path), _) => Some(format!("{key} = {path}")),
            (None, Some(version @ Value::String(_))) => {
                with_features(&format!("version = {version}"))
                    .or(Some(format!("{key} = {version}")))
            }
            (None, version) => Some(format!("{key} = {}", version?)),
        }
    }
}
