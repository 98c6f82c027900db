//! The scope of a library's macros, and the expansion of the calls that stand for items.
//!
//! Libraries write most of their impls by macro, so those calls are expanded, for pruning to see
//! what is in them. A call is left as it is wherever its expansion, written out, might mean
//! something else. Calls inside functions are always left to the compiler.

use super::clean::clean;
use super::expand::{expand, flatten, needs_hygiene};
use super::items::{Container, with_attributes};
use super::opaque::DefinedItems;
use super::{Loader, MAX_DEPTH, load};
use crate::syntax::{
    Call, ExternCrate, Header, Mark, Name, Origin, Rule, Token, Tokens, is_bare, is_stringified,
    made, replace,
};
use crate::tree::{
    CrateId, CrateKind, Defines, Extern, ItemId, Kind, ModuleId, Referent, Resolver, SOLUTION, Tree,
};
use anyhow::Result;
use std::collections::HashMap;

pub struct MacroScope<'a> {
    /// The macros that a bare name finds at this point of the text, each with whether it is
    /// exported. A later one hides an earlier one.
    textual: Vec<(Name, ItemId, bool)>,
    /// The place in a file of the call that is being expanded.
    outermost_call: Option<Origin>,
    expansions: u32,
    /// The calls that are to be left as they are, each with what it makes if that is known.
    pub unexpanded: &'a mut HashMap<Origin, Option<DefinedItems>>,
}

impl<'a> MacroScope<'a> {
    pub fn new(unexpanded: &'a mut HashMap<Origin, Option<DefinedItems>>) -> MacroScope<'a> {
        MacroScope { textual: Vec::new(), outermost_call: None, expansions: 0, unexpanded }
    }

    pub fn len(&self) -> usize {
        self.textual.len()
    }

    pub fn truncate(&mut self, length: usize) {
        self.textual.truncate(length);
    }

    fn find(&self, name: &str) -> Option<&(Name, ItemId, bool)> {
        self.textual.iter().rfind(|entry| &*entry.0 == name)
    }

    pub fn is_exported(&self, name: &str) -> bool {
        self.find(name).is_some_and(|entry| entry.2)
    }

    /// An item as plain tokens. If a macro made it and plain tokens may mean something else, the
    /// macro's call is noted as one to leave unexpanded.
    pub fn flatten_item(&mut self, item: &[Token], tree: &Tree, krate: CrateId) -> Vec<Token> {
        let Some(call) = self.outermost_call else {
            return item.to_vec();
        };
        // A fragment such as `$e:expr` is one token to any macro that it is passed to. Once written
        // out it is several, so a macro with more than one rule could choose another.
        let has_one_rule = |name: &str| {
            let macros = tree.roots[&krate].macros.get(name);
            macros.is_some_and(|all| {
                all.iter()
                    .all(|&id| tree.items[id].rules().is_some_and(|it| Rule::all(it).count() <= 1))
            })
        };
        let loses_a_fragment = item.anywhere(&mut |tokens, at| {
            Call::at(tokens, at).is_some_and(|call| {
                call.arguments.inner().anywhere(&mut |tokens, at| tokens[at].is_fragment())
                    && !call.is_standard()
                    && !has_one_rule(call.name)
            })
        });
        let item = flatten(item, true);
        if loses_a_fragment || needs_hygiene(&item) || stringifies_several_tokens(&item) {
            self.unexpanded.insert(call, None);
        }
        match Header::of(&item).definition() {
            Some(_) => item,
            None => replace(&item, &mut |tokens: &[Token], at| {
                (tokens.text(at) == "$crate").then(|| (made("crate", &[]), 1))
            }),
        }
    }
}

/// Whether code has `stringify!` make text of several tokens. Only the compiler knows how it spaces
/// those that come from a macro's arguments.
fn stringifies_several_tokens(code: &[Token]) -> bool {
    (0..code.len()).any(|at| match code.inner(at) {
        _ if code.text(at) == "[" && code.inner(at).text(0) == "doc" => false,
        [only] if is_stringified(code, at) => only.is_group(),
        inner if is_stringified(code, at) => !inner.is_empty(),
        inner => stringifies_several_tokens(inner),
    })
}

/// The rules, with `$crate::` before each call if the macro is exported with `local_inner_macros`.
fn apply_local_inner_macros(header: &Header, rules: &[Token]) -> Vec<Token> {
    if !header.attributes("macro_export").any(|it| it.inner(1).text(0) == "local_inner_macros") {
        return rules.to_vec();
    }
    let mut add_crate_prefix = |tokens: &[Token], at| {
        let is_call = Call::at(tokens, at).is_some() && is_bare(tokens, at);
        is_call.then(|| (made("$crate::@", &[&tokens[at..=at]]), 1))
    };
    replace(rules, &mut |rules: &[Token], at| {
        let part = &rules[at..=at];
        let is_body = Rule::has_body_at(rules, at);
        Some((if is_body { replace(part, &mut add_crate_prefix) } else { part.to_vec() }, 1))
    })
}

impl Loader<'_, '_> {
    pub(super) fn add_macro(&mut self, header: &Header, module: ModuleId) {
        let tokens = self.macros.flatten_item(header.tokens, self.tree, self.krate);
        let Some(definition) = Header::of(&tokens).definition() else {
            return;
        };
        let name = definition.name().word().unwrap_or_default();
        let rules = apply_local_inner_macros(header, definition.body.inner());
        let body = Token { text: "{".into(), ..definition.body.around(rules.clone()) };
        let definition = [&header.conditions(), definition.head, &[body]].concat();
        let definition = self.embed(&definition);
        let is_exported = header.has("macro_export");
        let has_identical_export =
            is_exported && !rules.anywhere(&mut |tokens, at| tokens.text(at).starts_with("cfg"));
        let kind = |exported| Kind::Macro {
            rules: rules.as_slice().into(),
            exported,
            has_identical_export,
        };

        let tokens = clean(&definition, self.options);
        let item = self.add(module, kind(false), Some(name.into()), tokens);
        self.define(name.into(), item, is_exported);
        if is_exported {
            // The `cfg`s and the `extern crate`s in an exported macro take effect in the crate that
            // calls it.
            let options = self.tree.options.with(&self.tree.crates[SOLUTION].features, &[]);
            self.root_of(SOLUTION).extern_crates.extend(ExternCrate::all_in(&rules));
            let tokens = clean(&[&self.conditions[..], &definition].concat(), &options);
            let root = self.root().module;
            let item = self.add(root, kind(true), Some(name.into()), tokens);
            self.bind(root, name, item, None);
        }
    }

