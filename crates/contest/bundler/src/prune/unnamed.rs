//! What is needed although no path leads to it: impls, members, and what the linker uses.

use super::Search;
use crate::syntax::{Header, ImplHeader, Path, Token, Tokens, starts_impl, type_paths};
use crate::tree::{CrateId, CrateKind, Defines, ItemId, Kind, ModuleId, Referent, SOLUTION};

/// Conditions that must all be met. Each is a list of items, and is met once any of them is kept.
type Needs = Vec<Vec<ItemId>>;

/// An item that is kept once its crate has code in the bundle and its needs are met.
pub struct Pending {
    item: ItemId,
    needs: Needs,
    /// Whether some code must also use its name as a member's.
    by_name: bool,
}

impl Search<'_> {
    /// Notes the conditions under which each item of a crate is needed although no path names it.
    pub(super) fn register_crate(&mut self, krate: CrateId) {
        let tree = self.tree;
        let modules =
            tree.modules.values().filter(|module| module.krate == krate && krate != SOLUTION);
        for &id in modules.flat_map(|module| &module.contents) {
            let item = &tree.items[id];
            match &item.kind {
                Kind::Linked => self.keep(id),
                Kind::Opaque(Defines::Items | Defines::Macros) => {
                    self.keep_when(id, Vec::new(), false)
                }
                Kind::Opaque(Defines::Named(impls)) => {
                    for head in impls {
                        let header = ImplHeader::of(&head[Header::of(head).keyword_at + 1..]);
                        self.keep_when(id, self.impl_needs(item.module, &header), false);
                    }
                }
                Kind::Value => self.register_inner_impls(id),
                Kind::Trait => self.register_members(id, vec![vec![id]]),
                Kind::Impl if self.trimming.dropped.contains(&id) => {}
                Kind::Impl => {
                    let header = item.impl_header();
                    let needs = self.impl_needs(item.module, &header);
                    match header.of_trait {
                        Some(path) => self.register_trait_impl(id, &path, needs),
                        None => self.register_members(id, needs),
                    }
                }
                _ => {}
            }
        }
    }

    fn keep_when(&mut self, item: ItemId, needs: Needs, by_name: bool) {
        self.pending.push(Pending { item, needs, by_name });
    }

    fn register_members(&mut self, owner: ItemId, needs: Needs) {
        let items = &self.tree.items;
        for &member in &items[owner].members {
            self.keep_when(member, needs.clone(), items[member].name.is_some());
            self.register_inner_impls(member);
            if let Some(namesakes) = self.namesakes(member) {
                self.keep_when(member, [needs.clone(), vec![namesakes]].concat(), false);
            }
        }
    }

    fn register_trait_impl(&mut self, id: ItemId, of_trait: &Path, needs: Needs) {
        let items = &self.tree.items;
        let traits = self.resolve_items(items[id].module, of_trait).unwrap_or_default();
        self.keep_when(id, needs, false);
        for &member in &items[id].members {
            let declared = traits.iter().flat_map(|&owner| &items[owner].members).copied();
            let declared: Vec<_> =
                declared.filter(|&it| items[it].name == items[member].name).collect();
            let needs = [vec![id], declared].into_iter().filter(|any| !any.is_empty());
            self.keep_when(member, needs.collect(), false);
        }
    }

    /// Keeps a function for the sake of an impl in its body, which takes effect even if the
    /// function is never called.
    fn register_inner_impls(&mut self, id: ItemId) {
        let (tree, item, krate) = (self.tree, &self.tree.items[id], self.tree.crate_of(id));
        let is_local = |path: &Path| {
            let declares =
                |before: &str| matches!(before, "struct" | "enum" | "union" | "trait" | "mod");
            item.tokens.anywhere(&mut |tokens, at| {
                *tokens.text(at) == *path[0] && declares(tokens.before(at, 1))
            })
        };
        // A macro that the function calls may make such an impl too. Published crates do that only
        // in a `const _`.
        let bodies = match tree.crates[krate].is_published && item.name.is_some() {
            true => vec![id],
            false => tree.with_reachable_macros(id),
        };
        for body in bodies.into_iter().map(|id| &tree.items[id].tokens) {
            body.each(&mut |tokens: &[Token], at| {
                let header = starts_impl(tokens, at).then(|| ImplHeader::of(&tokens[at + 1..]));
                let is_shared = |header: &ImplHeader| {
                    !header.heads.iter().chain(&header.arguments).any(is_local)
                };
                if let Some(header) = header.filter(is_shared) {
                    self.keep_when(id, self.impl_needs(item.module, &header), false);
                }
            });
        }
    }

    /// The items of which a path certainly means one, or `None` if that is not known. The list is
    /// empty for a path into a crate that kept code does not name.
    fn resolve_items(&self, module: ModuleId, path: &Path) -> Option<Vec<ItemId>> {
        let mut found = self.resolver.path(module, path, true);
        found.retain(|found| !matches!(found.referent, Referent::MaybeOutside(_)));
        let meaning = |referent| match referent {
            Referent::Item(item) => Some(Some(item)),
            Referent::Outside(Some(krate)) => {
                (self.tree.crates[krate].kind != CrateKind::Provided).then_some(None)
            }
            _ => None,
        };
        let meanings: Vec<_> =
            found.iter().map(|found| meaning(found.referent)).collect::<Option<_>>()?;
        (!meanings.is_empty()).then(|| meanings.into_iter().flatten().collect())
    }

    /// The types and traits that must be kept before an impl can be of use. The compiler may infer
    /// a generic argument from the impl itself if it is an empty marker type, or if the impl is
    /// inherent. So those arguments are not required.
    fn impl_needs(&self, module: ModuleId, header: &ImplHeader) -> Needs {
        let is_marker = |&id: &ItemId| {
            let item = &self.tree.items[id];
            let after_name = item.header().after_name();
            matches!(item.kind, Kind::Type { .. })
                && after_name.len() == 1
                && after_name.inner(0).is_empty()
        };
        let mut needs = self.path_needs(module, &header.arguments, 0);
        needs.retain(|any| header.of_trait.is_some() && !any.iter().any(is_marker));
        [needs, self.path_needs(module, &header.heads, 0)].concat()
    }

    /// The types and traits behind these paths, looking through aliases.
    fn path_needs(&self, module: ModuleId, paths: &[Path], depth: usize) -> Needs {
        let mut needs = Vec::new();
        for items in paths.iter().filter_map(|path| self.resolve_items(module, path)) {
            let kind = |&item: &ItemId| &self.tree.items[item].kind;
            if items.iter().all(|item| matches!(kind(item), Kind::Type { .. } | Kind::Trait)) {
                needs.push(items);
            } else if let ([alias], Kind::Alias, ..16) = (&items[..], kind(&items[0]), depth) {
                let alias = &self.tree.items[*alias];
                let equals = (0..alias.tokens.len()).rfind(|&at| alias.tokens.text(at) == "=");
                let (generics, meaning) =
                    alias.tokens.split_at(equals.unwrap_or(alias.tokens.len()));
                // Code can use the type without naming the alias, so its generic arguments may be
                // inferred. Only the outermost type is required.
                let start = alias.tokens.len() - alias.header().after_name().len();
                let mut outermost = type_paths(meaning, generics.get(start..).unwrap_or_default());
                outermost.truncate(1);
                needs.extend(self.path_needs(alias.module, &outermost, depth + 1));
            }
        }
        needs
    }

    pub(super) fn keep_ready_items(&mut self) {
        for pending in std::mem::take(&mut self.pending) {
            let (krate, name) =
                (self.tree.crate_of(pending.item), &self.tree.items[pending.item].name);
            let is_used = || {
                let mut owners = pending.needs.iter().flatten();
                let used = match owners.any(|&owner| self.may_be_used_on_judge(owner)) {
                    true => Some(&self.member_words),
                    false => self.used_members.get(&krate),
                };
                name.as_ref().zip(used).is_some_and(|(name, used)| used.contains(name))
            };
            if self.crates_with_code.contains(&krate)
                && pending.needs.iter().all(|any| any.iter().any(|&item| self.kept.has(item)))
                && (!pending.by_name || is_used())
            {
                self.keep(pending.item);
            } else if !self.kept.has(pending.item) {
                self.pending.push(pending);
            }
        }
    }
}
