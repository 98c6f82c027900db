//! What the tool has compiled, kept in the target folder under a digest of all that went into it.

use anyhow::{Context, Result};
use itertools::Itertools;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, SystemTime};
use std::{fs, fs::File, io};
use tempfile::TempDir;

/// The cache may hold the first number of bytes, or the second for each package if that is more.
const MIN_CAPACITY: u64 = 128 << 20;
const CAPACITY_PER_PACKAGE: u64 = 1 << 20;
/// Another run of the tool may still need a file that was used this recently.
const MIN_AGE_TO_EVICT: Duration = Duration::from_secs(600);

const FOLDER: &str = "contest/cache";
const SCRATCH: &str = "scratch";
/// Whoever has a scratch folder shares the lock on this file.
const SCRATCH_LOCK: &str = "scratch.lock";

static HAS_GROWN: AtomicBool = AtomicBool::new(false);

#[derive(Clone)]
pub struct Cache(PathBuf);

/// An empty folder to work in.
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

    pub fn find(&self, name: &str) -> Option<PathBuf> {
        let path = self.0.join(name);
        _ = crate::process::touch(&path, SystemTime::now());
        path.exists().then_some(path)
    }

    /// The text that is kept under this name, or else what `make` gives.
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

    /// Fails if the disk is full. Call it when a compiler has failed, since by then that has
    /// deleted what it wrote.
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

    /// Deletes the scratch folders of runs that were stopped, unless another run is at work.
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
        // Another run may have just made the same program, and Windows replaces none that is running.
        fs::rename(file, &path).or_else(|error| if path.exists() { Ok(()) } else { Err(error) })?;
        HAS_GROWN.store(true, Relaxed);
        Ok(path)
    }

    /// Deletes the files that have gone unused the longest, if this run has added too many.
    pub fn make_room(target: &Path, packages: usize) {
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
