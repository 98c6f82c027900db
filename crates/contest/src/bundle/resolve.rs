//! Follows a path through modules and imports. Where the compiler would pick one meaning by
//! shadowing, this gives them all.

use super::crates::CrateId;
use super::import::{GLOBAL, HOME, Leaf};
use super::mentions::Usage;
use super::tree::{ImportId, ItemId, Kind, ModuleId, Node, Tree, Visibility};
use std::cell::RefCell;
use std::collections::{BTreeSet, HashSet};

/// Where a path is written. Inside a macro, `home` is the crate that `$crate` stands for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Scope {
    pub module: ModuleId,
    pub home: CrateId,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Target {
    Module(ModuleId),
    Item(ItemId),
    /// Something that is not in the tree: the standard library, or what a macro defines.
    Outside,
}

/// What a path needs in order to resolve, besides its target.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Step {
    Node(Node),
    /// The name of another crate, used in this module.
    Extern(ModuleId, String),
}

#[derive(Clone)]
pub struct Found {
    pub target: Target,
    pub steps: Vec<Step>,
    /// How many segments are left over. They name members of the target.
    pub rest: usize,
}

impl Found {
    fn at(target: Target) -> Found {
        Found {
            target,
            steps: Vec::new(),
            rest: 0,
        }
    }

    fn after(mut self, steps: impl IntoIterator<Item = Step>) -> Found {
        self.steps.extend(steps);
        self
    }
}

pub struct Resolver<'a> {
    tree: &'a Tree,
    /// What each glob imports from, by import.
    sources: Vec<Vec<Found>>,
    /// The imports being followed, none of which can lead through itself.
    following: RefCell<Vec<ImportId>>,
}

impl<'a> Resolver<'a> {
    pub fn new(tree: &'a Tree) -> Resolver<'a> {
        let mut resolver = Resolver {
            tree,
            sources: vec![Vec::new(); tree.imports.len()],
            following: RefCell::default(),
        };
        // One glob's path may lead through another, so go on until none finds more.
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for &(glob, _) in tree.modules.iter().flat_map(|module| &module.globs) {
                let found = resolver.import(glob);
                let is_new = |new: &Found| {
                    resolver.sources[glob]
                        .iter()
                        .all(|old| old.target != new.target)
                };
                let new: Vec<_> = found.into_iter().filter(is_new).collect();
                changed |= !new.is_empty();
                resolver.sources[glob].extend(new);
            }
        }
        resolver
    }

    pub fn scope(&self, module: ModuleId) -> Scope {
        let home = self.tree.modules[module].krate;
        Scope { module, home }
    }

    /// What an import stands for; for a glob, what it imports from.
    pub fn import(&self, id: ImportId) -> Vec<Found> {
        if self.following.borrow().contains(&id) {
            return Vec::new();
        }
        let import = &self.tree.imports[id];
        self.following.borrow_mut().push(id);
        let usage = Usage::of(&import.leaf);
        let found = self.path(self.scope(import.module), &import.leaf.path(), usage);
        self.following.borrow_mut().pop();
        found
            .into_iter()
            .map(|found| Found { rest: 0, ..found }.after([Step::Node(Node::Import(id))]))
            .collect()
    }

    pub fn path(&self, scope: Scope, path: &[String], usage: Usage) -> Vec<Found> {
        let (mut found, start) = self.first_segment(scope, path, usage);
        for (at, name) in path.iter().enumerate().skip(start) {
            let usage = if at + 1 == path.len() {
                usage
            } else {
                Usage::Prefix
            };
            let step = |before: Found| match before.target {
                Target::Module(module) => {
                    let mut inside = match self.tree.modules[module].parent {
                        Some(parent) if name == "super" => vec![Found::at(Target::Module(parent))],
                        _ => self.name(module, name, usage),
                    };
                    if inside.is_empty() {
                        inside.push(Found::at(Target::Outside));
                    }
                    let steps = before
                        .steps
                        .into_iter()
                        .chain([Step::Node(Node::Module(module))]);
                    inside
                        .into_iter()
                        .map(|found| found.after(steps.clone()))
                        .collect()
                }
                _ => vec![Found {
                    rest: before.rest + 1,
                    ..before
                }],
            };
            found = found.into_iter().flat_map(step).collect();
        }
        found
    }

