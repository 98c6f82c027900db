//! Starting a problem: `contest new`, and the part of `listen` that writes files.

mod dependencies;
mod draft;
mod manifest;
mod name;
mod prepare;
mod render;
mod templates;
mod test_target;

pub use draft::Draft;
pub use manifest::{mark_as_solved, set_check};
pub use name::{check as check_name, slug};
pub use prepare::{FLAG as PREPARE, prepare, prepare_in_background};
pub use render::Details;
pub use templates::Templates;
pub use test_target::{add_test_target, lacks_test_target};

use crate::files::shown;
use crate::status::Status;
use crate::workspace::{Call, Check, HelperRole, Problem, Workspace};
use anyhow::{Result, ensure};
use dependencies::Dependencies;
use std::path::PathBuf;
use toml_edit::DocumentMut;

#[derive(Clone, Copy, clap::Args)]
pub struct Extras {
    /// Add an interactor
    #[arg(long)]
    interactive: bool,
    /// Add a checker, also to a problem that exists
    #[arg(long, conflicts_with = "interactive")]
    checker: bool,
    /// Add a generator and a reference, also to a problem that exists
    #[arg(long)]
    stress: bool,
}

pub fn new(
    workspace: &Workspace,
    name: &str,
    judge: Option<&str>,
    extras: Extras,
) -> Result<Status> {
    let templates = Templates::of(workspace)?;
    if (extras.stress || extras.checker) && !extras.interactive {
        let exists = name == "." || workspace.by_name_or_letter(name).is_some();
        ensure!(!exists || judge.is_none(), "{name} exists; its judge is set in its manifest");
        let is_start = |other: &&str| other.to_lowercase().starts_with(&name.to_lowercase());
        if exists || (judge.is_none() && workspace.problem_names().iter().any(is_start)) {
            let problem = workspace.problem(name)?;
            extend(&problem, &templates, extras)?;
            let (tool, command) =
                (crate::invocation(), if extras.stress { "stress" } else { "judge" });
            say!("Write what is marked `todo!`, then: {tool} {command} {}", problem.name());
            return Ok(Status::Fine);
        }
    }

    let site = workspace.sites.named(judge.unwrap_or(crate::workspace::DEFAULT_SITE))?;
    let mut details = Details::new(name, site, extras.interactive);
    details.is_judge_assumed = judge.is_none();
    if extras.checker {
        details.settings.check = Check::Checker(Call::Plain(format!("{name}-checker")));
    }
    let mut draft = details.draft(workspace, &templates, name)?;
    // An interactor needs no answer to compare with.
    let helpers = [
        ("checker", extras.checker),
        ("generator", extras.stress),
        ("reference", extras.stress && !extras.interactive),
    ];
    for (role, _) in helpers.into_iter().filter(|helper| helper.1) {
        draft.add_helper(&workspace.folder_for(name), &templates, name, role);
    }
    write(draft, workspace, name)?;
    // A script reads no statement, and would not expect a build that goes on after it.
    if std::io::IsTerminal::is_terminal(&std::io::stdout()) {
        prepare_in_background(workspace, name);
    }
    print_next_steps(workspace, name, extras);
    workspace.install_hint(site).iter().for_each(|advice| note!("{advice}"));
    Ok(Status::Fine)
}

fn write(draft: Draft, workspace: &Workspace, name: &str) -> Result<Vec<PathBuf>> {
    let made = draft.write(workspace, name)?;
    made.iter().for_each(|path| say!("created {}", shown(path)));
    Ok(made)
}

/// Adds helpers to a problem that exists, and returns the new files.
fn extend(problem: &Problem, templates: &Templates, extras: Extras) -> Result<Vec<PathBuf>> {
    let (name, check, mut draft) = (problem.name(), &problem.settings.check, Draft::default());
    let is_missing = |role: &HelperRole| {
        problem.helper(*role).is_none()
            && !(check.is_interactive() && matches!(role, HelperRole::Reference))
    };
    let roles = [HelperRole::Generator, HelperRole::Reference]
        .into_iter()
        .filter(|_| extras.stress)
        .filter(is_missing);
    let roles: Vec<_> =
        roles.map(HelperRole::name).chain(extras.checker.then_some("checker")).collect();
    ensure!(!roles.is_empty(), "{name} already has what stress tests need");
    ensure!(
        !extras.checker || check.calls().is_empty(),
        "{name} already has a checker or an interactor"
    );
    for role in &roles {
        draft.add_helper(problem.folder(), templates, name, role);
    }
    let needs_fastrand = roles.contains(&HelperRole::Generator.name())
        && !problem.package.dependencies.iter().any(|it| it.name == "fastrand");
    let change = |manifest: &mut DocumentMut| {
        if extras.checker {
            let check = Check::Checker(Call::Plain(format!("{name}-checker")));
            manifest::set(manifest, "check", &check.to_string())?;
        }
        let dependencies = Dependencies::new(problem.workspace, problem.site, templates)?;
        let line: DocumentMut = dependencies.available(&["fastrand"]).parse()?;
        if let Some(version) = line.get("fastrand").filter(|_| needs_fastrand) {
            manifest.entry("dev-dependencies").or_insert(toml_edit::table())["fastrand"] =
                version.clone();
        }
        Ok(())
    };
    if extras.checker || needs_fastrand {
        draft.change(
            problem.package.manifest_path.clone().into(),
            manifest::edited(problem.package, change)?,
        );
    }
    write(draft, problem.workspace, name)
}

/// Adds a generator and a reference to a problem that has none, and returns their files.
pub fn add_stress(problem: &Problem) -> Result<Vec<PathBuf>> {
    let extras = Extras { interactive: false, checker: false, stress: true };
    let mut made = extend(problem, &Templates::of(problem.workspace)?, extras)?;
    made.retain(|file| file.parent() == Some(&problem.folder().join("examples")));
    Ok(made)
}

fn print_next_steps(workspace: &Workspace, name: &str, extras: Extras) {
    let fixtures = shown(&workspace.fixtures_of(name));
    let (folder, tool) = (shown(&workspace.folder_for(name)), crate::invocation());
    let steps = [
        Some(format!("Set the URL, the judge and the limits in {folder}/Cargo.toml.")),
        Some(match extras.interactive {
            true => {
                format!("Write the interactor, and save an input for it as {fixtures}/sample.in.")
            }
            false => format!("Save the sample as {fixtures}/sample.in and sample.ans."),
        }),
        extras
            .checker
            .then(|| format!("Write the checker in {folder}/examples/{name}-checker.rs.")),
        Some(format!(
            "Solve it in {folder}/src/main.rs. `{tool} judge {name}` makes the file to submit once it passes."
        )),
        extras.stress.then(|| {
            format!("Write the other programs in {folder}/examples, then: {tool} stress {name}")
        }),
        Some(format!("To mark it as solved: {tool} accept {name}")),
    ];
    say!("Next:");
    for (step, number) in steps.iter().flatten().zip(1..) {
        say!("  {number}. {step}");
    }
}
