//! Follows the words of one kept item, and keeps what they refer to.
//!
//! Take a solution, and a library `shapes` that has a module `round`:
//!
//! ```text
//! use shapes::round::*;
//! fn main() { area!(Circle::unit()) }
//! ```
//!
//! Its [`Mentions`] are single words, each with a position: `shapes`, `area` and `Circle` come
//! first in a path, `round` and `unit` come later, and `unit` may be a member. The words are looked
//! up until a fixpoint, since resolving one word can add modules in which to look for the others:
//!
//! 1. `shapes` is a crate, so its root is *opened*: later words are now looked for there.
//! 2. That finds `round`. A glob imports from it, so it becomes a *scope*: first words are now
//!    looked for there too.
//! 3. That finds `Circle` and `area`, which are kept. `area` is a macro, so the words of its rules
//!    join the solution's, and `$crate` among them opens the root of its crate.
//! 4. A pass that adds no word and no module ends the search.
//!
//! `unit` is noted as a member's name, so that `unnamed.rs` keeps each method of that name whose
//! type is kept. `Circle` goes on the worklist, and is followed later.
//!
//! *Conditional* code is under a `cfg` that only the judge's compiler can decide. An *opaque* item
//! is a macro call that was not expanded, or a block of foreign items.

use super::mentions::{Mentions, Position, Usage};
use super::{Prelude, Search};
use crate::syntax::{GLOBAL, Leaf, Name, is_standard_macro};
use crate::tree::{CrateId, Defines, Extern, Found, ItemId, Kind, ModuleId, Referent, SOLUTION};
use cargo_metadata::Edition;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

/// The item that is being followed, together with the macros that it calls.
pub struct Unit {
    pub item: ItemId,
    pub module: ModuleId,
    krate: CrateId,
    pub mentions: Mentions,
    /// The modules in which a path's first word is looked up: the item's own module, and those that
    /// its globs import from.
    pub scopes: BTreeSet<ModuleId>,
    /// The modules in which a path's later words are looked up: every module that one of the unit's
    /// words may name.
    opened: BTreeSet<ModuleId>,
    /// The modules among `opened` that a conditional import leads to.
    pub alternatives: BTreeSet<ModuleId>,
    /// The macros that it calls, each with whether the call is conditional.
    macros: BTreeSet<(ItemId, bool)>,
    /// What the solution's imports resolve to. It is empty for a library's item.
    pub imported: Vec<Found>,
}

impl Unit {
    /// Adds a module that a word names. If a glob may import from it, it also becomes a scope.
    fn open(&mut self, module: ModuleId, usage: Usage) {
        self.opened.insert(module);
        if usage.contains(Usage::GLOB) || self.mentions.has_macro_built_glob {
            self.scopes.insert(module);
        }
    }
}