    /// What the path starts from, and how many segments that takes.
    fn first_segment(&self, scope: Scope, path: &[String], usage: Usage) -> (Vec<Found>, usize) {
        let here = &self.tree.modules[scope.module];
        let module = |id| vec![Found::at(Target::Module(id))];
        let name = path[0].as_str();
        let found = match name {
            GLOBAL => {
                return (
                    self.global(scope.home, path.get(1).map_or("", |name| name)),
                    2,
                );
            }
            HOME => module(self.tree.roots[&scope.home].module),
            "crate" => module(self.tree.roots[&here.krate].module),
            "self" => module(scope.module),
            // At a crate's root, it can only be in a module inside a function.
            "super" => module(here.parent.unwrap_or(scope.module)),
            _ => {
                let usage = if path.len() > 1 { Usage::Prefix } else { usage };
                let mut found = self.name(scope.module, name, usage);
                if matches!(usage, Usage::Macro | Usage::Import) {
                    found.extend(
                        self.textual_macros(scope, name)
                            .map(|item| Found::at(Target::Item(item))),
                    );
                }
                if matches!(usage, Usage::Prefix | Usage::Import)
                    && !self.shadows_crate(scope.module, name, &found)
                {
                    let step = self
                        .extern_crate(here.krate, name)
                        .map(|_| Step::Extern(scope.module, name.into()));
                    if step.is_some() || found.is_empty() {
                        found.extend(
                            self.global(here.krate, name)
                                .into_iter()
                                .map(|found| found.after(step.clone())),
                        );
                    }
                }
                found
            }
        };
        (found, 1)
    }

    /// Whether one of these meanings surely hides a crate of the same name.
    fn shadows_crate(&self, module: ModuleId, name: &str, found: &[Found]) -> bool {
        found.iter().any(|found| match found.target {
            Target::Outside => self.tree.modules[module].names.contains_key(name),
            target => self.fits(target, Usage::Prefix),
        })
    }

    /// The import that would make `name`, a crate that `krate` knows, resolve without Cargo.
    pub fn extern_crate(&self, krate: CrateId, name: &str) -> Option<Leaf> {
        let declared = self.tree.roots[&krate]
            .extern_crates
            .get(name)
            .map(String::as_str);
        let real = declared.or(self.tree.crates[krate]
            .dependencies
            .contains_key(name)
            .then_some(name))?;
        Some(Leaf::of_crate(real, Some(name.into())))
            .filter(|_| real != name || !matches!(name, "std" | "core"))
    }

    /// What `::name` means in a crate.
    fn global(&self, krate: CrateId, name: &str) -> Vec<Found> {
        let root = &self.tree.roots[&krate];
        let real = root.extern_crates.get(name).map_or(name, |real| real);
        let dependency = self.tree.crates[krate].dependencies.get(real);
        let dependency = dependency.or((real == "self").then_some(&krate));
        let root = dependency.and_then(|dependency| self.tree.roots.get(dependency));
        vec![Found::at(
            root.map_or(Target::Outside, |root| Target::Module(root.module)),
        )]
    }

    /// The macros that a bare `name!` could be without any import.
    fn textual_macros(&self, scope: Scope, name: &str) -> impl Iterator<Item = ItemId> {
        let roots = [self.tree.modules[scope.module].krate, scope.home]
            .map(|krate| &self.tree.roots[&krate]);
        let own = roots
            .into_iter()
            .filter_map(move |root| root.macros.get(name))
            .flatten()
            .copied();
        let used = roots
            .into_iter()
            .flat_map(|root| &root.macro_use)
            .filter_map(|krate| self.tree.roots.get(krate));
        let used = used.flat_map(move |root| self.name(root.module, name, Usage::Macro));
        own.chain(used.filter_map(|found| match found.target {
            Target::Item(item) => Some(item),
            _ => None,
        }))
    }

