//! Lists the kept items of a module in the order in which they are printed.
//!
//! A *stub* is an empty item that replaces one which the solution imports and never uses.

use super::Kept;
use crate::syntax::{Leaf, Token, quote_tokens};
use crate::tree::{ItemId, Kind, ModuleId, Tree};

/// One step in printing a module.
pub enum Piece {
    /// A whole item or, for a module, a trait or an impl, the tokens before its braces.
    Item(ItemId, Vec<Token>),
    /// One `use` declaration: the item of its first import, and every path that it imports.
    Imports(ItemId, Vec<Leaf>),
    /// The opening brace of this module, trait or impl.
    Open(ItemId),
    Close,
}

impl Kept {
    /// The pieces of a module. Every `extern crate` is among them, whether or not it is kept.
    pub fn outline(&self, tree: &Tree, module: ModuleId) -> Vec<Piece> {
        let mut pieces = Vec::new();
        self.add_pieces(tree, &tree.modules[module].contents, &mut pieces);
        pieces
    }

    fn add_pieces(&self, tree: &Tree, items: &[ItemId], pieces: &mut Vec<Piece>) {
        for &id in items {
            let item = &tree.items[id];
            let children = match &item.kind {
                Kind::ExternCrate(_) => None,
                _ if self.is_stub(id) => {
                    pieces.push(Piece::Item(id, stub(tree, id)));
                    continue;
                }
                _ if !self.has(id) => continue,
                Kind::Import(leaf) => {
                    match pieces.last_mut() {
                        Some(Piece::Imports(first, leaves))
                            if can_share_declaration(tree, *first, id, &leaves[0], leaf) =>
                        {
                            leaves.push(leaf.clone());
                        }
                        _ => pieces.push(Piece::Imports(id, vec![leaf.clone()])),
                    }
                    continue;
                }
                Kind::Module(module) => Some(&tree.modules[*module].contents),
                Kind::Trait | Kind::Impl => Some(&item.members),
                _ => None,
            };
            pieces.push(Piece::Item(id, item.tokens.to_vec()));
            if let Some(children) = children {
                pieces.push(Piece::Open(id));
                self.add_pieces(tree, children, pieces);
                pieces.push(Piece::Close);
            }
        }
    }
}

/// Whether two imports come from one `use` and have the same prefix, so that they can be printed
/// together. `a` and `b` are their paths. The import of a crate's own name is always printed alone,
/// since its path is rewritten later.
fn can_share_declaration(tree: &Tree, first: ItemId, second: ItemId, a: &Leaf, b: &Leaf) -> bool {
    let head = |id: ItemId| tree.items[id].tokens.iter().map(|token| (token.origin, &token.text));
    head(first).eq(head(second))
        && a.prefix() == b.prefix()
        && a.prefix().iter().any(|name| !name.is_empty())
}

/// An empty item with this item's name, in the same namespace.
fn stub(tree: &Tree, id: ItemId) -> Vec<Token> {
    let item = &tree.items[id];
    let header = item.header();
    let name = match header.name() {
        Some(name) => vec![name.clone()],
        // A procedural macro has a name but no tokens.
        None => quote_tokens(item.name.as_deref().unwrap_or_default(), &[]),
    };
    let code = match item.kind {
        Kind::Macro { .. } | Kind::ProcMacro => "@ macro_rules! @ { () => {} }",
        Kind::Value | Kind::Linked => "@ pub fn @() {}",
        _ => "@ pub enum @ {}",
    };
    quote_tokens(code, &[&header.conditions(), &name])
}
