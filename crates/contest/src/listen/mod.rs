//! `contest listen`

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

pub fn listen(root: PathBuf, port: u16) -> Result<Status> {
    start(root, port, Arc::default())?.join()?;
    Ok(Status::Fine)
}

/// Listens on other threads. A contest's problems arrive together, and each must see the names that
/// the last one took. So a thread holds `importing` while it writes a problem.
pub fn start(root: PathBuf, port: u16, importing: Arc<Mutex<()>>) -> Result<ListeningServer> {
    let last_batch = Mutex::new(None);
    server::serve(port, move |task: ImportedProblem| {
        let _one_at_a_time = importing.lock();
        let workspace = Workspace::around(&root)?;
        let (name, news) = task.start(&workspace)?;
        let batch = task.batch().map(String::from);
        let last = mem::replace(&mut *last_batch.lock().unwrap(), batch.clone());
        if batch.is_none() || batch != last {
            open_in_editor(workspace, &name);
        }
        Ok(format!("{name}: {news}"))
    })
}

/// Opens the first problem of an import in the editor, if the workspace has the setting for that.
fn open_in_editor(workspace: Workspace, name: &str) {
    let Some(words) = workspace.config.open.clone() else { return };
    let file = workspace.member(name).and_then(|known| workspace.solution_of(known));
    let file = file.unwrap_or(workspace.folder_for(name).join("src/main.rs"));
    thread::spawn(move || {
        edit::by_setting(&workspace.root, &words, &file, false).inspect_err(|it| warning!("{it:#}"))
    });
}
