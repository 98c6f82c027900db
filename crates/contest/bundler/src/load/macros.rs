//! Tracks which macros are in scope in a library, and expands the calls that stand for items.
//!
//! Libraries write most of their impls by macro, so those calls are expanded for pruning to see
//! what is in them. A call is left unexpanded if its expansion might mean something else as plain
//! text. A call that stands for an impl's type is expanded too. Calls inside functions are always
//! left to the compiler.
//!
//! A *fragment* is what a variable such as `$e:expr` has matched: one token with invisible
//! brackets. To *flatten* code is to replace its fragments by ordinary tokens.

use super::clean::clean;
use super::expand::{expand, flatten, needs_hygiene};
use super::items::{Container, with_attributes};
use super::opaque::DefinedItems;
use super::{Loader, MAX_DEPTH, callee, load};
use crate::syntax::{
    Call, ExternCrate, Header, ImplHeader, Mark, Name, Origin, Path, Rule, Token, Tokens, is_bare,
    is_stringified, quote_tokens, replace,
};
use crate::tree::{CrateId, Extern, ItemId, Kind, ModuleId, SOLUTION, Tree};
use anyhow::Result;
use std::collections::HashMap;

/// The loader's state for macros.
pub struct MacroScope<'a> {
    /// The macros that a bare name finds at this point of the text. A later one shadows an earlier
    /// one.
    textual: Vec<TextualMacro>,
    /// Where the call that is being expanded stands in a file. The calls in its expansion do not
    /// change this.
    outermost_call: Option<Origin>,
    /// The number of expansions so far, which gives each one its own hygiene mark.
    expansions: u32,
    /// The calls that must be left unexpanded, each with the items that it defines if those are
    /// known. The loader starts again whenever this map has grown.
    pub unexpanded: &'a mut HashMap<Origin, Option<DefinedItems>>,
    /// The path of each call whose macro was not found, with the module that the call is in.
    pub unresolved: Vec<(ModuleId, Path)>,
}

struct TextualMacro {
    name: Name,
    item: ItemId,
    is_exported: bool,
}

impl<'a> MacroScope<'a> {
    pub fn new(unexpanded: &'a mut HashMap<Origin, Option<DefinedItems>>) -> MacroScope<'a> {
        MacroScope {
            textual: Vec::new(),
            outermost_call: None,
            expansions: 0,
            unexpanded,
            unresolved: Vec::new(),
        }
    }

    /// The number of macros in textual scope.
    pub fn len(&self) -> usize {
        self.textual.len()
    }

    /// Takes all but the first `length` macros out of textual scope.
    pub fn truncate(&mut self, length: usize) {
        self.textual.truncate(length);
    }

    fn find(&self, name: &str) -> Option<&TextualMacro> {
        self.textual.iter().rfind(|entry| &*entry.name == name)
    }

    pub fn is_exported(&self, name: &str) -> bool {
        self.find(name).is_some_and(|entry| entry.is_exported)
    }

    /// Flattens an item that a macro call has produced, and returns any other item unchanged. If
    /// the flattened item might mean something else, the call is noted as one to leave unexpanded.
    pub fn flatten_item(&mut self, item: &[Token], tree: &Tree, krate: CrateId) -> Vec<Token> {
        let Some(call) = self.outermost_call else {
            return item.to_vec();
        };
        // A fragment such as `$e:expr` is one token to any macro that it is passed to. Once written
        // out it is several, so a macro with more than one rule could choose another.
        let has_one_rule = |name: &str| {
            let is_single = |&id: &ItemId| {
                tree.items[id].rules().is_some_and(|rules| Rule::all(rules).count() <= 1)
            };
            tree.roots[&krate].macros.get(name).is_some_and(|macros| macros.iter().all(is_single))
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
            None => without_dollar_crate(&item),
        }
    }
}

/// The code with `crate` for each `$crate`, which is valid only in a macro's rules.
fn without_dollar_crate(code: &[Token]) -> Vec<Token> {
    replace(code, &mut |tokens: &[Token], at| {
        (tokens.text(at) == "$crate").then(|| (quote_tokens("crate", &[]), 1))
    })
}

/// Whether the code passes several tokens to `stringify!`. Only the compiler knows how it spaces
/// tokens that come from a macro's arguments. Doc attributes do not count, since they are dropped.
fn stringifies_several_tokens(code: &[Token]) -> bool {
    (0..code.len()).any(|at| {
        let inner = code.inner(at);
        if code.text(at) == "[" && inner.text(0) == "doc" {
            return false;
        }
        if !is_stringified(code, at) {
            return stringifies_several_tokens(inner);
        }
        match inner {
            [] => false,
            [only] => only.is_group(),
            _ => true,
        }
    })
}

/// The rules, with `$crate::` before each call if the macro is exported with `local_inner_macros`.
fn apply_local_inner_macros(header: &Header, rules: &[Token]) -> Vec<Token> {
    let mut exports = header.attributes("macro_export");
    if !exports.any(|contents| contents.inner(1).text(0) == "local_inner_macros") {
        return rules.to_vec();
    }
    let mut add_crate_prefix = |tokens: &[Token], at| {
        let is_call = Call::at(tokens, at).is_some() && is_bare(tokens, at);
        is_call.then(|| (quote_tokens("$crate::@", &[&tokens[at..=at]]), 1))
    };
    replace(rules, &mut |rules: &[Token], at| {
        let part = &rules[at..=at];
        let is_body = Rule::has_body_at(rules, at);
        Some((if is_body { replace(part, &mut add_crate_prefix) } else { part.to_vec() }, 1))
    })
}

impl Loader<'_, '_> {
    /// Adds a `macro_rules!`. An exported macro is added twice: once here in textual scope, and
    /// once at the crate's root, where paths find it.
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
        // The two copies have their `cfg`s evaluated for different crates, so they may differ.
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
        self.macros.textual.push(TextualMacro { name, item, is_exported });
    }

