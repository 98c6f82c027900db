//! Prints the kept items of a library as a module of the bundle.

use super::layout::{Layout, identifier};
use crate::prune::Piece;
use crate::syntax::{Attribute, GLOBAL, Header, Leaf, Printer, Style, Token, Tokens, quote_tokens};
use crate::tree::{CrateId, ItemId, Kind, ModuleId, Resolver};

impl Layout<'_> {
    /// Prints a library as a module, and returns the line on which each of its items ends.
    pub(super) fn print_library(
        &self,
        krate: CrateId,
        printer: &mut Printer,
    ) -> Vec<(u32, ItemId)> {
        let tree = self.tree;
        let resolver = Resolver::new(tree);
        let root = tree.roots[&krate].module;
        let name = self.module(krate).unwrap_or_default();
        let attributes = tree.items[tree.root(krate).item].header();
        // `allow(warnings)` does not cover a lint that is denied, so those are allowed by name.
        let mut lints = self.denied_lints();
        for allowed in attributes.attributes("allow") {
            lints.extend(quote_tokens(", @", &[allowed.inner(1)]));
        }
        for lint in self.allowed_in(krate) {
            lints.extend(quote_tokens(", @", &[&lint]));
        }
        printer.item(&quote_tokens(&format!("#[allow(warnings @)]\npub mod {name}"), &[&lints]));
        self.open_module(root, printer);
        let mut ends = Vec::new();
        for piece in self.kept.outline(tree, root) {
            match piece {
                Piece::Open(id) => match tree.items[id].kind {
                    Kind::Module(module) => self.open_module(module, printer),
                    _ => printer.open(),
                },
                Piece::Close => printer.close(),
                Piece::Imports(id, leaves) => {
                    let module = tree.items[id].module;
                    let leaves: Vec<_> = leaves
                        .into_iter()
                        .map(|leaf| self.anchored(&resolver, module, leaf))
                        .collect();
                    let declaration = Leaf::declaration(&tree.items[id].tokens, &leaves);
                    printer.item(&self.relocate(id, &declaration));
                }
                Piece::Item(id, tokens) => match tree.items[id].kind {
                    Kind::ExternCrate(_) if !self.kept.has(id) => {}
                    Kind::Macro { exported: true, .. } | Kind::ProcMacro => {
                        self.print_exported_macro(id, &tokens, printer)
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
        if self.style != Style::Minified || !self.tree.crates[krate].is_published {
            return item;
        }
        let is_inline = |attribute: &Attribute| matches!(attribute.contents(), [only] if &*only.text == "inline");
        let kept = Attribute::leading(&item).filter(|attribute| !is_inline(attribute));
        let rest = &item[Header::of(&item).visibility_at..];
        kept.flat_map(|attribute| attribute.tokens).chain(rest).cloned().collect()
    }

    /// Starts a module's body, and imports the crates and macros that Cargo would have put in
    /// scope.
    fn open_module(&self, module: ModuleId, printer: &mut Printer) {
        printer.open_module();
        for (meaning, import) in self.prelude(module) {
            printer.item(&quote_tokens("@ use @;", &[&self.conditions(meaning), &import]));
        }
    }

    /// Puts `::` before an import that starts from another crate, so that [`Layout::relocate`]
    /// points it at that crate's module.
    fn anchored(&self, resolver: &Resolver, module: ModuleId, mut leaf: Leaf) -> Leaf {
        let segments = leaf.target().iter().filter(|name| &***name != GLOBAL).count();
        let imports_crate_itself = segments == 1 && !leaf.is_glob();
        let krate = self.tree.modules[module].krate;
        let first = leaf.path[0].clone();
        let starts_at_crate = match &*first {
            "std" | "core" if !imports_crate_itself => false,
            name if imports_crate_itself => self.tree.global(krate, name).is_some(),
            name => resolver.crate_named(module, name).is_some(),
        };
        // The crate's module has another name, so an alias must keep the original one.
        if imports_crate_itself && (starts_at_crate || &*first == GLOBAL) {
            leaf.alias.get_or_insert(leaf.name().into());
        }
        if starts_at_crate {
            leaf.path.insert(0, GLOBAL.into());
        }
        leaf
    }

    /// Prints an exported macro under its new name, and a re-export under its original name.
    fn print_exported_macro(&self, id: ItemId, tokens: &[Token], printer: &mut Printer) {
        let header = Header::of(tokens);
        let new_name = self.macro_name(id);
        let conditions = header.conditions();
        let rules = self.stringifying.keep_spaces(self.relocate(id, &tokens[tokens.len() - 1..]));
        let mut definition =
            quote_tokens("#[macro_export]\nmacro_rules! @ @", &[&new_name, &rules]);
        // The word `macro_rules`, after the attribute's two tokens, keeps its original gap.
        definition[2].gap = tokens[header.keyword_at].gap.clone();
        printer.item(&[conditions.clone(), definition].concat());
        let name = identifier(self.tree.items[id].name.as_deref().unwrap_or_default());
        printer.item(&quote_tokens("@ pub use crate::@ as @;", &[&conditions, &new_name, &name]));
    }
}
