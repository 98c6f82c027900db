//! Explains why a solution could not be bundled, with advice if its manifest's edition is to blame.

use super::project::Project;
use crate::files::{self, shown};
use crate::workspace::{Unit, Workspace};
use anyhow::Error;
use cargo_metadata::{Edition, Package};
use contest_bundler::{CompileError, Purpose, SOLUTION, Target};
use std::thread;

/// rustc's codes for an unknown name or a wrong type. They are the commonest errors, and an edition
/// is hardly ever their cause.
const ORDINARY_ERRORS: [&str; 11] = [
    "E0061", "E0277", "E0282", "E0308", "E0369", "E0412", "E0425", "E0432", "E0433", "E0599",
    "E0609",
];

/// The error to report in place of the bundler's `error`. If Cargo cannot build the solution either,
/// its errors are the clearest.
pub fn explain(
    error: Error,
    workspace: &Workspace,
    unit: Unit,
    mut project: Project,
    judge: &Target,
) -> Error {
    let own = unit.target.edition;
    let mut others = judge.editions.clone();
    others.retain(|&edition| edition != own && !is_ordinary(&error));
    // The other editions are tried while Cargo runs, which hides most of their time.
    let (checked, working_edition) = thread::scope(|scope| {
        let checking = scope.spawn(|| workspace.check(unit));
        let working_edition =
            others.into_iter().rfind(|&edition| compiles_as(edition, &mut project, judge));
        (checking.join().unwrap(), working_edition)
    });
    let is_only_in_bundle = checked.is_ok();
    let error = checked.err().unwrap_or(error);
    let Some(CompileError(errors)) = error.downcast_ref() else { return error };

    let name = &judge.name;
    let set = |edition| format!("set `edition = \"{edition}\"` in {}", edition_line(unit.package));
    let advice = if let Some(edition) = working_edition {
        format!("it compiles as edition {edition}, which {name} has; {}", set(edition))
    } else if let Some(&newest) = judge.editions.iter().max()
        && newest < own
        && is_only_in_bundle
    {
        format!("{name} has no edition {own}; to check your code as it does, {}", set(newest))
    } else {
        return error;
    };
    // The advice goes just below the heading, since the last errors may not fit on the screen.
    CompileError(errors.replacen('\n', &format!("\n{advice}\n"), 1)).into()
}

/// Whether the first of the compiler's errors is one of [`ORDINARY_ERRORS`]. Later ones may only
/// follow from the first.
fn is_ordinary(error: &Error) -> bool {
    let text = error.to_string();
    let first = text.lines().find(|line| line.starts_with("error"));
    first.is_some_and(|line| ORDINARY_ERRORS.iter().any(|code| line.contains(code)))
}

fn compiles_as(edition: Edition, project: &mut Project, judge: &Target) -> bool {
    project.crates[SOLUTION].edition = edition;
    contest_bundler::bundle(&project.crates, judge, Purpose::Running, project).is_ok()
}

/// The path of the package's manifest, and the number of the line that sets its edition, if any does.
fn edition_line(package: &Package) -> String {
    let manifest = package.manifest_path.as_std_path();
    let text = files::read_text(manifest).unwrap_or_default();
    let sets_edition = |line: &str| line.split(['=', '.']).next().map(str::trim) == Some("edition");
    match text.lines().position(sets_edition) {
        Some(index) => format!("{}:{}", shown(manifest), index + 1),
        None => shown(manifest),
    }
}
