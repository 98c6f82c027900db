//! Keeps the items that are needed although no path names them: impls, the members of traits and
//! impls, and items that the linker uses.
//!
//! When the search first reaches a crate, such items are registered as [`Pending`], each with the
//! items that must be kept before it can be of use. Whenever the worklist is empty,
//! `keep_ready_items` keeps those whose needs are met.

use super::Search;
use super::expansions::with_reachable_rules;
use crate::syntax::{Header, ImplHeader, Path, Token, Tokens, starts_impl, type_paths};
use crate::tree::{CrateId, CrateKind, Defines, ItemId, Kind, ModuleId, Referent, SOLUTION};

const MAX_ALIAS_DEPTH: usize = 16;

/// Conditions that must all be met. Each is a list of items, and is met once any of them is kept.
type Needs = Vec<Vec<ItemId>>;

/// An item that is kept once its crate has code in the bundle and its needs are met.
pub struct Pending {
    item: ItemId,
    needs: Needs,
    /// Whether kept code must also use the item's name as a method or an associated item.
    by_name: bool,
}

impl Search<'_> {
    /// Registers each item of a library that may be needed although no path names it.
    pub(super) fn register_crate(&mut self, krate: CrateId) {
        if krate == SOLUTION {
            return;
        }
        let tree = self.tree;
        let modules = tree.modules.values().filter(|module| module.krate == krate);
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

    /// Registers a [`Pending`] item.
    fn keep_when(&mut self, item: ItemId, needs: Needs, by_name: bool) {
        self.pending.push(Pending { item, needs, by_name });
    }

    /// Registers the members of a trait or of an inherent impl. A member with a name is kept only
    /// if code uses that name, or if it is conditional and a namesake is kept.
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

    /// Registers a trait's impl and its members. A member is kept if the impl is, and if the trait
    /// keeps the member of that name. Where the trait's member is not known, the impl is enough.
    fn register_trait_impl(&mut self, id: ItemId, of_trait: &Path, needs: Needs) {
        let items = &self.tree.items;
        let traits = self.resolve_items(items[id].module, of_trait).unwrap_or_default();
        self.keep_when(id, needs, false);
        for &member in &items[id].members {
            let declared = traits.iter().flat_map(|&owner| &items[owner].members).copied();
            let declared: Vec<_> =
                declared.filter(|&other| items[other].name == items[member].name).collect();
            let needs = [vec![id], declared].into_iter().filter(|any| !any.is_empty());
            self.keep_when(member, needs.collect(), false);
        }
    }

    /// Registers a function or a constant for the sake of each impl in its body. Such an impl takes
    /// effect even if the function is never called.
    fn register_inner_impls(&mut self, id: ItemId) {
        let tree = self.tree;
        let item = &tree.items[id];
        let krate = tree.crate_of(id);
        // An impl for a type or a trait that the body itself declares cannot matter outside it.
        let is_local = |path: &Path| {
            let declares =
                |before: &str| matches!(before, "struct" | "enum" | "union" | "trait" | "mod");
            item.tokens.anywhere(&mut |tokens, at| {
                *tokens.text(at) == *path[0] && declares(tokens.before(at, 1))
            })
        };
        // A macro that the function calls may make such an impl too. Published crates do that only
        // in a `const _`.
        let bodies = if tree.crates[krate].is_published && item.name.is_some() {
            vec![&item.tokens[..]]
        } else {
            with_reachable_rules(tree, id)
        };
        for body in bodies {
            body.visit_all(&mut |tokens: &[Token], at| {
                if !starts_impl(tokens, at) {
                    return;
                }
                let header = ImplHeader::of(&tokens[at + 1..]);
                if !header.heads.iter().chain(&header.arguments).any(is_local) {
                    self.keep_when(id, self.impl_needs(item.module, &header), false);
                }
            });
        }
    }

    /// The items that a path may mean, if it certainly means one of them, and otherwise `None`.
    ///
    /// The list is empty for a path into a library that has not been read. Kept code does not name
    /// that library, so a need with this list is never met.
    fn resolve_items(&self, module: ModuleId, path: &Path) -> Option<Vec<ItemId>> {
        let mut found = self.resolver.path(module, path, true);
        found.retain(|found| !matches!(found.referent, Referent::MaybeOutside(_)));
        if found.is_empty() {
            return None;
        }
        let mut items = Vec::new();
        for meaning in found {
            match meaning.referent {
                Referent::Item(item) => items.push(item),
                Referent::Outside(Some(krate))
                    if self.tree.crates[krate].kind != CrateKind::Provided => {}
                _ => return None,
            }
        }
        Some(items)
    }

    /// The types and traits that must be kept before an impl can be of use: its trait, its type and
    /// their generic arguments.
    ///
    /// A generic argument is not required if it is an empty marker type, or if the impl is
    /// inherent. In those cases the compiler may infer the argument from the impl itself.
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

    /// A need for each of these paths that certainly names a type or a trait, looking through
    /// aliases. `depth` counts the aliases so far, which ends a cycle of them.
    fn path_needs(&self, module: ModuleId, paths: &[Path], depth: usize) -> Needs {
        let mut needs = Vec::new();
        for items in paths.iter().filter_map(|path| self.resolve_items(module, path)) {
            let kind = |&item: &ItemId| &self.tree.items[item].kind;
            if items.iter().all(|item| matches!(kind(item), Kind::Type { .. } | Kind::Trait)) {
                needs.push(items);
            } else if let [alias] = items[..]
                && matches!(kind(&alias), Kind::Alias)
                && depth < MAX_ALIAS_DEPTH
            {
                let alias = &self.tree.items[alias];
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

    /// Keeps each pending item that is ready. The others stay pending.
    pub(super) fn keep_ready_items(&mut self) {
        for pending in std::mem::take(&mut self.pending) {
            if self.is_ready(&pending) {
                self.keep(pending.item);
            } else if !self.kept.has(pending.item) {
                self.pending.push(pending);
            }
        }
    }

    fn is_ready(&self, pending: &Pending) -> bool {
        let krate = self.tree.crate_of(pending.item);
        self.crates_with_code.contains(&krate)
            && pending.needs.iter().all(|any| any.iter().any(|&item| self.kept.has(item)))
            && (!pending.by_name || self.is_name_used(pending, krate))
    }

    /// Whether kept code may use the pending item's name as a member's. `krate` is the item's own.
    fn is_name_used(&self, pending: &Pending, krate: CrateId) -> bool {
        let Some(name) = &self.tree.items[pending.item].name else {
            return false;
        };
        let mut owners = pending.needs.iter().flatten();
        if owners.any(|&owner| self.may_be_used_on_judge(owner)) {
            // The compiler here cannot report the uses of such an owner, so any word counts.
            self.member_words.contains(name)
        } else {
            self.used_members.get(&krate).is_some_and(|used| used.contains(name))
        }
    }
}