    /// What `name` means in `module`.
    pub fn name(&self, module: ModuleId, name: &str, usage: Usage) -> Vec<Found> {
        let mut found = Vec::new();
        self.visit_scope(module, &mut |source, sight, steps| {
            let steps = || steps.iter().cloned();
            let module = match source {
                Target::Module(module) => &self.tree.modules[module],
                Target::Item(item) => {
                    return match &self.tree.items[item].kind {
                        Kind::Type { variants }
                            if !variants.iter().any(|variant| variant == name) => {}
                        _ => found.push(Found::at(source).after(steps())),
                    };
                }
                Target::Outside => return found.push(Found::at(source).after(steps())),
            };
            for &(node, _) in module
                .names
                .get(name)
                .into_iter()
                .flatten()
                .filter(|entry| entry.1 <= sight)
            {
                let meanings = match node {
                    Node::Module(id) => vec![Found::at(Target::Module(id))],
                    Node::Item(id) => vec![Found::at(Target::Item(id))],
                    Node::Import(id) => self.import(id),
                };
                let fitting = meanings
                    .into_iter()
                    .filter(|found| self.fits(found.target, usage));
                found.extend(fitting.map(|found| found.after(steps())));
            }
            if module.has_unknown_names {
                found.push(Found::at(Target::Outside).after(steps()));
            }
        });
        found
    }

    /// Every name that is in scope in `module`, as far as the tree knows.
    pub fn names_in(&self, module: ModuleId) -> BTreeSet<&'a str> {
        let mut names = BTreeSet::new();
        self.visit_scope(module, &mut |source, sight, _| {
            if let Target::Module(source) = source {
                let all = self.tree.modules[source].names.iter();
                let visible =
                    all.filter(|(_, entries)| entries.iter().any(|entry| entry.1 <= sight));
                names.extend(visible.map(|(name, _)| name.as_str()));
            }
        });
        names
    }

    /// [`Self::visit`], as code inside the module sees it.
    fn visit_scope(&self, module: ModuleId, each: &mut dyn FnMut(Target, Visibility, &[Step])) {
        self.visit(module, Visibility::Private, &[], &mut HashSet::new(), each);
    }

    /// Calls `each` on the module and on all that its globs lead to, with how much of it the
    /// importer sees and the steps that lead there.
    fn visit(
        &self,
        module: ModuleId,
        sight: Visibility,
        steps: &[Step],
        seen: &mut HashSet<(ModuleId, Visibility)>,
        each: &mut dyn FnMut(Target, Visibility, &[Step]),
    ) {
        if !seen.insert((module, sight)) {
            return;
        }
        each(Target::Module(module), sight, steps);
        let here = &self.tree.modules[module];
        for &(glob, _) in here.globs.iter().filter(|glob| glob.1 <= sight) {
            for source in &self.sources[glob] {
                let mut steps = [steps, &source.steps].concat();
                let Target::Module(from) = source.target else {
                    each(source.target, sight, &steps);
                    continue;
                };
                let view = if self.tree.ancestors(module).any(|up| up == from) {
                    Visibility::Private
                } else if self.tree.modules[from].krate == here.krate {
                    Visibility::Crate
                } else {
                    Visibility::Public
                };
                steps.push(Step::Node(Node::Module(from)));
                self.visit(from, view.min(sight), &steps, seen, each);
            }
        }
    }

    /// Whether the target is in the namespace that this usage looks in.
    fn fits(&self, target: Target, usage: Usage) -> bool {
        let kind = match target {
            Target::Item(item) => &self.tree.items[item].kind,
            Target::Module(_) => return matches!(usage, Usage::Import | Usage::Prefix),
            Target::Outside => return true,
        };
        match (kind, usage) {
            (_, Usage::Import) | (Kind::ProcMacro, Usage::Plain | Usage::Macro) => true,
            (Kind::Macro { .. } | Kind::ProcMacro, _) => usage == Usage::Macro,
            (Kind::Value, _) => usage == Usage::Plain,
            _ => usage != Usage::Macro,
        }
    }
}
