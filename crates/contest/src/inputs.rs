//! The user's files that something was made from.

use crate::{cache::Cache, files};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

/// Each with a digest of what it held.
#[derive(Default, Deserialize, Serialize)]
pub struct Inputs(Mutex<BTreeMap<PathBuf, String>>);

/// The digests that files have now, which spares reading one twice.
pub type Digests = HashMap<PathBuf, String>;

impl Inputs {
    /// To be called before the file is read, or looked for.
    pub fn note(&self, file: &Path) {
        let mut digests = self.0.lock().unwrap();
        digests.entry(file.into()).or_insert_with(|| digest(file));
    }

    pub fn files(&self) -> Vec<PathBuf> {
        self.0.lock().unwrap().keys().cloned().collect()
    }

    /// Whether one of the files now holds something else.
    pub fn has_changed(&self, file: &Path, now: &mut Digests) -> bool {
        let now = now.entry(file.into()).or_insert_with(|| digest(file));
        self.0.lock().unwrap().get(file) != Some(now)
    }

    pub fn first_changed(&self, now: &mut Digests) -> Option<PathBuf> {
        self.files().into_iter().find(|file| self.has_changed(file, now))
    }
}

/// Of what a file holds, or of its absence.
pub fn digest(file: &Path) -> String {
    Cache::key(files::read(file).ok())
}
