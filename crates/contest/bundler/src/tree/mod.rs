//! The solution and its libraries as modules of items, each of which can be kept or dropped.
//!
//! `load` builds the [`Tree`], and `prune` decides which of its items are *kept* in the bundle.

mod cfg;
mod externs;
mod graph;
mod resolve;

pub use cfg::{Condition, Options, is_built_by_macro, is_switched_off, tests_platform};
pub use externs::Extern;
pub use graph::{Crate, CrateId, CrateKind, Graph, MAX_CRATE_BYTES, SOLUTION, Script};
pub use resolve::{Found, Referent, Resolver, Viewer};

use super::syntax::{
    ExternCrate, File, Header, ImplHeader, Leaf, Name, Origin, Token, Tokens, is_standard_macro,
    use_tree,
};

use cargo_metadata::Edition;
use la_arena::{Arena, Idx, RawIdx};
use std::{collections::BTreeMap, rc::Rc};

pub type ModuleId = Idx<Module>;
pub type ItemId = Idx<Item>;

/// Every crate that has been read so far. Modules, items and files refer to each other by index.
#[derive(Clone)]
pub struct Tree<'a> {
    pub crates: &'a Graph,
    /// The `cfg` options that the judge sets, and no others.
    pub options: Options,
    /// The root of each crate that has been read. A crate is read only once kept code needs it.
    pub roots: BTreeMap<CrateId, Root>,
    pub modules: Arena<Module>,
    pub items: Arena<Item>,
    pub files: Arena<File>,
}

/// A crate's root module, and what applies to the whole crate.
#[derive(Clone)]
pub struct Root {
    pub module: ModuleId,
    /// By name, the `macro_rules!` items that are in textual scope somewhere in the crate, and the
    /// unexpanded calls that may define such macros.
    pub macros: BTreeMap<Name, Vec<ItemId>>,
    /// The `extern crate` declarations that are at the crate's root, or that a macro may put there.
    /// They apply in all of the crate's modules.
    pub extern_crates: Vec<ExternCrate>,
    /// Whether the crate's build script links a native library.
    pub links_a_library: bool,
    /// The texts of the crate's licences, or `None` if the crate is the user's own.
    pub licence: Option<Vec<String>>,
}

#[derive(Clone)]
pub struct Module {
    pub krate: CrateId,
    pub parent: Option<ModuleId>,
    /// The item that stands for this module.
    pub item: ItemId,
    /// Its items, in the order of the source, since the scope of a macro depends on that.
    pub contents: Vec<ItemId>,
    /// The names that it declares or imports. One name may have several bindings, in different
    /// namespaces or under different `cfg`s.
    pub names: BTreeMap<Name, Vec<Binding>>,
    /// Its glob imports.
    pub globs: Vec<Binding>,
}

/// An item that brings names into a module, with its visibility.
#[derive(Clone, Copy)]
pub struct Binding {
    pub item: ItemId,
    /// The module within which it is visible, or `None` if it is public.
    pub visible_in: Option<ModuleId>,
}

/// The smallest piece of code that can be kept or dropped.
#[derive(Clone)]
pub struct Item {
    pub module: ModuleId,
    pub kind: Kind,
    pub name: Option<Name>,
    /// Usually all of the item's tokens. A module, a trait or an impl has only those before its
    /// braces. An import has those up to `use`, and a crate's root has only its attributes.
    pub tokens: Rc<[Token]>,
    /// The associated items, if this is a trait or an impl.
    pub members: Vec<ItemId>,
    /// Whether it is under a `cfg` that only the judge's compiler can decide, such as `windows`.
    pub is_conditional: bool,
}

#[derive(Clone)]
pub enum Kind {
    /// All of the author's program, which is never pruned.
    Solution,
    Module(ModuleId),
    /// One path of a `use` declaration.
    Import(Leaf),
    ExternCrate(ExternCrate),
    /// A function, a constant or a static.
    Value,
    /// A function or a static that the linker or the runtime uses, though no code names it.
    Linked,
    /// A struct, a union or an enum.
    Type {
        variants: Vec<Name>,
    },
    Alias,
    Trait,
    Impl,
    /// A member of a trait or an impl. One without a name, such as a macro call, is kept whenever
    /// its owner is.
    Member {
        owner: ItemId,
    },
    /// A `macro_rules!`. A `#[macro_export]` macro is two items: one in textual scope, and an
    /// exported copy at the crate's root.
    Macro {
        rules: Rc<[Token]>,
        /// Whether this is the exported copy.
        exported: bool,
        /// Whether the macro is exported, and both copies have the same rules once their `cfg`s are
        /// evaluated.
        has_identical_export: bool,
    },
    ProcMacro,
    /// A macro call that is not expanded, or a block of foreign items. Any of its words may be a
    /// name that it defines.
    Opaque(Defines),
}

/// The most that an opaque item may define.
#[derive(Clone)]
pub enum Defines {
    /// Only items with known names, and the impls that have these headers.
    Named(Vec<Rc<[Token]>>),
    /// Any items, so it is kept whenever any code of its crate is.
    Items,
    /// Any items, and macros too.
    Macros,
}

