//! Starting a problem: `contest new`, and the part of `listen` that writes files.
//!
//! A *helper* is a program in the problem's `examples/`: a checker, an interactor, a generator of
//! random inputs, or a reference solution. A [`Draft`] collects new files and then writes them all.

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

/// `contest new`: creates a problem. With `--stress` or `--checker`, `name` may instead stand for an
/// existing problem, which then gets those helpers.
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
        let has_prefix = |other: &&str| other.to_lowercase().starts_with(&name.to_lowercase());
        if exists || (judge.is_none() && workspace.problem_names().iter().any(has_prefix)) {
            let problem = workspace.problem(name)?;
            add_helpers(&problem, &templates, extras)?;
            let tool = crate::invocation();
            let command = if extras.stress { "stress" } else { "judge" };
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
    // An interactive problem needs no reference, since its interactor gives the verdict.
    let helpers = [
        ("checker", extras.checker),
        ("generator", extras.stress),
        ("reference", extras.stress && !extras.interactive),
    ];
    for (role, is_wanted) in helpers {
        if is_wanted {
            draft.add_helper(&workspace.folder_for(name), &templates, name, role);
        }
    }
    write(draft, workspace, name)?;
    // Build ahead while a person reads the statement. A script would not expect a background build.
    if std::io::IsTerminal::is_terminal(&std::io::stdout()) {
        prepare_in_background(workspace, name);
    }
    print_next_steps(workspace, name, extras);
    if let Some(advice) = workspace.install_hint(site) {
        note!("{advice}");
    }
    Ok(Status::Fine)
}

/// Writes the draft, and prints and returns the paths that it created.
fn write(draft: Draft, workspace: &Workspace, name: &str) -> Result<Vec<PathBuf>> {
    let created = draft.write(workspace, name)?;
    for path in &created {
        say!("created {}", shown(path));
    }
    Ok(created)
}

/// Adds helpers to a problem that exists, and returns the new files.
fn add_helpers(problem: &Problem, templates: &Templates, extras: Extras) -> Result<Vec<PathBuf>> {
    let name = problem.name();
    let check = &problem.settings.check;
    let mut roles = Vec::new();
    if extras.stress && problem.helper(HelperRole::Generator).is_none() {
        roles.push(HelperRole::Generator.name());
    }
    if extras.stress && problem.helper(HelperRole::Reference).is_none() && !check.is_interactive() {
        roles.push(HelperRole::Reference.name());
    }
    if extras.checker {
        roles.push("checker");
    }
    ensure!(!roles.is_empty(), "{name} already has what stress tests need");
    ensure!(
        !extras.checker || check.calls().is_empty(),
        "{name} already has a checker or an interactor"
    );
    let mut draft = Draft::default();
    for role in &roles {
        draft.add_helper(problem.folder(), templates, name, role);
    }
    let needs_fastrand = roles.contains(&HelperRole::Generator.name())
        && !problem.package.dependencies.iter().any(|dependency| dependency.name == "fastrand");
    let change = |manifest: &mut DocumentMut| {
        if extras.checker {
            let check = Check::Checker(Call::Plain(format!("{name}-checker")));
            manifest::set(manifest, "check", &check.to_string())?;
        }
        let dependencies = Dependencies::new(problem.workspace, problem.site, templates)?;
        let line: DocumentMut = dependencies.available(&["fastrand"]).parse()?;
        if needs_fastrand && let Some(version) = line.get("fastrand") {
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
    let mut created = add_helpers(problem, &Templates::of(problem.workspace)?, extras)?;
    created.retain(|file| file.parent() == Some(&problem.folder().join("examples")));
    Ok(created)
}

fn print_next_steps(workspace: &Workspace, name: &str, extras: Extras) {
    let fixtures = shown(&workspace.fixtures_of(name));
    let folder = shown(&workspace.folder_for(name));
    let tool = crate::invocation();
    let mut steps = vec![format!("Set the URL, the judge and the limits in {folder}/Cargo.toml.")];
    steps.push(if extras.interactive {
        format!("Write the interactor, and save an input for it as {fixtures}/sample.in.")
    } else {
        format!("Save the sample as {fixtures}/sample.in and sample.ans.")
    });
    if extras.checker {
        steps.push(format!("Write the checker in {folder}/examples/{name}-checker.rs."));
    }
    steps.push(format!(
        "Solve it in {folder}/src/main.rs. `{tool} judge {name}` makes the file to submit once it passes."
    ));
    if extras.stress {
        steps.push(format!(
            "Write the other programs in {folder}/examples, then: {tool} stress {name}"
        ));
    }
    steps.push(format!("To mark it as solved: {tool} accept {name}"));
    say!("Next:");
    for (step, number) in steps.iter().zip(1..) {
        say!("  {number}. {step}");
    }
}
