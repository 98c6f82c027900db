//! Items whose meaning is left to the compiler, and what they may define.

use super::Loader;
use crate::syntax::{Definition, ExternCrate, Header, Name, Token, Tokens, starts_impl};
use crate::tree::{Defines, Item, Kind, ModuleId};
use std::{collections::BTreeSet, rc::Rc};

/// The items that a macro call made while it was expanded, before it was found that it must be left
/// alone.
#[derive(Clone)]
pub struct DefinedItems {
    names: BTreeSet<Name>,
    /// The headers of its impls, leaving out those whose trait or type is one of `names`. An impl
    /// of that kind is needed only if the name is.
    impls: Vec<Rc<[Token]>>,
}

impl DefinedItems {
    /// `None` if these items include anything but named items and impls, such as a module or an
    /// import.
    pub fn of<'a>(items: impl Iterator<Item = &'a Item>) -> Option<DefinedItems> {
        let (mut names, mut impls) = (BTreeSet::new(), Vec::new());
        for item in items {
            match item.kind {
                Kind::Impl => impls.push(item),
                _ if item.tokens.anywhere(&mut starts_impl) => return None,
                Kind::Member { .. } => {}
                Kind::Value | Kind::Type { .. } | Kind::Alias | Kind::Trait => {
                    _ = names.insert(item.name.clone()?)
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
    /// Adds the item under each name that it may define.
    pub(super) fn add_opaque(&mut self, module: ModuleId, defines: Defines, tokens: Vec<Token>) {
        let origin = tokens[Header::of(&tokens).keyword_at..].first().and_then(|it| it.origin);
        let made = origin.and_then(|origin| self.macros.unexpanded.get(&origin).cloned()?);
        let item = self.add(module, Kind::Opaque(Defines::Items), None, tokens);
        let behind =
            self.tree.with_reachable_macros(item).into_iter().map(|id| &self.tree.items[id]);
        let code: Vec<_> =
            behind.flat_map(|it| it.rules().unwrap_or(&it.tokens)).cloned().collect();
        let (defines, names) = match (made, defines) {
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

/// The words of this code for which the test holds. The test is given the tokens before and after
/// each.
fn words(code: &[Token], test: fn(&str, &str) -> bool) -> BTreeSet<Name> {
    let mut names = BTreeSet::new();
    code.each(&mut |tokens, at| {
        let word = tokens.word(at).filter(|_| test(tokens.before(at, 1), tokens.text(at + 1)));
        names.extend(word.map(Name::from));
    });
    names
}

fn is_declared(before: &str, _: &str) -> bool {
    matches!(before, "fn" | "static" | "mut" | "type")
}

fn may_be_declared(before: &str, after: &str) -> bool {
    !matches!(before, "." | "$") && !matches!(after, "::" | "!")
}
