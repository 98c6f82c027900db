//! `contest watch`: judges whatever was just saved.

mod changes;
mod concern;

use crate::status::Status;
use crate::workspace::Workspace;
use crate::{bundle, listen, submit};
use anyhow::{Context, Result};
use changes::Changes;
use concern::Concern;
use itertools::Itertools;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex};
use std::{env, mem, time::Duration};

/// How soon the end of a run is noticed.
const TICK: Duration = Duration::from_millis(50);

/// With a port, also takes problems from the browser.
pub fn watch(mut workspace: Workspace, port: Option<u16>) -> Result<Status> {
    let (mut changes, mut concern) = (Changes::from_now(&workspace), Concern::new(&workspace));
    let mut runs =
        Runs { tool: env::current_exe()?, current: None, due: Vec::new(), failed: Vec::new() };
    let importing = Arc::new(Mutex::new(()));
    let _server = port
        .map(|port| listen::start(workspace.root.clone(), port, importing.clone()))
        .transpose()?;
    println!("Watching. Save a solution, a library or a fixture to judge it; Ctrl-C stops.");

    // These wait here for as long as some manifest is broken.
    let mut saved = Vec::<PathBuf>::new();
    loop {
        runs.go_on(&workspace)?;
        if !changes.are_likely(TICK) {
            continue;
        }
        let _whole_problems = importing.lock();
        let changed = changes.look(&workspace);
        if changed.is_empty() {
            continue;
        }
        saved.extend(changed);
        let mut removed = workspace.submit().sweep(bundle::is_bundle);
        match reread(&mut workspace, &saved) {
            Ok(has_new_manifest) => {
                let mut names = concern.problems(&workspace, &mem::take(&mut saved));
                if has_new_manifest {
                    names.append(&mut runs.failed);
                }
                removed
                    .retain(|file| !names.iter().any(|name| file.ends_with(format!("{name}.rs"))));
                runs.put_first(names);
            }
            Err(error) => _ = Status::of(Err(error)),
        }
        submit::note_removed(removed);
        runs.go_on(&workspace)?;
        changes.renew(&workspace);
    }
}

/// Asks Cargo again if one of these files is a manifest, and says whether one is.
fn reread(workspace: &mut Workspace, saved: &[PathBuf]) -> Result<bool> {
    let has_manifest = saved.iter().any(|file| file.ends_with("Cargo.toml"));
    if has_manifest {
        *workspace = Workspace::around(&workspace.root)?;
    }
    Ok(has_manifest)
}

/// Runs `contest judge` for one problem at a time. As a process, it can be stopped at any point.
struct Runs {
    tool: PathBuf,
    current: Option<(String, Child)>,
    due: Vec<String>,
    /// The problems that could not be judged, perhaps because of another's manifest.
    failed: Vec<String>,
}

impl Runs {
    /// Stops the current run for these. It starts again after them.
    fn put_first(&mut self, mut names: Vec<String>) {
        if let Some((name, mut run)) = self.current.take_if(|_| !names.is_empty()) {
            _ = run.kill().and(run.wait());
            println!("  stopped for a newer save");
            names.push(name);
        }
        self.due = names.into_iter().chain(self.due.drain(..)).unique().collect();
    }

    /// Starts the next run, unless one is going on.
    fn go_on(&mut self, workspace: &Workspace) -> Result<()> {
        if let Some((name, run)) = &mut self.current {
            let Some(status) = run.try_wait()? else {
                return Ok(());
            };
            let has_file = workspace.submit().path().join(format!("{name}.rs")).exists();
            if status.code() == Some(Status::Failed as i32) && !has_file {
                self.failed.push(name.clone());
            }
            self.current = None;
        }
        self.due.retain(|name| workspace.member(name).is_some());
        if !self.due.is_empty() {
            let name = self.due.remove(0);
            self.failed.retain(|other| *other != name);
            println!();
            let run = Command::new(&self.tool).args(["judge", &name]).stdin(Stdio::null()).spawn();
            self.current = Some((name, run.context("cannot start the judge")?));
        }
        Ok(())
    }
}
