//! Turns a solution and the library code that it uses into one file that bare `rustc` compiles.
//!
//! [`bundle`] takes a [`Graph`] of crates and a [`Target`], and reaches files and the compiler only
//! through its [`Host`]. The README says what each stage does, and defines the words that are not
//! Rust's own.

// From the top down: a module uses only those in later groups.
mod pipeline;

mod fit;

mod diagnose;
mod trim;

mod emit;
mod rewrite;

mod probe;

mod compiler;
mod prune;

mod report;

mod load;

mod target;
mod tree;

mod syntax;

#[cfg(test)]
mod tests;

pub use compiler::{Compilation, Compiled, Compiler, Host, Product};
pub use diagnose::CannotInline;
pub use emit::{edition_of, is_bundle};
pub use load::Sources;
pub use pipeline::{Bundle, Purpose, TooLarge, bundle};
pub use report::{BUNDLE_FILE, CompileError, Diagnostic, SourceMap};
pub use syntax::Style;
pub use target::Target;
pub use tree::{Crate, CrateId, CrateKind, Graph, MAX_CRATE_BYTES, SOLUTION, Script};
