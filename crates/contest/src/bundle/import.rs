//! `use` declarations, taken apart into single names.

use super::tokens::plain;
use syn::{ItemUse, UseTree};

/// A path's segments. The first is [`GLOBAL`] for `::name`, and [`HOME`] for `$crate`.
pub type Path = Vec<String>;
pub const GLOBAL: &str = "";
pub const HOME: &str = "$crate";

/// `use prefix::last as alias`, where `last` may be `self` or `*`.
#[derive(Clone)]
pub struct Leaf {
    pub prefix: Path,
    pub last: String,
    pub alias: Option<String>,
}

impl Leaf {
    pub fn all_of(declaration: &ItemUse) -> Vec<Leaf> {
        let mut leaves = Vec::new();
        let prefix = declaration
            .leading_colon
            .iter()
            .map(|_| GLOBAL.into())
            .collect();
        collect(&declaration.tree, prefix, &mut leaves);
        leaves
    }

    /// The import that stands for `extern crate real as alias`.
    pub fn of_crate(real: &str, alias: Option<String>) -> Leaf {
        let (prefix, last) = match real {
            "self" => (Vec::new(), "crate"),
            _ => (vec![GLOBAL.into()], real),
        };
        Leaf {
            prefix,
            last: last.into(),
            alias: alias.or(Some(real.into())),
        }
    }

    pub fn is_glob(&self) -> bool {
        self.last == "*"
    }

    /// What it imports, or for a glob, imports from.
    pub fn path(&self) -> Path {
        let last = (!self.is_glob() && self.last != "self").then_some(&self.last);
        self.prefix
            .iter()
            .chain(last)
            .map(|segment| plain(segment).into())
            .collect()
    }

    /// The name that it brings into scope.
    pub fn name(&self) -> String {
        let own = || self.path().pop().unwrap_or_default();
        self.alias
            .as_deref()
            .map_or_else(own, |alias| plain(alias).into())
    }
}

fn collect(tree: &UseTree, mut prefix: Path, leaves: &mut Vec<Leaf>) {
    let (last, alias) = match tree {
        UseTree::Path(path) => {
            prefix.push(path.ident.to_string());
            return collect(&path.tree, prefix, leaves);
        }
        UseTree::Group(group) => {
            return group
                .items
                .iter()
                .for_each(|tree| collect(tree, prefix.clone(), leaves));
        }
        UseTree::Name(name) => (name.ident.to_string(), None),
        UseTree::Rename(name) => (name.ident.to_string(), Some(name.rename.to_string())),
        UseTree::Glob(_) => ("*".into(), None),
    };
    leaves.push(Leaf {
        prefix,
        last,
        alias,
    });
}
