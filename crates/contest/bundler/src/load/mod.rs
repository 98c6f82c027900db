//! Reads a crate's files into the [`Tree`].
//!
//! The solution becomes one item. A library is split into items that can be pruned one by one, its
//! `cfg`s are evaluated, and the macro calls that stand for items are expanded. A `cfg` that only
//! the judge's compiler can evaluate, such as `windows`, is *undecided* and stays in the code.

mod callee;
mod clean;
mod embed;
mod expand;
mod folders;
mod items;
mod macros;
mod opaque;
pub mod proconio;
mod solution;

use super::syntax::{File, FileId, Name, Origin, Spacing, Token, lex};
use super::tree::{
    CrateId, CrateKind, Item, ItemId, Kind, ModuleId, Options, Root, SOLUTION, Script, Tree,
};
use crate::report::CompileError;
use anyhow::{Context, Result, anyhow, ensure};
use folders::Folders;
use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

/// The greatest depth to which modules, included files and macro calls may nest.
const MAX_DEPTH: usize = 160;

/// Gives the loader the crates' files, and what Cargo knows about the crates.
pub trait Sources {
    /// The file's name as messages show it.
    fn name(&self, file: &Path) -> String;
    fn exists(&self, file: &Path) -> bool;
    fn text(&self, file: &Path) -> Result<String>;
    fn bytes(&self, file: &Path) -> Result<Vec<u8>>;
    /// What the crate's build script told Cargo, and the variables that Cargo sets for the crate.
    fn script(&self, krate: CrateId) -> Result<Script>;
    /// The texts of the crate's licences, or `None` if the crate is the user's own.
    fn licence(&self, krate: CrateId) -> Option<Vec<String>>;
}

/// Adds a crate to the tree. This also loads any dependency whose macros it needs to expand.
pub fn load(tree: &mut Tree, sources: &dyn Sources, krate: CrateId) -> Result<()> {
    let details = &tree.crates[krate];
    let script = sources.script(krate)?;
    let mut cfgs = script.cfgs.clone();
    // Every judge is 64-bit and little-endian. Assuming so drops the code that published crates
    // have for other machines.
    if details.is_published {
        cfgs.extend(["target_pointer_width=\"64\"", "target_endian=\"little\""].map(String::from));
    }
    let options = tree.options.with(&details.features, &cfgs);
    let mut unexpanded = HashMap::new();
    let mut lexed = HashMap::new();
    let mut earlier = None;
    // A macro call may turn out to be unsafe to expand after some of its items have been added.
    // Then the crate is loaded again, with that call left alone. It is also loaded a second time if
    // a call's macro turns out to be defined further down.
    loop {
        let tree_before = tree.clone();
        let unexpanded_before = unexpanded.len();
        let mut loader = Loader {
            tree,
            earlier: earlier.as_ref(),
            sources,
            krate,
            options: &options,
            script: &script,
            depth: 0,
            conditions: Vec::new(),
            macros: macros::MacroScope::new(&mut unexpanded),
            lexed: &mut lexed,
        };
        let loaded = loader.add_crate();
        loaded.with_context(|| format!("cannot bundle {}", details.package.name))?;
        let unresolved = loader.macros.unresolved;
        let can_resolve_more = earlier.is_none()
            && unresolved.iter().any(|(module, path)| callee::find(tree, *module, path).is_some());
        if unexpanded.len() == unexpanded_before && !can_resolve_more {
            return Ok(());
        }
        earlier = Some(std::mem::replace(tree, tree_before));
    }
}

/// The state of one attempt to load a crate. Its other methods are in this module's children.
struct Loader<'a, 'graph> {
    tree: &'a mut Tree<'graph>,
    /// The tree as the previous attempt left it, with the whole crate in it.
    earlier: Option<&'a Tree<'graph>>,
    sources: &'a dyn Sources,
    krate: CrateId,
    options: &'a Options,
    script: &'a Script,
    /// How many modules, included files and macro expansions enclose the current item.
    depth: usize,
    /// The undecided `cfg` attributes of the modules that are being read.
    conditions: Vec<Token>,
    macros: macros::MacroScope<'a>,
    /// A cache of each file's tokens, for when loading starts again.
    lexed: &'a mut HashMap<(FileId, PathBuf), Vec<Token>>,
}

