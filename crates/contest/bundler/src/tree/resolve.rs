//! Follows names through modules and imports. Where the compiler would choose one meaning by
//! shadowing, this may give them all.

use super::{Binding, CrateId, Extern, ItemId, Kind, ModuleId, Tree};
use crate::syntax::{GLOBAL, Name};
use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::rc::Rc;

#[derive(Clone, Copy, PartialEq)]
pub enum Referent {
    Item(ItemId),
    /// A variant of this enum, or a member of this type.
    Within(ItemId),
    /// In a crate that has not been read or, for `None`, in the standard library.
    Outside(Option<CrateId>),
    /// As `Outside`, but reached through a glob, so the name may not exist there.
    MaybeOutside(Option<CrateId>),
}

#[derive(Clone)]
pub struct Found {
    pub referent: Referent,
    /// The imports and modules that lead to it.
    pub route: BTreeSet<ItemId>,
}

/// The module from which a name is looked up, or `None` if that is in another crate.
pub type Viewer = Option<ModuleId>;

/// The modules and enums whose names are in a module's scope, each with the module that those names
/// must be visible to.
type Scope = Rc<[(Found, Viewer)]>;

pub struct Resolver<'a> {
    tree: &'a Tree<'a>,
    /// The meanings of each import. One that is still being followed has none yet, which ends a
    /// cycle of imports.
    imports: RefCell<HashMap<ItemId, Rc<[Found]>>>,
    scopes: RefCell<HashMap<(ModuleId, Viewer), Scope>>,
    in_progress: RefCell<Vec<ItemId>>,
}

impl Found {
    pub fn at(referent: Referent) -> Found {
        Found { referent, route: BTreeSet::new() }
    }

    fn via(mut self, route: impl IntoIterator<Item = ItemId>) -> Found {
        self.route.extend(route);
        self
    }
}

/// Merges the entries that have the same referent, so that the work does not grow with the number
/// of ways to it.
fn merged(all: impl IntoIterator<Item = Found>) -> Vec<Found> {
    let mut merged = Vec::<Found>::new();
    for found in all {
        match merged.iter_mut().find(|known| known.referent == found.referent) {
            Some(known) => known.route.extend(found.route),
            None => merged.push(found),
        }
    }
    merged
}

