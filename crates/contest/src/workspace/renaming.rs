//! What a problem leaves behind when its package is renamed.

use super::{Problem, Role, Workspace};
use crate::files::{self, shown};
use anyhow::{Result, ensure};
use itertools::Itertools;
use std::path::Path;

impl Workspace {
    /// The folders in `fixtures/` that no package has the name of.
    pub fn stray_fixtures(&self) -> Vec<String> {
        let names = files::entries(&self.fixtures_of(""))
            .filter(|entry| entry.path().is_dir())
            .map(|entry| entry.file_name().to_string_lossy().into_owned());
        names
            .filter(|name| !name.starts_with('.') && self.member(name).is_none())
            .sorted()
            .collect()
    }
}

impl Problem<'_> {
    /// If it seems to be renamed in part, says so: in an error if the command `is_stuck` anyway.
    pub fn say_what_is_left_to_rename(&self, is_stuck: bool) -> Result<()> {
        let left = self.left_to_rename();
        if !left.is_empty() {
            let (name, left) = (self.name(), left.join("\n  "));
            let message = format!(
                "{name} seems to have been renamed, and these are left to rename:\n  {left}"
            );
            ensure!(!is_stuck, message);
            eprintln!("warning: {message}");
        }
        Ok(())
    }

    fn left_to_rename(&self) -> Vec<String> {
        let (name, workspace, own) = (self.name(), self.workspace, self.fixture_folder());
        let of_examples = self.examples().find_map(|example| self.earlier_name(example));
        let of_folder = self.folder().file_name().and_then(|folder| folder.to_str());
        let mut strays = if own.is_dir() { Vec::new() } else { workspace.stray_fixtures() };
        let old =
            of_examples.or(of_folder.filter(|folder| strays.iter().any(|stray| stray == folder)));
        strays.retain(|stray| old.is_none_or(|old| old == stray));

        let step = |from: &Path, to: &Path| format!("{} to {}", shown(from), shown(to));
        let strays = strays.iter().map(|stray| shown(&workspace.fixtures_of(stray))).join(" or ");
        let mut left =
            Vec::from_iter((!strays.is_empty()).then(|| format!("{strays} to {}", shown(&own))));
        let Some(old) = old.or_else(|| strays.rsplit('/').next().filter(|it| !it.is_empty()))
        else {
            return left;
        };
        let manifest = self.package.manifest_path.as_std_path();
        let settings = files::read_text(manifest).unwrap_or_default();
        for example in self.package.targets.iter().filter(|target| target.is_example()) {
            let rest = example.name.strip_prefix(&format!("{old}-"));
            if let Some(rest) = rest.filter(|_| !example.name.starts_with(&format!("{name}-"))) {
                let file = example.src_path.as_std_path();
                left.push(step(file, &file.with_file_name(format!("{name}-{rest}.rs"))));
                if settings.contains(&format!("\"{}\"", example.name)) {
                    left.push(format!(
                        "\"{}\" to \"{name}-{rest}\" in {}",
                        example.name,
                        shown(manifest)
                    ));
                }
            }
        }
        if of_folder == Some(old) {
            left.push(step(self.folder(), &self.folder().with_file_name(name)));
        }
        left
    }

    /// The other problem's name in that of an example, if this problem would use it but for that.
    fn earlier_name<'e>(&self, example: &'e str) -> Option<&'e str> {
        let unfilled = [Role::Generator, Role::Reference]
            .into_iter()
            .filter(|&role| self.helper(role).is_none());
        let by_role =
            unfilled.filter_map(|role| example.strip_suffix(role.name())?.strip_suffix('-'));
        let by_kind =
            ["-wrong-", "-worst-"].into_iter().filter_map(|kind| Some(example.split_once(kind)?.0));
        by_role.chain(by_kind).find(|_| !example.starts_with(&format!("{}-", self.name())))
    }
}
