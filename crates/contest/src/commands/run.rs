//! `contest run`: runs a solution on a file, a case or stdin, and shows its output.

use crate::build::BuildKind;
use crate::files;
use crate::judge::{Case, Judge};
use crate::process::{self, Exit, Program, Runner};
use crate::status::Status;
use crate::workspace::{Fixture, Problem, Profile, Settings, short_list};
use anyhow::{Context, Result};
use itertools::Itertools;
use std::io::{self, Read};
use std::path::Path;
use std::{fs::File, process::Stdio};

/// Runs the solution in the user's terminal, with the judge's stack size but no limits. `file` is
/// an input file or the name of a case. Without it, the solution reads stdin.
pub fn run(problem: &Problem, file: Option<&Path>, build_kind: BuildKind) -> Result<Status> {
    let mut solution = Program::new(match build_kind {
        BuildKind::Judge => problem.workspace.executable(problem.unit(), Profile::Judge)?,
        BuildKind::Local => problem.workspace.traceable_executable(problem.unit())?,
    });
    solution.backtraces = build_kind == BuildKind::Local;
    let case = file.map(|file| case_named(problem, file)).transpose()?;
    if let Some(case) = &case
        && problem.settings.check.is_interactive()
    {
        return run_interactive(problem, &solution, Case::of(case)?);
    }
    let file = case.as_ref().and_then(|case| case.input.as_deref().or(case.dialogue.as_deref()));

    let input = open_normalised(file)?;
    let mut command = solution.command();

    // If the problem uses named files in place of stdin or stdout, run in a temporary folder.
    let Settings { input_file, output_file, .. } = &problem.settings;
    let has_files = input_file.is_some() || output_file.is_some();
    let folder = has_files.then(tempfile::tempdir).transpose()?;
    let inside = |name: &Option<String>| Some(folder.as_ref()?.path().join(name.as_ref()?));
    match (inside(input_file), input) {
        (Some(named), input) => {
            let mut input: Box<dyn Read> = match input {
                Some(file) => Box::new(file),
                None => Box::new(io::stdin()),
            };
            io::copy(&mut input, &mut File::create(named)?)?;
            command.stdin(Stdio::null());
        }
        (None, Some(input)) => _ = command.stdin(input),
        (None, None) => {}
    }
    if let Some(folder) = &folder {
        command.current_dir(folder);
    }
    process::set_stack_limit(problem.stack());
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

/// Opens the input, if there is one, with its line endings as a judge would have them.
fn open_normalised(input: Option<&Path>) -> Result<Option<File>> {
    // This folder is deleted as soon as the file is open, so that Ctrl-C leaves nothing behind.
    let scratch = tempfile::tempdir()?;
    let Some(input) = input else { return Ok(None) };
    // Anything other than a regular file, such as a pipe, is opened as it is.
    let path = if input.is_file() {
        files::normalised(input, &scratch.path().join("input"))?
    } else {
        input.into()
    };
    let file = File::open(&path).with_context(|| format!("cannot read {}", path.display()))?;
    Ok(Some(file))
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
        let name = name.display();
        let names = short_list(cases.iter().map(|case| &case.name));
        format!(
            "cannot read {name}: there is no such file, and no such case; the cases are: {names}"
        )
    })
}

/// Runs the solution against the interactor or a recording, and prints the dialogue.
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
