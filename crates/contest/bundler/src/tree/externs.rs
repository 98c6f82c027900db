//! Resolves the names of crates: in `extern crate`, and in the extern prelude that every module
//! has.

use super::{CrateId, Tree};

/// What a crate's name stands for.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Extern {
    /// `std`, `core` or `alloc`. A bundle takes all three from `std`.
    Standard,
    Crate(CrateId),
}

impl Tree<'_> {
    /// The crate that `extern crate real` means when it is written in `krate`.
    pub fn declared_crate(&self, krate: CrateId, real: &str) -> Option<Extern> {
        match (self.crates[krate].dependencies.get(real), real) {
            (Some(&dependency), _) => Some(Extern::Crate(dependency)),
            (None, "std" | "core" | "alloc") => Some(Extern::Standard),
            (None, "self") => Some(Extern::Crate(krate)),
            _ => None,
        }
    }

    /// The crate that `::name` means when it is written in `krate`.
    pub fn global(&self, krate: CrateId, name: &str) -> Option<Extern> {
        let mut declarations = self.roots[&krate].extern_crates.iter();
        match declarations.find(|declaration| &*declaration.name == name) {
            Some(declaration) => self.declared_crate(krate, &declaration.real),
            // These two names are crates only in an `extern crate`.
            None if matches!(name, "self" | "alloc") => None,
            None => self.declared_crate(krate, name),
        }
    }

    /// The crates that `krate` declares with `#[macro_use]`. Their macros are in scope in all of
    /// its modules.
    pub fn macro_crates(&self, krate: CrateId) -> impl Iterator<Item = CrateId> {
        let declarations = self.roots[&krate].extern_crates.iter();
        declarations.filter(|declaration| declaration.macro_use).filter_map(move |declaration| {
            match self.declared_crate(krate, &declaration.real)? {
                Extern::Crate(dependency) => Some(dependency),
                Extern::Standard => None,
            }
        })
    }
}
