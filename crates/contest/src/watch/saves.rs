//! What the user has saved. That is found by checking records, so nothing that happens to a folder
//! can hide a save. The system's notices only say when to look.

use crate::build::{Input, Present, Record};
use crate::outbox;
use crate::workspace::Workspace;
use anyhow::Result;
use cargo_metadata::{DependencyKind, Package};
use itertools::Itertools;
use notify::{RecommendedWatcher, RecursiveMode, Watcher};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant, SystemTime};

/// An editor takes up to this long between the steps of one save.
const QUIET: Duration = Duration::from_millis(10);
/// How often to look without a notice, and the longest wait for quiet.
const ANYWAY: Duration = Duration::from_secs(1);

pub struct Saves {
    /// As Cargo last read it.
    pub workspace: Workspace,
    /// Why Cargo cannot read the workspace now, if it cannot.
    pub fault: Option<String>,
    /// Of the files and folders that Cargo looked at.
    layout: Record,
    problems: BTreeMap<String, Problem>,
    looked: Instant,
    notices: (Sender<()>, Receiver<()>),
    watcher: Option<RecommendedWatcher>,
}

/// The records of one problem's files, as they were when it last changed.
struct Problem {
    source: PathBuf,
    text: Record,
    /// Of its crate and its fixtures.
    own: Record,
    /// Of the user's libraries that it depends on.
    libraries: Record,
    /// Of its last build, which may have read files from anywhere.
    build: Record,
}

pub struct Change {
    pub problem: String,
    pub kind: Kind,
    /// When the problem's solution was last written.
    pub edited: Option<SystemTime>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// The text of the solution.
    Text,
    /// Another of the problem's own files, such as a fixture or its manifest.
    Own,
    /// Something that other problems may use too.
    Shared,
}

/// What one look has found.
#[derive(Default)]
pub struct Look {
    pub changes: Vec<Change>,
    /// Whether Cargo was asked about the workspace again, and could read it.
    pub is_reloaded: bool,
}

impl Saves {
    pub fn from_now(root: &Path) -> Result<Saves> {
        let (workspace, layout, problems) =
            (Workspace::around(root)?, Record::default(), BTreeMap::new());
        let (looked, notices) = (Instant::now(), mpsc::channel());
        let mut saves =
            Saves { workspace, fault: None, layout, problems, looked, notices, watcher: None };
        saves.take_stock();
        Ok(saves)
    }

    /// Waits this long at most for a notice, and says whether it is time to look.
    pub fn are_likely(&self, patience: Duration) -> bool {
        if self.notices.1.recv_timeout(patience).is_err() {
            return self.looked.elapsed() > ANYWAY;
        }
        let start = Instant::now();
        while self.notices.1.recv_timeout(QUIET).is_ok() && start.elapsed() < ANYWAY {}
        true
    }

    /// Takes the record of a problem's latest build.
    pub fn note_build(&mut self, problem: &str, record: Record) {
        if let Some(problem) = self.problems.get_mut(problem) {
            problem.build = record;
        }
    }

    /// Finds the problems that have changed since the last look. Those with a change to something
    /// shared are slower to find, so they wait for a look that finds no other.
    pub fn look(&mut self) -> Look {
        self.looked = Instant::now();
        let mut look = Look::default();
        if self.fault.is_some() || !self.layout.holds(&mut Present::of(&self.workspace)) {
            look = self.reload();
        }
        let (workspace, present) = (&self.workspace, &mut Present::of(&self.workspace));
        for kinds in [&[Kind::Text, Kind::Own][..], &[Kind::Shared]] {
            for (name, problem) in &mut self.problems {
                let Some(&kind) = kinds.iter().find(|&&kind| problem.has_changed(kind, present))
                else {
                    continue;
                };
                *problem = Problem::as_it_is(workspace, name, problem.source.clone(), present);
                look.changes.push(Change {
                    problem: name.clone(),
                    kind,
                    edited: modified(&problem.source),
                });
            }
            if !look.changes.is_empty() {
                break;
            }
        }
        look
    }

    fn reload(&mut self) -> Look {
        // Taken before Cargo reads them, so that a save in the meantime is found by the next look.
        let before = layout_of(&self.workspace);
        match Workspace::around(&self.workspace.root) {
            Ok(workspace) => (self.workspace, self.fault) = (workspace, None),
            Err(error) => {
                self.fault = Some(format!("{error:#}"));
                return Look::default();
            }
        }
        let changes = self.take_stock();
        self.layout.extend(before);
        Look { changes, is_reloaded: true }
    }