impl Loader<'_, '_> {
    fn add_crate(&mut self) -> Result<()> {
        let details = &self.tree.crates[self.krate];
        let module = self.tree.add_module(self.krate, None);
        let root = Root {
            module,
            macros: BTreeMap::new(),
            extern_crates: Vec::new(),
            links_a_library: self.script.links_a_library,
            licence: self.sources.licence(self.krate),
        };
        self.tree.roots.insert(self.krate, root);
        let tokens = self.read(&details.root_file)?;
        let folders = Folders::beside(&details.root_file);
        if self.krate == SOLUTION {
            self.add_solution(module, &tokens, &folders)
        } else if details.kind == CrateKind::ProcMacro {
            self.add_proc_macros(module, &tokens);
            Ok(())
        } else {
            self.add_root(module, &tokens, &folders)
        }
    }

    fn root(&mut self) -> &mut Root {
        self.root_of(self.krate)
    }

    fn root_of(&mut self, krate: CrateId) -> &mut Root {
        self.tree.roots.get_mut(&krate).expect("the root is added first")
    }

    /// Adds the file to the tree, and returns its tokens.
    fn read(&mut self, path: &Path) -> Result<Vec<Token>> {
        let file = File { path: path.into(), name: self.sources.name(path) };
        let key = (self.tree.files.alloc(file), path.into());
        if !self.lexed.contains_key(&key) {
            self.lexed.insert(key.clone(), self.lex(path, key.0)?);
        }
        Ok(self.lexed[&key].clone())
    }

    /// Tokenises a file. In the user's own crates, this also expands proconio's attributes.
    fn lex(&self, path: &Path, file: FileId) -> Result<Vec<Token>> {
        let mut text = self.sources.text(path)?;
        // A shebang is valid only at the very start of a file, so it becomes a comment.
        if text.strip_prefix("#!").is_some_and(|rest| !rest.trim_start().starts_with('[')) {
            text.insert_str(0, "// ");
        }
        let spacing = if self.krate == SOLUTION { Spacing::Verbatim } else { Spacing::Tidy };
        let locate = |line, column| Some(Origin { file, line, column });
        let tokens = lex(&text, spacing, &locate).map_err(|error| {
            let place = format!("{}:{}", self.sources.name(path), error.span().start().line);
            anyhow!(CompileError(format!("{place}: a bracket, a quote or a comment is not closed")))
        })?;
        let mut crates = self.tree.crates.values();
        let has_proconio_derive = crates.any(|krate| *krate.package.name == proconio::PACKAGE);
        let is_users_crate = !self.tree.crates[self.krate].is_published;
        Ok(if has_proconio_derive && is_users_crate {
            proconio::expand_attributes(&tokens)
        } else {
            tokens
        })
    }

    /// Runs `work` one level deeper, and fails beyond [`MAX_DEPTH`].
    fn nested<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        ensure!(self.depth < MAX_DEPTH, "a module or an included file contains itself");
        self.depth += 1;
        let result = work(self);
        self.depth -= 1;
        result
    }

    /// Adds an item to a module or, if it is a member, to its owner.
    fn add(
        &mut self,
        module: ModuleId,
        kind: Kind,
        name: Option<Name>,
        tokens: Vec<Token>,
    ) -> ItemId {
        let mut item = Item {
            module,
            kind,
            name,
            tokens: tokens.into(),
            members: Vec::new(),
            is_conditional: !self.conditions.is_empty(),
        };
        item.is_conditional |= item.header().has("cfg") && self.krate != SOLUTION;
        let id = self.tree.items.alloc(item);
        match self.tree.owner(id) {
            Some(owner) => {
                self.tree.items[id].is_conditional |= self.tree.items[owner].is_conditional;
                self.tree.items[owner].members.push(id);
            }
            None => self.tree.modules[module].contents.push(id),
        }
        id
    }
}
