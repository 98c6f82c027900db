//! Executables that are kept for as long as their records hold.

use super::{CurrentDigests, Fingerprint};
use crate::digest::digest;
use crate::workspace::Workspace;
use crate::{cache::Cache, files};
use anyhow::{Result, bail};
use std::{fs, hash::Hash, path::PathBuf};

/// How often to build while an input keeps changing.
pub const MAX_BUILD_ATTEMPTS: usize = 3;

/// The executable that is kept under this key, or else the one that `make` puts in the cache.
/// `make` is given an empty record to fill in. Either way `fingerprint` gains the inputs.
pub fn cached_executable(
    workspace: &Workspace,
    key: impl Hash,
    fingerprint: &mut Fingerprint,
    make: impl Fn(&mut Fingerprint) -> Result<PathBuf>,
) -> Result<PathBuf> {
    let (cache, name) = (Cache::open(&workspace.target)?, digest(key) + ".memo");
    let recall = || {
        let memo = fs::read(cache.find(&name)?).ok()?;
        let (inputs, executable): (Fingerprint, String) = serde_json::from_slice(&memo).ok()?;
        let executable = cache.find(&executable)?;
        inputs.is_fresh(&mut CurrentDigests::of(workspace)).then_some((inputs, executable))
    };
    if let Some((inputs, executable)) = recall() {
        fingerprint.extend(inputs);
        return Ok(executable);
    }
    for _ in 0..MAX_BUILD_ATTEMPTS {
        let mut inputs = Fingerprint::default();
        let executable = make(&mut inputs).inspect_err(|_| fingerprint.extend(inputs.clone()))?;
        if inputs.is_fresh(&mut CurrentDigests::of(workspace)) {
            let memo = (&inputs, executable.file_name().unwrap_or_default().to_string_lossy());
            files::replace(&cache.folder().join(name), &serde_json::to_vec(&memo)?)?;
            fingerprint.extend(inputs);
            return Ok(executable);
        }
    }
    bail!("its files keep changing while it is built")
}
