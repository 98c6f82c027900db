//! The names that libraries and their macros have in a bundle.

use super::Program;
use super::spacing::StringifyingMacros;
use crate::prune::{Kept, Prelude};
use crate::syntax::{Style, Token, made};
use crate::tree::{CrateId, CrateKind, Extern, ItemId, ModuleId, SOLUTION, Tree};
use itertools::Itertools;
use std::collections::BTreeSet;

/// The name that replaces a bare `crate` in an exported macro, if libraries call that macro too.
/// Each calling module imports its own crate under this name.
pub const CALLER: &str = "__crate";

pub struct Layout<'a> {
    pub(super) tree: &'a Tree<'a>,
    pub(super) kept: &'a Kept,
    allowed: &'a BTreeSet<(CrateId, String)>,
    pub(super) style: Style,
    pub(super) stringifying: StringifyingMacros,
    /// The inlined crates, in the order in which the bundle has them.
    pub(super) libraries: Vec<CrateId>,
}

impl<'a> Layout<'a> {
    pub fn new(program: &'a Program, style: Style) -> Layout<'a> {
        let (tree, kept) = (&program.tree, &program.kept);
        let libraries = kept.crates(tree).filter(|&krate| krate != SOLUTION);
        let order = |&krate: &CrateId| (tree.crates[krate].is_published, &tree.crates[krate].name);
        Layout {
            tree,
            kept,
            allowed: &program.allowed,
            style,
            stringifying: if style == Style::Minified {
                StringifyingMacros::of(tree, kept)
            } else {
                StringifyingMacros::default()
            },
            libraries: libraries.sorted_by_key(order).collect(),
        }
    }

    /// A library's module, at the bundle's root. Two versions of a crate differ by a number.
    pub(super) fn module(&self, krate: CrateId) -> Option<String> {
        let number = self.libraries.iter().position(|&other| other == krate)?;
        let name = &self.tree.crates[krate].name;
        let versions =
            self.libraries.iter().filter(|&&other| self.tree.crates[other].name == *name);
        Some(match (self.style, versions.count()) {
            (Style::Minified, _) => format!("__{number}"),
            (Style::Readable, 1) => format!("__{name}"),
            (Style::Readable, _) => format!("__{name}_{number}"),
        })
    }

    /// A path to the crate that works in any module. There is none unless the crate is inlined or
    /// the judge has it.
    pub(super) fn path(&self, krate: Extern) -> Option<Vec<Token>> {
        let path = match krate {
            Extern::Standard => "::std".into(),
            Extern::Crate(id) if id == SOLUTION => "crate".into(),
            Extern::Crate(id) if self.is_provided(id) => format!("::{}", self.tree.crates[id].name),
            Extern::Crate(id) => format!("crate::{}", self.module(id)?),
        };
        Some(made(&path, &[]))
    }

    pub(super) fn is_provided(&self, krate: CrateId) -> bool {
        self.tree.crates[krate].kind == CrateKind::Provided
    }

    /// `#[macro_export]` puts a macro at the bundle's root, so it gets a name of its own there.
    pub(super) fn macro_name(&self, item: ItemId) -> Vec<Token> {
        let module = self.module(self.tree.crate_of(item)).unwrap_or_default();
        made(
            &format!("{module}_{}", self.tree.items[item].name.as_deref().unwrap_or_default()),
            &[],
        )
    }

    pub(super) fn is_called_by_a_library(&self, item: ItemId) -> bool {
        let mut callers = self.kept.callers.get(&item).into_iter().flatten();
        callers.any(|&module| self.tree.modules[module].krate != SOLUTION)
    }

    pub(super) fn allowed_in(&self, krate: CrateId) -> impl Iterator<Item = Vec<Token>> {
        let lints = self.allowed.iter().filter(move |lint| lint.0 == krate);
        lints.map(|(_, lint)| made(lint, &[]))
    }

    /// The `cfg` attributes of a macro in the prelude. A crate has none.
    pub(super) fn conditions(&self, meaning: Prelude) -> Vec<Token> {
        match meaning {
            Prelude::Macro(item) => self.tree.items[item].header().conditions(),
            Prelude::Crate(_) => Vec::new(),
        }
    }

    /// The crates and macros that a module needs and that Cargo would have put in its scope, each
    /// as `PATH as NAME`.
    pub(super) fn prelude(&self, module: ModuleId) -> Vec<(Prelude, Vec<Token>)> {
        let krate = self.tree.modules[module].krate;
        let names = self.kept.preludes.get(&module).into_iter().flatten();
        let names = names
            .flat_map(|(name, meanings)| meanings.iter().map(move |&meaning| (&**name, meaning)));
        let mut callers = self.kept.callers.iter();
        let calls = callers
            .any(|(&item, callers)| callers.contains(&module) && self.is_called_by_a_library(item));
        let own = calls.then_some((CALLER, Prelude::Crate(Extern::Crate(krate))));
        let import = |(name, meaning): (&str, Prelude)| {
            let path = match meaning {
                Prelude::Crate(Extern::Crate(id))
                    if self.is_provided(id) && self.tree.crates[id].name == name =>
                {
                    None
                }
                Prelude::Crate(target) => self.path(target),
                Prelude::Macro(item) => Some(made("crate::@", &[&self.macro_name(item)])),
            };
            Some((meaning, made("@ as @", &[&path?, &identifier(name)])))
        };
        names.chain(own).filter_map(import).collect()
    }
}

/// A name as it must be written.
pub fn identifier(name: &str) -> Vec<Token> {
    let is_plain = name != "gen" && syn::parse_str::<syn::Ident>(name).is_ok();
    made(&format!("{}{name}", if is_plain { "" } else { "r#" }), &[])
}
