//! Builds helpers: a problem's checker, interactor, generators and reference solution. A helper's
//! name is either that of a Cargo example, or a path relative to the problem's crate.

use super::{CurrentDigests, Fingerprint, Input, executable_cache::MAX_BUILD_ATTEMPTS, languages};
use crate::files;
use crate::process::Program;
use crate::workspace::{Problem, Profile, Unit};
use anyhow::{Result, anyhow};
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

/// A file's modification time may be this much earlier than the moment when it was saved.
const MTIME_TOLERANCE: Duration = Duration::from_millis(20);

/// Builds the helper with this name.
pub fn helper(problem: &Problem, name: &str, profile: Profile) -> Result<Program> {
    as_plain_error(program(problem, name, profile, &mut Fingerprint::default()))
}

/// As [`helper`], and adds the helper's inputs to `fingerprint`.
pub fn tracked_helper(
    problem: &Problem,
    name: &str,
    profile: Profile,
    fingerprint: &mut Fingerprint,
) -> Result<Program> {
    as_plain_error(match problem.example(name) {
        Some(example) => tracked_example(problem, example, profile, fingerprint).map(Program::new),
        None => program(problem, name, profile, fingerprint),
    })
}

/// Turns a `CompileError` into a plain error, so that a helper that does not compile is not
/// reported as the solution's verdict.
fn as_plain_error(built: Result<Program>) -> Result<Program> {
    built.map_err(|error| anyhow!("{error:#}"))
}

fn program(
    problem: &Problem,
    name: &str,
    profile: Profile,
    fingerprint: &mut Fingerprint,
) -> Result<Program> {
    let file = problem.build_helper(name, profile)?;
    let trap_overflow = profile != Profile::Helper;
    languages::program(problem, &file, trap_overflow, fingerprint)
}

/// Builds an example, and adds its inputs to `fingerprint`.
///
/// Cargo lists an example's source files, in a `.d` file, only after building it. They are
/// therefore fingerprinted after the build, which is repeated if one was saved while it ran.
fn tracked_example(
    problem: &Problem,
    example: Unit,
    profile: Profile,
    fingerprint: &mut Fingerprint,
) -> Result<PathBuf> {
    let workspace = problem.workspace;
    let resolution = Input::resolution(problem, example.target, problem.site);
    fingerprint.add([resolution], &mut CurrentDigests::of(workspace));
    let mut tries = 0;
    loop {
        let start = SystemTime::now() - MTIME_TOLERANCE;
        let executable = problem.build_helper(&example.target.name, profile)?;
        let listed = files::prerequisites(&files::read_text(&executable.with_extension("d"))?);
        let sources: Vec<_> = listed.iter().map(|name| workspace.root.join(name)).collect();
        let inputs = Fingerprint::of(
            sources.iter().cloned().map(Input::Tree),
            &mut CurrentDigests::of(workspace),
        );
        tries += 1;
        if tries == MAX_BUILD_ATTEMPTS
            || sources.iter().all(|file| files::modified(file) < Some(start))
        {
            fingerprint.extend(inputs);
            return Ok(executable);
        }
        workspace.forget_executable(example, profile);
    }
}
