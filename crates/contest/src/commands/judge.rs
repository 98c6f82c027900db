//! `contest judge`: examines a problem, prints the report, and writes or removes its file in
//! `target/submit` to match the verdict.

use crate::build::BuildKind;
use crate::examine::{Examination, Objection, Options, Progress, examine};
use crate::report::{VerdictReport, View};
use crate::status::Status;
use crate::submit_folder;
use crate::workspace::{Problem, Profile, Workspace};
use anyhow::{Result, bail};
use itertools::Itertools;

/// Builds the checkers and interactors of several problems together, which saves running Cargo for
/// each. Errors are ignored here, since they appear again when the problem is judged.
pub fn build_validators(workspace: &Workspace, problems: &[&str]) {
    if problems.len() > 1 {
        let problems = problems.iter().flat_map(|name| workspace.problem(name)).collect_vec();
        _ = workspace
            .build_all(problems.iter().flat_map(Problem::validators), Profile::CheckedHelper);
    }
}

/// Examines a problem, and updates its file to submit. The old file is removed first. As soon as
/// the verdict is settled, a new one is written if the solution passes, or if `anyway` is set. An
/// error means that the file could not be written or removed.
pub fn examine_and_write(
    workspace: &Workspace,
    name: &str,
    options: Options,
    anyway: bool,
    on_progress: &mut dyn FnMut(Progress),
) -> Result<Examination> {
    if options.is_for_the_judge() {
        submit_folder::remove(
            &workspace.target,
            &workspace.submit_folder().join(format!("{name}.rs")),
        )?;
    }
    let mut written = Ok(());
    let examination = examine(workspace, name, options, &mut |progress| {
        if let Progress::Settled(examination) = progress
            && let Some(submission) = examination.to_write(anyway)
        {
            written = submit_folder::write(&workspace.target, submission);
        }
        if written.is_ok() {
            on_progress(progress);
        }
    });
    written.map(|()| examination)
}

/// As [`examine_and_write`], and prints the report as the results arrive.
pub fn judge(problem: &Problem, options: Options, anyway: bool) -> Result<Examination> {
    let mut report = VerdictReport::new(View::of_terminal(), anyway);
    let on_progress = &mut |progress: Progress| report.print_progress(progress);
    let examination =
        examine_and_write(problem.workspace, problem.name(), options, anyway, on_progress)?;
    report.print_rest(&examination);
    if options.other_solution.is_none()
        && options.build_kind == BuildKind::Local
        && examination.passes()
    {
        note!("no file to submit was written, since the judge runs another build");
    }
    Ok(examination)
}

/// The exit status for an examination. It is an error if the solution could not be judged, or if
/// nothing was checked.
pub fn status(examination: &Examination, anyway: bool) -> Result<Status> {
    match &examination.objection {
        None => Ok(Status::Fine),
        Some(why @ (Objection::NotJudged(_) | Objection::Unchecked(_))) => bail!("{why}"),
        // A bundle that may act differently is a failure only if that stopped a file from being
        // written.
        Some(Objection::Doubtful(_)) if anyway || examination.submission.is_none() => {
            Ok(Status::Fine)
        }
        Some(_) => Ok(Status::Rejected),
    }
}
