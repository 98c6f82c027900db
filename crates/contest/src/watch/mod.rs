//! `contest watch`: judges whatever was just saved, and submits it at a key.

mod changes;
mod concern;
mod keys;
mod runs;

use crate::status::Status;
use crate::workspace::Workspace;
use crate::{listen, submit};
use anyhow::Result;
use changes::Changes;
use concern::Concern;
use keys::Press;
use runs::Runs;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::{mem, time::Duration};

/// How soon a key, or the end of a run, is noticed.
const TICK: Duration = Duration::from_millis(50);
/// As shells report Ctrl-C.
const INTERRUPTED: i32 = 130;

/// With a port, also takes problems from the browser.
pub fn watch(workspace: Workspace, port: Option<u16>) -> Result<Status> {
    let (changes, concern) = (Changes::from_now(&workspace), Concern::new(&workspace));
    let importing = Arc::new(Mutex::new(()));
    let _server = port
        .map(|port| listen::start(workspace.root.clone(), port, importing.clone()))
        .transpose()?;
    say!("Watching. A save judges its problem, s submits that, and Ctrl-C stops.");
    let (runs, keys) = (Runs::new()?, keys::listen());
    let mut watch = Watch {
        workspace,
        changes,
        concern,
        runs,
        saved: Vec::new(),
        is_broken: false,
        has_failed: false,
    };
    loop {
        if watch.runs.go_on()? {
            watch.has_failed = watch.concern.last().is_some_and(|name| watch.lacks_file(name));
            watch.is_broken |= Workspace::around(&watch.workspace.root).is_err();
        }
        let press = keys.try_recv().ok();
        // A key may follow its save at once.
        if press.is_some() || watch.changes.are_likely(TICK) {
            let _whole_problems = importing.lock();
            watch.take_saves();
        }
        match (press, watch.concern.last()) {
            (Some(Press::Quit), _) => {
                watch.runs.stop();
                std::process::exit(INTERRUPTED);
            }
            (Some(_), _) if watch.is_broken => {
                say!("Nothing is submitted while Cargo cannot read the workspace.")
            }
            (Some(Press::Submit(pause)), Some(name)) => watch.runs.submit(name, pause)?,
            (Some(_), None) => say!("No problem has been saved yet, so none is submitted."),
            (None, _) => {}
        }
    }
}

struct Watch {
    workspace: Workspace,
    changes: Changes,
    concern: Concern,
    runs: Runs,
    /// These wait here for as long as the workspace is broken.
    saved: Vec<PathBuf>,
    /// Whether Cargo could not read the workspace when it was last asked.
    is_broken: bool,
    /// Whether the problem that was saved last could not be judged, perhaps because of another.
    has_failed: bool,
}

impl Watch {
    fn lacks_file(&self, problem: &str) -> bool {
        !self.workspace.problem(problem).is_ok_and(|problem| problem.submission_path().exists())
    }

    fn take_saves(&mut self) {
        let changed = self.changes.look(&self.workspace);
        let is_news = !changed.is_empty();
        if !is_news && !self.is_broken {
            return;
        }
        self.saved.extend(changed);
        let is_cargos = |file: &PathBuf| {
            !file.is_file() || matches!(&*crate::files::extension(file), "toml" | "lock")
        };
        let is_reread = self.is_broken || self.saved.iter().any(is_cargos);
        if is_reread {
            match Workspace::around(&self.workspace.root) {
                Ok(workspace) => (self.workspace, self.is_broken) = (workspace, false),
                Err(error) => {
                    self.is_broken = true;
                    submit::clear(&self.workspace.root);
                    if is_news {
                        Status::of(Err(error));
                    }
                    return;
                }
            }
        }
        let mut names = self.concern.problems(&self.workspace, &mem::take(&mut self.saved));
        if names.is_empty() && is_reread && self.has_failed {
            names.extend(
                self.concern
                    .last()
                    .filter(|it| self.workspace.member(it).is_some())
                    .map(String::from),
            );
        }
        // A run starts with a sweep of its own.
        if names.is_empty() {
            submit::sweep(&self.workspace, &[]);
        } else {
            self.has_failed = false;
            self.runs.replace(names);
            _ = self.runs.go_on();
        }
        self.changes.renew(&self.workspace);
    }
}
