//! The files in `target/submit/`. One is there only for as long as all that it was made from is
//! unchanged, so that none that is out of date can be pasted.

use crate::files::{self, shown};
use crate::inputs::Inputs;
use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};
use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

/// The latest attempt at one file to submit, whether or not it gave one.
#[derive(Deserialize, Serialize)]
pub struct Attempt {
    pub package: String,
    pub inputs: Inputs,
    pub file: PathBuf,
    #[serde(skip)]
    record: PathBuf,
}

impl Attempt {
    /// Writes the file, unless it is out of date already.
    pub fn deliver(&self, text: &str) -> Result<()> {
        if let Some(input) = self.inputs.first_changed(&mut HashMap::new()) {
            bail!("{} has changed meanwhile, so there is no file to submit", shown(&input));
        }
        self.remember()?;
        files::replace(&self.file, text.as_bytes())
    }

    fn remember(&self) -> Result<()> {
        files::replace(&self.record, &serde_json::to_vec(self)?)
    }
}

pub struct Folder<'a> {
    pub target: &'a Path,
}

impl Folder<'_> {
    pub fn path(&self) -> PathBuf {
        self.target.join("submit")
    }

    fn record_of(&self, file: &Path) -> PathBuf {
        let name = file.file_name().unwrap_or_default();
        self.target.join("contest/attempts").join(name)
    }

    /// Takes a file away, has `make` deliver it anew if it can, and remembers what that read.
    pub fn remake<T>(
        &self,
        file: &Path,
        package: &str,
        make: impl FnOnce(&Attempt) -> Result<T>,
    ) -> Result<T> {
        let was_there = file.exists();
        if was_there {
            fs::remove_file(file).with_context(|| format!("cannot remove {}", shown(file)))?;
        }
        let attempt = Attempt {
            package: package.into(),
            inputs: Inputs::default(),
            file: file.into(),
            record: self.record_of(file),
        };
        let made = make(&attempt);
        if !file.exists() {
            note_removed(was_there.then_some(file));
            _ = attempt.remember();
        }
        made
    }

    pub fn attempts(&self) -> impl Iterator<Item = Attempt> {
        listed(&self.target.join("contest/attempts")).filter_map(|record| read(&record))
    }

    /// Removes each file that is out of date, or `is_bundle` and of unknown making.
    pub fn sweep(&self, is_bundle: fn(&Path) -> bool) -> Vec<PathBuf> {
        let mut now = HashMap::new();
        let is_stale = |file: &PathBuf| match read(&self.record_of(file)) {
            Some(attempt) => attempt.inputs.first_changed(&mut now).is_some(),
            None => is_bundle(file),
        };
        let stale = listed(&self.path()).filter(is_stale);
        stale.filter(|file| fs::remove_file(file).is_ok()).collect()
    }
}

/// Names those of these files that have not been made again.
pub fn note_removed(removed: impl IntoIterator<Item: AsRef<Path>>) {
    for file in removed.into_iter().filter(|file| !file.as_ref().exists()) {
        eprintln!("note: {} is out of date, so it was removed", shown(file.as_ref()));
    }
}

fn listed(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    files::entries(folder).map(|entry| entry.path()).filter(|file| files::extension(file) == "rs")
}

fn read(record: &Path) -> Option<Attempt> {
    serde_json::from_slice(&fs::read(record).ok()?).ok()
}
