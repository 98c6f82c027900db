//! The crates that a solution depends on.

use cargo_metadata::{Edition, Package};
use la_arena::{Arena, Idx, RawIdx};
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

pub type Graph = Arena<Crate>;
pub type CrateId = Idx<Crate>;
pub const SOLUTION: CrateId = Idx::from_raw(RawIdx::from_u32(0));

pub struct Crate {
    pub package: Package,
    /// The name that it has in paths, unless a dependent renames it.
    pub name: String,
    pub root_file: PathBuf,
    pub edition: Edition,
    pub features: BTreeSet<String>,
    /// Its dependencies, by the names that this crate uses for them.
    pub dependencies: BTreeMap<String, CrateId>,
    pub kind: CrateKind,
    /// Whether it comes from crates.io, and so is not the user's to change.
    pub is_published: bool,
}

/// The most bytes of source that a published crate may have. Those with more are built from layers
/// of macros, which take the compiler long to answer for and fit no judge.
pub const LARGEST_CRATE: u64 = 1200 << 10;

/// How a crate can reach the judge.
#[derive(Clone, Copy, PartialEq)]
pub enum CrateKind {
    Inlined,
    /// The judge has it, so it is not even read.
    Provided,
    /// It only works as a crate of its own.
    ProcMacro,
    /// It binds to a C library of this machine, and is not read.
    Native,
    /// It has more source than [`LARGEST_CRATE`], and is not read.
    TooLarge,
}

/// What a crate's build script told Cargo.
#[derive(Clone, Default)]
pub struct Script {
    /// Such as `has_i128` and `width="64"`.
    pub cfgs: Vec<String>,
    /// What `env!` finds, from Cargo too.
    pub variables: BTreeMap<String, String>,
    pub set_by_script: BTreeSet<String>,
    pub links_a_library: bool,
}

impl CrateKind {
    /// Whether code that needs the crate cannot be bundled, whatever part of it that is.
    pub fn is_obstacle(self) -> bool {
        matches!(self, CrateKind::Native | CrateKind::TooLarge)
    }
}
