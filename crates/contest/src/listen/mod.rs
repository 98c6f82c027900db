//! `contest listen`

mod samples;
mod server;
mod task;

use crate::status::Status;
use crate::workspace::Workspace;
use anyhow::Result;
use oxhttp::ListeningServer;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use task::Task;

pub fn listen(root: PathBuf, port: u16) -> Result<Status> {
    start(root, port, Arc::default())?.join()?;
    Ok(Status::Fine)
}

/// Listens on other threads. A contest's problems arrive together, and each must see the names that
/// the last one took. So a thread holds `importing` while it writes a problem.
pub fn start(root: PathBuf, port: u16, importing: Arc<Mutex<()>>) -> Result<ListeningServer> {
    server::serve(port, move |task: Task| {
        let _alone = importing.lock();
        task.start(&Workspace::around(&root)?)
    })
}
