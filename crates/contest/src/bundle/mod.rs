//! Turns a solution and the library code that it uses into one file that bare `rustc` compiles.
//!
//! [`pipeline`] puts the stages in order. The README's Design section says what each does, and
//! defines the words that are not Rust's own.

// From the top down: a module uses only those in later groups.
mod command;

mod pipeline;

mod fit;

mod diagnose;
mod trim;

mod emit;
mod rewrite;

mod probe;

mod edge;
mod prune;

mod load;
mod report;

mod tree;

mod syntax;

#[cfg(test)]
mod tests;

pub use command::{Destination, bundle, is_bundle};
pub use report::{BUNDLE_FILE, SourceMap};
pub use syntax::Style;

use crate::status::CompileError;
use crate::submit::Inputs;
use crate::workspace::{Problem, Site};
use anyhow::{Result, anyhow, bail};
use cargo_metadata::Edition;
use diagnose::Unread;
use edge::{Project, Rustc};
use pipeline::TooLarge;
use std::path::{Path, PathBuf};
use tree::{CrateKind, SOLUTION};

/// What a bundle is for.
#[derive(Clone, Copy)]
pub enum Purpose {
    /// It must fit its judge.
    Submitting(Style),
    /// It is compiled even if it is too large.
    Running,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Checks {
    /// Without debug assertions, under which many solutions print, or read files of their own.
    Overflow,
    All,
}

/// A file that compiled as its judge would compile it.
pub struct Bundle {
    pub source: SourceMap,
    pub edition: Edition,
    pub executable: PathBuf,
    /// What the compiler says about the author's own file, a line each.
    pub warnings: Vec<String>,
    /// Why the judge would refuse it for its size, if it would.
    pub too_large: Option<String>,
    /// Where it may act otherwise than Cargo's build, and whether it had to be minified.
    messages: Vec<String>,
    /// Words for each feature of the user's own crates that is on.
    features: Vec<String>,
    rustc: Rustc,
    /// The flags that give rustc the judge's crates.
    links: Vec<String>,
}

impl Bundle {
    /// Bundles `entry`, a source file, with the problem's dependencies. Warnings go to stderr.
    pub fn build(
        problem: &Problem,
        entry: &Path,
        site: &Site,
        purpose: Purpose,
        inputs: &Inputs,
    ) -> Result<Bundle> {
        let target = problem.workspace.target_at(entry);
        let target = target.filter(|(package, _)| package.id == problem.package.id);
        let program = target.map_or(problem.binary, |(_, program)| program);
        let project = Project::new(problem, program, entry, site, inputs)?;
        let own = site.edition(project.crates[SOLUTION].edition);
        // A library may need its own, newer edition, if the judge has that too.
        let libraries = project.crates.values().filter(|krate| krate.kind == CrateKind::Inlined);
        let newest = libraries.map(|krate| site.edition(krate.edition)).max();

        let mut errors = Vec::new();
        for edition in [own].into_iter().chain(newest.filter(|&it| it > own)) {
            let error = match pipeline::bundle(&project, edition, purpose) {
                Ok(Ok(bundle)) => {
                    bundle.messages.iter().for_each(|line| eprintln!("{line}"));
                    if edition != own {
                        eprintln!(
                            "note: a library needs edition {edition}, so submit this as edition {edition}"
                        );
                    }
                    return Ok(bundle);
                }
                Ok(Err(TooLarge(reason))) if errors.is_empty() => bail!(CompileError(reason)),
                Ok(Err(TooLarge(reason))) => anyhow!(CompileError(reason)),
                Err(error) => error,
            };
            // If Cargo cannot build it either, its errors say why best.
            if target.is_some()
                && edition == own
                && (error.is::<CompileError>() || error.is::<Unread>())
            {
                problem.check(program)?;
            }
            if errors.is_empty() && !error.is::<CompileError>() {
                return Err(error);
            }
            errors.push(format!("{error:#}"));
        }
        bail!(CompileError(errors.join("\n\n")))
    }

    /// The same program with more checks, and with lines in its backtraces.
    pub fn checked_executable(&self, checks: Checks) -> Result<PathBuf> {
        let assertions = if checks == Checks::All { "on" } else { "off" };
        let checks = format!(
            "-Coverflow-checks=on -Cdebug-assertions={assertions} -Cdebuginfo=line-tables-only -Cstrip=none"
        );
        let flags = self.links.iter().cloned().chain(checks.split(' ').map(String::from));
        let compiled =
            self.rustc.compile(self.source.text(), self.edition, &Vec::from_iter(flags))?;
        let errors =
            || CompileError(self.source.errors(&compiled.diagnostics, self.edition)).into();
        compiled.output.clone().ok_or_else(errors)
    }

    /// What rustc was given, besides the file.
    pub fn flags(&self) -> Vec<String> {
        self.rustc.with_flags(self.edition, "", &self.links)
    }
}
