//! The dependency graph: the solution's crate, and every crate that it depends on.

use cargo_metadata::{Edition, Package};
use la_arena::{Arena, Idx, RawIdx};
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

pub type Graph = Arena<Crate>;
pub type CrateId = Idx<Crate>;
/// The solution is always the first crate of a graph.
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

/// The most bytes of source that a published crate may have. Larger crates are built from layers of
/// macros, so they are slow to compile and fit no judge's size limit.
pub const MAX_CRATE_BYTES: u64 = 1200 << 10;

/// How a crate can reach the judge.
#[derive(Clone, Copy, PartialEq)]
pub enum CrateKind {
    /// Its code is copied into the bundle.
    Inlined,
    /// The judge has it installed, so it is not read.
    Provided,
    /// It defines procedural macros, which only work as a crate of their own.
    ProcMacro,
    /// It binds to a C library of this machine, and is not read.
    Native,
    /// It has more source than [`MAX_CRATE_BYTES`], and is not read.
    TooLarge,
}

/// What a crate's build script told Cargo.
#[derive(Clone, Default)]
pub struct Script {
    /// The `cfg` options that it sets, such as `has_i128` and `width="64"`.
    pub cfgs: Vec<String>,
    /// The environment variables that `env!` finds: those that the script sets, and Cargo's own.
    pub variables: BTreeMap<String, String>,
    /// The names of the variables that the script itself sets.
    pub set_by_script: BTreeSet<String>,
    pub links_a_library: bool,
}

impl CrateKind {
    /// Whether the crate is never read, so that code which needs any part of it cannot be bundled.
    pub fn is_obstacle(self) -> bool {
        matches!(self, CrateKind::Native | CrateKind::TooLarge)
    }
}
