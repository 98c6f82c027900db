//! Prints a *draft*: the kept items of one crate, for the probe to compile.
//!
//! Each named item of a library is marked `#[deprecated]`, with its number in the note. The
//! compiler then warns at each use of it, and [`marked_item`] reads the number back.

use super::lints;
use crate::prune::{Kept, Piece, Prelude};
use crate::report::{Diagnostic, Place};
use crate::syntax::{Attribute, Header, Leaf, Origin, Printed, Printer, Token, quote_tokens};
use crate::tree::{CrateId, CrateKind, Extern, ItemId, Kind, Tree};
use la_arena::{Idx, RawIdx};
use std::collections::{HashMap, HashSet};
use std::ops::Range;

const NOTE_PREFIX: &str = "bundled item ";

/// The source text of one crate as the probe compiles it, and where each item is in that text.
pub struct Draft {
    pub krate: CrateId,
    pub printed: Printed,
    /// The byte range of each item, in ascending order.
    pub items: Vec<(Range<usize>, ItemId)>,
    /// The byte at which each item's last token starts. For a function that token is its body.
    pub bodies: HashMap<ItemId, usize>,
}

impl Draft {
    /// Prints the draft. `present` are the crates that the compiler will be given with it.
    pub fn new(tree: &Tree, kept: &Kept, krate: CrateId, present: &HashSet<CrateId>) -> Draft {
        let mut printer = Printer::default();
        let mut items = Vec::new();
        let mut bodies = HashMap::new();
        for attribute in Attribute::leading(&tree.items[tree.root(krate).item].tokens) {
            printer.item(&quote_tokens("#![@]", &[attribute.contents()]));
        }
        for piece in kept.outline(tree, tree.roots[&krate].module) {
            match piece {
                Piece::Open(id) => {
                    printer.open();
                    import_own_macros(tree, kept, id, &mut printer);
                }
                Piece::Close => printer.close(),
                Piece::Imports(id, leaves) => {
                    printer.item(&Leaf::declaration(&tree.items[id].tokens, &leaves));
                }
                Piece::Item(id, tokens) => match &tree.items[id].kind {
                    Kind::Solution => items.push((printer.tokens(&tokens), id)),
                    Kind::ExternCrate(declaration) => {
                        let is_available = match tree.declared_crate(krate, &declaration.real) {
                            Some(Extern::Crate(dependency)) => present.contains(&dependency),
                            Some(Extern::Standard) => true,
                            None => false,
                        };
                        if is_available {
                            printer.item(&tokens);
                        }
                    }
                    Kind::Macro { exported: true, .. } | Kind::ProcMacro => {
                        // The macro goes in a module of its own, so that code can find it only by
                        // its path and not by its place in the text.
                        printer.item(&quote_tokens("mod @", &[&export_module(id)]));
                        printer.open();
                        printer.item(&quote_tokens(
                            "#[macro_export] @",
                            &[&deprecation(tree, kept, id)],
                        ));
                        items.push((printer.item(&tokens), id));
                        let conditions = tree.items[id].header().conditions();
                        let name = Header::of(&tokens).name().cloned();
                        printer.item(&quote_tokens(
                            "@ pub(crate) use @;",
                            &[&conditions, name.as_slice()],
                        ));
                        printer.close();
                    }
                    _ => {
                        printer.item(&deprecation(tree, kept, id));
                        items.push((printer.item(&tokens), id));
                        bodies.insert(id, printer.last_start());
                    }
                },
            }
        }
        let printed = printer.finish();
        Draft { krate, printed, items, bodies }
    }

    /// The item that contains this byte of the draft, with its range.
    pub fn item_at(&self, byte: usize) -> Option<&(Range<usize>, ItemId)> {
        let at = self.items.partition_point(|(range, _)| range.end <= byte);
        self.items.get(at).filter(|(range, _)| range.start <= byte)
    }

    /// Where in the original files this place of the draft came from.
    pub fn origin(&self, place: Place) -> Option<Origin> {
        self.printed.origin(place.line, place.column)
    }
}

/// The name of the module that holds this exported macro in the draft.
fn export_module(id: ItemId) -> Vec<Token> {
    quote_tokens(&format!("__export_{}", id.into_raw().into_u32()), &[])
}

/// If this item is a module, prints its imports of its own crate's exported macros.
fn import_own_macros(tree: &Tree, kept: &Kept, id: ItemId, printer: &mut Printer) {
    let Kind::Module(module) = tree.items[id].kind else {
        return;
    };
    let preludes = kept.preludes.get(&module).into_iter();
    for &meaning in preludes.flat_map(|names| names.values().flatten()) {
        if let Prelude::Macro(own) = meaning
            && tree.crate_of(own) == tree.crate_of(id)
        {
            let header = tree.items[own].header();
            let name = header.name().cloned();
            let parts = [&header.conditions(), &export_module(own), name.as_slice()];
            printer.item(&quote_tokens("@ use crate::@::@;", &parts));
        }
    }
}

/// The `#[deprecated]` attribute for an item, or no tokens if the item is not marked.
fn deprecation(tree: &Tree, kept: &Kept, id: ItemId) -> Vec<Token> {
    // rustc refuses `#[deprecated]` on a member of a trait's impl. It reports a use of one as a use
    // of the trait's own member.
    let implements = |owner: ItemId| {
        let owner = &tree.items[owner];
        matches!(owner.kind, Kind::Impl) && owner.impl_header().of_trait.is_some()
    };
    let is_inlined = tree.crates[tree.crate_of(id)].kind == CrateKind::Inlined;
    let is_named = tree.items[id].name.is_some() && !tree.owner(id).is_some_and(implements);
    let attribute = format!("#[deprecated = \"{NOTE_PREFIX}{}\"]", id.into_raw().into_u32());
    let is_marked = is_inlined && is_named && !kept.is_stub(id);
    quote_tokens(if is_marked { &attribute } else { "" }, &[])
}

/// The item whose use this warning reports, if it is such a warning.
pub fn marked_item(diagnostic: &Diagnostic) -> Option<ItemId> {
    if diagnostic.code != lints::USE {
        return None;
    }
    let (_, number) = diagnostic.message.rsplit_once(NOTE_PREFIX)?;
    Some(Idx::from_raw(RawIdx::from_u32(number.parse().ok()?)))
}
