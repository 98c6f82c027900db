//! Marks what the solution can reach, which is done twice.
//!
//! The first time goes by names alone, and keeps all that a word could possibly mean. That part
//! of each library is what the compiler is asked about. The second time keeps only the items that
//! the compiler saw each piece of kept code use. What it cannot say follows two rules:
//!
//! - an impl stays whenever its trait and types do, since operators and drops name nothing;
//! - a member leaves a trait's impl only if it leaves the trait too.

mod conditional;
mod follow;
mod mentions;
mod outline;
mod traits;
mod unnamed;

pub use outline::Piece;

use super::syntax::Name;
use super::tree::{
    CrateId, Extern, Found, ItemId, Kind, ModuleId, Referent, Resolver, Tree, Viewer,
};
use mentions::Mentions;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::rc::Rc;
use unnamed::Pending;

/// For each item, the items that the compiler saw it use. The flag is true if the use is only in a
/// function's body.
pub type Uses = HashMap<ItemId, BTreeMap<ItemId, bool>>;

/// What trimming has found never to run.
#[derive(Default)]
pub struct Trimming {
    /// The impls that are left out.
    pub dropped: BTreeSet<ItemId>,
    /// Functions whose bodies are gone.
    pub emptied: BTreeSet<ItemId>,
}

#[derive(Clone, Default)]
pub struct Kept {
    items: HashSet<ItemId>,
    /// The items that the solution imports. One that it does not use as well is replaced by a stub
    /// of the same name.
    imported: HashSet<ItemId>,
    /// The crates that kept code names, but that have not been read.
    pub outside: BTreeSet<CrateId>,
    /// The crates that cannot be inlined, and from which kept code may import a trait.
    pub passed_over: BTreeSet<CrateId>,
    /// What each module takes from the scope that Cargo would have given it.
    pub preludes: BTreeMap<ModuleId, BTreeMap<Name, BTreeSet<Prelude>>>,
    /// The macros that library code calls by a bare name.
    pub bare_calls: BTreeSet<Name>,
    /// The macros that are called where the compiler did not look.
    pub conditional_macros: HashSet<ItemId>,
    /// For each exported macro that has a bare `crate` in its rules, the modules that call it.
    pub callers: BTreeMap<ItemId, BTreeSet<ModuleId>>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Prelude {
    Crate(Extern),
    /// A macro from a `#[macro_use] extern crate`.
    Macro(ItemId),
}

impl Kept {
    /// Keeps every item that some word of kept code could mean.
    pub fn by_name(tree: &Tree) -> Kept {
        Kept::find(tree, None, &Trimming::default())
    }

    /// Keeps only the items that the compiler saw kept code use.
    pub fn by_use(tree: &Tree, uses: &Uses, trimming: &Trimming) -> Kept {
        Kept::find(tree, Some(uses), trimming)
    }

    fn find(tree: &Tree, uses: Option<&Uses>, trimming: &Trimming) -> Kept {
        let mut search = Search {
            tree,
            uses,
            trimming,
            resolver: Resolver::new(tree),
            kept: Kept::default(),
            worklist: Vec::new(),
            used_members: HashMap::new(),
            member_words: HashSet::new(),
            used_on_judge: HashSet::new(),
            crates_with_code: HashSet::new(),
            pending: Vec::new(),
            macro_mentions: HashMap::new(),
            trait_cache: HashMap::new(),
        };
        search.keep(tree.solution());
        while !search.worklist.is_empty() {
            while let Some(item) = search.worklist.pop() {
                search.follow(item);
            }
            search.keep_ready_items();
        }
        search.kept
    }

    pub fn has(&self, item: ItemId) -> bool {
        self.items.contains(&item)
    }

    pub fn is_stub(&self, item: ItemId) -> bool {
        self.imported.contains(&item) && !self.has(item)
    }

    /// The crates that kept code names, and that cannot be inlined.
    pub fn obstacles(&self, tree: &Tree) -> impl Iterator<Item = CrateId> {
        let outside = self.outside.iter().copied();
        outside.filter(|&krate| tree.crates[krate].kind.is_obstacle())
    }

