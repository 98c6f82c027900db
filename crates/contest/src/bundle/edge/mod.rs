//! Where bundling meets Cargo, rustc and the disk.

mod graph;
mod llvm;
mod project;
mod remarks;
mod rustc;

pub use project::Project;
pub use rustc::{Compiled, Rustc};
