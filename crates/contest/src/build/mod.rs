//! Builds a source file into a program that can be run.
//!
//! A Rust solution is first bundled: it and its libraries become the one file that is submitted.
//! Each build also gives a `Fingerprint`, which has a digest of every input, and so tells later
//! whether the build is stale.

mod bundle;
mod edition_advice;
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

/// What to build, and for which online judge.
#[derive(Clone, Copy)]
pub struct BuildRequest<'a> {
    /// A solution in any language. A Rust solution gets the problem's dependencies.
    pub source: &'a Path,
    /// The online judge to build for.
    pub site: &'a Site,
    /// Whether the bundle is made to be run or to be submitted.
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
    /// The usual request: the problem's own solution, built to run as it would on its online judge.
    pub fn of(problem: &Problem<'a>) -> BuildRequest<'a> {
        BuildRequest {
            source: problem.source(),
            site: problem.site,
            purpose: Purpose::Running,
            build_kind: BuildKind::Judge,
        }
    }
}

/// The result of a build, successful or not.
pub struct Build {
    /// The error is a `CompileError` if the user's code is to blame.
    pub solution: Result<Solution>,
    /// The build's inputs. If the build failed, these are the inputs read up to that point.
    pub fingerprint: Fingerprint,
}

/// A built solution, ready to be judged.
pub struct Solution {
    pub program: Program,
    /// `None` unless the solution is written in Rust.
    pub bundle: Option<Bundle>,
    /// The program rebuilt with each kind of [`Checks`], on first use.
    checked: [OnceLock<Option<Program>>; 3],
}

pub fn build(problem: &Problem, request: BuildRequest) -> Build {
    let mut fingerprint = Fingerprint::default();
    Build { solution: Solution::new(problem, request, &mut fingerprint), fingerprint }
}

/// Builds the problem's own bundle, and returns its program if `check_bundle` accepts the bundle.
/// While the cached program is fresh, both the build and the check are skipped.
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

    /// The solution rebuilt with extra run-time checks. `None` if it is not in Rust, or if that
    /// build fails. Such a failure changes no verdict, since it may be in code that the judge's
    /// build leaves out.
    pub fn checked(&self, checks: Checks) -> Option<&Program> {
        let build =
            || self.bundle.as_ref()?.checked_executable(checks).ok().map(Program::as_on_a_judge);
        self.checked[checks as usize].get_or_init(build).as_ref()
    }

    /// Replaces each bundle location in `text` with the matching location in the user's files.
    pub fn translate(&self, text: &str) -> String {
        self.bundle.as_ref().map_or_else(|| text.into(), |bundle| bundle.source.translate(text))
    }
}
