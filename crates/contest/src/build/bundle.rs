//! Runs the bundler on a solution, and rebuilds the resulting bundle with extra run-time checks.

use super::output_lints::{self, OutputLints};
use super::{BuildKind, BuildRequest, Fingerprint, edition_advice, project::Project, rustc::Rustc};
use crate::output::Remark;
use crate::workspace::{Problem, Site, Unit};
use anyhow::{Result, bail};
use contest_bundler::{CannotInline, Compilation, CompileError, Compiler, Product, TooLarge};
use std::{ops::Deref, path::PathBuf};

/// Code to append to a bundle. It prints [`OVER_THE_HEAP_LIMIT`] if the program allocates too much.
const HEAP_METER: &str = include_str!("heap_meter.rs");
pub const OVER_THE_HEAP_LIMIT: &str = "[over the heap limit]";

/// The run-time checks that a bundle can be rebuilt with.
#[derive(Clone, Copy, PartialEq)]
pub enum Checks {
    /// Overflow checks only. Debug assertions stay off, because with them many solutions print
    /// more, or read local files.
    Overflow,
    /// Overflow checks, with line numbers in backtraces. The executable is ten times as large.
    TracedOverflow,
    /// Overflow checks and debug assertions, with line numbers in backtraces.
    All,
}

/// A bundle, and the compiler that built it.
pub struct Bundle {
    inner: contest_bundler::Bundle,
    pub(super) rustc: Rustc,
    /// The online judge that the bundle is for.
    pub site: Site,
    /// A warning if the solution may exit while its output is still in a buffer.
    pub unflushed_exit: Option<String>,
    /// The memory limit in bytes, if the judge may count memory that is allocated and never
    /// touched.
    heap_limit: Option<u64>,
}

impl Deref for Bundle {
    type Target = contest_bundler::Bundle;

    fn deref(&self) -> &Self::Target {
        &self.inner
    }
}

impl Bundle {
    pub(super) fn new(
        problem: &Problem,
        request: BuildRequest,
        fingerprint: &mut Fingerprint,
    ) -> Result<Bundle> {
        let BuildRequest { source, site, purpose, build_kind } = request;
        // A file that is not a Cargo target gets the dependencies of the problem's binary.
        let cargo_target = problem.program_at(source);
        let program = cargo_target.unwrap_or(problem.binary);
        let target = match build_kind {
            BuildKind::Judge => site.target(),
            BuildKind::Local => site.without_cfgs().target(),
        };
        let project = Project::new(problem, program, request, fingerprint)?;
        let mut inner = match contest_bundler::bundle(&project.crates, &target, purpose, &project) {
            Ok(inner) => inner,
            Err(error) => {
                if let Some(TooLarge(reason)) = error.downcast_ref() {
                    bail!(CompileError(reason.clone()));
                }
                if cargo_target.is_some()
                    && (error.is::<CompileError>() || error.is::<CannotInline>())
                {
                    let unit = Unit { package: problem.package, target: program };
                    return Err(edition_advice::explain(
                        error,
                        problem.workspace,
                        unit,
                        project,
                        &target,
                    ));
                }
                return Err(error);
            }
        };
        let heap_limit = site.windows.then_some(problem.settings.memory_limit_mb << 20);
        let OutputLints { unflushed_exit, prints } = output_lints::of_file(source);
        inner.lints.splice(..0, prints);
        Ok(Bundle { inner, rustc: project.rustc, site: site.clone(), unflushed_exit, heap_limit })
    }

    /// The bundler's warnings and notes.
    pub fn remarks(&self) -> Vec<Remark> {
        let warnings = self.warnings.iter().cloned().map(Remark::Warning);
        warnings.chain(self.notes.iter().cloned().map(Remark::Note)).collect()
    }

    /// The places where the bundle is known or likely to act differently from Cargo's build, if
    /// there are any.
    pub fn doubts(&self) -> Option<String> {
        (!self.doubts.is_empty()).then(|| self.doubts.join("\n"))
    }

    /// Compiles the bundle with these checks, and returns the executable's path.
    pub fn checked_executable(&self, checks: Checks) -> Result<PathBuf> {
        let extra_flags = match checks {
            Checks::Overflow => "-Cdebug-assertions=off",
            Checks::TracedOverflow => {
                "-Cdebug-assertions=off -Cdebuginfo=line-tables-only -Cstrip=none"
            }
            Checks::All => "-Cdebug-assertions=on -Cdebuginfo=line-tables-only -Cstrip=none",
        };
        let flags = format!("-Coverflow-checks=on --cap-lints=allow {extra_flags}");
        let mut text = self.source.text().to_owned();
        // A program can have only one global allocator.
        if let Some(bytes) = self.heap_limit
            && checks == Checks::Overflow
            && !text.contains("global_allocator")
        {
            text += &format!("const __HEAP_LIMIT: u64 = {bytes};\n{HEAP_METER}");
        }
        let compiled = self
            .rustc
            .run(&Compilation { text: &text, ..self.compilation(&flags, Product::Executable) })?;
        let errors =
            || CompileError(self.source.errors(&compiled.diagnostics, self.edition)).into();
        compiled.output.clone().ok_or_else(errors)
    }

    /// Another compilation of the bundle, with the space-separated `extra_flags` after its own.
    pub(super) fn compilation<'a>(
        &'a self,
        extra_flags: &str,
        product: Product<'a>,
    ) -> Compilation<'a> {
        let flags = self.flags.iter().cloned().chain(extra_flags.split(' ').map(String::from));
        Compilation::of_bundle(self.source.text(), flags.collect(), product)
    }
}
