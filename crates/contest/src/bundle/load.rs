//! Reads crates into a [`Tree`], module by module.

use super::cfg::is_off;
use super::clean::clean;
use super::crates::{Crate, CrateId, SOLUTION};
use super::edition::SpellOutReferences;
use super::import::{GLOBAL, Leaf};
use super::items::{self, has_attribute, visibility};
use super::tokens::{plain, words};
use super::tree::{Import, Module, ModuleId, Node, Root, Tree, Visibility};
use crate::files::{self, shown};
use anyhow::{Context, Result, anyhow};
use cargo_metadata::Edition;
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use syn::visit_mut::VisitMut;
use syn::{Attribute, Expr, Item, ItemExternCrate, ItemMod, Lit};

/// `solution` is the text of the first crate. Of the others, only those that are named are read.
pub fn load(crates: Vec<Crate>, solution: &str) -> Result<Tree> {
    let mut loader = Loader {
        tree: Tree {
            crates,
            ..Tree::default()
        },
        krate: SOLUTION,
        words: HashSet::new(),
    };
    let mut next = Some(SOLUTION);
    while let Some(krate) = next {
        let Crate {
            root_file, package, ..
        } = &loader.tree.crates[krate];
        let (file, name) = (root_file.clone(), package.name.clone());
        let text = if krate == SOLUTION {
            solution.into()
        } else {
            files::read_text(&file)?
        };
        loader
            .add_crate(krate, &file, &text)
            .with_context(|| format!("cannot inline {name}"))?;

        let Loader { tree, words, .. } = &loader;
        let named = tree
            .roots
            .keys()
            .flat_map(|&krate| &tree.crates[krate].dependencies);
        let mut named = named
            .filter(|(name, _)| words.contains(*name))
            .map(|(_, &krate)| krate);
        next = named.find(|krate| !tree.roots.contains_key(krate) && !tree.crates[*krate].provided);
    }
    Ok(loader.tree)
}

/// Where the files of a module's children are.
#[derive(Clone)]
pub struct Folders {
    children: PathBuf,
    /// What `#[path]` is relative to.
    base: PathBuf,
}

impl Folders {
    /// For a crate's root, a `mod.rs`, or a file named by `#[path]`.
    pub fn beside(file: &Path) -> Folders {
        let folder = file.parent().unwrap_or(file).to_owned();
        Folders {
            children: folder.clone(),
            base: folder,
        }
    }

    /// The module's file, unless it is written inline, and the folders of its own children.
    pub fn of_child(&self, module: &ItemMod) -> (Option<PathBuf>, Folders) {
        let chosen = module
            .attrs
            .iter()
            .filter(|attribute| attribute.path().is_ident("path"));
        let chosen = chosen
            .filter_map(string_value)
            .next()
            .map(|path| self.base.join(path));
        let folder = self.children.join(plain(&module.ident.to_string()));
        if module.content.is_some() {
            return (
                None,
                Folders::beside(&chosen.unwrap_or(folder).join("mod.rs")),
            );
        }
        let named = folder.with_extension("rs");
        if chosen.is_none() && named.is_file() {
            let base = self.children.clone();
            return (
                Some(named),
                Folders {
                    children: folder,
                    base,
                },
            );
        }
        let file = chosen.unwrap_or(folder.join("mod.rs"));
        (Some(file.clone()), Folders::beside(&file))
    }
}

fn string_value(attribute: &Attribute) -> Option<String> {
    match &attribute.meta.require_name_value().ok()?.value {
        Expr::Lit(syn::ExprLit {
            lit: Lit::Str(text),
            ..
        }) => Some(text.value()),
        _ => None,
    }
}

struct Loader {
    tree: Tree,
    /// The crate being read.
    krate: CrateId,
    /// Every identifier seen so far.
    words: HashSet<String>,
}

impl Loader {
    fn add_crate(&mut self, krate: CrateId, file: &Path, text: &str) -> Result<()> {
        self.krate = krate;
        let module = self.new_module(None, TokenStream::new());
        self.tree.roots.insert(
            krate,
            Root {
                module,
                ..Root::default()
            },
        );
        let first_item = self.tree.items.len();
        let syntax = self.parse(file, text)?;
        if self.tree.crates[krate].is_proc_macro {
            items::add_proc_macros(&mut self.tree, module, &syntax.items);
            return Ok(());
        }
        self.add_items(module, syntax.items, &Folders::beside(file))?;
        items::outline_expansions(&mut self.tree, first_item);
        Ok(())
    }

