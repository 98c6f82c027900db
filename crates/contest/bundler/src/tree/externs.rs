//! The rules of `extern crate`, and of the crate names that every module knows.

use super::{CrateId, Tree};

/// What a crate's name stands for.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Extern {
    /// `std`, `core` or `alloc`. A bundle takes all three from `std`.
    Standard,
    Crate(CrateId),
}

impl Tree<'_> {
    /// What `extern crate real` means in a crate.
    pub fn declared_crate(&self, krate: CrateId, real: &str) -> Option<Extern> {
        match (self.crates[krate].dependencies.get(real), real) {
            (Some(&dependency), _) => Some(Extern::Crate(dependency)),
            (None, "std" | "core" | "alloc") => Some(Extern::Standard),
            (None, "self") => Some(Extern::Crate(krate)),
            _ => None,
        }
    }

    /// What `::name` means in a crate.
    pub fn global(&self, krate: CrateId, name: &str) -> Option<Extern> {
        let mut declarations = self.roots[&krate].extern_crates.iter();
        match declarations.find(|declaration| &*declaration.name == name) {
            Some(declaration) => self.declared_crate(krate, &declaration.real),
            None if matches!(name, "self" | "alloc") => None,
            None => self.declared_crate(krate, name),
        }
    }

    /// The crates whose macros every module of this one can call, by `#[macro_use]`.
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
