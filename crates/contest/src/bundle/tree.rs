//! The solution and its libraries as modules of items, each of which can be kept or dropped.

use super::crates::{Crate, CrateId};
use super::import::{Leaf, Path};
use super::mentions::Mentions;
use proc_macro2::TokenStream;
use std::collections::BTreeMap;

pub type ModuleId = usize;
pub type ItemId = usize;
pub type ImportId = usize;

#[derive(Default)]
pub struct Tree {
    pub crates: Vec<Crate>,
    /// For each crate that some code names. The others are not read.
    pub roots: BTreeMap<CrateId, Root>,
    pub modules: Vec<Module>,
    pub items: Vec<Item>,
    pub imports: Vec<Import>,
}

#[derive(Default)]
pub struct Root {
    pub module: ModuleId,
    /// Every `macro_rules!` of the crate, wherever it stands.
    pub macros: BTreeMap<String, Vec<ItemId>>,
    /// Whether one of them calls a macro that it is given by name.
    pub takes_macros: bool,
    /// The crates of `#[macro_use] extern crate`.
    pub macro_use: Vec<CrateId>,
    /// What `extern crate real as name` makes known in every module, by name.
    pub extern_crates: BTreeMap<String, String>,
}

#[derive(Default)]
pub struct Module {
    pub krate: CrateId,
    pub parent: Option<ModuleId>,
    /// Everything before the braces.
    pub head: TokenStream,
    /// In source order, on which the scope of macros depends.
    pub contents: Vec<Node>,
    pub names: BTreeMap<String, Vec<(Node, Visibility)>>,
    pub globs: Vec<(ImportId, Visibility)>,
    /// A macro call in it may define names that are not in `names`.
    pub has_unknown_names: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Node {
    Module(ModuleId),
    Item(ItemId),
    Import(ImportId),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Visibility {
    Public,
    Crate,
    Private,
}

pub struct Import {
    pub module: ModuleId,
    /// The attributes and visibility.
    pub head: TokenStream,
    pub leaf: Leaf,
}

pub struct Item {
    pub module: ModuleId,
    pub kind: Kind,
    pub name: Option<String>,
    /// The whole item; for one with `parts`, what comes before the braces.
    pub tokens: TokenStream,
    pub parts: Option<Vec<ItemId>>,
    pub mentions: Mentions,
}

pub enum Kind {
    /// A function, constant or static.
    Value,
    /// A struct or union, or an enum with its variants.
    Type {
        variants: Vec<String>,
    },
    Alias {
        of: Vec<Path>,
    },
    /// Its parts are its members.
    Trait,
    /// Its parts are its members. `subjects` are the trait and types that it is about.
    Impl {
        of_trait: Option<Path>,
        subjects: Vec<Path>,
    },
    /// Its parts are its rules: all but a last one that matches anything, then that one.
    /// `openings` are the literal tokens that the former start with.
    Macro {
        exported: bool,
        openings: Vec<String>,
    },
    /// A macro call that stands for items: those named after it, and impls about these subjects.
    Expansion {
        impls: Vec<Vec<Path>>,
    },
    ProcMacro,
    /// Has an effect without being named, or may have.
    Unconditional,
    /// A member or rule of another item. A member without a name goes wherever its owner goes.
    Part,
}

impl Tree {
    pub fn bind(&mut self, module: ModuleId, name: &str, node: Node, visibility: Visibility) {
        let name = super::tokens::plain(name).into();
        self.modules[module]
            .names
            .entry(name)
            .or_default()
            .push((node, visibility));
    }

    pub fn crate_of(&self, item: ItemId) -> CrateId {
        self.modules[self.items[item].module].krate
    }

    pub fn parts(&self, item: ItemId) -> &[ItemId] {
        self.items[item].parts.as_deref().unwrap_or_default()
    }

    /// The module, its parent, and so on up to the crate's root.
    pub fn ancestors(&self, module: ModuleId) -> impl Iterator<Item = ModuleId> {
        std::iter::successors(Some(module), |&module| self.modules[module].parent)
    }

    /// The crate's `#[macro_export]` macros.
    pub fn exported_macros(&self, krate: CrateId) -> impl Iterator<Item = (&str, ItemId)> {
        let macros = self
            .roots
            .get(&krate)
            .into_iter()
            .flat_map(|root| &root.macros);
        let all =
            macros.flat_map(|(name, items)| items.iter().map(move |&item| (name.as_str(), item)));
        all.filter(|&(_, item)| matches!(self.items[item].kind, Kind::Macro { exported: true, .. }))
    }
}
