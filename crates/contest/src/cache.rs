//! The cache of what the tool has compiled. It is in the target folder, and each file is named by a
//! digest. The least recently used files are evicted first.

use anyhow::{Context, Result};
use itertools::Itertools;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, SystemTime};
use std::{fs, fs::File, io};
use tempfile::TempDir;

/// The cache's capacity in bytes is the greater of this and `CAPACITY_PER_PACKAGE` for each
/// package.
const MIN_CAPACITY: u64 = 128 << 20;
const CAPACITY_PER_PACKAGE: u64 = 1 << 20;
/// Another run of the tool may still need a file that was used this recently.
const MIN_AGE_TO_EVICT: Duration = Duration::from_secs(600);

const FOLDER: &str = "contest/cache";
const SCRATCH: &str = "scratch";
/// Each user of a scratch folder holds a shared lock on this file.
const SCRATCH_LOCK: &str = "scratch.lock";

/// Whether this process has moved a file into the cache.
static HAS_GROWN: AtomicBool = AtomicBool::new(false);

#[derive(Clone)]
pub struct Cache(PathBuf);

/// A temporary folder inside the cache, which is deleted when this is dropped.
pub struct Scratch {
    folder: TempDir,
    _lock: File,
}

impl Scratch {
    pub fn path(&self) -> &Path {
        self.folder.path()
    }
}

impl Cache {
    pub fn open(target: &Path) -> Result<Cache> {
        let folder = target.join(FOLDER);
        fs::create_dir_all(&folder)
            .with_context(|| format!("cannot create {}", folder.display()))?;
        Ok(Cache(folder))
    }

    pub fn folder(&self) -> &Path {
        &self.0
    }

    /// The path of the cached file with this name, if there is one. Marks the file as recently
    /// used.
    pub fn find(&self, name: &str) -> Option<PathBuf> {
        let path = self.0.join(name);
        _ = crate::process::touch(&path, SystemTime::now());
        path.exists().then_some(path)
    }

    /// The text cached under this name. On a miss, calls `make` and caches its result.
    pub fn get_or_insert_with(
        &self,
        name: &str,
        make: impl FnOnce() -> Result<String>,
    ) -> Result<String> {
        if let Some(text) = self.find(name).and_then(|file| fs::read_to_string(file).ok()) {
            return Ok(text);
        }
        let text = make()?;
        crate::files::replace(&self.0.join(name), text.as_bytes()).map(|()| text)
    }

    /// Fails if the disk is full or nearly so. Call it after a compiler has failed: the compiler
    /// has deleted its partial output by then, so a little space is free even if the disk was the
    /// cause.
    pub fn ensure_room(&self) -> Result<()> {
        crate::files::ensure_room(&self.0, 8 << 20)
    }

    pub fn scratch(&self) -> Result<Scratch> {
        let make = || {
            let lock = File::create(self.0.join(SCRATCH_LOCK))?;
            // On a file system that has no locks, nothing is ever swept.
            _ = lock.lock_shared();
            fs::create_dir_all(self.0.join(SCRATCH))?;
            io::Result::Ok(Scratch {
                folder: tempfile::tempdir_in(self.0.join(SCRATCH))?,
                _lock: lock,
            })
        };
        make().with_context(|| format!("cannot write in {}", self.0.display()))
    }

    /// Deletes the scratch folders left by interrupted runs, unless a scratch folder is in use.
    pub fn sweep(target: &Path) {
        let folder = target.join(FOLDER);
        if let Ok(lock) = File::open(folder.join(SCRATCH_LOCK))
            && lock.try_lock().is_ok()
        {
            _ = fs::remove_dir_all(folder.join(SCRATCH));
        }
    }

    /// Moves a file from a scratch folder into the cache.
    pub fn store(&self, file: &Path) -> io::Result<PathBuf> {
        let path = self.0.join(file.file_name().unwrap_or_default());
        // Another run may have just stored the same program, and Windows cannot replace a running
        // one.
        fs::rename(file, &path).or_else(|error| if path.exists() { Ok(()) } else { Err(error) })?;
        HAS_GROWN.store(true, Relaxed);
        Ok(path)
    }

    /// Evicts the least recently used files if the cache is over capacity. Does nothing unless this
    /// process has added to the cache.
    pub fn evict(target: &Path, packages: usize) {
        if !HAS_GROWN.load(Relaxed) {
            return;
        }
        Cache::sweep(target);
        let capacity = MIN_CAPACITY.max(packages as u64 * CAPACITY_PER_PACKAGE);
        let entries = crate::files::entries(&target.join(FOLDER));
        let aged = entries.filter_map(|entry| {
            let file = entry.metadata().ok()?;
            Some((file.modified().ok()?.elapsed().ok()?, file.len(), entry.path()))
        });
        let mut used = 0;
        for (age, size, path) in aged.sorted() {
            used += size;
            if used > capacity && age > MIN_AGE_TO_EVICT {
                _ = fs::remove_file(&path).or_else(|_| fs::remove_dir_all(&path));
            }
        }
    }
}
