//! Gives the bundler a problem's crates, files and compiler, and passes on what it says.

mod command;
mod graph;
mod project;
mod rustc;

pub use command::{Destination, bundle, is_bundle};
pub use contest_bundler::{Purpose, Style};

use crate::submit::Inputs;
use crate::workspace::{Problem, Site};
use anyhow::{Result, bail};
use contest_bundler::{CompileError, Compiler, Job, Product, TooLarge, Unread};
use project::Project;
use rustc::Rustc;
use std::ops::Deref;
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, PartialEq)]
pub enum Checks {
    /// Without debug assertions, under which many solutions print, or read files of their own.
    Overflow,
    All,
}

/// A bundle, and the compiler that built it.
pub struct Bundle {
    made: contest_bundler::Bundle,
    rustc: Rustc,
}

impl Deref for Bundle {
    type Target = contest_bundler::Bundle;

    fn deref(&self) -> &Self::Target {
        &self.made
    }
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
        let own = problem.program_at(entry);
        let (program, target) = (own.unwrap_or(problem.binary), site.target());
        let project = Project::new(problem, program, entry, &target, inputs)?;
        let made = contest_bundler::bundle(&project.crates, &target, purpose, &project);
        let made = made.or_else(|error| {
            if let Some(TooLarge(reason)) = error.downcast_ref() {
                bail!(CompileError(reason.clone()));
            }
            // If Cargo cannot build it either, its errors say why best.
            if own.is_some() && (error.is::<CompileError>() || error.is::<Unread>()) {
                problem.check(program)?;
            }
            Err(error)
        })?;
        made.warnings.iter().for_each(|line| eprintln!("warning: {line}"));
        made.notes.iter().for_each(|line| eprintln!("note: {line}"));
        Ok(Bundle { made, rustc: project.rustc })
    }

    /// The same program with more checks, and with lines in its backtraces.
    pub fn checked_executable(&self, checks: Checks) -> Result<PathBuf> {
        let assertions = if checks == Checks::All { "on" } else { "off" };
        let checks = format!(
            "-Coverflow-checks=on -Cdebug-assertions={assertions} -Cdebuginfo=line-tables-only -Cstrip=none"
        );
        let compiled = self.rustc.run(&self.job(&checks, Product::Executable))?;
        let errors =
            || CompileError(self.source.errors(&compiled.diagnostics, self.edition)).into();
        compiled.output.clone().ok_or_else(errors)
    }

    /// Compiling it again, with the words of `more` after its flags.
    fn job<'a>(&'a self, more: &str, product: Product<'a>) -> Job<'a> {
        let flags = self.flags.iter().cloned().chain(more.split(' ').map(String::from));
        Job::of_bundle(self.source.text(), flags.collect(), product)
    }
}