    /// The solution, and the libraries that are in the bundle.
    pub fn crates(&self, tree: &Tree) -> impl Iterator<Item = CrateId> {
        tree.roots.keys().copied().filter(|&krate| self.has(tree.root(krate).item))
    }

    /// As [`Kept::code`], for every crate in turn.
    pub fn all_code(&self, tree: &Tree) -> impl Iterator<Item = ItemId> {
        self.crates(tree).flat_map(|krate| self.code(tree, krate))
    }

    /// As [`Kept::all_code`], without the crates from crates.io.
    pub fn own_code(&self, tree: &Tree) -> impl Iterator<Item = ItemId> {
        self.all_code(tree).filter(|&id| !tree.crates[tree.crate_of(id)].is_published)
    }

    /// A crate's kept items other than modules and imports, in the order in which they were read.
    pub fn code(&self, tree: &Tree, krate: CrateId) -> impl Iterator<Item = ItemId> {
        let code = tree.items.iter().filter(|(id, item)| self.has(*id) && item.is_code());
        code.map(|(id, _)| id).filter(move |&id| tree.crate_of(id) == krate)
    }
}

struct Search<'a> {
    tree: &'a Tree<'a>,

    uses: Option<&'a Uses>,
    trimming: &'a Trimming,
    resolver: Resolver<'a>,
    kept: Kept,
    /// Kept code whose words are yet to be followed.
    worklist: Vec<ItemId>,
    /// For each crate, the names of methods and associated items that code which depends on it may
    /// use.
    used_members: HashMap<CrateId, HashSet<Name>>,
    /// Every word of kept code that stands where a member's name could.
    member_words: HashSet<Name>,
    /// The items that code may refer to on the judge, although under this machine's `cfg`s it does
    /// not.
    used_on_judge: HashSet<ItemId>,
    crates_with_code: HashSet<CrateId>,
    pending: Vec<Pending>,
    macro_mentions: HashMap<ItemId, Rc<Mentions>>,
    trait_cache: HashMap<(ModuleId, Viewer), Rc<[Found]>>,
}

impl Search<'_> {
    fn keep(&mut self, id: ItemId) {
        if !self.kept.items.insert(id) {
            return;
        }
        let (tree, item, krate) = (self.tree, &self.tree.items[id], self.tree.crate_of(id));
        self.keep(tree.owner(id).unwrap_or(tree.modules[item.module].item));
        if id == tree.root(krate).item {
            self.register_crate(krate);
        }
        if item.is_code() {
            self.crates_with_code.insert(krate);
            self.worklist.push(id);
        }
        let unnamed = item.members.iter().filter(|&&member| tree.items[member].name.is_none());
        unnamed.for_each(|&member| self.keep(member));
    }

    /// Keeps what a name refers to, and the imports and modules that lead to it.
    fn keep_found(&mut self, found: &Found) {
        found.route.iter().for_each(|&step| self.keep(step));
        match found.referent {
            Referent::Item(item) | Referent::Within(item) => self.keep(item),
            Referent::Outside(krate) | Referent::MaybeOutside(krate) => {
                self.kept.outside.extend(krate)
            }
        }
    }

    /// Keeps only what an unused import needs in order to compile, which is usually a stub.
    fn keep_as_stub(&mut self, found: &Found) {
        match found.referent {
            Referent::Item(id) if self.tree.items[id].name.is_some() => {
                found.route.iter().for_each(|&step| self.keep(step));
                self.keep(self.tree.modules[self.tree.items[id].module].item);
                self.kept.imported.insert(id);
            }
            _ => self.keep_found(found),
        }
    }

    fn note_used_member(&mut self, krate: CrateId, name: &Name) {
        if self.used_members.entry(krate).or_default().insert(name.clone()) {
            for &dependency in self.tree.crates[krate].dependencies.values() {
                if self.tree.roots.contains_key(&dependency) {
                    self.note_used_member(dependency, name);
                }
            }
        }
    }

    fn kind(&self, referent: Referent) -> Option<&Kind> {
        match referent {
            Referent::Item(item) => Some(&self.tree.items[item].kind),
            _ => None,
        }
    }
}