impl Item {
    pub fn header(&self) -> Header<'_> {
        Header::of(&self.tokens)
    }

    /// The rules, if it is a `macro_rules!`.
    pub fn rules(&self) -> Option<&[Token]> {
        match &self.kind {
            Kind::Macro { rules, .. } => Some(rules),
            _ => None,
        }
    }

    /// The header of this item, which must be an impl.
    pub fn impl_header(&self) -> ImplHeader {
        ImplHeader::of(&self.tokens[self.header().keyword_at + 1..])
    }

    pub fn is_exported_macro(&self) -> bool {
        matches!(self.kind, Kind::Macro { exported: true, .. })
    }

    /// Whether it is anything but a module, an import or an `extern crate`.
    pub fn is_code(&self) -> bool {
        !matches!(self.kind, Kind::Module(_) | Kind::Import(_) | Kind::ExternCrate(_))
    }
}

impl<'a> Tree<'a> {
    pub fn new(crates: &'a Graph, options: Options) -> Tree<'a> {
        Tree {
            crates,
            options,
            roots: BTreeMap::new(),
            modules: Arena::new(),
            items: Arena::new(),
            files: Arena::new(),
        }
    }

    /// Adds a module, whose item is not yet among its parent's contents.
    pub fn add_module(&mut self, krate: CrateId, parent: Option<ModuleId>) -> ModuleId {
        let id = Idx::from_raw(RawIdx::from(self.modules.len() as u32));
        let item = self.items.alloc(Item {
            module: parent.unwrap_or(id),
            kind: Kind::Module(id),
            name: None,
            tokens: [].into(),
            members: Vec::new(),
            is_conditional: false,
        });
        self.modules.alloc(Module {
            krate,
            parent,
            item,
            contents: Vec::new(),
            names: BTreeMap::new(),
            globs: Vec::new(),
        })
    }

    pub fn root(&self, krate: CrateId) -> &Module {
        &self.modules[self.roots[&krate].module]
    }

    /// The one item that holds all of the solution's code.
    pub fn solution(&self) -> ItemId {
        self.root(SOLUTION).contents[0]
    }

    pub fn crate_of(&self, item: ItemId) -> CrateId {
        self.modules[self.items[item].module].krate
    }

    /// The edition that the item is written in.
    pub fn edition_of(&self, item: ItemId) -> Edition {
        self.crates[self.crate_of(item)].edition
    }

    /// The file and line, for a message.
    pub fn place(&self, origin: Origin) -> String {
        format!("{}:{}", self.files[origin.file].name, origin.line)
    }

    /// The trait or the impl that the item is a member of, if any.
    pub fn owner(&self, item: ItemId) -> Option<ItemId> {
        match self.items[item].kind {
            Kind::Member { owner } => Some(owner),
            _ => None,
        }
    }

    /// The item, followed by every macro that it may call, directly or through other macros.
    ///
    /// A macro counts if its name is called or imported. A name that is only passed as an argument
    /// counts too, if some macro on the way may call its arguments.
    pub fn with_reachable_macros(&self, item: ItemId) -> Vec<ItemId> {
        let macros_named = |word: &str| -> Vec<ItemId> {
            self.roots
                .values()
                .filter_map(|root| root.macros.get(word))
                .flatten()
                .copied()
                .collect()
        };
        let add_named_in = |code: &[Token], macros: &mut Vec<ItemId>| {
            let has_rules = |id: &ItemId| self.items[*id].rules().is_some();
            code.visit_all(&mut |tokens, at| {
                macros.extend(macros_named(tokens.text(at)).into_iter().filter(has_rules))
            })
        };
        // `all` is also the worklist: the items from `done` on have not been scanned yet.
        let mut all = vec![item];
        let mut done = 0;
        let mut called = Vec::new();
        let mut passed = Vec::new();
        let mut may_call_argument = false;
        while let Some(&next) = all.get(done) {
            self.items[next].tokens.visit_all(&mut |tokens, at| match tokens.text(at) {
                "!" => {
                    let name = tokens.before(at, 1);
                    called.extend(macros_named(name));
                    let has_arguments = tokens
                        .get(at + 1)
                        .is_some_and(|next| next.is_group() || &*next.text == "$");
                    let is_variable = tokens.before(at, 2) == "$";
                    if has_arguments && (is_variable || !is_standard_macro(name)) {
                        // `$name!(…)` calls an argument, and an unknown macro may do so.
                        may_call_argument |= is_variable || macros_named(name).is_empty();
                        add_named_in(tokens.inner(at + 1), &mut passed);
                    }
                }
                "use" => {
                    may_call_argument |= use_tree(&tokens[at..]).contains_text("$");
                    add_named_in(use_tree(&tokens[at..]), &mut called);
                }
                _ => {}
            });
            if may_call_argument {
                called.append(&mut passed);
            }
            for id in called.drain(..) {
                if !all.contains(&id) {
                    all.push(id);
                }
            }
            done += 1;
        }
        all
    }

    /// The module, its parent, and so on up to the crate's root.
    pub fn ancestors(&self, module: ModuleId) -> impl Iterator<Item = ModuleId> {
        std::iter::successors(Some(module), |&module| self.modules[module].parent)
    }
}
