//! `contest listen`: creates a crate for each problem that the Competitive Companion browser
//! extension sends.

mod samples;
mod server;
mod task;

use crate::commands::edit;
use crate::status::Status;
use crate::workspace::Workspace;
use anyhow::Result;
use oxhttp::ListeningServer;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::{mem, thread};
use task::ImportedProblem;

/// Imports problems into the workspace at `root`, until the process is stopped.
pub fn listen(root: PathBuf, port: u16) -> Result<Status> {
    start(root, port, Arc::default())?.join()?;
    Ok(Status::Fine)
}

/// Starts the server on other threads, and returns.
///
/// A thread locks `importing` while it writes a problem. A contest's problems arrive together, and
/// each import must see the names that the earlier ones took.
pub fn start(root: PathBuf, port: u16, importing: Arc<Mutex<()>>) -> Result<ListeningServer> {
    let last_batch = Mutex::new(None);
    server::serve(port, move |problem: ImportedProblem| {
        let _one_at_a_time = importing.lock();
        let workspace = Workspace::around(&root)?;
        let (name, summary) = problem.import(&workspace)?;
        // Of the problems that one click sends, open only the first.
        let batch = problem.batch().map(String::from);
        let previous_batch = mem::replace(&mut *last_batch.lock().unwrap(), batch.clone());
        if batch.is_none() || batch != previous_batch {
            open_in_editor(workspace, &name);
        }
        Ok(format!("{name}: {summary}"))
    })
}

/// Opens a problem's solution without waiting for the editor, if the workspace has the `open`
/// setting.
fn open_in_editor(workspace: Workspace, name: &str) {
    let Some(words) = workspace.config.open.clone() else { return };
    // `workspace` was loaded before the import, so a new problem is not among its members.
    let file = workspace.member(name).and_then(|known| workspace.solution_of(known));
    let file = file.unwrap_or(workspace.folder_for(name).join("src/main.rs"));
    thread::spawn(move || {
        edit::by_setting(&workspace.root, &words, &file, false)
            .inspect_err(|error| warning!("{error:#}"))
    });
}
