//! Finds the macro that a call names by a path or through an import. `macros.rs` finds those that
//! are in textual scope.

use crate::syntax::Name;
use crate::tree::{
    CrateId, CrateKind, Defines, Extern, Found, ItemId, Kind, ModuleId, Referent, Resolver, Tree,
};

/// The one macro that the path means in this module, if that is certain.
pub fn find(tree: &Tree, module: ModuleId, path: &[Name]) -> Option<ItemId> {
    let [Found { referent: Referent::Item(item), route }] = &candidates(tree, module, path)[..]
    else {
        return None;
    };
    route.iter().all(|&step| !tree.items[step].header().has("cfg")).then_some(*item)
}

/// A library that has not been read, and that the macro may come from.
pub fn unread_crate(tree: &Tree, module: ModuleId, path: &[Name]) -> Option<CrateId> {
    candidates(tree, module, path).iter().find_map(|found| match found.referent {
        Referent::Outside(krate) | Referent::MaybeOutside(krate) => {
            krate.filter(|&id| tree.crates[id].kind == CrateKind::Inlined)
        }
        _ => None,
    })
}

/// The module of `other` that was read from the same source as this module of `tree`. Their ids
/// differ if a macro that makes modules was expanded in only one of the trees.
pub fn same_module(tree: &Tree, module: ModuleId, other: &Tree) -> Option<ModuleId> {
    let source = |tree: &Tree, module| -> Vec<_> {
        let name = |up: ModuleId| {
            let header = tree.items[tree.modules[up].item].header();
            header
                .name()
                .map(|name| (name.text.clone(), name.origin.map(|at| (at.line, at.column))))
        };
        tree.ancestors(module).map(name).collect()
    };
    let wanted = source(tree, module);
    let krate = tree.modules[module].krate;
    let modules = other.modules.iter().filter(|(_, module)| module.krate == krate);
    modules.map(|(id, _)| id).find(|&id| source(other, id) == wanted)
}

/// The macros that a path may mean, and the unread crates that may have such a macro.
fn candidates(tree: &Tree, module: ModuleId, path: &[Name]) -> Vec<Found> {
    let resolver = Resolver::new(tree);
    let mut found = match path {
        [name] => resolver.name(module, name, Some(module)),
        _ => resolver.path(module, path, false),
    };
    found.retain(|found| match found.referent {
        Referent::Item(item) => {
            matches!(tree.items[item].kind, Kind::Macro { .. } | Kind::Opaque(Defines::Macros))
        }
        Referent::Outside(krate) | Referent::MaybeOutside(krate) => krate.is_some(),
        Referent::Within(_) => false,
    });
    // A bare name that is not imported may come from a `#[macro_use] extern crate`.
    if let [name] = path
        && found.is_empty()
    {
        for krate in tree.macro_crates(tree.modules[module].krate) {
            let root = resolver.root_of(Extern::Crate(krate));
            match resolver.module_of(root.referent) {
                Some(module) => found.extend(resolver.name(module, name, None)),
                None => found.push(root),
            }
        }
    }
    found
}
