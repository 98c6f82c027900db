//! Adds opaque items, and works out which names they may define.
//!
//! An *opaque* item is one that the bundler does not look into: a macro call that is left for the
//! compiler to expand, or a block of foreign items.

use super::Loader;
use crate::syntax::{Definition, ExternCrate, Header, Name, Token, Tokens, starts_impl};
use crate::tree::{Defines, Item, Kind, ModuleId};
use std::{collections::BTreeSet, rc::Rc};

/// The items that a macro call defines. They are known from an attempt to expand the call, which
/// then showed that it must be left unexpanded.
#[derive(Clone)]
pub struct DefinedItems {
    names: BTreeSet<Name>,
    /// The headers of its impls, leaving out those whose trait or type is one of `names`. An impl
    /// of that kind is needed only if the name is.
    impls: Vec<Rc<[Token]>>,
}

impl DefinedItems {
    /// Summarises the items of an expansion. Returns `None` if they include anything but named
    /// items and impls, such as a module, an import or an impl inside another item.
    pub fn of<'a>(items: impl Iterator<Item = &'a Item>) -> Option<DefinedItems> {
        let mut names = BTreeSet::new();
        let mut impls = Vec::new();
        for item in items {
            match item.kind {
                Kind::Impl => impls.push(item),
                _ if item.tokens.anywhere(&mut starts_impl) => return None,
                Kind::Member { .. } => {}
                Kind::Value | Kind::Type { .. } | Kind::Alias | Kind::Trait => {
                    names.insert(item.name.clone()?);
                }
                _ => return None,
            }
        }
        let is_own = |path: &Vec<Name>| matches!(&path[..], [name] if names.contains(name));
        impls.retain(|item| !item.impl_header().heads.iter().any(is_own));
        let impls = impls.iter().map(|item| item.tokens.clone()).collect();
        Some(DefinedItems { names, impls })
    }
}

impl Loader<'_, '_> {
    /// Adds the item, and binds it to each name that it may define. `defines` is what the item's
    /// syntax alone shows.
    pub(super) fn add_opaque(&mut self, module: ModuleId, defines: Defines, tokens: Vec<Token>) {
        let origin =
            tokens[Header::of(&tokens).keyword_at..].first().and_then(|token| token.origin);
        let defined = origin.and_then(|origin| self.macros.unexpanded.get(&origin).cloned()?);
        let item = self.add(module, Kind::Opaque(Defines::Items), None, tokens);
        // A name that the call defines is a word of the call, or of a macro that it reaches.
        let reachable =
            self.tree.with_reachable_macros(item).into_iter().map(|id| &self.tree.items[id]);
        let code: Vec<_> =
            reachable.flat_map(|item| item.rules().unwrap_or(&item.tokens)).cloned().collect();
        let (defines, names) = match (defined, defines) {
            (Some(DefinedItems { names, impls }), _) => (Defines::Named(impls), names),
            (None, defines @ Defines::Named(_)) => {
                (defines, words(&self.tree.items[item].tokens, is_declared))
            }
            (None, _) if Definition::is_in(&code) => {
                (Defines::Macros, words(&code, may_be_declared))
            }
            (None, _) => (Defines::Items, words(&code, may_be_declared)),
        };
        if module == self.root().module {
            self.root().extern_crates.extend(ExternCrate::all_in(&code));
        }
        for name in names {
            self.bind(module, &name, item, None);
            if matches!(defines, Defines::Macros) {
                self.define(name, item, false);
            }
        }
        self.tree.items[item].kind = Kind::Opaque(defines);
    }
}

/// The words of this code that pass the test. The test is given the text of the token before the
/// word, and of the token after it.
fn words(code: &[Token], test: fn(&str, &str) -> bool) -> BTreeSet<Name> {
    let mut names = BTreeSet::new();
    code.visit_all(&mut |tokens, at| {
        if let Some(word) = tokens.word(at)
            && test(tokens.before(at, 1), tokens.text(at + 1))
        {
            names.insert(Name::from(word));
        }
    });
    names
}

/// Whether a word in a `thread_local!` or in a block of foreign items is the name of an item.
fn is_declared(before: &str, _: &str) -> bool {
    matches!(before, "fn" | "static" | "mut" | "type")
}

/// Whether a word in any other macro call, or in a macro's rules, may become the name of an item.
fn may_be_declared(before: &str, after: &str) -> bool {
    !matches!(before, "." | "$") && !matches!(after, "::" | "!")
}
