//! Which problems a save is about.

use crate::workspace::Workspace;
use cargo_metadata::DependencyKind;
use itertools::Itertools;
use std::cmp::Reverse;
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

pub struct Concern {
    /// Every package that there has been.
    known: HashSet<String>,
    last: Option<String>,
}

impl Concern {
    pub fn new(workspace: &Workspace) -> Concern {
        Concern { known: packages(workspace).collect(), last: None }
    }

    /// The problem that was saved last.
    pub fn last(&self) -> Option<&str> {
        self.last.as_deref()
    }

    /// In the order of their saves. For a problem's own file, that problem. For one that problems use, the one that was judged
    /// last, or else the one that was edited last.
    pub fn problems(&mut self, workspace: &Workspace, saved: &[PathBuf]) -> Vec<String> {
        let (names, attempts) =
            (workspace.problem_names(), crate::submit::attempts(workspace).collect_vec());
        let edited = |name: &str| modified(workspace.problem(name).ok()?.source());
        let problem_for = |file: &PathBuf| {
            let owner = workspace.owner_of(file).map(|package| package.name.as_str());
            let has_read = |name: &str| {
                attempts.iter().any(|it| it.package == name && it.inputs.files().contains(file))
            };
            let is_user = |name: &&str| {
                has_read(name) || owner.is_some_and(|library| uses(workspace, name, library))
            };
            let users = names.iter().copied().filter(is_user);
            let latest =
                || users.max_by_key(|&name| (Some(name) == self.last.as_deref(), edited(name)));
            owner.filter(|owner| names.contains(owner)).or_else(latest)
        };
        // A problem that has just been made has nothing to judge. Its manifest is written last.
        let is_begun = |name: &&str| {
            let manifest =
                workspace.member(name).and_then(|it| modified(it.manifest_path.as_ref()));
            self.known.contains(*name) || edited(name) > manifest
        };
        let newest_first = saved.iter().sorted_by_cached_key(|file| Reverse(modified(file)));
        let problems = newest_first.filter_map(problem_for).unique().filter(is_begun);
        let mut problems = problems.map(String::from).collect_vec();
        problems.reverse();
        self.known.extend(packages(workspace));
        self.last = problems.last().cloned().or(self.last.take());
        problems
    }
}

fn packages(workspace: &Workspace) -> impl Iterator<Item = String> {
    workspace.members.iter().map(|package| package.name.to_string())
}

fn modified(file: &Path) -> Option<SystemTime> {
    file.metadata().ok()?.modified().ok()
}

fn uses(workspace: &Workspace, user: &str, library: &str) -> bool {
    let dependencies = workspace.member(user).into_iter().flat_map(|package| &package.dependencies);
    let mut own = dependencies.filter(|dependency| {
        dependency.kind == DependencyKind::Normal && dependency.path.is_some()
    });
    own.any(|dependency| dependency.name == library || uses(workspace, &dependency.name, library))
}
