//! The problems of the round, what is known of each, and which one is in focus.

use super::machine::Change;
use super::metadata::WorkspaceFacts;
use crate::examine::Examination;
use console::style;
use itertools::Itertools;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use std::time::{Duration, SystemTime};

/// Solutions that are written this close together were not each saved by hand.
const BATCH_WINDOW: Duration = Duration::from_millis(100);

#[derive(Default)]
pub struct Round {
    pub facts: WorkspaceFacts,
    /// The problems that have had the focus since the round began.
    touched: BTreeSet<String>,
    /// Each stands for as long as its record holds.
    pub results: BTreeMap<String, ProblemResult>,
    pub focus: Option<String>,
    /// Whether a contest has just been imported, so that the focus is on its first problem.
    pub is_just_imported: bool,
    last_batch: Option<EditBatch>,
}

#[derive(Clone)]
pub struct ProblemResult {
    pub examination: Rc<Examination>,
    /// If not, only its verdict is settled.
    pub is_complete: bool,
}

impl PartialEq for ProblemResult {
    fn eq(&self, other: &ProblemResult) -> bool {
        Rc::ptr_eq(&self.examination, &other.examination)
    }
}

/// Changes to solutions that were written close together, as by one save or by one run of Git.
struct EditBatch {
    /// When the last of them was written.
    time: SystemTime,
    problems: BTreeSet<String>,
    focus_before: Option<String>,
}

impl Round {
    /// The problems in the order in which they are shown, each as its label and its name.
    fn entries(&self) -> Vec<(&String, &String)> {
        let first = self.facts.round.iter().map(|(label, name)| (label, name));
        let mut all = first
            .chain(self.touched.iter().map(|name| (name, name)))
            .unique_by(|it| it.1)
            .collect_vec();
        if self.facts.contest.is_none() {
            all.sort();
        }
        all
    }

    pub fn contains(&self, problem: &str) -> bool {
        self.entries().iter().any(|(_, name)| *name == problem)
    }

    /// Another contest starts a new round, whose first problem gets the focus if that `may_move`.
    pub fn update_facts(&mut self, facts: WorkspaceFacts, is_first: bool, may_move_focus: bool) {
        if !is_first && facts.contest.is_some() && facts.contest != self.facts.contest {
            self.touched.clear();
            self.is_just_imported = true;
        }
        self.is_just_imported &= may_move_focus;
        let first =
            facts.round.first().filter(|_| self.is_just_imported).map(|(_, name)| name.clone());
        let focus = first.or(self.focus.take());
        self.facts = facts;
        self.results.retain(|name, _| self.facts.problems.contains_key(name));
        self.touched.retain(|name| self.facts.problems.contains_key(name));
        self.set_focus(focus);
    }

    fn set_focus(&mut self, problem: Option<String>) {
        self.focus = problem.filter(|name| self.facts.problems.contains_key(name));
        self.touched.extend(self.focus.clone());
    }

    pub fn complete_result(&self, problem: &str) -> Option<Rc<Examination>> {
        let result = self.results.get(problem).filter(|it| it.is_complete)?;
        Some(result.examination.clone())
    }

    /// Forgets the results that these changes outdate. The focus follows if the text of exactly one
    /// solution has changed. It goes back if another turns out to have been written along with that one.
    pub fn apply_changes(&mut self, changes: &[Change]) {
        for change in changes {
            self.results.remove(&change.problem);
        }
        if let (None, [only @ Change { edited: None, .. }]) = (&self.focus, changes) {
            self.set_focus(Some(only.problem.clone()));
        }
        let Some(edited) = changes.iter().filter_map(|change| change.edited).max() else { return };
        let is_with_last = |last: &EditBatch| {
            edited.duration_since(last.time).unwrap_or_else(|early| early.duration()) < BATCH_WINDOW
        };
        let fresh =
            EditBatch { time: edited, problems: BTreeSet::new(), focus_before: self.focus.clone() };
        let mut batch = self.last_batch.take().filter(is_with_last).unwrap_or(fresh);
        batch.time = edited;
        let edits = changes.iter().filter(|change| change.edited.is_some());
        batch.problems.extend(edits.map(|edit| edit.problem.clone()));
        let only = batch.problems.iter().exactly_one().ok().cloned();
        self.set_focus(only.or(batch.focus_before.clone()));
        self.last_batch = Some(batch);
        self.is_just_imported = false;
    }

    /// Moves the focus to the next problem or to the one before, as far as either end.
    pub fn move_focus(&mut self, is_forward: bool) {
        let entries = self.entries();
        let at = entries.iter().position(|(_, name)| Some(*name) == self.focus.as_ref());
        let next = at.map_or(0, |at| at.saturating_add_signed(if is_forward { 1 } else { -1 }));
        if let Some((_, name)) = entries.get(next) {
            self.set_focus(Some(name.to_string()));
            self.last_batch = None;
        }
    }

    /// The word that follows a problem's verdict. There is at most one, so that a round fits on a row.
    fn status_word(&self, problem: &str) -> Option<String> {
        let history = &self.facts.problems.get(problem)?.history;
        let examination = self.results.get(problem).map(|it| &it.examination);
        if let Some(delivery) = examination.and_then(|it| history.of_text(it.submission.as_ref()?))
        {
            return Some(delivery.to_string());
        }
        if examination.is_some_and(|it| it.overflow.is_some()) {
            return Some(style("overflows").red().to_string());
        }
        if history.is_empty() { None } else { Some("edited".into()) }
    }

    /// A part of the status line for each problem.
    pub fn status(&self, is_pending: impl Fn(&str) -> bool) -> Vec<String> {
        let part = |(label, name): (&String, &String)| {
            let examination = self.results.get(name).map(|it| &it.examination);
            let verdict = match examination {
                Some(examination) => {
                    examination.verdict().map_or("error".into(), |it| it.to_string())
                }
                None if is_pending(name) => "…".into(),
                None => "-".into(),
            };
            let words = [verdict].into_iter().chain(self.status_word(name)).collect_vec();
            let is_in_focus = Some(name) == self.focus.as_ref();
            let label = if is_in_focus { style(label).reverse() } else { style(label) };
            format!("[{label} {}]", words.join(", "))
        };
        self.entries().into_iter().map(part).collect()
    }
}
