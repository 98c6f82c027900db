//! Caches executables, each with the fingerprint of its inputs, and reuses them while they are
//! fresh.

use super::{CurrentDigests, Fingerprint};
use crate::digest::digest;
use crate::workspace::Workspace;
use crate::{cache::Cache, files};
use anyhow::{Result, bail};
use std::{fs, hash::Hash, path::PathBuf};

/// How many times to try a build whose inputs change while it runs.
pub const MAX_BUILD_ATTEMPTS: usize = 3;

/// Returns the executable cached under `key` if it is fresh, and otherwise calls `make`.
///
/// `make` must put an executable in the cache, and add its inputs to the empty fingerprint that it
/// is given. The inputs are added to `fingerprint` on a hit, on a miss, and when `make` fails.
pub fn cached_executable(
    workspace: &Workspace,
    key: impl Hash,
    fingerprint: &mut Fingerprint,
    make: impl Fn(&mut Fingerprint) -> Result<PathBuf>,
) -> Result<PathBuf> {
    let cache = Cache::open(&workspace.target)?;
    // The memo file stores the fingerprint and the executable's file name.
    let memo_name = digest(key) + ".memo";
    let look_up = || {
        let memo = fs::read(cache.find(&memo_name)?).ok()?;
        let (inputs, executable): (Fingerprint, String) = serde_json::from_slice(&memo).ok()?;
        let executable = cache.find(&executable)?;
        inputs.is_fresh(&mut CurrentDigests::of(workspace)).then_some((inputs, executable))
    };
    if let Some((inputs, executable)) = look_up() {
        fingerprint.extend(inputs);
        return Ok(executable);
    }
    for _ in 0..MAX_BUILD_ATTEMPTS {
        let mut inputs = Fingerprint::default();
        let executable = make(&mut inputs).inspect_err(|_| fingerprint.extend(inputs.clone()))?;
        // If an input changed during the build, the executable may be stale, so build again.
        if inputs.is_fresh(&mut CurrentDigests::of(workspace)) {
            let memo = (&inputs, executable.file_name().unwrap_or_default().to_string_lossy());
            files::replace(&cache.folder().join(memo_name), &serde_json::to_vec(&memo)?)?;
            fingerprint.extend(inputs);
            return Ok(executable);
        }
    }
    bail!("its files keep changing while it is built")
}