impl Search<'_> {
    /// Keeps everything that this item may refer to.
    pub(super) fn follow(&mut self, id: ItemId) {
        let tree = self.tree;
        let item = &tree.items[id];
        let krate = tree.crate_of(id);
        // The words in a macro's rules are resolved where it is called, so `follow_macro` adds them
        // to each caller.
        if matches!(item.kind, Kind::Macro { .. }) {
            return;
        }
        let mut unit = Unit {
            item: id,
            module: item.module,
            krate,
            mentions: Mentions::of(item, &tree.options),
            scopes: [item.module].into(),
            opened: BTreeSet::new(),
            alternatives: BTreeSet::new(),
            macros: BTreeSet::new(),
            imported: Vec::new(),
        };
        // In edition 2015, the paths of imports start at the crate's root.
        if tree.crates[krate].edition == Edition::E2015 {
            unit.scopes.insert(tree.roots[&krate].module);
        }
        let mut previous = None;
        loop {
            self.follow_imports(&mut unit);
            let words = unit.mentions.words.clone();
            // The sets of modules only grow, so their sizes show whether they have changed.
            let sizes = (unit.scopes.len(), unit.opened.len() + unit.alternatives.len());
            let state = (words, sizes);
            if previous.as_ref() == Some(&state) {
                break;
            }
            let (words, _) = &state;
            for ((name, position), &usage) in words {
                self.follow_word(&mut unit, name, *position, usage);
            }
            previous = Some(state);
        }
        self.keep_traits(&unit);
        self.keep_reported_uses(&unit);
        if krate != SOLUTION {
            self.kept.bare_calls.extend(unit.mentions.bare_calls);
        }
    }

    /// Follows the solution's imports. If the code uses an imported name, the words of the import's
    /// path are added to its mentions. Every import also keeps at least a stub of its target, so
    /// that it compiles.
    fn follow_imports(&mut self, unit: &mut Unit) {
        self.mark_conditional_words(unit);
        unit.imported.clear();
        for (leaf, extra) in unit.mentions.imports.clone() {
            let [as_first, as_later] = [Position::First, Position::Later]
                .map(|position| unit.mentions.words.get(&(leaf.name().into(), position)).copied());
            // In `use name::name`, the path's own first word is not a use of the imported name.
            let is_own_root = leaf.path.len() > 1
                && &*leaf.path[0] == leaf.name()
                && as_first == Some(Usage::PREFIX);
            if !is_own_root
                && let Some(usage) = as_first.into_iter().chain(as_later).reduce(Usage::union)
            {
                unit.mentions.note_path(leaf.target(), usage, (usage | extra) & Usage::CONDITIONAL);
            }
            for found in self.imported_by(unit, &leaf) {
                match self.resolver.module_of(found.referent) {
                    Some(module) => {
                        self.keep_found(&found);
                        unit.open(module, Usage::PREFIX);
                    }
                    None if leaf.is_container() => self.keep_found(&found),
                    None => self.keep_as_stub(&found),
                }
                unit.imported.push(found);
            }
        }
    }

    /// What one of the solution's imports may stand for.
    fn imported_by(&mut self, unit: &Unit, leaf: &Leaf) -> Vec<Found> {
        let path = leaf.target();
        let first = path.iter().find(|name| &***name != GLOBAL).map_or("", |name| name);
        if let Some(global) = self.tree.global(unit.krate, first) {
            self.add_prelude(unit.module, &first.into(), Prelude::Crate(global));
            return self.resolver.path(unit.module, path, leaf.is_container());
        }
        // The path starts from another import, or from one of the solution's own modules.
        let name = path.last().map_or("", |name| name.trim_start_matches("r#"));
        unit.opened.iter().flat_map(|&module| self.resolver.name(module, name, None)).collect()
    }

    /// Looks up one word, and keeps each meaning that fits the way in which the word is used.
    fn follow_word(&mut self, unit: &mut Unit, name: &Name, position: Position, usage: Usage) {
        let tree = self.tree;
        let found = match (&**name, position) {
            (_, Position::Member) => {
                self.member_words.insert(name.clone());
                if self.uses.is_none() || usage.contains(Usage::CONDITIONAL) {
                    self.note_used_member(unit.krate, name);
                }
                return;
            }
            ("crate", _) => return unit.open(tree.roots[&unit.krate].module, usage),
            ("self", _) if usage.contains(Usage::PREFIX) => return unit.open(unit.module, usage),
            ("super", _) => {
                for ancestor in tree.ancestors(unit.module) {
                    unit.open(ancestor, usage);
                }
                return;
            }
            (_, Position::First) => self.look_up_first_word(unit, name, usage),
            (_, Position::Later) => self.look_up(unit, &unit.opened, name),
            (_, Position::Global) => match tree.global(unit.krate, name) {
                Some(global) => vec![self.resolver.root_of(global)],
                None => self.look_up(unit, &unit.scopes, name),
            },
        };
        let alternatives = self.alternatives(unit, name, &found, usage);
        for found in found {
            let is_alternative = alternatives.contains(&found.referent);
            let mut usage = usage;
            if is_alternative {
                usage |= Usage::CONDITIONAL;
            }
            if !self.can_mean(unit, found.referent, usage) {
                continue;
            }
            self.keep_found(&found);
            match (found.referent, self.kind(found.referent)) {
                (_, Some(&Kind::Module(module))) => {
                    unit.open(module, usage);
                    if is_alternative {
                        unit.alternatives.insert(module);
                    }
                }
                (Referent::Item(id), Some(Kind::Macro { .. })) => {
                    self.follow_macro(unit, id, usage)
                }
                // The word names a macro that an opaque call may define. That macro's rules may
                // contain any word of the call, or of the macros that the call reaches.
                (Referent::Item(id), Some(Kind::Opaque(Defines::Macros)))
                    if usage.contains(Usage::MACRO) =>
                {
                    for id in tree.with_reachable_macros(id) {
                        self.follow_macro(unit, id, usage);
                    }
                }
                // The item is kept although the compiler did not see this code use it.
                (Referent::Item(id), _) if !self.may_use(unit, id) => self.note_used_on_judge(id),
                _ => {}
            }
        }
    }

    /// Every meaning that the name has in any of these modules.
    pub(super) fn look_up(
        &self,
        unit: &Unit,
        modules: &BTreeSet<ModuleId>,
        name: &str,
    ) -> Vec<Found> {
        let meanings =
            |&module| self.resolver.name(module, name, self.resolver.viewer(unit.module, module));
        modules.iter().flat_map(meanings).collect()
    }

    /// The meanings of a path's first word: items in scope, a crate, or macros. If the word relies
    /// on Cargo's prelude, this notes that the bundle must import it.
    fn look_up_first_word(&mut self, unit: &Unit, name: &Name, usage: Usage) -> Vec<Found> {
        let mut found = self.look_up(unit, &unit.scopes, name);
        if let Some(krate) = self.resolver.crate_named(unit.module, name)
            && usage.contains(Usage::PREFIX)
        {
            let own = self.resolver.name(unit.module, name, Some(unit.module));
            // A macro call at a library's root may be what declares the crate there.
            let root = &self.tree.roots[&unit.krate];
            let is_declared = unit.module == root.module
                && root.extern_crates.iter().any(|declaration| declaration.name == *name);
            let is_in_module = |found: &Found| match self.kind(found.referent) {
                Some(Kind::Opaque(_)) => is_declared,
                _ => self.resolver.is_container(found.referent),
            };
            if !own.iter().any(is_in_module) {
                self.add_prelude(unit.module, name, Prelude::Crate(krate));
            }
            found.push(self.resolver.root_of(krate));
        }
        if usage.contains(Usage::MACRO) {
            found.extend(self.macros_named(unit, name, usage));
        }
        found
    }

    /// The macros that a bare name may mean without an import: one that is defined above it, or one
    /// from a `#[macro_use]` crate.
    fn macros_named(&mut self, unit: &Unit, name: &Name, usage: Usage) -> Vec<Found> {
        let tree = self.tree;
        let usage = usage & (Usage::MACRO | Usage::CONDITIONAL);
        let is_macro =
            |found: &Found| matches!(self.kind(found.referent), Some(Kind::Macro { .. }));
        let is_imported =
            self.resolver.name(unit.module, name, Some(unit.module)).iter().any(is_macro);
        let by_path = self.can_use_exported_copy(unit.krate, name);
        let mut found = Vec::new();
        if !by_path {
            found.extend(self.resolver.textual_macros(unit.krate, name));
        }
        for krate in tree.macro_crates(unit.krate).chain(by_path.then_some(unit.krate)) {
            let root = self.resolver.root_of(Extern::Crate(krate));
            let Some(module) = self.resolver.module_of(root.referent) else {
                found.push(root);
                continue;
            };
            for meaning in self.resolver.name(module, name, None) {
                match (meaning.referent, self.kind(meaning.referent)) {
                    (_, Some(Kind::Module(_) | Kind::Value)) => continue,
                    (Referent::Item(id), Some(Kind::Macro { .. }))
                        if !is_imported && self.can_mean(unit, meaning.referent, usage) =>
                    {
                        self.add_prelude(unit.module, name, Prelude::Macro(id));
                    }
                    _ => {}
                }
                found.push(meaning);
            }
        }
        found
    }

    /// Whether a crate's calls of its own macro can use the exported copy. A `#[macro_export]`
    /// macro is two items: one in textual scope, and one at the crate's root. If the second will
    /// do, the bundle needs only that one, and a module that also imports it does not find two.
    fn can_use_exported_copy(&self, krate: CrateId, name: &str) -> bool {
        let macros = self.tree.roots[&krate].macros.get(name).map_or(&[][..], Vec::as_slice);
        let has_identical_export = |&id: &ItemId| {
            matches!(self.tree.items[id].kind, Kind::Macro { has_identical_export: true, .. })
        };
        !macros.is_empty() && macros.iter().all(has_identical_export) && !is_standard_macro(name)
    }

    /// Notes that the bundle must import this name into the module. Bare rustc already has `std`
    /// and `core` in scope.
    fn add_prelude(&mut self, module: ModuleId, name: &Name, meaning: Prelude) {
        if !matches!(&**name, "std" | "core") {
            let names: &mut BTreeMap<_, _> = self.kept.preludes.entry(module).or_default();
            names.entry(name.clone()).or_default().insert(meaning);
        }
    }

    /// Whether a word that is used in this way can mean the referent.
    pub(super) fn can_mean(&self, unit: &Unit, referent: Referent, usage: Usage) -> bool {
        let (item, fitting_usages) = match referent {
            Referent::Outside(_) | Referent::MaybeOutside(_) => return true,
            Referent::Within(item) => (item, Usage::ANY),
            Referent::Item(item) => match self.tree.items[item].kind {
                Kind::Opaque(_) => return true,
                Kind::Module(_) => return usage.contains(Usage::PREFIX),
                Kind::ProcMacro => {
                    return usage.contains(Usage::MACRO)
                        && !unit.mentions.arguments.contains(self.name_of(item));
                }
                Kind::Macro { .. } => (item, Usage::MACRO),
                Kind::Value | Kind::Linked => (item, Usage::PLAIN),
                _ => (item, Usage::PLAIN | Usage::PREFIX),
            },
        };
        let is_opaque = matches!(self.tree.items[item].kind, Kind::Opaque(_));
        usage.intersects(fitting_usages)
            && (usage.contains(Usage::CONDITIONAL) || is_opaque || self.may_use(unit, item))
    }

    /// The item's name, or `""` if it has none.
    pub(super) fn name_of(&self, item: ItemId) -> &str {
        self.tree.items[item].name.as_deref().unwrap_or_default()
    }

    /// Adds the words in a macro's rules to the unit that calls it.
    fn follow_macro(&mut self, unit: &mut Unit, id: ItemId, usage: Usage) {
        let tree = self.tree;
        let item = &tree.items[id];
        let is_conditional = usage.contains(Usage::CONDITIONAL) || item.is_conditional;
        if is_conditional {
            self.kept.conditional_macros.insert(id);
        }
        if !unit.macros.insert((id, is_conditional)) {
            return;
        }
        let rules = self
            .macro_mentions
            .entry(id)
            .or_insert_with(|| Rc::new(Mentions::of(item, &tree.options)));
        let rules = Rc::clone(rules);
        let extra = if is_conditional { Usage::CONDITIONAL } else { Usage::empty() };
        unit.mentions.absorb(&rules, extra);
        if let Some(&usage) = rules.words.get(&("$crate".into(), Position::First)) {
            unit.open(tree.roots[&tree.crate_of(id)].module, usage);
        }
        // Unlike `$crate`, a bare `crate` means the caller's crate, so `emit` needs the callers.
        let bare_crate = rules.words.get(&("crate".into(), Position::First));
        if bare_crate.is_some_and(|usage| usage.contains(Usage::PREFIX)) && item.is_exported_macro()
        {
            self.kept.callers.entry(id).or_default().insert(unit.module);
        }
    }
}
