//! Marks what the solution can reach.
//!
//! Paths are resolved. Methods cannot be, so a member stays if any kept code uses its name.
//! Dropping something that is needed must be a compile error and never another behaviour, so:
//!
//! - an impl stays whenever its trait and types do, whether or not anything seems to use it;
//! - a member leaves a trait's impl only if it leaves the trait too;
//! - of a macro's rules only the last can go, since no call could fall through to another.

use super::crates::{CrateId, SOLUTION};
use super::import::Path;
use super::mentions::{MacroCall, Usage};
use super::resolve::{Found, Resolver, Scope, Step, Target};
use super::tree::{ItemId, Kind, ModuleId, Node, Tree};
use crate::workspace::is_published;
use anyhow::{Result, bail};
use std::collections::{BTreeSet, HashSet};

#[derive(Clone, Copy, PartialEq)]
pub enum Care {
    Tight,
    /// For macros that hide what they need: keeps every rule, and unpublished crates whole.
    Generous,
}

pub struct Kept<'a> {
    pub resolver: Resolver<'a>,
    /// The names of other crates that each module uses.
    pub externs: BTreeSet<(ModuleId, String)>,
    nodes: HashSet<Node>,
    tree: &'a Tree,
    care: Care,
    /// By crate, the member names used by code that can see that crate.
    members: Vec<HashSet<String>>,
    /// Code whose mentions are yet to be followed. A macro's are, in each scope that calls it.
    unread: Vec<(ItemId, Scope)>,
    read: HashSet<(ItemId, Scope)>,
    /// Modules whose traits have been looked at, and those traits, until a member is used.
    opened: HashSet<ModuleId>,
    traits_in_scope: Vec<(ItemId, Found)>,
    waiting: Vec<Waiting>,
}

/// An item that nothing names. It is kept once each of `needs` has a kept item, and `member` is used.
struct Waiting {
    item: ItemId,
    needs: Vec<Vec<ItemId>>,
    member: Option<(CrateId, String)>,
}