impl<'a> Resolver<'a> {
    pub fn new(tree: &'a Tree<'a>) -> Resolver<'a> {
        Resolver {
            tree,
            imports: RefCell::default(),
            scopes: RefCell::default(),
            in_progress: RefCell::default(),
        }
    }

    /// The viewer for code in `from` that looks into `module`.
    pub fn viewer(&self, from: ModuleId, module: ModuleId) -> Viewer {
        Some(from).filter(|_| self.tree.modules[from].krate == self.tree.modules[module].krate)
    }

    pub fn module_of(&self, referent: Referent) -> Option<ModuleId> {
        match referent {
            Referent::Item(item) => match self.tree.items[item].kind {
                Kind::Module(module) => Some(module),
                _ => None,
            },
            _ => None,
        }
    }

    /// Whether a path can go on from this referent, so that it hides a crate of the same name.
    pub fn is_container(&self, referent: Referent) -> bool {
        let Referent::Item(item) = referent else {
            return false;
        };
        let kind = &self.tree.items[item].kind;
        matches!(kind, Kind::Module(_) | Kind::Type { .. } | Kind::Alias | Kind::Trait)
    }

    pub fn root_of(&self, krate: Extern) -> Found {
        Found::at(match krate {
            Extern::Crate(id) if self.tree.roots.contains_key(&id) => {
                Referent::Item(self.tree.root(id).item)
            }
            Extern::Crate(id) => Referent::Outside(Some(id)),
            Extern::Standard => Referent::Outside(None),
        })
    }

    /// The crate that a path's first segment names in this module, unless an item there hides it.
    pub fn crate_named(&self, module: ModuleId, name: &str) -> Option<Extern> {
        let here = &self.tree.modules[module];
        let krate = self.tree.global(here.krate, name)?;
        let own = self.declared(module, name, Some(module));
        let hides = |found: &Found| match found.referent {
            // `use name::name` imports a macro or a function, but `use std::name` a module.
            Referent::Outside(Some(id)) if Extern::Crate(id) == krate => {
                found.route.iter().all(|&step| match &self.tree.items[step].kind {
                    Kind::Import(leaf) => {
                        leaf.target().iter().filter(|s| !s.is_empty()).count() < 2
                    }
                    _ => true,
                })
            }
            Referent::Outside(_) => true,
            referent => self.is_container(referent),
        };
        Some(krate).filter(|_| !own.iter().any(hides))
    }

    /// What a path means in a module. If `is_prefix`, it can only be a module or a type.
    pub fn path(&self, from: ModuleId, path: &[Name], is_prefix: bool) -> Vec<Found> {
        let (tree, krate) = (self.tree, self.tree.modules[from].krate);
        let module = |id: ModuleId| vec![Found::at(Referent::Item(tree.modules[id].item))];
        let mut segments = path.iter().map(|name| name.trim_start_matches("r#")).peekable();
        let mut found = match segments.peek().copied().unwrap_or_default() {
            GLOBAL => {
                let global = tree.global(krate, segments.nth(1).unwrap_or_default());
                vec![self.root_of(global.unwrap_or(Extern::Standard))]
            }
            name => {
                let root = self.crate_named(from, name).map(|global| vec![self.root_of(global)]);
                let start = match name {
                    "crate" | "$crate" => Some(module(tree.roots[&krate].module)),
                    "self" => Some(module(from)),
                    _ => root,
                };
                segments.next_if(|_| start.is_some());
                start.unwrap_or_else(|| module(from))
            }
        };
        while let Some(name) = segments.next() {
            let is_prefix = is_prefix || segments.peek().is_some();
            found = merged(found.into_iter().flat_map(|before| {
                let next = self.step(from, before.referent, name, is_prefix);
                let passed = self.module_of(before.referent).map(|id| tree.modules[id].item);
                let route = move || before.route.clone().into_iter().chain(passed);
                next.into_iter().map(move |found| found.via(route()))
            }));
        }
        found
    }

    fn step(&self, from: ModuleId, within: Referent, name: &str, is_prefix: bool) -> Vec<Found> {
        let Some(module) = self.module_of(within) else {
            return vec![Found::at(match within {
                Referent::Item(item) => Referent::Within(item),
                other => other,
            })];
        };
        if let (Some(parent), "super") = (self.tree.modules[module].parent, name) {
            return vec![Found::at(Referent::Item(self.tree.modules[parent].item))];
        }
        let viewer = self.viewer(from, module);
        let mut found = self.declared(module, name, viewer);
        if !is_prefix || !found.iter().any(|found| self.is_container(found.referent)) {
            found = self.name(module, name, viewer);
        }
        found.retain(|found| match found.referent {
            Referent::Item(item) if is_prefix => {
                let is_opaque = matches!(self.tree.items[item].kind, Kind::Opaque(_));
                is_opaque || self.is_container(found.referent)
            }
            _ => true,
        });
        found
    }

    /// What an import stands for; for a glob, what it imports from.
    fn import(&self, id: ItemId) -> Rc<[Found]> {
        if let Some(known) = self.imports.borrow().get(&id) {
            return known.clone();
        }
        self.imports.borrow_mut().insert(id, [].into());
        self.in_progress.borrow_mut().push(id);
        let (item, krate) = (&self.tree.items[id], self.tree.crate_of(id));
        let found = match &item.kind {
            Kind::Import(leaf) => {
                let mut found = self.path(item.module, leaf.target(), leaf.is_container());
                if let [name] = &leaf.path[..] {
                    found.extend(self.textual_macros(krate, name));
                }
                // All that is left is the standard prelude, as in `use Option::None as Empty`.
                if found.is_empty() {
                    found.push(Found::at(Referent::Outside(None)));
                }
                found
            }
            Kind::ExternCrate(declaration) => {
                let declared = self.tree.declared_crate(krate, &declaration.real);
                declared.iter().map(|&krate| self.root_of(krate)).collect()
            }
            _ => Vec::new(),
        };
        self.in_progress.borrow_mut().pop();
        let found: Rc<[Found]> = found.into_iter().map(|found| found.via([id])).collect();
        self.imports.borrow_mut().insert(id, found.clone());
        found
    }

    /// Every `macro_rules!` of this name that some part of the crate finds by its place.
    pub fn textual_macros(&self, krate: CrateId, name: &str) -> impl Iterator<Item = Found> {
        let macros = self.tree.roots[&krate].macros.get(name).into_iter().flatten();
        macros.map(|&item| Found::at(Referent::Item(item)))
    }

    fn is_visible(&self, viewer: Viewer, binding: &Binding) -> bool {
        let is_inside =
            |scope| viewer.is_some_and(|id| self.tree.ancestors(id).any(|up| up == scope));
        binding.visible_in.is_none_or(is_inside)
    }

    /// The meanings that a module gives a name without any glob.
    fn declared(&self, module: ModuleId, name: &str, viewer: Viewer) -> Vec<Found> {
        let bindings = self.tree.modules[module].names.get(name).into_iter().flatten();
        let meanings = |&Binding { item, .. }| match self.tree.items[item].kind {
            Kind::Import(_) | Kind::ExternCrate(_) => self.import(item).to_vec(),
            _ => vec![Found::at(Referent::Item(item))],
        };
        bindings.filter(|binding| self.is_visible(viewer, binding)).flat_map(meanings).collect()
    }

    /// What `name` means in `module`.
    pub fn name(&self, module: ModuleId, name: &str, viewer: Viewer) -> Vec<Found> {
        let mut all = Vec::new();
        for (source, viewer) in self.scopes(module, viewer).iter() {
            let found = match (self.module_of(source.referent), source.referent) {
                (Some(module), _) => self.declared(module, name, *viewer),
                (None, Referent::Item(item) | Referent::Within(item)) => match &self.tree.items
                    [item]
                    .kind
                {
                    Kind::Type { variants } if !variants.iter().any(|v| &**v == name) => continue,
                    _ => vec![Found::at(Referent::Within(item))],
                },
                (None, Referent::Outside(krate) | Referent::MaybeOutside(krate)) => {
                    vec![Found::at(Referent::MaybeOutside(krate))]
                }
            };
            all.extend(found.into_iter().map(|found| found.via(source.route.iter().copied())));
        }
        merged(all)
    }

    /// Every name that is in scope in `module`, as far as the tree knows.
    pub fn names_in(&self, module: ModuleId, viewer: Viewer) -> BTreeSet<&'a str> {
        let sources = self.scopes(module, viewer);
        let modules = sources.iter().filter_map(|(source, _)| self.module_of(source.referent));
        let names = modules.flat_map(|module| self.tree.modules[module].names.keys());
        names.map(|name| &**name).collect()
    }

    /// The module, and all that its globs lead to.
    fn scopes(&self, module: ModuleId, viewer: Viewer) -> Scope {
        if let Some(known) = self.scopes.borrow().get(&(module, viewer)) {
            return known.clone();
        }
        let start = Found::at(Referent::Item(self.tree.modules[module].item));
        let (mut sources, mut seen, mut at) = (vec![(start, viewer)], HashSet::new(), 0);
        let mut is_complete = true;
        while let Some((source, viewer)) = sources.get(at).cloned() {
            at += 1;
            let Some(importer) = self.module_of(source.referent) else {
                continue;
            };
            for glob in &self.tree.modules[importer].globs {
                if !self.is_visible(viewer, glob) || !seen.insert((glob.item, viewer)) {
                    continue;
                }
                is_complete &= !self.in_progress.borrow().contains(&glob.item);
                for found in self.import(glob.item).iter() {
                    // A name that comes by a glob must be visible to the importer too.
                    let around = |&up: &ModuleId| self.tree.ancestors(importer).any(|id| id == up);
                    let both = viewer.and_then(|viewer| self.tree.ancestors(viewer).find(around));
                    let from = self.module_of(found.referent).map(|id| self.tree.modules[id].item);
                    let route = source.route.iter().copied().chain(from);
                    sources.push((found.clone().via(route), both));
                }
            }
        }
        let sources: Scope = sources.into();
        if is_complete {
            self.scopes.borrow_mut().insert((module, viewer), sources.clone());
        }
        sources
    }
}
