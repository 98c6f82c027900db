//! What is kept of a library, in the order in which it is printed.

use super::Kept;
use crate::syntax::{Leaf, Token, made};
use crate::tree::{ItemId, Kind, ModuleId, Tree};

pub enum Piece {
    /// An item, or what comes before its braces.
    Item(ItemId, Vec<Token>),
    /// The first import of one declaration, and all of its leaves.
    Imports(ItemId, Vec<Leaf>),
    /// The braces of this module, trait or impl.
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
            let inside = match &item.kind {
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
            if let Some(inside) = inside {
                pieces.push(Piece::Open(id));
                self.add_pieces(tree, inside, pieces);
                pieces.push(Piece::Close);
            }
        }
    }
}

/// Whether two imports can share a declaration. The import of a crate's own name cannot, since its
/// path is rewritten later.
fn can_share_declaration(tree: &Tree, first: ItemId, second: ItemId, a: &Leaf, b: &Leaf) -> bool {
    let head = |id: ItemId| tree.items[id].tokens.iter().map(|token| (token.origin, &token.text));
    head(first).eq(head(second))
        && a.prefix() == b.prefix()
        && a.prefix().iter().any(|name| !name.is_empty())
}

/// An empty item with this item's name, in the same namespace.
fn stub(tree: &Tree, id: ItemId) -> Vec<Token> {
    let (item, header) = (&tree.items[id], tree.items[id].header());
    let own = || made(item.name.as_deref().unwrap_or_default(), &[]);
    let name = header.name().map_or_else(own, |name| vec![name.clone()]);
    let code = match item.kind {
        Kind::Macro { .. } | Kind::ProcMacro => "@ macro_rules! @ { () => {} }",
        Kind::Value | Kind::Linked => "@ pub fn @() {}",
        _ => "@ pub enum @ {}",
    };
    made(code, &[&header.conditions(), &name])
}
