//! The solution and its libraries as modules of items, each of which can be kept or dropped.

mod externs;
mod graph;
mod resolve;

pub use externs::{Extern, ExternCrate};
pub use graph::{Crate, CrateId, Graph, LARGEST_CRATE, SOLUTION, Script, Standing};
pub use resolve::{Found, Resolver, Target, Viewer};

use super::syntax::{Header, ImplHeader, Leaf, Name, Origin, Token};
use crate::files::shown;
use la_arena::{Arena, Idx, RawIdx};
use std::{collections::BTreeMap, path::PathBuf, rc::Rc};

pub type ModuleId = Idx<Module>;
pub type ItemId = Idx<Item>;

#[derive(Clone)]
pub struct Tree<'a> {
    pub crates: &'a Graph,
    /// For each crate that has been read. That is only done once kept code needs it.
    pub roots: BTreeMap<CrateId, Root>,
    pub modules: Arena<Module>,
    pub items: Arena<Item>,
    pub files: Arena<PathBuf>,
}

/// How much a tree holds.
pub struct Extent {
    modules: usize,
    items: usize,
    files: usize,
}

#[derive(Clone)]
pub struct Root {
    pub module: ModuleId,
    /// The `macro_rules!` items that are found by their place in the text.
    pub macros: BTreeMap<Name, Vec<ItemId>>,
    /// The declarations at the crate's root, which count in all of its modules.
    pub extern_crates: Vec<ExternCrate>,
    pub links_a_library: bool,
}

#[derive(Clone)]
pub struct Module {
    pub krate: CrateId,
    pub parent: Option<ModuleId>,
    pub item: ItemId,
    /// In source order, on which the scope of macros depends.
    pub contents: Vec<ItemId>,
    pub names: BTreeMap<Name, Vec<Binding>>,
    pub globs: Vec<Binding>,
}

#[derive(Clone, Copy)]
pub struct Binding {
    pub item: ItemId,
    /// `None` if it is public.
    pub visible_in: Option<ModuleId>,
}

#[derive(Clone)]
pub struct Item {
    pub module: ModuleId,
    pub kind: Kind,
    pub name: Option<Name>,
    /// For a module, a trait or an impl, what comes before the braces; for a crate's root and an
    /// import, the attributes and visibility; otherwise all of it.
    pub tokens: Rc<[Token]>,
    pub members: Vec<ItemId>,
    /// It has a `cfg`, or is inside one, that only the judge's compiler can decide.
    pub is_conditional: bool,
}

#[derive(Clone)]
pub enum Kind {
    /// All of the author's program, which is never pruned.
    Solution,
    Module(ModuleId),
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
    /// Of a trait or an impl. One without a name goes wherever its owner goes.
    Member {
        owner: ItemId,
    },
    /// A `#[macro_export]` macro is two items: one is found by its place, and one by its path.
    Macro {
        rules: Rc<[Token]>,
        exported: bool,
        /// Whether the two have the same rules, once their conditions are settled.
        has_twin: bool,
    },
    ProcMacro,
    /// A macro call that is left as it is, or a block of foreign items. Any of its words may be a
    /// name that it defines. If it may do more, it is kept whenever any code of its crate is.
    Opaque {
        only_names: bool,
    },
}

impl Item {
    pub fn header(&self) -> Header<'_> {
        Header::of(&self.tokens)
    }

    /// To be asked of an impl.
    pub fn impl_header(&self) -> ImplHeader {
        ImplHeader::of(&self.tokens[self.header().keyword_at + 1..])
    }

    pub fn is_exported_macro(&self) -> bool {
        matches!(self.kind, Kind::Macro { exported: true, .. })
    }

    /// Whether it is more than a way to other items.
    pub fn is_code(&self) -> bool {
        !matches!(
            self.kind,
            Kind::Module(_) | Kind::Import(_) | Kind::ExternCrate(_)
        )
    }
}

impl<'a> Tree<'a> {
    pub fn new(crates: &'a Graph) -> Tree<'a> {
        Tree {
            crates,
            roots: BTreeMap::new(),
            modules: Arena::new(),
            items: Arena::new(),
            files: Arena::new(),
        }
    }

    pub fn extent(&self) -> Extent {
        Extent {
            modules: self.modules.len(),
            items: self.items.len(),
            files: self.files.len(),
        }
    }

    /// Forgets the crates that were read since the tree had this extent. Read again, they get the
    /// same IDs.
    pub fn cut_back(&mut self, to: Extent) {
        fn cut<T>(arena: &mut Arena<T>, length: usize) {
            let kept = std::mem::take(arena).into_iter().take(length);
            *arena = kept.map(|(_, value)| value).collect();
        }
        cut(&mut self.modules, to.modules);
        cut(&mut self.items, to.items);
        cut(&mut self.files, to.files);
        let is_older = |module: ModuleId| (module.into_raw().into_u32() as usize) < to.modules;
        self.roots.retain(|_, root| is_older(root.module));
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

    pub fn solution(&self) -> ItemId {
        self.root(SOLUTION).contents[0]
    }

    pub fn crate_of(&self, item: ItemId) -> CrateId {
        self.modules[self.items[item].module].krate
    }

    /// The file and line, for a message.
    pub fn place(&self, origin: Origin) -> String {
        format!("{}:{}", shown(&self.files[origin.file]), origin.line)
    }

    pub fn owner(&self, item: ItemId) -> Option<ItemId> {
        match self.items[item].kind {
            Kind::Member { owner } => Some(owner),
            _ => None,
        }
    }

    /// The module, its parent, and so on up to the crate's root.
    pub fn ancestors(&self, module: ModuleId) -> impl Iterator<Item = ModuleId> {
        std::iter::successors(Some(module), |&module| self.modules[module].parent)
    }
}
