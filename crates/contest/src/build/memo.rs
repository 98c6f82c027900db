//! Executables that are kept for as long as their records hold.

use super::{Present, Record};
use crate::workspace::Workspace;
use crate::{cache::Cache, files};
use anyhow::{Result, bail};
use std::{fs, hash::Hash, path::PathBuf};

/// How often to build while an input keeps changing.
pub const TRIES: usize = 3;

/// The executable that is kept under this key, or else the one that `make` puts in the cache.
/// `make` is given an empty record to fill in. Either way `record` gains the inputs.
pub fn remembered(
    workspace: &Workspace,
    key: impl Hash,
    record: &mut Record,
    make: impl Fn(&mut Record) -> Result<PathBuf>,
) -> Result<PathBuf> {
    let (cache, name) = (Cache::open(&workspace.target)?, Cache::key(key) + ".memo");
    let recall = || {
        let memo = fs::read(cache.find(&name)?).ok()?;
        let (inputs, executable): (Record, String) = serde_json::from_slice(&memo).ok()?;
        let executable = cache.find(&executable)?;
        inputs.holds(&mut Present::of(workspace)).then_some((inputs, executable))
    };
    if let Some((inputs, executable)) = recall() {
        record.extend(inputs);
        return Ok(executable);
    }
    for _ in 0..TRIES {
        let mut inputs = Record::default();
        let executable = make(&mut inputs).inspect_err(|_| record.extend(inputs.clone()))?;
        if inputs.holds(&mut Present::of(workspace)) {
            let memo = (&inputs, executable.file_name().unwrap_or_default().to_string_lossy());
            files::replace(&cache.folder().join(name), &serde_json::to_vec(&memo)?)?;
            record.extend(inputs);
            return Ok(executable);
        }
    }
    bail!("its files keep changing while it is built")
}
