//! The scope of a library's macros, and the expansion of the calls that stand for items.
//!
//! Libraries write most of their impls by macro, so those calls are expanded, for pruning to see
//! what is in them. A call is left as it is wherever its expansion, written out, might mean
//! something else. Calls inside functions are always left to the compiler.

use super::clean::clean;
use super::expand::{expand, flatten, tell_apart};
use super::items::{Place, with_attributes};
use super::{DEEPEST, Loader, load};
use crate::bundle::syntax::{
    Header, Mark, Name, Origin, Token, Tokens, is_standard_macro, macro_call_at, made, rewrite,
};
use crate::bundle::tree::{
    Binding, CrateId, Extern, ItemId, Kind, ModuleId, Resolver, SOLUTION, Standing, Target, Tree,
};
use anyhow::Result;
use std::collections::{BTreeSet, HashSet};

pub struct Scope<'a> {
    /// The macros that a bare name finds here, with whether each is exported. Later ones win.
    textual: Vec<(Name, ItemId, bool)>,
    /// The call, as it stands in a file, that is being expanded.
    outermost: Option<Origin>,
    expansions: u32,
    /// The calls that are to be left as they are.
    unexpanded: &'a mut HashSet<Origin>,
}

impl<'a> Scope<'a> {
    pub fn new(unexpanded: &'a mut HashSet<Origin>) -> Scope<'a> {
        Scope {
            textual: Vec::new(),
            outermost: None,
            expansions: 0,
            unexpanded,
        }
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

    /// An item as plain tokens. If it came from a macro and may not mean the same as plain
    /// tokens, that call is noted as one to leave alone.
    pub fn checked(&mut self, item: &[Token], tree: &Tree, krate: CrateId) -> Vec<Token> {
        let Some(call) = self.outermost else {
            return item.to_vec();
        };
        // Another macro could take a fragment apart once it is plain, and so choose another rule.
        let has_one_rule = |name: &str| {
            let macros = tree.roots[&krate].macros.get(name);
            macros.is_some_and(|all| {
                all.iter()
                    .all(|&id| rules_of(tree, id).is_some_and(|r| r.len() <= 4))
            })
        };
        let loses_a_fragment = item.anywhere(&mut |tokens, at| {
            macro_call_at(tokens, at).is_some_and(|arguments| {
                arguments
                    .inner()
                    .anywhere(&mut |tokens, at| tokens[at].is_fragment())
                    && !is_standard_macro(tokens.text(at))
                    && !has_one_rule(tokens.text(at))
            })
        });
        let item = flatten(item, true);
        let Some(item) = tell_apart(&item).filter(|_| !loses_a_fragment) else {
            self.unexpanded.insert(call);
            return item;
        };
        match Header::of(&item).keyword() {
            "macro_rules" => item,
            _ => rewrite(&item, &mut |tokens: &[Token], at| {
                (tokens.text(at) == "$crate").then(|| (made("crate", &[]), 1))
            }),
        }
    }
}

fn rules_of<'a>(tree: &'a Tree, item: ItemId) -> Option<&'a [Token]> {
    match &tree.items[item].kind {
        Kind::Macro { rules, .. } => Some(rules),
        _ => None,
    }
}

impl Loader<'_, '_> {
    pub(super) fn add_macro(&mut self, header: &Header, module: ModuleId) {
        let tokens = self.macros.checked(header.tokens, self.tree, self.krate);
        let (at, name) = (
            header.keyword_at,
            header.name().and_then(Token::word).unwrap_or_default(),
        );
        let Some(body) = tokens.get(at + 3) else {
            return;
        };
        let mut rules = body.inner().to_vec();
        if header
            .attributes("macro_export")
            .any(|it| it.inner(1).text(0) == "local_inner_macros")
        {
            for body in rules.iter_mut().skip(2).step_by(4) {
                *body = body.around(rewrite(body.inner(), &mut |tokens: &[Token], at| {
                    let is_bare = macro_call_at(tokens, at).is_some()
                        && !matches!(tokens.before(at, 1), "::" | "$");
                    is_bare.then(|| (made("$crate::@", &[&tokens[at..=at]]), 1))
                }));
            }
        }
        let body = Token {
            text: "{".into(),
            ..body.around(rules.clone())
        };
        let definition = [&header.conditions(), &tokens[at..at + 3], &[body]].concat();
        let definition = self.embed(&definition);
        let is_exported = header.has("macro_export");
        let has_twin =
            is_exported && !rules.anywhere(&mut |tokens, at| tokens.text(at).starts_with("cfg"));
        let kind = |exported| Kind::Macro {
            rules: rules.as_slice().into(),
            exported,
            has_twin,
        };

        let item = self.add(
            module,
            kind(false),
            Some(name.into()),
            clean(&definition, self.options),
        );
        self.root()
            .macros
            .entry(name.into())
            .or_default()
            .push(item);
        self.macros.textual.push((name.into(), item, is_exported));
        if is_exported {
            // The conditions in its rules are those of the crate that calls it.
            let mut options = self.options.clone();
            let features = self.tree.crates[SOLUTION].features.iter();
            options.set = features.map(|name| format!("feature={name:?}")).collect();
            let (root, tokens) = (
                self.root().module,
                [&self.conditions[..], &definition].concat(),
            );
            let item = self.add(
                root,
                kind(true),
                Some(name.into()),
                clean(&tokens, &options),
            );
            self.bind(
                root,
                name,
                Binding {
                    item,
                    visible_in: None,
                },
            );
        }
    }

