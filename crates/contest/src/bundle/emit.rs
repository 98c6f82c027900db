//! Prints the bundle: the author's text, then what is kept of each library.

use super::author;
use super::crates::{CrateId, SOLUTION};
use super::import::{GLOBAL, Leaf};
use super::minify::minify;
use super::notice::Notices;
use super::prune::Kept;
use super::relocate::{HOLDER, Layout, Place, Relocator};
use super::tokens::lex;
use super::tree::{ItemId, Kind, ModuleId, Node, Tree};
use anyhow::Result;
use itertools::Itertools;
use proc_macro2::TokenStream;
use quote::quote;
use std::collections::{BTreeMap, BTreeSet};

/// The line that ends the author's text. It also tells a bundle from a source file.
pub const BANNER: &str = "// ---- Bundled by `contest`. Any code below is from libraries. ----";

pub struct Source {
    pub text: String,
    /// The bytes that each crate takes.
    pub parts: Vec<(String, usize)>,
}

pub fn emit(tree: &Tree, kept: &Kept, solution: &str) -> Result<Source> {
    let crates = kept
        .crates()
        .sorted_by_key(|&krate| (!tree.crates[krate].is_member, &tree.crates[krate].name));
    let layout = Layout {
        tree,
        crates: crates.collect(),
    };
    let prelude = prelude(&layout, kept);
    let has_holder = !layout.crates.is_empty() || !prelude.is_empty();
    let mut text = author::adapt(solution, &layout, has_holder)?;
    let mut parts = vec![("the solution".into(), text.len())];
    text += &format!("\n{BANNER}\n");
    if !has_holder {
        return Ok(Source { text, parts });
    }

    let aliases = layout.crates.iter().filter_map(|&krate| {
        Some(format!(
            "{} as {}",
            layout.module(krate),
            layout.alias(krate)?
        ))
    });
    let aliases = aliases.format(",");
    let prelude = minify(lex(&prelude));
    text += &format!("#[allow(unused_imports)]pub use {HOLDER}::{{{aliases}}};\n");
    text += &format!("#[allow(unused_imports)]use {HOLDER}::prelude::*;\n");
    text += &format!("#[allow(warnings)]mod {HOLDER}{{pub mod prelude{{{prelude}}}\n");
    let mut notices = Notices::default();
    for &krate in &layout.crates {
        let (start, details) = (text.len(), &tree.crates[krate]);
        if !details.is_member {
            text += &notices.of(&details.package);
        }
        let printer = Printer {
            layout: &layout,
            kept,
            relocator: Relocator::new(&layout, krate),
        };
        text += &format!(
            "pub mod {}{{{}}}\n",
            layout.module(krate),
            minify(printer.library(krate))
        );
        parts.push((details.package.name.to_string(), text.len() - start));
    }
    text += "}\n";
    Ok(Source { text, parts })
}

/// What Cargo would have put in scope in all of the solution's modules. They import it by a
/// glob, so the author's own names win, as they do over a crate's.
fn prelude(layout: &Layout, kept: &Kept) -> String {
    let (tree, root) = (layout.tree, &layout.tree.roots[&SOLUTION]);
    let dependencies = &tree.crates[SOLUTION].dependencies;
    let aliases = root
        .extern_crates
        .iter()
        .filter_map(|(name, real)| Some((name, dependencies.get(real)?)));
    let mut imports = BTreeSet::new();
    for (name, &krate) in dependencies.iter().chain(aliases) {
        let known_to_rustc = tree.crates[krate].provided && tree.crates[krate].name == *name;
        imports.extend(
            layout
                .path(krate)
                .filter(|_| !known_to_rustc)
                .map(|path| format!("pub use {path} as {name};")),
        );
    }
    imports.extend(
        root.macro_use
            .iter()
            .flat_map(|&krate| macro_imports(layout, kept, krate)),
    );
    imports.into_iter().collect()
}

/// Imports that give a crate's exported macros their own names back.
fn macro_imports(layout: &Layout, kept: &Kept, krate: CrateId) -> BTreeSet<String> {
    let macros = layout
        .tree
        .exported_macros(krate)
        .filter(|&(_, item)| kept.has(Node::Item(item)));
    macros
        .filter_map(|(name, _)| {
            Some(format!(
                "pub use crate::{} as {name};",
                layout.macro_name(krate, name)?
            ))
        })
        .collect()
}

