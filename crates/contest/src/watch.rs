//! `contest watch`: judges whatever was just saved.

use crate::listen;
use crate::status::Status;
use crate::workspace::{Profile, Workspace};
use anyhow::{Context, Result};
use cargo_metadata::{DependencyKind, Package};
use itertools::Itertools;
use notify::event::{EventKind, ModifyKind};
use notify::{Event, RecursiveMode, Watcher};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, mpsc};
use std::time::Duration;

/// Changes that follow each other more closely than this are one save.
const QUIET: Duration = Duration::from_millis(150);

/// With a port, also takes problems from the browser.
pub fn watch(mut workspace: Workspace, port: Option<u16>) -> Result<Status> {
    let (sender, events) = mpsc::channel();
    let forward = move |event: notify::Result<Event>| {
        let is_change = |event: &Event| {
            !matches!(
                event.kind,
                EventKind::Access(_) | EventKind::Modify(ModifyKind::Metadata(_))
            )
        };
        if let Some(event) = event.ok().filter(is_change) {
            _ = sender.send(event.paths);
        }
    };
    let mut watcher = notify::recommended_watcher(forward).context("cannot watch files")?;
    let (mut watched, mut last) = (BTreeSet::new(), None::<String>);
    watcher.watch(&workspace.root, RecursiveMode::NonRecursive)?;
    watch_new_folders(&workspace, &mut watcher, &mut watched)?;
    let importing = Arc::new(Mutex::new(()));
    let _server = port
        .map(|port| listen::start(workspace.root.clone(), port, importing.clone()))
        .transpose()?;
    println!("Watching. Save a solution, a library or a fixture to judge it; Ctrl-C stops.");

    while let Ok(mut paths) = events.recv() {
        paths.extend(std::iter::from_fn(|| events.recv_timeout(QUIET).ok()).flatten());
        let now = {
            let _whole_problems = importing.lock();
            paths.extend(events.try_iter().flatten());
            Workspace::around(&workspace.root)
        };
        let before = match now {
            Ok(now) => std::mem::replace(&mut workspace, now),
            Err(error) => {
                Status::of(Err(error));
                continue;
            }
        };
        paths.extend(watch_new_folders(&workspace, &mut watcher, &mut watched)?);
        // A problem that has just been made has nothing to judge yet.
        let changed = paths
            .iter()
            .filter(|path| matters(&workspace, path))
            .filter_map(|path| workspace.owner_of(path));
        let changed = changed.filter(|package| before.member(&package.name).is_some());
        let names = changed.filter_map(|package| problem_for(&workspace, package, last.as_deref()));
        for name in names.unique().collect_vec() {
            println!();
            let problem = workspace.problem(name);
            Status::of(
                problem.and_then(|problem| crate::judge::judge(&problem, None, Profile::Release)),
            );
            last = Some(name.into());
        }
    }
    Ok(Status::Fine)
}

/// Watches each folder at the top but the build's, and returns what is already in the new ones.
fn watch_new_folders(
    workspace: &Workspace,
    watcher: &mut impl Watcher,
    watched: &mut BTreeSet<PathBuf>,
) -> Result<Vec<PathBuf>> {
    watched.retain(|folder| folder.is_dir());
    let mut inside = Vec::new();
    for folder in workspace
        .root
        .read_dir()?
        .flatten()
        .map(|entry| entry.path())
    {
        let is_build =
            workspace.target.starts_with(&folder) || folder.join("CACHEDIR.TAG").exists();
        if folder.is_dir() && !is_build && !is_hidden(&folder) && watched.insert(folder.clone()) {
            watcher
                .watch(&folder, RecursiveMode::Recursive)
                .with_context(|| format!("cannot watch {}", folder.display()))?;
            inside.extend(folder.read_dir()?.flatten().map(|entry| entry.path()));
        }
    }
    Ok(inside)
}

fn is_hidden(path: &Path) -> bool {
    path.file_name()
        .is_some_and(|name| name.to_string_lossy().starts_with(['.', '#']))
}

/// Whether this is a source file or test data, and not something that an editor or a test left.
fn matters(workspace: &Workspace, path: &Path) -> bool {
    let extension = crate::files::extension(path);
    let is_data = path.starts_with(workspace.fixtures_of(""));
    !is_hidden(path)
        && match &*extension {
            "rs" | "toml" | "cpp" | "h" | "py" => true,
            "in" | "ans" | "out" | "a" | "txt" | "interaction" => is_data,
            "" => is_data && path.exists(),
            _ => false,
        }
}

/// The package itself if it is a problem. For a library, of the problems that use it, the one that
/// was judged last, or else the one that was edited last.
fn problem_for<'a>(
    workspace: &'a Workspace,
    package: &'a Package,
    last: Option<&str>,
) -> Option<&'a str> {
    let names = workspace.problem_names();
    if names.contains(&package.name.as_str()) {
        return Some(&package.name);
    }
    let users = names
        .into_iter()
        .filter(|name| uses(workspace, name, &package.name));
    let edited = |name: &str| {
        workspace
            .problem(name)
            .ok()?
            .source()
            .metadata()
            .ok()?
            .modified()
            .ok()
    };
    users.max_by_key(|&name| (Some(name) == last, edited(name)))
}

fn uses(workspace: &Workspace, user: &str, library: &str) -> bool {
    let dependencies = workspace
        .member(user)
        .into_iter()
        .flat_map(|package| &package.dependencies);
    let mut own = dependencies.filter(|dependency| {
        dependency.kind == DependencyKind::Normal && dependency.path.is_some()
    });
    own.any(|dependency| dependency.name == library || uses(workspace, &dependency.name, library))
}
