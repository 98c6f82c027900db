//! Finds the file of a `mod name;`, by the compiler's rules.

use super::Sources;
use crate::syntax::{Header, attribute_value};
use std::path::{Path, PathBuf};

/// Where the files of a module's children are.
#[derive(Clone)]
pub struct Folders {
    /// The folder in which `mod name;` looks for `name.rs` or `name/mod.rs`.
    children: PathBuf,
    /// The folder that `#[path]` is relative to.
    base: PathBuf,
}

impl Folders {
    /// The folders for a crate's root, for a `mod.rs`, or for a file that `#[path]` or `include!`
    /// names.
    pub fn beside(file: &Path) -> Folders {
        let folder = file.parent().unwrap_or(file).to_owned();
        Folders { children: folder.clone(), base: folder }
    }

    /// The module's file, unless it is written inline, and the folders of its own children.
    pub fn of_child(&self, module: &Header, sources: &dyn Sources) -> (Option<PathBuf>, Folders) {
        let explicit_path = module.attributes("path").find_map(attribute_value);
        let explicit_path = explicit_path.map(|path| self.base.join(path));
        let name = module.name().and_then(|name| name.word());
        let folder = self.children.join(name.unwrap_or_default());
        if module.tokens.last().is_some_and(|last| last.is_group()) {
            return (None, Folders::beside(&explicit_path.unwrap_or(folder).join("mod.rs")));
        }
        let named_file = folder.with_extension("rs");
        if explicit_path.is_none() && sources.exists(&named_file) {
            return (Some(named_file), Folders { children: folder, base: self.children.clone() });
        }
        let file = explicit_path.unwrap_or(folder.join("mod.rs"));
        (Some(file.clone()), Folders::beside(&file))
    }
}
