//! Starting a problem: `contest new`, and the part of `listen` that writes files.

mod draft;
mod name;
mod render;

pub use draft::Draft;
pub use name::{check as check_name, slug};
pub use render::Details;

use crate::files::shown;
use crate::status::Status;
use crate::workspace::{Check, Role, Workspace};
use anyhow::{Result, ensure};

#[derive(Clone, Copy)]
pub struct Extras {
    pub interactive: bool,
    pub stress: bool,
}

pub fn new(workspace: &Workspace, name: &str, extras: Extras) -> Result<Status> {
    let exists = workspace.member(name).is_some();
    let mut details = Details::new(name, extras.interactive);
    let (mut draft, mut roles) = (Draft::default(), vec![Role::Generator, Role::Reference]);
    let mut folder = workspace.folder_for(name);
    if exists && extras.stress && !extras.interactive {
        let problem = workspace.problem(name)?;
        roles.retain(|&role| problem.helper(role).is_none());
        (folder, details.settings) = (problem.folder().into(), problem.settings);
    } else {
        draft = details.draft(workspace, name)?;
    }
    // An interactor needs no answer to compare with.
    let interactive = matches!(details.settings.check, Check::Interactor(_));
    roles.retain(|role| extras.stress && !(interactive && matches!(role, Role::Reference)));
    ensure!(
        !exists || !roles.is_empty(),
        "{name} already has what stress tests need"
    );
    for role in roles {
        draft.add(
            folder.join(format!("examples/{name}-{}.rs", role.name())),
            render::helper(role, name),
        );
    }

    for path in draft.write(workspace, name)? {
        println!("created {}", shown(&path));
    }
    if exists {
        println!("Write these, then: just stress {name}");
    } else {
        print_next_steps(workspace, name, extras);
    }
    Ok(Status::Fine)
}

fn print_next_steps(workspace: &Workspace, name: &str, extras: Extras) {
    let fixtures = shown(&workspace.fixtures_of(name));
    let folder = shown(&workspace.folder_for(name));
    let tool = if workspace.member("contest").is_some() {
        "just"
    } else {
        "contest"
    };
    let steps = [
        Some(format!("Set the URL and limits in {folder}/Cargo.toml.")),
        Some(match extras.interactive {
            true => {
                format!("Write the interactor, and save an input for it as {fixtures}/sample.in.")
            }
            false => format!("Save the sample as {fixtures}/sample.in and sample.ans."),
        }),
        Some(format!(
            "Solve it in {folder}/src/main.rs, with: {tool} judge {name}"
        )),
        extras.stress.then(|| {
            format!("Write the other programs in {folder}/examples, then: {tool} stress {name}")
        }),
        Some("Remove `unsolved` from the manifest, so that its fixtures are tested.".into()),
        Some(format!("Make the file to submit: {tool} bundle {name}")),
    ];
    println!("Next:");
    for (step, number) in steps.iter().flatten().zip(1..) {
        println!("  {number}. {step}");
    }
}