    /// Starts to watch the workspace's problems. Returns the new ones that have been worked on already.
    fn take_stock(&mut self) -> Vec<Change> {
        let (workspace, present) = (&self.workspace, &mut Present::of(&self.workspace));
        let (mut known, mut begun) = (std::mem::take(&mut self.problems), Vec::new());
        for name in workspace.problem_names() {
            let Some(package) = workspace.member(name) else { continue };
            let source = workspace.solution_of(package).unwrap_or_default();
            let problem =
                known.remove(name).filter(|it| it.source == source).unwrap_or_else(|| {
                    // A problem that has just been made has nothing to judge. Its manifest is written last.
                    let edited = modified(&source);
                    if edited > modified(package.manifest_path.as_ref()) {
                        begun.push(Change { problem: name.into(), kind: Kind::Own, edited });
                    }
                    let receipt = outbox::receipt(&workspace.target, format!("{name}.rs").as_ref());
                    let build = receipt.map(|it| it.record).filter(|it| it.holds(present));
                    Problem {
                        build: build.unwrap_or_default(),
                        ..Problem::as_it_is(workspace, name, source, present)
                    }
                });
            self.problems.insert(name.into(), problem);
        }
        self.layout = layout_of(workspace);
        self.watcher = subscribe(workspace, self.notices.0.clone());
        begun
    }
}

impl Problem {
    fn as_it_is(
        workspace: &Workspace,
        name: &str,
        source: PathBuf,
        present: &mut Present,
    ) -> Problem {
        let package = workspace.member(name);
        let own = package.map(folder_of).into_iter().chain([workspace.fixtures_of(name)]);
        let libraries = package.map(|it| libraries_of(workspace, it)).unwrap_or_default();
        Problem {
            text: Record::of([Input::File(source.clone())], present),
            own: Record::of(own.map(Input::Saves), present),
            libraries: Record::of(
                libraries.into_iter().map(|it| Input::Saves(it.join("src"))),
                present,
            ),
            build: Record::default(),
            source,
        }
    }

    fn has_changed(&self, kind: Kind, present: &mut Present) -> bool {
        match kind {
            Kind::Text => !self.text.holds(present) && self.source.is_file(),
            Kind::Own => !self.own.holds(present) && self.source.is_file(),
            Kind::Shared => !self.libraries.holds(present) || !self.build.holds(present),
        }
    }
}

/// A record of what Cargo reads to learn a workspace's packages, their programs and its compiler.
fn layout_of(workspace: &Workspace) -> Record {
    let root = &workspace.root;
    let files = ["Cargo.toml", "Cargo.lock", ".cargo/config.toml", "rust-toolchain.toml"];
    let mut inputs = Vec::from(files.map(|file| Input::File(root.join(file))));
    inputs.extend(["crates", "fixtures"].map(|folder| Input::Names(root.join(folder))));
    inputs.extend(workspace.toolchain().map(|it| Input::Program(it.rustc().get_program().into())));
    for folder in workspace.members.iter().map(folder_of) {
        inputs.push(Input::File(folder.join("Cargo.toml")));
        inputs.extend(
            folder.parent().filter(|it| it.starts_with(root)).map(|it| Input::Names(it.into())),
        );
        inputs.extend(["", "src", "src/bin", "examples"].map(|it| Input::Names(folder.join(it))));
    }
    Record::of(inputs, &mut Present::of(workspace))
}

fn folder_of(package: &Package) -> PathBuf {
    package.manifest_path.with_file_name("").into()
}

/// The folders of the packages that this one depends on by path, directly or not.
fn libraries_of(workspace: &Workspace, package: &Package) -> BTreeSet<PathBuf> {
    let (mut folders, mut due) = (BTreeSet::new(), vec![package]);
    while let Some(package) = due.pop() {
        for dependency in package.dependencies.iter().filter(|it| it.kind == DependencyKind::Normal)
        {
            if dependency.path.clone().is_some_and(|path| folders.insert(path.into())) {
                due.extend(workspace.member(&dependency.name));
            }
        }
    }
    folders
}

fn modified(file: &Path) -> Option<SystemTime> {
    file.metadata().ok()?.modified().ok()
}

/// Has a notice sent for each change to the root's own files, to a package or to a fixture.
fn subscribe(workspace: &Workspace, notices: Sender<()>) -> Option<RecommendedWatcher> {
    let target = workspace.target.clone();
    let forward = move |event: notify::Result<notify::Event>| {
        let is_build = |event: &notify::Event| event.paths.iter().any(|it| it.starts_with(&target));
        if event.is_ok_and(|event| !event.kind.is_access() && !is_build(&event)) {
            _ = notices.send(());
        }
    };
    let mut watcher = notify::recommended_watcher(forward).ok()?;
    let packages = workspace.members.iter().map(folder_of).collect_vec();
    for folder in packages.iter().filter_map(|it| it.parent()).unique().chain([&*workspace.root]) {
        _ = watcher.watch(folder, RecursiveMode::NonRecursive);
    }
    for folder in packages.iter().chain([&workspace.fixtures_of("")]) {
        _ = watcher.watch(folder, RecursiveMode::Recursive);
    }
    Some(watcher)
}