    /// Lets a bare name find this macro from here on.
    pub(super) fn define(&mut self, name: Name, item: ItemId, is_exported: bool) {
        self.root().macros.entry(name.clone()).or_default().push(item);
        self.macros.textual.push((name, item, is_exported));
    }

    /// Adds the items that a call stands for. False if it is to be left as it is.
    pub(super) fn add_expansion(&mut self, call: &Header, container: Container) -> Result<bool> {
        let outer = self.macros.outermost_call;
        let origin = outer.or(call.tokens[call.keyword_at].origin);
        let Some(origin) = origin.filter(|origin| !self.macros.unexpanded.contains_key(origin))
        else {
            return Ok(false);
        };
        let Some(items) = self.expansion(call, container.module)? else {
            return Ok(false);
        };
        if self.depth + 16 > MAX_DEPTH {
            self.macros.unexpanded.insert(origin, None);
            return Ok(false);
        }
        self.macros.outermost_call = Some(origin);
        let items = with_attributes(&call.conditions(), &flatten(&items, false));
        let before = self.tree.items.len();
        self.nested(|loader| loader.add_items(&items, container))?;
        self.macros.outermost_call = outer;
        if let (None, Some(made)) = (outer, self.macros.unexpanded.get_mut(&origin)) {
            *made = DefinedItems::of(self.tree.items.values().skip(before));
        }
        Ok(true)
    }

    fn expansion(&mut self, call: &Header, module: ModuleId) -> Result<Option<Vec<Token>>> {
        let (path, arguments) = call.call().expect("it is a call");
        let Some(callee) = self.callee(&path, module)? else {
            return Ok(None);
        };
        let (tree, home) = (&*self.tree, self.tree.crate_of(callee));
        let definition = &tree.items[callee];
        let is_certain = !definition.is_conditional
            || (!definition.header().has("cfg")
                && tree.ancestors(module).any(|up| up == definition.module));
        let rules = definition.rules().filter(|_| is_certain).unwrap_or_default();
        let mut names = tree.crates[self.krate].dependencies.iter();
        let home_path = match names.find(|(_, id)| **id == home) {
            Some((name, _)) if tree.global(self.krate, name) == Some(Extern::Crate(home)) => {
                format!("::{name}")
            }
            _ if home == self.krate => "$crate".into(),
            _ => return Ok(None),
        };
        self.macros.expansions += 1;
        let (mark, edition) = (Mark(self.macros.expansions), tree.crates[home].edition);
        Ok(expand(rules, arguments.inner(), &made(&home_path, &[]), mark, edition))
    }

    /// The one macro that a call means, if that is certain from what has been read so far.
    fn callee(&mut self, path: &[Name], module: ModuleId) -> Result<Option<ItemId>> {
        if let [name] = path
            && let Some(&(_, item, _)) = self.macros.find(name)
        {
            return Ok(Some(item));
        }
        loop {
            let (tree, resolver) = (&*self.tree, Resolver::new(self.tree));
            let mut found = match path {
                [name] => resolver.name(module, name, Some(module)),
                _ => resolver.path(module, path, false),
            };
            found.retain(|found| match found.referent {
                Referent::Item(item) => matches!(
                    tree.items[item].kind,
                    Kind::Macro { .. } | Kind::Opaque(Defines::Macros)
                ),
                Referent::Outside(krate) | Referent::MaybeOutside(krate) => krate.is_some(),
                Referent::Within(_) => false,
            });
            if let ([name], []) = (path, &found[..]) {
                for root in
                    tree.macro_crates(self.krate).map(|id| resolver.root_of(Extern::Crate(id)))
                {
                    found.extend(match resolver.module_of(root.referent) {
                        Some(module) => resolver.name(module, name, None),
                        None => vec![root],
                    });
                }
            }
            let unread = found.iter().find_map(|found| match found.referent {
                Referent::Outside(krate) | Referent::MaybeOutside(krate) => {
                    krate.filter(|&id| tree.crates[id].kind == CrateKind::Inlined)
                }
                _ => None,
            });
            match (unread, &found[..]) {
                (Some(krate), _) => load(self.tree, self.sources, krate)?,
                (None, [only]) => {
                    let Referent::Item(item) = only.referent else {
                        return Ok(None);
                    };
                    let is_certain =
                        only.route.iter().all(|&step| !tree.items[step].header().has("cfg"));
                    return Ok(Some(item).filter(|_| is_certain));
                }
                _ => return Ok(None),
            }
        }
    }
}
