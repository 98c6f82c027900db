//! Checkers, interactors, generators and the like. Each is named by an example's name, or by a path
//! from the problem's crate.

use super::{CurrentDigests, Fingerprint, Input, executable_cache::MAX_BUILD_ATTEMPTS, languages};
use crate::files;
use crate::process::Program;
use crate::workspace::{Problem, Profile, Unit};
use anyhow::{Result, anyhow};
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

/// A file's date may be this much earlier than its save.
const MTIME_TOLERANCE: Duration = Duration::from_millis(20);

pub fn helper(problem: &Problem, name: &str, profile: Profile) -> Result<Program> {
    as_plain_error(program(problem, name, profile, &mut Fingerprint::default()))
}

/// As [`helper`], and `fingerprint` gains all that went into it.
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

/// If a helper does not compile, that says nothing of the solution.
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
    languages::program(problem, &file, profile != Profile::Helper, fingerprint)
}

/// Cargo lists an example's files only once it has built it. So it builds again if one of them has
/// been saved in the meantime.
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
        let noted = Fingerprint::of(
            sources.iter().cloned().map(Input::Tree),
            &mut CurrentDigests::of(workspace),
        );
        tries += 1;
        if tries == MAX_BUILD_ATTEMPTS
            || sources.iter().all(|file| files::modified(file) < Some(start))
        {
            fingerprint.extend(noted);
            return Ok(executable);
        }
        workspace.forget_executable(example, profile);
    }
}
