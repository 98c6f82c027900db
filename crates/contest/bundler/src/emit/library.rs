//! A library as a module of the bundle.

use super::layout::{Layout, identifier};
use crate::prune::Piece;
use crate::syntax::{Attribute, GLOBAL, Header, Leaf, Printer, Style, Token, Tokens, made};
use crate::tree::{CrateId, ItemId, Kind, ModuleId, Resolver};

impl Layout<'_> {
    /// Prints a library as a module, and returns the line on which each of its items ends.
    pub(super) fn print_library(
        &self,
        krate: CrateId,
        printer: &mut Printer,
    ) -> Vec<(u32, ItemId)> {
        let (tree, resolver) = (self.tree, Resolver::new(self.tree));
        let (root, name) = (tree.roots[&krate].module, self.module(krate).unwrap_or_default());
        let attributes = tree.items[tree.root(krate).item].header();
        let mut lints = self.denied_lints();
        for allowed in attributes.attributes("allow") {
            lints.extend(made(", @", &[allowed.inner(1)]));
        }
        for lint in self.allowed_in(krate) {
            lints.extend(made(", @", &[&lint]));
        }
        printer.item(&made(&format!("#[allow(warnings @)]\npub mod {name}"), &[&lints]));
        self.open(root, printer);
        let mut ends = Vec::new();
        for piece in self.kept.outline(tree, root) {
            match piece {
                Piece::Open(id) => match tree.items[id].kind {
                    Kind::Module(module) => self.open(module, printer),
                    _ => printer.open(),
                },
                Piece::Close => printer.close(),
                Piece::Imports(id, leaves) => {
                    let module = tree.items[id].module;
                    let leaves: Vec<_> = leaves
                        .into_iter()
                        .map(|leaf| self.anchored(&resolver, module, leaf))
                        .collect();
                    printer.item(
                        &self.relocate(id, &Leaf::declaration(&tree.items[id].tokens, &leaves)),
                    );
                }
                Piece::Item(id, tokens) => match tree.items[id].kind {
                    Kind::ExternCrate(_) if !self.kept.has(id) => {}
                    Kind::Macro { exported: true, .. } | Kind::ProcMacro => {
                        self.export(id, &tokens, printer)
                    }
                    _ => {
                        let tokens =
                            self.stringifying.keep_spaces(self.without_inline(krate, tokens));
                        printer.item(&self.relocate(id, &tokens));
                        ends.push((printer.line(), id));
                    }
                },
            }
        }
        printer.close();
        ends
    }

    /// Drops `#[inline]` from a published crate's item in a minified bundle. The attribute lets
    /// other crates inline a function, and a bundle is only one crate.
    fn without_inline(&self, krate: CrateId, item: Vec<Token>) -> Vec<Token> {
        let is_spare = self.style == Style::Minified && self.tree.crates[krate].is_published;
        let is_hint = |it: &Attribute| matches!(it.contents(), [only] if &*only.text == "inline");
        if !is_spare {
            return item;
        }
        let kept = Attribute::leading(&item).filter(|attribute| !is_hint(attribute));
        let rest = &item[Header::of(&item).visibility_at..];
        kept.flat_map(|attribute| attribute.tokens).chain(rest).cloned().collect()
    }

    fn open(&self, module: ModuleId, printer: &mut Printer) {
        printer.open_module();
        for (meaning, import) in self.prelude(module) {
            printer.item(&made("@ use @;", &[&self.conditions(meaning), &import]));
        }
    }

    /// The import with a `::` before it, if it starts from another crate.
    fn anchored(&self, resolver: &Resolver, module: ModuleId, mut leaf: Leaf) -> Leaf {
        let segments = leaf.target().iter().filter(|name| &***name != GLOBAL).count();
        let is_the_crate = segments == 1 && !leaf.is_glob();
        let krate = self.tree.modules[module].krate;
        let first = leaf.path[0].clone();
        let is_crate = match &*first {
            "std" | "core" if !is_the_crate => false,
            name if is_the_crate => self.tree.global(krate, name).is_some(),
            name => resolver.crate_named(module, name).is_some(),
        };
        if is_the_crate && (is_crate || &*first == GLOBAL) {
            leaf.alias.get_or_insert(leaf.name().into());
        }
        if is_crate {
            leaf.path.insert(0, GLOBAL.into());
        }
        leaf
    }

    /// An exported macro under its new name, and an import that gives it back its own.
    fn export(&self, id: ItemId, tokens: &[Token], printer: &mut Printer) {
        let (header, new_name) = (Header::of(tokens), self.macro_name(id));
        let (conditions, at) = (header.conditions(), header.keyword_at);
        let rules = self.stringifying.keep_spaces(self.relocate(id, &tokens[tokens.len() - 1..]));
        let mut definition = made("#[macro_export]\nmacro_rules! @ @", &[&new_name, &rules]);
        definition[2].gap = tokens[at].gap.clone();
        printer.item(&[conditions.clone(), definition].concat());
        let name = identifier(self.tree.items[id].name.as_deref().unwrap_or_default());
        printer.item(&made("@ pub use crate::@ as @;", &[&conditions, &new_name, &name]));
    }
}
