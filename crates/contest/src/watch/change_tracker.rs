//! The records that `watch` has been given, and which of them still hold. It looks only at files, and
//! has no idea of its own of what a problem depends on.

use super::machine::Change;
use super::metadata::{Metadata, MetadataRequest};
use crate::build::{CurrentDigests, Fingerprint, Input};
use crate::files::modified;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

pub struct ChangeTracker {
    target: PathBuf,
    /// Of the last survey.
    layout: Fingerprint,
    /// `None` before the first survey that Cargo has answered.
    problems: Option<BTreeMap<String, WatchedProblem>>,
    /// Of the programs of the stress test that is running.
    pub stress: Option<Fingerprint>,
}

struct WatchedProblem {
    source: PathBuf,
    /// Of that file alone, since a change to it moves the focus.
    source_fingerprint: Fingerprint,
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

    pub fn is_fresh(&self, fingerprint: &Fingerprint) -> bool {
        fingerprint.is_fresh(&mut CurrentDigests::of_files(&self.target))
    }

    /// Whether what Cargo reads has changed since the last survey, or since this was last asked.
    pub fn has_layout_changed(&mut self) -> bool {
        let current = &mut CurrentDigests::of_files(&self.target);
        let has_changed = !self.layout.is_fresh(current);
        if has_changed {
            self.layout = Fingerprint::of(self.layout.inputs(), current);
        }
        has_changed
    }

    /// Takes the record of a problem's latest examination.
    pub fn set_fingerprint(&mut self, problem: &str, fingerprint: &Fingerprint) {
        if let Some(watched) = self.problems.as_mut().and_then(|all| all.get_mut(problem)) {
            watched.fingerprint.clone_from(fingerprint);
        }
    }

    /// The problems whose records have ceased to hold since the last look.
    pub fn poll_changes(&mut self) -> Vec<Change> {
        let (current, mut changes) = (&mut CurrentDigests::of_files(&self.target), Vec::new());
        for (name, watched) in self.problems.iter_mut().flatten() {
            if !watched.source_fingerprint.is_fresh(current)
                || !watched.fingerprint.is_fresh(current)
            {
                changes.push(watched.refresh(name, current));
            }
        }
        changes
    }

    pub fn metadata_request(&self) -> MetadataRequest {
        let problems = self.problems.iter().flatten();
        MetadataRequest {
            target: self.target.clone(),
            layout: self.layout.inputs().collect(),
            fingerprints: problems
                .map(|(name, it)| (name.clone(), it.fingerprint.without_files()))
                .collect(),
        }
    }

    /// Returns the changes that the survey has found.
    pub fn apply_metadata(&mut self, metadata: &Metadata) -> Vec<Change> {
        self.layout.clone_from(&metadata.layout);
        if metadata.cargo_error.is_some() {
            return Vec::new();
        }
        let (current, mut changes) = (&mut CurrentDigests::of_files(&self.target), Vec::new());
        let (is_first, mut problems) = (self.problems.is_none(), BTreeMap::new());
        let mut known = self.problems.take().unwrap_or_default();
        for (name, facts) in &metadata.facts.problems {
            let new_problem = metadata.new_problems.get(name);
            let mut watched = known.remove(name).unwrap_or_else(|| WatchedProblem {
                source: facts.source.clone(),
                source_fingerprint: Fingerprint::of([Input::File(facts.source.clone())], current),
                fingerprint: new_problem.map(|it| it.fingerprint.clone()).unwrap_or_default(),
            });
            watched.source.clone_from(&facts.source);
            if metadata.stale.contains(name)
                || (!is_first && new_problem.is_some_and(|it| it.is_edited))
            {
                changes.push(watched.refresh(name, current));
            }
            problems.insert(name.clone(), watched);
        }
        self.problems = Some(problems);
        changes
    }
}

impl WatchedProblem {
    /// Notes its files as they are now, so that the next change is found too.
    fn refresh(&mut self, name: &str, current: &mut CurrentDigests) -> Change {
        let edited =
            if self.source_fingerprint.is_fresh(current) { None } else { modified(&self.source) };
        self.source_fingerprint = Fingerprint::of([Input::File(self.source.clone())], current);
        self.fingerprint = Fingerprint::of(self.fingerprint.inputs(), current);
        Change { problem: name.into(), edited }
    }
}
