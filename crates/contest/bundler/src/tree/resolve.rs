//! Name resolution: follows names and paths through modules and imports.
//!
//! The result is an over-approximation. Where the compiler would choose one meaning by namespace or
//! by shadowing, this may return all of them.

use super::{Binding, CrateId, Extern, ItemId, Kind, ModuleId, Tree};
use crate::syntax::{GLOBAL, Name};
use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::rc::Rc;

/// What a name or a path refers to.
#[derive(Clone, Copy, PartialEq)]
pub enum Referent {
    Item(ItemId),
    /// A variant of this enum, or a member of this type.
    Within(ItemId),
    /// Something in a crate that has not been read or, for `None`, in the standard library.
    Outside(Option<CrateId>),
    /// Like `Outside`, but reached through a glob, so the name may not exist there.
    MaybeOutside(Option<CrateId>),
}

/// One meaning of a name or a path.
#[derive(Clone)]
pub struct Found {
    pub referent: Referent,
    /// The imports and modules that lead to the referent. The name resolves only if they are kept.
    pub route: BTreeSet<ItemId>,
}

/// The module from which a name is looked up, which decides what is visible. It is `None` for code
/// in another crate, which sees only public names.
pub type Viewer = Option<ModuleId>;

/// The modules and enums whose names are in a module's scope, each with the module that those names
/// must be visible to.
type Scope = Rc<[(Found, Viewer)]>;

/// Resolves names in one tree, and caches the results.
pub struct Resolver<'a> {
    tree: &'a Tree<'a>,
    /// A cache of each import's meanings. An import that is still being resolved has an empty
    /// entry, which ends a cycle of imports.
    imports: RefCell<HashMap<ItemId, Rc<[Found]>>>,
    /// A cache for the method `scopes`.
    scopes: RefCell<HashMap<(ModuleId, Viewer), Scope>>,
    /// The stack of imports that are being resolved.
    in_progress: RefCell<Vec<ItemId>>,
}

impl Found {
    pub fn at(referent: Referent) -> Found {
        Found { referent, route: BTreeSet::new() }
    }

    /// Adds these steps to the route.
    fn via(mut self, route: impl IntoIterator<Item = ItemId>) -> Found {
        self.route.extend(route);
        self
    }
}

/// Merges the entries that have the same referent, so that the work does not grow with the number
/// of routes to it.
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
        let is_same_crate = self.tree.modules[from].krate == self.tree.modules[module].krate;
        is_same_crate.then_some(from)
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

    /// Whether a path can continue after this referent. Such an item shadows a crate of the same
    /// name.
    pub fn is_container(&self, referent: Referent) -> bool {
        let Referent::Item(item) = referent else {
            return false;
        };
        let kind = &self.tree.items[item].kind;
        matches!(kind, Kind::Module(_) | Kind::Type { .. } | Kind::Alias | Kind::Trait)
    }

    /// A crate's root module or, if the crate has not been read, [`Referent::Outside`].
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
            // The module imports this name from the unread crate of the same name. `use name::name`
            // is taken to import a macro or a function, which does not hide the crate. An import of
            // the crate itself, as in `use name;`, does hide it.
            Referent::Outside(Some(id)) if Extern::Crate(id) == krate => {
                found.route.iter().all(|&step| match &self.tree.items[step].kind {
                    Kind::Import(leaf) => {
                        leaf.target().iter().filter(|segment| !segment.is_empty()).count() < 2
                    }
                    _ => true,
                })
            }
            // An import from elsewhere, such as `use std::name`, is taken to be a module.
            Referent::Outside(_) => true,
            referent => self.is_container(referent),
        };
        if own.iter().any(hides) { None } else { Some(krate) }
    }

    /// The meanings of a path that is written in the module `from`. `is_prefix` says that more
    /// could follow the path, so that it can only be a module, a type or a trait.
    pub fn path(&self, from: ModuleId, path: &[Name], is_prefix: bool) -> Vec<Found> {
        let tree = self.tree;
        let krate = tree.modules[from].krate;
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
                match start {
                    Some(start) => {
                        segments.next();
                        start
                    }
                    // Any other first segment is looked up in `from`, by the loop below.
                    None => module(from),
                }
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

    /// Resolves one segment: the meanings of `within::name`, for code in `from`.
    fn step(&self, from: ModuleId, within: Referent, name: &str, is_prefix: bool) -> Vec<Found> {
        let Some(module) = self.module_of(within) else {
            return vec![Found::at(match within {
                Referent::Item(item) => Referent::Within(item),
                other => other,
            })];
        };
        if name == "super"
            && let Some(parent) = self.tree.modules[module].parent
        {
            return vec![Found::at(Referent::Item(self.tree.modules[parent].item))];
        }
        let viewer = self.viewer(from, module);
        let mut found = self.declared(module, name, viewer);
        // For a prefix, a module or a type that is declared here shadows whatever the globs import.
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

    /// What an import or an `extern crate` refers to. For a glob, that is what it imports from.
    fn import(&self, id: ItemId) -> Rc<[Found]> {
        if let Some(known) = self.imports.borrow().get(&id) {
            return known.clone();
        }
        self.imports.borrow_mut().insert(id, [].into());
        self.in_progress.borrow_mut().push(id);
        let item = &self.tree.items[id];
        let krate = self.tree.crate_of(id);
        let found = match &item.kind {
            Kind::Import(leaf) => {
                let mut found = self.path(item.module, leaf.target(), leaf.is_container());
                if let [name] = &leaf.path[..] {
                    found.extend(self.textual_macros(krate, name));
                }
                // A name that is found nowhere must come from the standard prelude, as in
                // `use Option::None as Empty`.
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

    /// Every `macro_rules!` of this name that is in textual scope somewhere in the crate.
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

    /// The meanings of `name` in `module`, including those that its globs import.
    pub fn name(&self, module: ModuleId, name: &str, viewer: Viewer) -> Vec<Found> {
        let mut all = Vec::new();
        for (source, viewer) in self.scopes(module, viewer).iter() {
            let found = match (self.module_of(source.referent), source.referent) {
                (Some(module), _) => self.declared(module, name, *viewer),
                // A glob that imports from an enum brings only its variants.
                (None, Referent::Item(item) | Referent::Within(item)) => {
                    if let Kind::Type { variants } = &self.tree.items[item].kind
                        && !variants.iter().any(|variant| &**variant == name)
                    {
                        continue;
                    }
                    vec![Found::at(Referent::Within(item))]
                }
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

    /// The module itself, and everything that its globs import from, directly or through other
    /// globs.
    fn scopes(&self, module: ModuleId, viewer: Viewer) -> Scope {
        if let Some(known) = self.scopes.borrow().get(&(module, viewer)) {
            return known.clone();
        }
        let start = Found::at(Referent::Item(self.tree.modules[module].item));
        // A breadth-first search, in which `sources` is also the queue.
        let mut sources = vec![(start, viewer)];
        let mut seen = HashSet::new();
        let mut at = 0;
        // A glob that is still being resolved has no meanings yet, so the result cannot be cached.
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
                    // A name that comes by a glob must be visible to both the viewer and the
                    // importer, so it is looked up from their closest common ancestor.
                    let contains_importer =
                        |&up: &ModuleId| self.tree.ancestors(importer).any(|id| id == up);
                    let common = viewer
                        .and_then(|viewer| self.tree.ancestors(viewer).find(contains_importer));
                    let from = self.module_of(found.referent).map(|id| self.tree.modules[id].item);
                    let route = source.route.iter().copied().chain(from);
                    sources.push((found.clone().via(route), common));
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
