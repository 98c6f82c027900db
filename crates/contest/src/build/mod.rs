//! From a source file to a program that can be run, with a record of all that went into it.

mod bundle;
mod executable_cache;
mod fingerprint;
mod graph;
mod helper;
mod languages;
mod older_rust;
mod output_lints;
mod project;
mod rustc;

pub use bundle::{Bundle, Checks, OVER_THE_HEAP_LIMIT};
pub use contest_bundler::{Purpose, Style};
pub use fingerprint::{CurrentDigests, Fingerprint, Input};
pub use helper::{helper, tracked_helper};

use crate::files::{extension, shown};
use crate::process::Program;
use crate::workspace::{Problem, Site};
use anyhow::{Result, ensure};
use std::path::{self, Path};
use std::sync::OnceLock;

/// What to build, and for whom.
#[derive(Clone, Copy)]
pub struct BuildRequest<'a> {
    /// A solution in any language. One in Rust gets the problem's dependencies.
    pub source: &'a Path,
    pub site: &'a Site,
    pub purpose: Purpose,
    pub build_kind: BuildKind,
}

/// Which of its two builds a solution gets.
#[derive(Clone, Copy, PartialEq)]
pub enum BuildKind {
    /// The judge's `cfg`s, and no debug assertions.
    Judge,
    /// As under `cargo run`: debug assertions and overflow checks, and none of the judge's `cfg`s.
    Local,
}

impl<'a> BuildRequest<'a> {
    /// The problem's own solution, to be run as its own judge would run it.
    pub fn of(problem: &Problem<'a>) -> BuildRequest<'a> {
        let (source, site) = (problem.source(), problem.site);
        BuildRequest { source, site, purpose: Purpose::Running, build_kind: BuildKind::Judge }
    }
}

pub struct Build {
    /// An error is a `CompileError` if the code is at fault.
    pub solution: Result<Solution>,
    /// Of a build that failed, it has what had been read by then.
    pub fingerprint: Fingerprint,
}

/// What is judged.
pub struct Solution {
    pub program: Program,
    /// If it is written in Rust.
    pub bundle: Option<Bundle>,
    /// The same program with each kind of [`Checks`], once that has been asked for.
    checked: [OnceLock<Option<Program>>; 3],
}

pub fn build(problem: &Problem, request: BuildRequest) -> Build {
    let mut fingerprint = Fingerprint::default();
    Build { solution: Solution::new(problem, request, &mut fingerprint), fingerprint }
}

/// The program of the problem's own bundle, if `vet` lets that pass. It is not made again while its
/// record holds.
pub fn cached_program(
    problem: &Problem,
    check_bundle: fn(&Bundle) -> Result<()>,
) -> Result<Program> {
    let make = |fingerprint: &mut Fingerprint| {
        let bundle = Bundle::new(problem, BuildRequest::of(problem), fingerprint)?;
        check_bundle(&bundle)?;
        Ok(bundle.executable.clone())
    };
    let executable = executable_cache::cached_executable(
        problem.workspace,
        problem.source(),
        &mut Fingerprint::default(),
        make,
    );
    executable.map(Program::as_on_a_judge)
}

impl Solution {
    fn new(
        problem: &Problem,
        request: BuildRequest,
        fingerprint: &mut Fingerprint,
    ) -> Result<Solution> {
        let source = &path::absolute(request.source)?;
        ensure!(source.is_file(), "there is no file {}", shown(source));
        if extension(source) != "rs" {
            let program = languages::program(problem, source, false, fingerprint)?;
            return Ok(Solution { program, bundle: None, checked: Default::default() });
        }
        let bundle = Bundle::new(problem, BuildRequest { source, ..request }, fingerprint)?;
        let program = Program::as_on_a_judge(match request.build_kind {
            BuildKind::Judge => bundle.executable.clone(),
            BuildKind::Local => bundle.checked_executable(Checks::All)?,
        });
        Ok(Solution { program, bundle: Some(bundle), checked: Default::default() })
    }

    /// The same with more checks, if it is in Rust. Code that only such builds have may not compile,
    /// and that changes no verdict.
    pub fn checked(&self, checks: Checks) -> Option<&Program> {
        let build =
            || self.bundle.as_ref()?.checked_executable(checks).ok().map(Program::as_on_a_judge);
        self.checked[checks as usize].get_or_init(build).as_ref()
    }

    /// The text, with each place in the bundle replaced by the one in the user's files.
    pub fn translate(&self, text: &str) -> String {
        self.bundle.as_ref().map_or_else(|| text.into(), |bundle| bundle.source.translate(text))
    }
}