    /// Adds the items that a call stands for. False if it is to be left as it is.
    pub(super) fn add_expansion(&mut self, call: &Header, place: Place) -> Result<bool> {
        let outer = self.macros.outermost;
        let origin = outer.or(call.tokens[call.keyword_at].origin);
        let Some(origin) = origin.filter(|origin| !self.macros.unexpanded.contains(origin)) else {
            return Ok(false);
        };
        let Some(items) = self.expansion(call, place.module)? else {
            return Ok(false);
        };
        if self.depth + 16 > DEEPEST {
            return Ok(!self.macros.unexpanded.insert(origin));
        }
        self.macros.outermost = Some(origin);
        let items = with_attributes(&call.conditions(), &flatten(&items, false));
        self.nested(|loader| loader.add_items(&items, place))?;
        self.macros.outermost = outer;
        Ok(true)
    }

    fn expansion(&mut self, call: &Header, module: ModuleId) -> Result<Option<Vec<Token>>> {
        let (path, arguments) = call.call().expect("it is a call");
        let Some(callee) = self.callee(&path, module)? else {
            return Ok(None);
        };
        let (tree, home) = (&*self.tree, self.tree.crate_of(callee));
        let definition = &tree.items[callee];
        let is_sure = !definition.is_conditional
            || (!definition.header().has("cfg")
                && tree.ancestors(module).any(|up| up == definition.module));
        let rules = rules_of(tree, callee)
            .filter(|_| is_sure)
            .unwrap_or_default();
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
        Ok(expand(
            rules,
            arguments.inner(),
            &made(&home_path, &[]),
            mark,
            edition,
        ))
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
            found.retain(|found| match found.target {
                Target::Item(item) => rules_of(tree, item).is_some(),
                Target::Outside(krate) | Target::MaybeOutside(krate) => krate.is_some(),
                Target::Within(_) => false,
            });
            if let ([name], []) = (path, &found[..]) {
                for root in tree
                    .macro_crates(self.krate)
                    .map(|id| resolver.root_of(Extern::Crate(id)))
                {
                    found.extend(match resolver.module_of(root.target) {
                        Some(module) => resolver.name(module, name, None),
                        None => vec![root],
                    });
                }
            }
            let unread = found.iter().find_map(|found| match found.target {
                Target::Outside(krate) | Target::MaybeOutside(krate) => {
                    krate.filter(|&id| tree.crates[id].standing == Standing::Inlined)
                }
                _ => None,
            });
            match (unread, &found[..]) {
                (Some(krate), _) => load(self.tree, self.sources, krate)?,
                (None, [only]) => {
                    let Target::Item(item) = only.target else {
                        return Ok(None);
                    };
                    let is_sure = only
                        .route
                        .iter()
                        .all(|&step| !tree.items[step].header().has("cfg"));
                    return Ok(Some(item).filter(|_| is_sure));
                }
                _ => return Ok(None),
            }
        }
    }

    /// The names that an opaque item may define: its words, and those of the macros it may call.
    pub(super) fn possible_names(&self, item: ItemId) -> BTreeSet<Name> {
        let (mut names, mut unread) = (BTreeSet::new(), vec![item]);
        let only_names = matches!(
            self.tree.items[item].kind,
            Kind::Opaque { only_names: true }
        );
        while let Some(next) = unread.pop() {
            self.tree.items[next].tokens.each(&mut |tokens, at| {
                let is_declared = matches!(tokens.before(at, 1), "fn" | "static" | "mut" | "type");
                let is_used =
                    matches!(tokens.before(at, 1), "." | "$") || tokens.text(at + 1) == "::";
                let word = tokens
                    .word(at)
                    .filter(|_| if only_names { is_declared } else { !is_used });
                if let Some(word) = word.filter(|&word| names.insert(Name::from(word))) {
                    let roots = self.tree.roots.values().filter(|_| !only_names);
                    unread.extend(roots.filter_map(|root| root.macros.get(word)).flatten());
                }
            });
        }
        names
    }
}
