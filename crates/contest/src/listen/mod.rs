//! `contest listen`

mod server;
mod task;

use crate::status::Status;
use crate::workspace::Workspace;
use anyhow::Result;
use std::{path::PathBuf, sync::Mutex};
use task::Task;

pub fn listen(root: PathBuf, port: u16) -> Result<Status> {
    // A contest's problems arrive together, and each must see the names that the last one took.
    let root = Mutex::new(root);
    server::serve(port, move |task: Task| {
        let root = root.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
        task.start(&Workspace::around(&root)?)
    })?;
    Ok(Status::Fine)
}
