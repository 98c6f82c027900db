//! The records that `watch` has been given, and which of them still hold. It looks only at files, and
//! has no idea of its own of what a problem depends on.

use super::machine::Change;
use super::survey::{Question, Survey};
use crate::build::{Input, Present, Record};
use crate::files::modified;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

pub struct Ledger {
    target: PathBuf,
    /// Of the last survey.
    layout: Record,
    /// `None` before the first survey that Cargo has answered.
    problems: Option<BTreeMap<String, Watched>>,
    /// Of the programs of the stress test that is running.
    pub stress: Option<Record>,
}

struct Watched {
    source: PathBuf,
    /// Of that file alone, since a change to it moves the focus.
    text: Record,
    record: Record,
}

impl Ledger {
    pub fn new(target: &Path) -> Ledger {
        Ledger { target: target.into(), layout: Record::default(), problems: None, stress: None }
    }

    pub fn holds(&self, record: &Record) -> bool {
        record.holds(&mut Present::of_files(&self.target))
    }

    /// Whether what Cargo reads has changed since the last survey, or since this was last asked.
    pub fn has_layout_changed(&mut self) -> bool {
        let present = &mut Present::of_files(&self.target);
        let has_changed = !self.layout.holds(present);
        if has_changed {
            self.layout = Record::of(self.layout.inputs(), present);
        }
        has_changed
    }

    /// Takes the record of a problem's latest examination.
    pub fn note(&mut self, problem: &str, record: &Record) {
        if let Some(watched) = self.problems.as_mut().and_then(|all| all.get_mut(problem)) {
            watched.record.clone_from(record);
        }
    }

    /// The problems whose records have ceased to hold since the last look.
    pub fn look(&mut self) -> Vec<Change> {
        let (present, mut changes) = (&mut Present::of_files(&self.target), Vec::new());
        for (name, watched) in self.problems.iter_mut().flatten() {
            if !watched.text.holds(present) || !watched.record.holds(present) {
                changes.push(watched.renew(name, present));
            }
        }
        changes
    }

    pub fn question(&self) -> Question {
        let problems = self.problems.iter().flatten();
        Question {
            target: self.target.clone(),
            layout: self.layout.inputs().collect(),
            records: problems.map(|(name, it)| (name.clone(), it.record.without_files())).collect(),
        }
    }

    /// Returns the changes that the survey has found.
    pub fn take(&mut self, survey: &Survey) -> Vec<Change> {
        self.layout.clone_from(&survey.layout);
        if survey.fault.is_some() {
            return Vec::new();
        }
        let (present, mut changes) = (&mut Present::of_files(&self.target), Vec::new());
        let (is_first, mut problems) = (self.problems.is_none(), BTreeMap::new());
        let mut known = self.problems.take().unwrap_or_default();
        for (name, facts) in &survey.facts.problems {
            let newcomer = survey.newcomers.get(name);
            let mut watched = known.remove(name).unwrap_or_else(|| Watched {
                source: facts.source.clone(),
                text: Record::of([Input::File(facts.source.clone())], present),
                record: newcomer.map(|it| it.record.clone()).unwrap_or_default(),
            });
            watched.source.clone_from(&facts.source);
            if survey.outdated.contains(name)
                || (!is_first && newcomer.is_some_and(|it| it.is_begun))
            {
                changes.push(watched.renew(name, present));
            }
            problems.insert(name.clone(), watched);
        }
        self.problems = Some(problems);
        changes
    }
}

impl Watched {
    /// Notes its files as they are now, so that the next change is found too.
    fn renew(&mut self, name: &str, present: &mut Present) -> Change {
        let edited = if self.text.holds(present) { None } else { modified(&self.source) };
        self.text = Record::of([Input::File(self.source.clone())], present);
        self.record = Record::of(self.record.inputs(), present);
        Change { problem: name.into(), edited }
    }
}
