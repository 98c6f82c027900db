//! `contest run`

use super::{Case, Referee};
use crate::files;
use crate::process::{self, Exit, Program, Runner};
use crate::status::Status;
use crate::workspace::{Check, Problem, Profile};
use anyhow::{Context, Result};
use std::{fs::File, io, path::Path};

/// Runs the solution on the user's own terminal: with the judge's stack, but no limits.
pub fn run(problem: &Problem, file: Option<&Path>, profile: Profile) -> Result<Status> {
    let mut solution = Program::new(problem.build_solution(profile)?);
    solution.backtraces = profile == Profile::Debug;
    if let (Some(input), Check::Interactor(_)) = (file, &problem.settings.check) {
        return play(problem, &solution, input);
    }

    let mut command = solution.command();
    let scratch = tempfile::tempdir()?;
    match file {
        Some(file) if file.is_file() => {
            command.stdin(File::open(files::as_judges_have_it(file, scratch.path())?)?)
        }
        Some(pipe) => command
            .stdin(File::open(pipe).with_context(|| format!("cannot read {}", pipe.display()))?),
        None => &mut command,
    };
    // The file is open, so Ctrl-C need leave nothing behind.
    drop(scratch);
    process::grant_stack(problem.settings.memory_limit_mb << 20);
    let status = command.status()?;
    if status.success() {
        return Ok(Status::Fine);
    }
    eprintln!("{} {}", problem.name(), Exit::from(status));
    Ok(Status::Rejected)
}

/// Prints the dialogue with the interactor, or with a recording.
fn play(problem: &Problem, solution: &Program, input: &Path) -> Result<Status> {
    let case = match input.extension() {
        Some(extension) if extension.eq_ignore_ascii_case("interaction") => Case::Replay(input),
        _ => Case::Input {
            input,
            answer: None,
        },
    };
    let mut runner = Runner::start()?;
    let outcome = Referee::new(problem, Profile::Release)?.judge(&mut runner, solution, case)?;
    io::copy(&mut File::open(&outcome.report.stdout)?, &mut io::stdout())?;
    io::copy(&mut File::open(&outcome.report.stderr)?, &mut io::stderr())?;
    if outcome.verdict.is_rejection() {
        eprintln!("{}: {}", outcome.verdict, outcome.reason);
        return Ok(Status::Rejected);
    }
    Ok(Status::Fine)
}