impl<'a> Kept<'a> {
    pub fn find(tree: &'a Tree, care: Care) -> Result<Kept<'a>> {
        let mut kept = Kept {
            resolver: Resolver::new(tree),
            externs: BTreeSet::new(),
            nodes: HashSet::new(),
            tree,
            care,
            members: vec![HashSet::new(); tree.crates.len()],
            unread: Vec::new(),
            read: HashSet::new(),
            opened: HashSet::new(),
            traits_in_scope: Vec::new(),
            waiting: Vec::new(),
        };
        kept.keep(Node::Module(tree.roots[&SOLUTION].module));
        let mut before = 0;
        while kept.nodes.len() > before {
            while let Some((item, scope)) = kept.unread.pop() {
                kept.follow(item, scope);
            }
            before = kept.nodes.len();
            kept.wake();
        }
        kept.check()?;
        Ok(kept)
    }

    pub fn has(&self, node: Node) -> bool {
        self.nodes.contains(&node)
    }

    /// The libraries that are in the bundle.
    pub fn crates(&self) -> impl Iterator<Item = CrateId> {
        let kept = self
            .tree
            .roots
            .iter()
            .filter(|(_, root)| self.has(Node::Module(root.module)));
        kept.map(|(&krate, _)| krate)
            .filter(|&krate| krate != SOLUTION)
    }

    fn keep(&mut self, node: Node) {
        if !self.nodes.insert(node) {
            return;
        }
        let tree = self.tree;
        match node {
            Node::Import(id) => self.keep(Node::Module(tree.imports[id].module)),
            Node::Module(id) => match tree.modules[id].parent {
                Some(parent) => self.keep(Node::Module(parent)),
                None => self.enter(tree.modules[id].krate),
            },
            Node::Item(id) => {
                let item = &tree.items[id];
                self.keep(Node::Module(item.module));
                if !matches!(item.kind, Kind::Macro { .. }) {
                    self.read_later(id, self.resolver.scope(item.module));
                } else if let [rules, catch_all] = *tree.parts(id) {
                    // A macro that is imported but never called still needs a rule.
                    let rule = if tree.items[rules].tokens.is_empty() {
                        catch_all
                    } else {
                        rules
                    };
                    self.nodes.insert(Node::Item(rule));
                }
            }
        }
    }

    /// Takes in a crate that kept code has reached.
    fn enter(&mut self, krate: CrateId) {
        let tree = self.tree;
        let whole = krate == SOLUTION
            || (self.care == Care::Generous && !is_published(&tree.crates[krate].package));
        let modules = tree.modules.iter().filter(|module| module.krate == krate);
        for &node in modules.flat_map(|module| &module.contents) {
            match node {
                Node::Item(item) => self.enlist(item, whole),
                Node::Import(id) if whole => {
                    let glob = tree.imports[id].leaf.is_glob();
                    self.resolver
                        .import(id)
                        .into_iter()
                        .for_each(|found| self.reach(found));
                    if glob {
                        self.open(tree.imports[id].module);
                    }
                }
                _ => {}
            }
            if whole {
                self.keep(node);
            }
        }
    }

    /// Sets down when an item and its members are needed, other than by being named.
    fn enlist(&mut self, id: ItemId, whole: bool) {
        let (tree, krate) = (self.tree, self.tree.crate_of(id));
        let item = &tree.items[id];
        let wait = |item, needs, member| Waiting {
            item,
            needs,
            member,
        };
        let (needs, owner) = match &item.kind {
            Kind::Unconditional => return self.waiting.push(wait(id, Vec::new(), None)),
            Kind::Expansion { impls } => {
                for subjects in impls {
                    self.waiting
                        .push(wait(id, self.needs(item.module, subjects, 0), None));
                }
                return;
            }
            Kind::Trait => (vec![vec![id]], Some(id)),
            Kind::Impl {
                of_trait: None,
                subjects,
            } => (self.needs(item.module, subjects, 0), Some(id)),
            Kind::Impl {
                of_trait: Some(path),
                subjects,
            } => {
                self.waiting
                    .push(wait(id, self.needs(item.module, subjects, 0), None));
                let owner = self
                    .items_at(item.module, path)
                    .filter(|items| items.len() == 1);
                (vec![vec![id]], owner.map(|items| items[0]))
            }
            _ => return,
        };
        for &part in tree.parts(id) {
            let name = &tree.items[part].name;
            let declares = |&owner: &ItemId| {
                tree.parts(owner)
                    .iter()
                    .any(|&part| tree.items[part].name == *name)
            };
            let member = owner
                .filter(declares)
                .map(|owner| tree.crate_of(owner))
                .zip(name.clone());
            if let Some(name) = name.as_ref().filter(|_| whole || owner.is_none()) {
                // A member that stays whatever its name needs that name in its trait.
                self.use_member(krate, name);
            }
            self.waiting.push(wait(id, needs.clone(), member.clone()));
            self.waiting.push(wait(part, needs.clone(), member));
        }
    }

    /// The items that a path surely means one of.
    fn items_at(&self, module: ModuleId, path: &Path) -> Option<Vec<ItemId>> {
        let found = self
            .resolver
            .path(self.resolver.scope(module), path, Usage::Prefix);
        let item = |found: Found| match found.target {
            Target::Item(item) if found.rest == 0 => Some(item),
            _ => None,
        };
        let items: BTreeSet<_> = found.into_iter().map(item).collect::<Option<_>>()?;
        (!items.is_empty()).then(|| items.into_iter().collect())
    }

    /// The types and traits behind these paths, looking through aliases.
    fn needs(&self, module: ModuleId, paths: &[Path], depth: usize) -> Vec<Vec<ItemId>> {
        let mut needs = Vec::new();
        for items in paths.iter().filter_map(|path| self.items_at(module, path)) {
            let kind = |&item: &ItemId| &self.tree.items[item].kind;
            if items
                .iter()
                .all(|item| matches!(kind(item), Kind::Type { .. } | Kind::Trait))
            {
                needs.push(items);
            } else if let ([alias], Kind::Alias { of }, ..16) = (&items[..], kind(&items[0]), depth)
            {
                needs.extend(self.needs(self.tree.items[*alias].module, of, depth + 1));
            }
        }
        needs
    }

    fn wake(&mut self) {
        for waiting in std::mem::take(&mut self.waiting) {
            let met = |any: &Vec<ItemId>| any.iter().any(|&item| self.has(Node::Item(item)));
            let used = |(krate, name): &(CrateId, String)| self.members[*krate].contains(name);
            if waiting.needs.iter().all(met) && waiting.member.as_ref().is_none_or(used) {
                self.keep(Node::Item(waiting.item));
            } else {
                self.waiting.push(waiting);
            }
        }
        for (id, found) in std::mem::take(&mut self.traits_in_scope) {
            let used = &self.members[self.tree.crate_of(id)];
            let may_be_used = |&part: &ItemId| {
                let part = &self.tree.items[part];
                part.name
                    .as_ref()
                    .map_or(!part.mentions.calls.is_empty(), |name| used.contains(name))
            };
            if self.tree.parts(id).iter().any(may_be_used) {
                self.reach(found);
            } else {
                self.traits_in_scope.push((id, found));
            }
        }
    }

    fn read_later(&mut self, item: ItemId, scope: Scope) {
        if self.read.insert((item, scope)) {
            self.unread.push((item, scope));
        }
    }

    /// Keeps all that an item mentions.
    fn follow(&mut self, item: ItemId, scope: Scope) {
        let mentions = &self.tree.items[item].mentions;
        let krate = self.tree.modules[scope.module].krate;
        self.open(scope.module);
        mentions
            .members
            .iter()
            .for_each(|name| self.use_member(krate, name));
        for (path, usage) in &mentions.paths {
            for found in self.resolver.path(scope, path, *usage) {
                path[path.len() - found.rest..]
                    .iter()
                    .for_each(|name| self.use_member(krate, name));
                if let (Target::Module(module), Usage::Prefix) = (found.target, usage) {
                    self.open(module);
                }
                self.reach(found);
            }
        }
        mentions
            .calls
            .iter()
            .for_each(|call| self.call(call, scope));
    }

    fn call(&mut self, call: &MacroCall, scope: Scope) {
        for found in self.resolver.path(scope, &call.path, Usage::Macro) {
            let target = found.target;
            self.reach(found);
            let Target::Item(id) = target else { continue };
            let Kind::Macro { openings, .. } = &self.tree.items[id].kind else {
                continue;
            };
            let spoken_for = call
                .opening
                .as_ref()
                .is_some_and(|opening| openings.contains(opening));
            let rules = if spoken_for && self.care == Care::Tight {
                1
            } else {
                2
            };
            for &rule in &self.tree.parts(id)[..rules] {
                self.nodes.insert(Node::Item(rule));
                self.read_later(
                    rule,
                    Scope {
                        home: self.tree.crate_of(id),
                        ..scope
                    },
                );
            }
            for word in &call.words {
                self.use_member(self.tree.modules[scope.module].krate, word);
                if self.tree.roots[&self.tree.crate_of(id)].takes_macros {
                    self.call(
                        &MacroCall {
                            path: vec![word.clone()],
                            opening: None,
                            words: Vec::new(),
                        },
                        scope,
                    );
                }
            }
        }
    }

    fn use_member(&mut self, krate: CrateId, name: &str) {
        if self.members[krate].insert(name.into()) {
            for &dependency in self.tree.crates[krate].dependencies.values() {
                self.use_member(dependency, name);
            }
        }
    }

    /// A trait is used by being in scope, without being named. One from outside the tree cannot
    /// be told from a type, so any import that is spelt like one stays.
    fn open(&mut self, module: ModuleId) {
        if !self.opened.insert(module) {
            return;
        }
        let names = self.resolver.names_in(module).into_iter();
        let traits = names.filter(|name| *name == "_" || name.starts_with(char::is_uppercase));
        // No item has the empty name, so that finds just the globs that may hold anything.
        for name in traits.chain([""]) {
            for found in self.resolver.name(module, name, Usage::Prefix) {
                match found.target {
                    Target::Outside => self.reach(found),
                    Target::Item(id) if matches!(self.tree.items[id].kind, Kind::Trait) => {
                        self.traits_in_scope.push((id, found));
                    }
                    _ => {}
                }
            }
        }
    }

    fn reach(&mut self, found: Found) {
        for step in found.steps {
            match step {
                Step::Node(node) => self.keep(node),
                Step::Extern(module, name) => _ = self.externs.insert((module, name)),
            }
        }
        match found.target {
            Target::Module(id) => self.keep(Node::Module(id)),
            Target::Item(id) => self.keep(Node::Item(id)),
            Target::Outside => {}
        }
    }

    /// Refuses kept code that cannot work in a single file.
    fn check(&self) -> Result<()> {
        let kept = || {
            self.tree
                .items
                .iter()
                .enumerate()
                .filter(|(id, _)| self.has(Node::Item(*id)))
        };
        for krate in self.crates().map(|krate| &self.tree.crates[krate]) {
            if let Some(obstacle) = krate.obstacle() {
                let macros = kept().filter(|(_, item)| {
                    matches!(item.kind, Kind::ProcMacro) && krate.is_proc_macro
                });
                let names: String = macros
                    .flat_map(|(_, item)| &item.name)
                    .map(|name| format!(" (`{name}`)"))
                    .collect();
                bail!("cannot inline {}{names}: it {obstacle}", krate.package.name);
            }
        }
        for (id, item) in kept() {
            let mut called = item
                .mentions
                .calls
                .iter()
                .filter_map(|call| call.path.last());
            if let Some(name) =
                called.find(|name| matches!(&name[..], "include" | "include_str" | "include_bytes"))
            {
                let krate = &self.tree.crates[self.tree.crate_of(id)].package.name;
                bail!(
                    "{krate} uses `{name}!`, but a judge has no other file: paste its contents in"
                );
            }
        }
        Ok(())
    }
}
