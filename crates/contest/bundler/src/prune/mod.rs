//! Finds the library items that are reachable from the solution. The rest stay out of the bundle.
//!
//! The search runs twice. [`Kept::by_name`] keeps every item that a word of kept code could
//! possibly mean, and `probe` compiles those items. [`Kept::by_use`] then keeps only the items that
//! the compiler saw kept code use. Two rules cover what the compiler does not report:
//!
//! - An impl is kept whenever its trait and types are, since operators and drops name nothing.
//! - A member is dropped from a trait's impl only if it is dropped from the trait too.
//!
//! A *member* is an item in a trait or an impl. A *stub* is an empty item that replaces one which
//! the solution imports and never uses. Code is *conditional* if it is under a `cfg` that only the
//! judge's compiler can decide, such as `windows`.

mod conditional;
mod expansions;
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

/// The code that `trim.rs` has found never to run.
#[derive(Default)]
pub struct Trimming {
    /// The impls that are left out.
    pub dropped: BTreeSet<ItemId>,
    /// Functions whose bodies are gone.
    pub emptied: BTreeSet<ItemId>,
}

/// The result of the search: the reachable items, and what later stages need to know about them.
#[derive(Clone, Default)]
pub struct Kept {
    items: HashSet<ItemId>,
    /// The items that the solution imports. One that it does not use as well is replaced by a stub
    /// of the same name.
    imported: HashSet<ItemId>,
    /// The crates that kept code names, but that have not been read.
    pub outside: BTreeSet<CrateId>,
    /// The crates that cannot be inlined, and from which kept code may import a trait. Those
    /// imports are dropped, so these crates are the likely cause if the compiler misses a method.
    pub skipped_obstacles: BTreeSet<CrateId>,
    /// For each module, the names that it uses without an import because Cargo puts them in scope.
    /// The bundle must import them.
    pub preludes: BTreeMap<ModuleId, BTreeMap<Name, BTreeSet<Prelude>>>,
    /// The macros that library code calls by a bare name.
    pub bare_calls: BTreeSet<Name>,
    /// The macros that are conditional or that conditional code calls. The compiler here may not
    /// have seen all of their calls.
    pub conditional_macros: HashSet<ItemId>,
    /// For each exported macro that has a bare `crate` in its rules, the modules that call it.
    pub callers: BTreeMap<ItemId, BTreeSet<ModuleId>>,
}

/// What a name means that Cargo puts in every module's scope.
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
        // Following an item can make pending items ready, and keeping those refills the worklist.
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

    /// Whether the solution imports the item but never uses it.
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

/// The state of one reachability search. Its other methods are in this module's children.
struct Search<'a> {
    tree: &'a Tree<'a>,
    /// The uses that the compiler reported, or `None` when searching by name.
    uses: Option<&'a Uses>,
    trimming: &'a Trimming,
    resolver: Resolver<'a>,
    kept: Kept,
    /// The kept items whose words have not been followed yet.
    worklist: Vec<ItemId>,
    /// For each crate, the member names that its own kept code or that of its dependents may use.
    /// When searching by use, only conditional code adds names, since the compiler reports the
    /// rest.
    used_members: HashMap<CrateId, HashSet<Name>>,
    /// Every word of kept code that stands where a member's name could.
    member_words: HashSet<Name>,
    /// The items that code may refer to on the judge, although under this machine's `cfg`s it does
    /// not.
    used_on_judge: HashSet<ItemId>,
    /// The crates that have a kept item other than a module, an import or an `extern crate`.
    crates_with_code: HashSet<CrateId>,
    /// The items, such as impls, that will be kept if certain other items are.
    pending: Vec<Pending>,
    /// A cache of the words in each macro's rules.
    macro_mentions: HashMap<ItemId, Rc<Mentions>>,
    /// A cache for `traits_in`.
    trait_cache: HashMap<(ModuleId, Viewer), Rc<[Found]>>,
}

impl Search<'_> {
    /// Keeps an item and the trait, impl or modules around it. Code goes on the worklist.
    fn keep(&mut self, id: ItemId) {
        if !self.kept.items.insert(id) {
            return;
        }
        let tree = self.tree;
        let item = &tree.items[id];
        let krate = tree.crate_of(id);
        self.keep(tree.owner(id).unwrap_or(tree.modules[item.module].item));
        if id == tree.root(krate).item {
            self.register_crate(krate);
        }
        if item.is_code() {
            self.crates_with_code.insert(krate);
            self.worklist.push(id);
        }
        // No word can refer to a member without a name, so it is kept with its owner.
        for &member in &item.members {
            if tree.items[member].name.is_none() {
                self.keep(member);
            }
        }
    }

    /// Keeps what a name refers to, and the imports and modules that lead to it.
    fn keep_found(&mut self, found: &Found) {
        self.keep_route(found);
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
                self.keep_route(found);
                self.keep(self.tree.modules[self.tree.items[id].module].item);
                self.kept.imported.insert(id);
            }
            _ => self.keep_found(found),
        }
    }

    fn keep_route(&mut self, found: &Found) {
        for &step in &found.route {
            self.keep(step);
        }
    }

    /// Notes that code in `krate` uses a member of this name. The member may be defined in that
    /// crate or in any crate that it depends on.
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
