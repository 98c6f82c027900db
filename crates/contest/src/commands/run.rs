//! `contest run`

use crate::build::BuildKind;
use crate::files;
use crate::judge::{Case, Judge};
use crate::process::{self, Exit, Program, Runner};
use crate::status::Status;
use crate::workspace::{Fixture, Problem, Profile, Settings, short_list};
use anyhow::{Context, Result};
use itertools::Itertools;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::{fs::File, process::Stdio};

/// Runs the solution on the user's own terminal: with the judge's stack, but no limits.
pub fn run(problem: &Problem, file: Option<&Path>, build_kind: BuildKind) -> Result<Status> {
    let mut solution = Program::new(match build_kind {
        BuildKind::Judge => problem.workspace.executable(problem.unit(), Profile::Judge)?,
        BuildKind::Local => problem.workspace.traceable_executable(problem.unit())?,
    });
    solution.backtraces = build_kind == BuildKind::Local;
    let case = file.map(|file| case_named(problem, file)).transpose()?;
    if let Some(case) = case.as_ref().filter(|_| problem.settings.check.is_interactive()) {
        return run_interactive(problem, &solution, Case::of(case)?);
    }
    let file = case.as_ref().and_then(|case| case.input.as_deref().or(case.dialogue.as_deref()));

    let (mut command, scratch) = (solution.command(), tempfile::tempdir()?);
    let normalise = |file: &Path| match file.is_file() {
        true => files::normalised(file, &scratch.path().join("input")),
        false => Ok(file.into()),
    };
    let open = |file: PathBuf| {
        File::open(&file).with_context(|| format!("cannot read {}", file.display()))
    };
    let input = file.map(|file| open(normalise(file)?)).transpose()?;
    // The file is open, so Ctrl-C need leave nothing behind.
    drop(scratch);

    let Settings { input_file, output_file, .. } = &problem.settings;
    let has_files = input_file.is_some() || output_file.is_some();
    let folder = has_files.then(tempfile::tempdir).transpose()?;
    let inside = |name: &Option<String>| Some(folder.as_ref()?.path().join(name.as_ref()?));
    match (inside(input_file), input) {
        (Some(named), input) => {
            let mut input =
                input.map_or_else(|| Box::new(io::stdin()) as Box<dyn Read>, |file| Box::new(file));
            io::copy(&mut input, &mut File::create(named)?)?;
            command.stdin(Stdio::null());
        }
        (None, Some(input)) => _ = command.stdin(input),
        (None, None) => {}
    }
    if let Some(folder) = &folder {
        command.current_dir(folder);
    }
    process::grant_stack(problem.stack());
    let status = command.status()?;
    match inside(output_file).map(File::open) {
        Some(Ok(mut output)) => _ = io::copy(&mut output, &mut io::stdout())?,
        Some(Err(_)) if status.success() => {
            eprintln!("{} did not write the file {}", problem.name(), output_file.iter().join(""));
            return Ok(Status::Rejected);
        }
        _ => {}
    }
    if status.success() {
        return Ok(Status::Fine);
    }
    eprintln!("{} {}", problem.name(), Exit::from(status));
    Ok(Status::Rejected)
}

/// The case in this file or, if there is no such file, the case that has this name.
fn case_named(problem: &Problem, name: &Path) -> Result<Fixture> {
    if name.exists() && !name.is_dir() {
        let file = Some(name.into());
        return Ok(match &*files::extension(name) {
            "interaction" => Fixture { dialogue: file, ..Fixture::default() },
            _ => Fixture { input: file, ..Fixture::default() },
        });
    }
    let cases = problem.fixtures()?.cases;
    cases.iter().find(|case| Path::new(&case.name) == name).cloned().with_context(|| {
        let (name, names) = (name.display(), short_list(cases.iter().map(|case| &case.name)));
        format!(
            "cannot read {name}: there is no such file, and no such case; the cases are: {names}"
        )
    })
}

/// Prints the dialogue with the interactor, or with a recording.
fn run_interactive(problem: &Problem, solution: &Program, case: Case) -> Result<Status> {
    let mut runner = Runner::start()?;
    let outcome = Judge::new(problem)?.case(&mut runner, solution, case)?;
    io::copy(&mut File::open(&outcome.report.stdout)?, &mut io::stdout())?;
    io::copy(&mut File::open(&outcome.report.stderr)?, &mut io::stderr())?;
    if outcome.verdict.is_rejection() {
        eprintln!("{}: {}", outcome.verdict, outcome.reason);
        return Ok(Status::Rejected);
    }
    Ok(Status::Fine)
}
