//! From a name or a path to something that can be run.

use super::languages::of_file;
use crate::bundle::{Bundle, Checks, Purpose};
use crate::files::{extension, shown};
use crate::inputs::Inputs;
use crate::process::Program;
use crate::workspace::{Problem, Profile};
use anyhow::{Result, anyhow, ensure};
use std::path::{self, Path};
use std::sync::OnceLock;

/// What is judged.
pub struct Submission {
    pub program: Program,
    /// If it is written in Rust.
    pub bundle: Option<Bundle>,
    /// For each kind of [`Checks`].
    checked: [OnceLock<Option<Program>>; 3],
}

impl Submission {
    /// The problem's own solution or another file, built as its judge would build it.
    pub fn new(
        problem: &Problem,
        instead: Option<&Path>,
        profile: Profile,
        inputs: &Inputs,
    ) -> Result<Submission> {
        let path = path::absolute(instead.unwrap_or(problem.source()))?;
        ensure!(path.is_file(), "there is no file {}", shown(&path));
        if extension(&path) != "rs" {
            let program = of_file(problem, &path, false)?;
            return Ok(Submission { program, bundle: None, checked: Default::default() });
        }
        let bundle = Bundle::build(problem, &path, problem.site, Purpose::Running, inputs)?;
        let program = Program::as_on_a_judge(match profile {
            Profile::Release | Profile::Checked => bundle.executable.clone(),
            Profile::Debug => bundle.checked_executable(Checks::All)?,
        });
        Ok(Submission { program, bundle: Some(bundle), checked: Default::default() })
    }

    /// The same with more checks, if it is in Rust. Code that only such builds have may not compile,
    /// and that changes no verdict.
    pub fn checked(&self, checks: Checks) -> Option<&Program> {
        let build =
            || self.bundle.as_ref()?.checked_executable(checks).ok().map(Program::as_on_a_judge);
        self.checked[checks as usize].get_or_init(build).as_ref()
    }

    /// Why the judge would refuse it for its size, if it would.
    pub fn too_large(&self) -> Option<&str> {
        self.bundle.as_ref()?.too_large.as_deref()
    }

    /// The text, with each place in the bundle replaced by the one in the user's files.
    pub fn translate(&self, text: &str) -> String {
        self.bundle.as_ref().map_or_else(|| text.into(), |bundle| bundle.source.translate(text))
    }
}

/// A checker, an interactor, a generator or the like: an example's name, or a path from the crate.
pub fn helper(problem: &Problem, name: &str, profile: Profile) -> Result<Program> {
    // If it does not compile, that is no verdict on the solution.
    let file = problem.build_helper(name, profile);
    file.and_then(|file| of_file(problem, &file, profile != Profile::Release))
        .map_err(|error| anyhow!("{error:#}"))
}