struct Printer<'a> {
    layout: &'a Layout<'a>,
    kept: &'a Kept<'a>,
    relocator: Relocator<'a>,
}

impl Printer<'_> {
    fn library(&self, krate: CrateId) -> TokenStream {
        let macros: String = macro_imports(self.layout, self.kept, krate)
            .into_iter()
            .collect();
        let mut tokens = lex(&macros);
        tokens.extend(self.module(self.layout.tree.roots[&krate].module, 0));
        tokens
    }

    fn module(&self, id: ModuleId, depth: usize) -> TokenStream {
        let (tree, place) = (self.layout.tree, Place::Depth(depth));
        let module = &tree.modules[id];
        let externs = self.kept.externs.iter().filter(|(user, _)| *user == id);
        let externs =
            externs.filter_map(|(_, name)| self.kept.resolver.extern_crate(module.krate, name));
        let mut imports = externs.map(|leaf| (String::new(), leaf)).collect_vec();
        let mut items = TokenStream::new();
        for &node in module.contents.iter().filter(|&&node| self.kept.has(node)) {
            match node {
                Node::Import(id) => imports.push((
                    tree.imports[id].head.to_string(),
                    tree.imports[id].leaf.clone(),
                )),
                Node::Item(id) => items.extend(self.item(id, place)),
                Node::Module(id) => {
                    let head = self
                        .relocator
                        .relocate(tree.modules[id].head.clone(), place);
                    let body = self.module(id, depth + 1);
                    items.extend(quote!(#head { #body }));
                }
            }
        }
        let imports = self.relocator.relocate(lex(&declarations(imports)), place);
        quote!(#imports #items)
    }

    fn item(&self, id: ItemId, place: Place) -> TokenStream {
        let tree = self.layout.tree;
        let item = &tree.items[id];
        let mut head = self.relocator.relocate(item.tokens.clone(), place);
        let Some(parts) = &item.parts else {
            return head;
        };
        let mut inner = place;
        if let (Kind::Macro { exported, .. }, Some(name)) = (&item.kind, &item.name) {
            let new_name = self
                .layout
                .macro_name(tree.crate_of(id), name)
                .filter(|_| *exported);
            inner = if *exported {
                Place::Exported
            } else {
                Place::Nested
            };
            head.extend(lex(&match new_name {
                Some(name) => format!("#[macro_export] macro_rules! {name}"),
                None if syn::parse_str::<syn::Ident>(name).is_ok() => {
                    format!("macro_rules! {name}")
                }
                None => format!("macro_rules! r#{name}"),
            }));
        }
        let parts = parts
            .iter()
            .filter(|&&part| self.kept.has(Node::Item(part)));
        let parts = parts.map(|&part| {
            self.relocator
                .relocate(tree.items[part].tokens.clone(), inner)
        });
        quote!(#head { #(#parts)* })
    }
}

/// `use` declarations for these (attributes and visibility, leaf), sharing prefixes.
fn declarations(imports: Vec<(String, Leaf)>) -> String {
    let mut groups = BTreeMap::<_, Vec<String>>::new();
    for (
        number,
        (
            head,
            Leaf {
                prefix,
                last,
                alias,
            },
        ),
    ) in imports.into_iter().enumerate()
    {
        // `::name` must stay in one piece to be relocated.
        let apart = (prefix.is_empty() || prefix == [GLOBAL]).then_some(number);
        let prefix: String = prefix
            .iter()
            .map(|segment| format!("{segment}::"))
            .collect();
        let name = alias.map_or(last.clone(), |alias| format!("{last} as {alias}"));
        groups.entry((head, prefix, apart)).or_default().push(name);
    }
    let declaration = |((head, prefix, _), names): ((String, String, _), Vec<String>)| match &names
        [..]
    {
        [name] if name.split(' ').next() != Some("self") => format!("{head} use {prefix}{name};"),
        _ => format!("{head} use {prefix}{{{}}};", names.join(",")),
    };
    groups.into_iter().map(declaration).collect()
}
