//! Finds out which problems have changed, by checking their fingerprints against the files.
//!
//! A [`Fingerprint`] lists the inputs of a build with their digests, and goes stale when one of
//! them changes. The workers supply the fingerprints, so this file need not know what a problem
//! depends on. It checks only the inputs that are files. A worker checks the others, such as the
//! compiler, when it loads Cargo's metadata.

use super::machine::Change;
use super::metadata::{Metadata, MetadataRequest};
use crate::build::{CurrentDigests, Fingerprint, Input};
use crate::files::modified;
use crate::workspace::is_corrected_mtime;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

pub struct ChangeTracker {
    /// The workspace's `target` folder.
    target: PathBuf,
    /// The fingerprint of the files that Cargo's metadata depends on, such as the manifests.
    layout: Fingerprint,
    /// The problems, by name. `None` until the metadata has first been loaded without an error.
    problems: Option<BTreeMap<String, WatchedProblem>>,
    /// The fingerprint of the running stress test's programs.
    pub stress: Option<Fingerprint>,
}

struct WatchedProblem {
    /// The solution's source file.
    source: PathBuf,
    /// The fingerprint of `source` alone. It is kept apart because an edit to that file moves the
    /// focus to this problem.
    source_fingerprint: Fingerprint,
    /// The modification time of `source`, which shows a save that leaves the text as it was.
    mtime: Option<SystemTime>,
    /// The fingerprint of all the problem's known inputs.
    fingerprint: Fingerprint,
}

impl ChangeTracker {
    pub fn new(target: &Path) -> ChangeTracker {
        ChangeTracker {
            target: target.into(),
            layout: Fingerprint::default(),
            problems: None,
            stress: None,
        }
    }

    /// Whether none of the files in a fingerprint has changed.
    pub fn is_fresh(&self, fingerprint: &Fingerprint) -> bool {
        fingerprint.is_fresh(&mut CurrentDigests::of_files(&self.target))
    }

    /// Whether a file that Cargo's metadata depends on has changed. Each change is reported only
    /// once.
    pub fn has_layout_changed(&mut self) -> bool {
        let current = &mut CurrentDigests::of_files(&self.target);
        let has_changed = !self.layout.is_fresh(current);
        if has_changed {
            self.layout = Fingerprint::of(self.layout.inputs(), current);
        }
        has_changed
    }

    /// Tracks a problem by the fingerprint of its latest result.
    pub fn set_fingerprint(&mut self, problem: &str, fingerprint: &Fingerprint) {
        if let Some(watched) = self.problems.as_mut().and_then(|all| all.get_mut(problem)) {
            watched.fingerprint.clone_from(fingerprint);
        }
    }

    /// The problems that have been saved, or whose fingerprints have gone stale, since the last call.
    pub fn poll_changes(&mut self) -> Vec<Change> {
        let current = &mut CurrentDigests::of_files(&self.target);
        let mut changes = Vec::new();
        for (name, watched) in self.problems.iter_mut().flatten() {
            if !watched.source_fingerprint.is_fresh(current)
                || !watched.fingerprint.is_fresh(current)
            {
                changes.push(watched.refresh(name, current));
            } else if let Some(time) = watched.take_new_mtime()
                && !is_corrected_mtime(&self.target, time)
            {
                changes.push(Change { problem: name.clone(), saved: Some(time), is_stale: false });
            }
        }
        changes
    }

    /// What a new worker needs in order to load the metadata, and to check the inputs that are not
    /// files.
    pub fn metadata_request(&self) -> MetadataRequest {
        let problems = self.problems.iter().flatten();
        MetadataRequest {
            target: self.target.clone(),
            layout: self.layout.inputs().collect(),
            fingerprints: problems
                .map(|(name, watched)| (name.clone(), watched.fingerprint.without_files()))
                .collect(),
        }
    }

    /// Tracks exactly the problems in newly loaded metadata. Returns as changes those that the
    /// worker found stale, and the new ones whose solutions have already been edited.
    pub fn apply_metadata(&mut self, metadata: &Metadata) -> Vec<Change> {
        self.layout.clone_from(&metadata.layout);
        if metadata.cargo_error.is_some() {
            return Vec::new();
        }
        let current = &mut CurrentDigests::of_files(&self.target);
        let mut changes = Vec::new();
        let is_first = self.problems.is_none();
        let mut problems = BTreeMap::new();
        let mut known = self.problems.take().unwrap_or_default();
        for (name, facts) in &metadata.facts.problems {
            let new_problem = metadata.new_problems.get(name);
            let mut watched = known.remove(name).unwrap_or_else(|| WatchedProblem {
                source: facts.source.clone(),
                mtime: modified(&facts.source),
                source_fingerprint: Fingerprint::of([Input::File(facts.source.clone())], current),
                fingerprint: new_problem.map(|new| new.fingerprint.clone()).unwrap_or_default(),
            });
            watched.source.clone_from(&facts.source);
            // At the first load every problem is new, and its edits predate `watch`.
            let is_new_and_edited = !is_first && new_problem.is_some_and(|new| new.is_edited);
            if metadata.stale.contains(name) || is_new_and_edited {
                changes.push(watched.refresh(name, current));
            }
            problems.insert(name.clone(), watched);
        }
        self.problems = Some(problems);
        changes
    }
}

impl WatchedProblem {
    /// Returns the change to report, and updates the fingerprints to the files as they are, so that
    /// the next change is detected too.
    fn refresh(&mut self, name: &str, current: &mut CurrentDigests) -> Change {
        let mut saved = None;
        if !self.source_fingerprint.is_fresh(current) {
            self.mtime = modified(&self.source);
            saved = self.mtime;
        }
        self.source_fingerprint = Fingerprint::of([Input::File(self.source.clone())], current);
        self.fingerprint = Fingerprint::of(self.fingerprint.inputs(), current);
        Change { problem: name.into(), saved, is_stale: true }
    }

    /// The solution's modification time, if it has changed since it was last read.
    fn take_new_mtime(&mut self) -> Option<SystemTime> {
        let old = std::mem::replace(&mut self.mtime, modified(&self.source));
        self.mtime.filter(|_| self.mtime != old)
    }
}