    /// Expands a call, and adds the resulting items. Returns false, and adds nothing, if the call
    /// must be left unexpanded.
    pub(super) fn add_expansion(&mut self, call: &Header, container: Container) -> Result<bool> {
        let outer = self.macros.outermost_call;
        let Some(origin) = outer.or(call.tokens[call.keyword_at].origin) else {
            return Ok(false);
        };
        if self.macros.unexpanded.contains_key(&origin) {
            return Ok(false);
        }
        let Some(items) = self.expansion(call, container.module)? else {
            return Ok(false);
        };
        // Deep recursion is left to the compiler, well before `nested` would report an error.
        if self.depth + 16 > MAX_DEPTH {
            self.macros.unexpanded.insert(origin, None);
            return Ok(false);
        }
        self.macros.outermost_call = Some(origin);
        let items = with_attributes(&call.conditions(), &flatten(&items, false));
        let items_before = self.tree.items.len();
        self.nested(|loader| loader.add_items(&items, container))?;
        self.macros.outermost_call = outer;
        // If one of the items has shown that the call must stay unexpanded, save what the call
        // defines for the next attempt at loading.
        if outer.is_none()
            && let Some(defined) = self.macros.unexpanded.get_mut(&origin)
        {
            *defined = DefinedItems::of(self.tree.items.values().skip(items_before));
        }
        Ok(true)
    }

    /// The tokens before an impl's braces, with its type expanded if that is a macro call. Pruning
    /// has to see the type in order to drop the impl with it.
    pub(super) fn expand_impl_type(
        &mut self,
        head: &[Token],
        module: ModuleId,
    ) -> Result<Vec<Token>> {
        let (keyword, rest) = head.split_at(Header::of(head).keyword_at + 1);
        let range = ImplHeader::type_range(rest);
        Ok(match self.type_expansion(&rest[range.clone()], module)? {
            Some(new) => [keyword, &rest[..range.start], &new, &rest[range.end..]].concat(),
            None => head.to_vec(),
        })
    }

    /// The type that a macro call stands for, as plain code. Returns `None` if the tokens are not a
    /// call, or if the type is not certain.
    fn type_expansion(&mut self, call: &[Token], module: ModuleId) -> Result<Option<Vec<Token>>> {
        let mut tokens = flatten(call, false);
        for step in 0..MAX_DEPTH {
            let header = Header::of(&tokens);
            if header.call().is_none() {
                let is_plain = !tokens.anywhere(&mut |tokens, at| tokens[at].is_fragment());
                return Ok((step > 0 && is_plain).then(|| without_dollar_crate(&tokens)));
            }
            let Some(expansion) = self.expansion(&header, module)? else {
                break;
            };
            tokens = flatten(&expansion, false);
        }
        Ok(None)
    }

    /// The tokens that a call expands to in one step, or `None` if they are not certain.
    fn expansion(&mut self, call: &Header, module: ModuleId) -> Result<Option<Vec<Token>>> {
        let (path, arguments) = call.call().expect("it is a call");
        // A path can name a macro that is defined further down, which only an earlier attempt at
        // loading has seen.
        let found = match self.callee(&path, module)? {
            Some(callee) => Some((&*self.tree, module, callee)),
            None => self.earlier.and_then(|earlier| {
                let module = callee::same_module(self.tree, module, earlier)?;
                Some((earlier, module, callee::find(earlier, module, &path)?))
            }),
        };
        let Some((tree, module, callee)) = found else {
            self.macros.unresolved.push((module, path));
            return Ok(None);
        };
        let home = tree.crate_of(callee);
        let definition = &tree.items[callee];
        // A macro under an undecided `cfg` may have another definition on the judge. It is certain
        // only if the `cfg` is on a module that also contains the call.
        let is_certain = !definition.is_conditional
            || (!definition.header().has("cfg")
                && tree.ancestors(module).any(|up| up == definition.module));
        let rules = if is_certain { definition.rules().unwrap_or_default() } else { &[] };
        // `$crate` becomes the path by which this crate names the macro's crate.
        let mut names = tree.crates[self.krate].dependencies.iter();
        let home_path = match names.find(|(_, id)| **id == home) {
            Some((name, _)) if tree.global(self.krate, name) == Some(Extern::Crate(home)) => {
                format!("::{name}")
            }
            _ if home == self.krate => "$crate".into(),
            _ => return Ok(None),
        };
        self.macros.expansions += 1;
        let mark = Mark(self.macros.expansions);
        let edition = tree.crates[home].edition;
        Ok(expand(rules, arguments.inner(), &quote_tokens(&home_path, &[]), mark, edition))
    }

    /// The one macro that a call's path means, if that is certain from what has been read so far.
    /// This loads any unread dependency that the macro may come from.
    fn callee(&mut self, path: &[Name], module: ModuleId) -> Result<Option<ItemId>> {
        if let [name] = path
            && let Some(textual) = self.macros.find(name)
        {
            return Ok(Some(textual.item));
        }
        while let Some(krate) = callee::unread_crate(self.tree, module, path) {
            load(self.tree, self.sources, krate)?;
        }
        Ok(callee::find(self.tree, module, path))
    }
}
