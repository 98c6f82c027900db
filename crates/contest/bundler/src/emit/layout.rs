//! Chooses the names and paths that libraries and their macros have in a bundle.
//!
//! A module's *prelude* is the crates and macros that Cargo would have put in its scope, and that a
//! bundle must import. A *provided* crate is one that the judge has installed, and is not inlined.

use super::Program;
use super::spacing::StringifyingMacros;
use crate::prune::{Kept, Prelude};
use crate::syntax::{Style, Token, quote_tokens};
use crate::tree::{CrateId, CrateKind, Extern, ItemId, ModuleId, SOLUTION, Tree};
use itertools::Itertools;
use std::collections::BTreeSet;

/// The name that replaces a bare `crate` in an exported macro, if libraries call that macro too.
/// Each calling module imports its own crate under this name.
pub const CALLER: &str = "__crate";

/// A program as it is being printed. The other files of `emit` add their methods to this type.
pub struct Layout<'a> {
    pub(super) tree: &'a Tree<'a>,
    pub(super) kept: &'a Kept,
    /// The lints to allow, each with the crate that it is allowed in.
    allowed: &'a BTreeSet<(CrateId, String)>,
    pub(super) style: Style,
    pub(super) stringifying: StringifyingMacros,
    /// The inlined crates, in the order in which the bundle has them.
    pub(super) libraries: Vec<CrateId>,
}

impl<'a> Layout<'a> {
    pub fn new(program: &'a Program, style: Style) -> Layout<'a> {
        let Program { tree, kept, .. } = program;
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

    /// The name of a library's module at the bundle's root, or `None` if the crate is not inlined.
    /// Two versions of a crate are told apart by a number.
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
        Some(quote_tokens(&path, &[]))
    }

    /// Whether the judge has this crate installed.
    pub(super) fn is_provided(&self, krate: CrateId) -> bool {
        self.tree.crates[krate].kind == CrateKind::Provided
    }

    /// An exported macro's name in the bundle. `#[macro_export]` puts the macros of all libraries
    /// at the bundle's root, so each name gets its library's module as a prefix.
    pub(super) fn macro_name(&self, item: ItemId) -> Vec<Token> {
        let module = self.module(self.tree.crate_of(item)).unwrap_or_default();
        let name = self.tree.items[item].name.as_deref().unwrap_or_default();
        quote_tokens(&format!("{module}_{name}"), &[])
    }

    /// Whether this is an exported macro with a bare `crate` in its rules, and a library calls it.
    pub(super) fn is_called_by_a_library(&self, item: ItemId) -> bool {
        let mut callers = self.kept.callers.get(&item).into_iter().flatten();
        callers.any(|&module| self.tree.modules[module].krate != SOLUTION)
    }

    /// The names of the lints that must be allowed in this crate.
    pub(super) fn allowed_in(&self, krate: CrateId) -> impl Iterator<Item = Vec<Token>> {
        let lints = self.allowed.iter().filter(move |(allowed_in, _)| *allowed_in == krate);
        lints.map(|(_, lint)| quote_tokens(lint, &[]))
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
        let needs_caller = callers
            .any(|(&item, callers)| callers.contains(&module) && self.is_called_by_a_library(item));
        let own = needs_caller.then_some((CALLER, Prelude::Crate(Extern::Crate(krate))));
        let import = |(name, meaning): (&str, Prelude)| {
            let path = match meaning {
                // A crate that the judge has is already in scope under its own name.
                Prelude::Crate(Extern::Crate(id))
                    if self.is_provided(id) && self.tree.crates[id].name == name =>
                {
                    None
                }
                Prelude::Crate(target) => self.path(target),
                Prelude::Macro(item) => Some(quote_tokens("crate::@", &[&self.macro_name(item)])),
            };
            Some((meaning, quote_tokens("@ as @", &[&path?, &identifier(name)])))
        };
        names.chain(own).filter_map(import).collect()
    }
}

/// The name as an identifier, with `r#` before it if it is a keyword.
pub fn identifier(name: &str) -> Vec<Token> {
    let is_plain = name != "gen" && syn::parse_str::<syn::Ident>(name).is_ok();
    quote_tokens(&format!("{}{name}", if is_plain { "" } else { "r#" }), &[])
}