    fn parse(&mut self, file: &Path, text: &str) -> Result<syn::File> {
        let krate = &self.tree.crates[self.krate];
        let shebang = text.starts_with("#!/").then(|| text.find('\n')).flatten();
        let tokens = text[shebang.unwrap_or(0)..]
            .parse()
            .map_err(syn::Error::from);
        let tokens = tokens.map(|tokens| clean(tokens, &krate.features));
        self.words.extend(tokens.iter().cloned().flat_map(words));
        let mut syntax: syn::File = tokens.and_then(syn::parse2).map_err(|error| {
            anyhow!(
                "cannot parse line {} of {}: {error}",
                error.span().start().line,
                shown(file)
            )
        })?;
        if krate.edition < Edition::E2024 {
            SpellOutReferences.visit_file_mut(&mut syntax);
        }
        Ok(syntax)
    }

    fn new_module(&mut self, parent: Option<ModuleId>, head: TokenStream) -> ModuleId {
        self.tree.modules.push(Module {
            krate: self.krate,
            parent,
            head,
            ..Module::default()
        });
        self.tree.modules.len() - 1
    }

    fn add_items(&mut self, module: ModuleId, items: Vec<Item>, folders: &Folders) -> Result<()> {
        for item in items
            .into_iter()
            .filter(|item| !is_off(item.to_token_stream()))
        {
            match item {
                Item::Mod(child) => self.add_module(module, child, folders)?,
                Item::ExternCrate(declaration) => self.add_extern_crate(module, &declaration),
                Item::Use(declaration) => {
                    for mut leaf in Leaf::all_of(&declaration) {
                        if self.tree.crates[self.krate].edition == Edition::E2015 {
                            from_the_root(&mut leaf);
                        }
                        self.add_import(module, &declaration.attrs, &declaration.vis, leaf);
                    }
                }
                other => items::add(&mut self.tree, module, other),
            }
        }
        Ok(())
    }

    fn add_module(&mut self, parent: ModuleId, module: ItemMod, folders: &Folders) -> Result<()> {
        let (file, folders) = folders.of_child(&module);
        let ItemMod {
            mut attrs,
            vis,
            ident,
            content,
            ..
        } = module;
        let mut items = content.map(|(_, items)| items).unwrap_or_default();
        if let Some(file) = file {
            let syntax = self.parse(&file, &files::read_text(&file)?)?;
            attrs.extend(syntax.attrs);
            items = syntax.items;
        }
        attrs.retain(|attribute| !attribute.path().is_ident("path"));
        let attributes = attrs.iter().map(|attribute| &attribute.meta);
        let head = quote!(#(#[#attributes])* #vis mod #ident);
        if is_off(head.clone()) {
            return Ok(());
        }
        let id = self.new_module(Some(parent), head);
        self.tree.modules[parent].contents.push(Node::Module(id));
        self.tree.bind(
            parent,
            &ident.to_string(),
            Node::Module(id),
            visibility(&vis),
        );
        self.add_items(id, items, &folders)
    }

    fn add_extern_crate(&mut self, module: ModuleId, declaration: &ItemExternCrate) {
        let real = declaration.ident.to_string();
        let alias = declaration
            .rename
            .as_ref()
            .map(|(_, alias)| alias.to_string());
        let dependency = self.tree.crates[self.krate]
            .dependencies
            .get(&real)
            .copied();
        if let Some(root) = self
            .tree
            .roots
            .get_mut(&self.krate)
            .filter(|root| root.module == module)
        {
            root.macro_use
                .extend(dependency.filter(|_| has_attribute(&declaration.attrs, "macro_use")));
            root.extern_crates
                .insert(alias.clone().unwrap_or(real.clone()), real.clone());
        }
        let mut attributes = declaration.attrs.clone();
        attributes.retain(|attribute| attribute.path().is_ident("cfg"));
        self.add_import(
            module,
            &attributes,
            &declaration.vis,
            Leaf::of_crate(&real, alias),
        );
    }

    fn add_import(
        &mut self,
        module: ModuleId,
        attributes: &[Attribute],
        vis: &syn::Visibility,
        leaf: Leaf,
    ) {
        let (id, visibility): (_, Visibility) = (self.tree.imports.len(), visibility(vis));
        if leaf.is_glob() {
            self.tree.modules[module].globs.push((id, visibility));
        } else {
            self.tree
                .bind(module, &leaf.name(), Node::Import(id), visibility);
        }
        self.tree.modules[module].contents.push(Node::Import(id));
        let head = quote!(#(#attributes)* #vis);
        self.tree.imports.push(Import { module, head, leaf });
    }
}

/// In edition 2015, the path of a `use` starts at the crate's root.
fn from_the_root(leaf: &mut Leaf) {
    leaf.prefix.retain(|segment| segment != GLOBAL);
    let first = leaf.prefix.first().unwrap_or(&leaf.last);
    if !["self", "super", "crate", "std", "core"].contains(&first.as_str()) {
        leaf.prefix.insert(0, "crate".into());
    }
}
