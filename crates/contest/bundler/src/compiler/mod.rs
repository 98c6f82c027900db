//! The jobs that the bundler gives to rustc. The caller's [`Host`] runs them.

mod check;
mod diagnostics;
mod llvm;

pub use check::CheckRequest;
pub use llvm::Instance;

use crate::load::Sources;
use crate::report::{BUNDLE_FILE, Diagnostic};
use crate::target::Target;
use crate::tree::{CrateId, Graph};
use anyhow::Result;
use cargo_metadata::Edition;
use itertools::Itertools;
use std::{collections::BTreeSet, fs, path::PathBuf};

/// The bundler's access to the outside world: source files, rustc, and crates that Cargo builds.
pub trait Host: Sources {
    fn compiler(&self) -> &dyn Compiler;
    /// The flags that make Cargo's build of a crate available to rustc under this name.
    fn link(&self, name: &str, krate: CrateId) -> Result<Vec<String>>;
}

pub trait Compiler: Sync {
    /// Runs rustc. Compile errors are returned in [`Compiled`]. An `Err` means that the machine
    /// failed.
    fn run(&self, job: &Compilation) -> Result<Compiled>;
}

/// One run of rustc.
#[derive(Hash)]
pub struct Compilation<'a> {
    pub text: &'a str,
    /// The name of the file that holds the text.
    pub file: String,
    pub flags: Vec<String>,
    pub product: Product<'a>,
}

/// What rustc is asked to produce.
#[derive(Clone, Copy, Hash)]
pub enum Product<'a> {
    Executable,
    Llvm,
    /// The metadata of a crate with this name. Later jobs must be able to find it as a dependency
    /// of their dependencies.
    Metadata(&'a str),
}

impl<'a> Compilation<'a> {
    pub fn of_bundle(text: &'a str, flags: Vec<String>, product: Product<'a>) -> Compilation<'a> {
        Compilation { text, file: BUNDLE_FILE.into(), flags, product }
    }
}

/// The result of a [`Compilation`].
#[derive(Default)]
pub struct Compiled {
    /// The file that rustc produced, or `None` if there are errors.
    pub output: Option<PathBuf>,
    pub diagnostics: Vec<Diagnostic>,
}

impl Compiled {
    /// `stderr` is what rustc said with `--error-format=json`.
    pub fn new(job: &Compilation, output: Option<PathBuf>, stderr: &str) -> Compiled {
        Compiled { output, diagnostics: diagnostics::parse(stderr, &job.file) }
    }
}

/// What a bundle compiles to, or else the errors.
pub type Generated = Result<Vec<Instance>, Vec<Diagnostic>>;

/// The inputs that every stage shares: the crates, the judge and the host.
#[derive(Clone, Copy)]
pub struct Project<'a> {
    pub crates: &'a Graph,
    pub target: &'a Target,
    pub host: &'a dyn Host,
}

impl Project<'_> {
    /// The judge's flags for this edition.
    fn flags(&self, edition: Edition) -> Vec<String> {
        // `-O` is spelt out, because rustc refuses it beside a later `-Copt-level`.
        let spelt_out = |flag: &String| if flag == "-O" { "-Copt-level=3" } else { flag }.into();
        let edition = format!("--edition={}", edition.as_str());
        self.target.flags.iter().map(spelt_out).chain([edition]).collect()
    }

    /// The flags that compile a bundle which `uses` these of the judge's installed crates.
    pub fn bundle_flags(&self, edition: Edition, uses: &BTreeSet<CrateId>) -> Result<Vec<String>> {
        let links = uses.iter().map(|&krate| self.host.link(&self.crates[krate].name, krate));
        let links = links.flatten_ok().process_results(|flags| flags.unique().collect_vec())?;
        Ok([self.flags(edition), links].concat())
    }
}

/// The functions that a bundle compiles to, from the debug information of its unoptimised code.
pub fn generate(
    compiler: &dyn Compiler,
    text: &str,
    flags: &[String],
    debug_assertions: bool,
) -> Result<Generated> {
    let extra = format!(
        "--emit=llvm-ir --cap-lints=allow -Copt-level=0 -Cdebuginfo=line-tables-only \
         -Cno-prepopulate-passes -Ccodegen-units=1 -Cdebug-assertions={debug_assertions}"
    );
    let flags = flags.iter().cloned().chain(extra.split(' ').map(String::from)).collect();
    let compiled = compiler.run(&Compilation::of_bundle(text, flags, Product::Llvm))?;
    Ok(match compiled.output {
        Some(code) => Ok(llvm::instances(&fs::read_to_string(code)?)),
        None => Err(compiled.diagnostics),
    })
}
