//! `contest run`

use super::{Case, Referee};
use crate::files;
use crate::process::{self, Exit, Program, Runner};
use crate::status::Status;
use crate::workspace::{Problem, Profile};
use anyhow::{Context, Result};
use itertools::Itertools;
use std::path::{Path, PathBuf};
use std::{fs::File, io};

/// Runs the solution on the user's own terminal: with the judge's stack, but no limits.
pub fn run(problem: &Problem, file: Option<&Path>, profile: Profile) -> Result<Status> {
    let mut solution = Program::new(problem.build_solution(profile)?);
    solution.backtraces = profile == Profile::Debug;
    let file = file.map(|file| input_named(problem, file)).transpose()?;
    let file = file.as_deref();
    if let Some(input) = file.filter(|_| problem.settings.check.is_interactive()) {
        return play(problem, &solution, input);
    }

    let mut command = solution.command();
    let scratch = tempfile::tempdir()?;
    match file {
        Some(file) if file.is_file() => command.stdin(File::open(files::as_judges_have_it(
            file,
            &scratch.path().join("input"),
        )?)?),
        Some(pipe) => command
            .stdin(File::open(pipe).with_context(|| format!("cannot read {}", pipe.display()))?),
        None => &mut command,
    };
    // The file is open, so Ctrl-C need leave nothing behind.
    drop(scratch);
    process::grant_stack(problem.stack());
    let status = command.status()?;
    if status.success() {
        return Ok(Status::Fine);
    }
    eprintln!("{} {}", problem.name(), Exit::from(status));
    Ok(Status::Rejected)
}

/// The file, or if there is none, the input of the case that has this name.
fn input_named(problem: &Problem, name: &Path) -> Result<PathBuf> {
    if name.exists() && !name.is_dir() {
        return Ok(name.into());
    }
    let cases = problem.fixtures()?.cases;
    let case = cases.iter().find(|case| Path::new(&case.name) == name);
    case.and_then(|case| case.input.clone().or(case.dialogue.clone()))
        .with_context(|| {
            let some = cases.iter().take(20).map(|case| &case.name).join(", ");
            format!(
                "cannot read {}: there is no such file, and no such case; the cases are: {some}",
                name.display()
            )
        })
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
