//! The *round*: the problems that the status line lists, their results, and which one is *in
//! focus*, that is, on the screen and the target of the keys.
//!
//! A round starts with the problems of the contest that was imported last or, without one, with
//! those edited last. Any other problem joins it on getting the focus.

use super::machine::Change;
use super::metadata::WorkspaceFacts;
use crate::examine::Examination;
use crate::judge::{RiskKind, Verdict};
use console::style;
use itertools::Itertools;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use std::time::{Duration, SystemTime};

/// Solutions that are written this close together were not saved one by one by the user.
const BATCH_WINDOW: Duration = Duration::from_millis(100);

#[derive(Default)]
pub struct Round {
    pub facts: WorkspaceFacts,
    /// The problems that have had the focus since the round began.
    touched: BTreeSet<String>,
    /// The latest result of each problem. It is removed as soon as one of its inputs changes.
    pub results: BTreeMap<String, ProblemResult>,
    pub focus: Option<String>,
    /// Whether a contest has just been imported, and the user has not yet pressed a key or edited a
    /// solution. While this is set, the focus follows the contest's first problem.
    pub is_just_imported: bool,
    last_batch: Option<EditBatch>,
}

/// The result of building and judging a problem.
#[derive(Clone)]
pub struct ProblemResult {
    pub examination: Rc<Examination>,
    /// Whether the worker has finished it. If not, the verdict is final, but details may be added.
    pub is_complete: bool,
}

impl PartialEq for ProblemResult {
    fn eq(&self, other: &ProblemResult) -> bool {
        Rc::ptr_eq(&self.examination, &other.examination)
    }
}

/// Edits to solutions that were written close together, as by one save or by one Git command.
struct EditBatch {
    /// When the latest of these edits was written.
    time: SystemTime,
    problems: BTreeSet<String>,
    /// The focus before the first of these edits. It is restored if they span several problems.
    focus_before: Option<String>,
}

impl Round {
    /// The problems in the order in which they are shown, each as (label, name). The label is the
    /// problem's letter in the contest, or else its name.
    fn entries(&self) -> Vec<(&String, &String)> {
        let initial = self.facts.round.iter().map(|(label, name)| (label, name));
        let joined = self.touched.iter().map(|name| (name, name));
        let mut all = initial.chain(joined).unique_by(|&(_, name)| name).collect_vec();
        if self.facts.contest.is_none() {
            all.sort();
        }
        all
    }

    pub fn contains(&self, problem: &str) -> bool {
        self.entries().iter().any(|(_, name)| *name == problem)
    }

    /// Takes newly loaded metadata, and forgets the problems that have been deleted. `is_first`
    /// says that it is the first since `watch` started.
    ///
    /// A newly imported contest starts a new round. Its first problem gets the focus, if
    /// `may_move_focus`.
    pub fn update_facts(&mut self, facts: WorkspaceFacts, is_first: bool, may_move_focus: bool) {
        if !is_first && facts.contest.is_some() && facts.contest != self.facts.contest {
            self.touched.clear();
            self.is_just_imported = true;
        }
        self.is_just_imported &= may_move_focus;
        let focus = match facts.round.first() {
            Some((_, first)) if self.is_just_imported => Some(first.clone()),
            _ => self.focus.take(),
        };
        self.facts = facts;
        self.results.retain(|name, _| self.facts.problems.contains_key(name));
        self.touched.retain(|name| self.facts.problems.contains_key(name));
        self.set_focus(focus);
    }

    /// Sets the focus, and adds that problem to the round. An unknown problem leaves nothing in
    /// focus.
    fn set_focus(&mut self, problem: Option<String>) {
        self.focus = problem.filter(|name| self.facts.problems.contains_key(name));
        self.touched.extend(self.focus.clone());
    }

    pub fn complete_result(&self, problem: &str) -> Option<Rc<Examination>> {
        let result = self.results.get(problem)?;
        result.is_complete.then(|| result.examination.clone())
    }

    /// Forgets the stale results, and moves the focus.
    ///
    /// The focus goes to a problem if its solution is the only one that was saved. If another
    /// solution turns out to have been written at the same time, as by `git checkout`, the focus
    /// goes back to where it was.
    pub fn apply_changes(&mut self, changes: &[Change]) {
        for change in changes.iter().filter(|change| change.is_stale) {
            self.results.remove(&change.problem);
        }
        // With nothing in focus, a lone change to another file, such as a fixture, also sets it.
        if self.focus.is_none()
            && let [only] = changes
            && only.saved.is_none()
        {
            self.set_focus(Some(only.problem.clone()));
        }
        let Some(saved) = changes.iter().filter_map(|change| change.saved).max() else { return };
        let gap_to =
            |time| saved.duration_since(time).unwrap_or_else(|negative| negative.duration());
        let mut batch = match self.last_batch.take() {
            Some(last) if gap_to(last.time) < BATCH_WINDOW => EditBatch { time: saved, ..last },
            _ => EditBatch {
                time: saved,
                problems: BTreeSet::new(),
                focus_before: self.focus.clone(),
            },
        };
        let edits = changes.iter().filter(|change| change.saved.is_some());
        batch.problems.extend(edits.map(|edit| edit.problem.clone()));
        let only_saved = batch.problems.iter().exactly_one().ok().cloned();
        self.set_focus(only_saved.or(batch.focus_before.clone()));
        self.last_batch = Some(batch);
        self.is_just_imported = false;
    }

    /// Moves the focus to the next or the previous problem, without wrapping around. If nothing is
    /// in focus, the first problem gets it.
    pub fn move_focus(&mut self, is_forward: bool) {
        let entries = self.entries();
        let at = entries.iter().position(|(_, name)| Some(*name) == self.focus.as_ref());
        let next = at.map_or(0, |at| at.saturating_add_signed(if is_forward { 1 } else { -1 }));
        if let Some((_, name)) = entries.get(next) {
            self.set_focus(Some(name.to_string()));
            self.last_batch = None;
        }
    }

    /// The word that follows a problem's verdict in the status line. There is at most one, so that
    /// a round fits on a row. It is the first of these that applies: how this version was delivered
    /// (such as "copied"), its first risk, or "edited" if only other versions were delivered.
    fn status_word(&self, problem: &str) -> Option<String> {
        let history = &self.facts.problems.get(problem)?.history;
        // Until it has been judged, we do not know which version this is.
        let examination = &self.results.get(problem)?.examination;
        let submission = examination.submission.as_ref();
        if let Some(delivery) = submission.and_then(|submission| history.of_text(submission)) {
            return Some(delivery.to_string());
        }
        if let Some(risk) = examination.risks.first()
            && examination.passes()
        {
            let word = match risk.kind {
                RiskKind::Overflow => "overflows",
                RiskKind::Exit => "exits",
                RiskKind::Stderr => "stderr",
            };
            return Some(style(word).red().to_string());
        }
        let is_known = submission.is_some() || examination.verdict() == Some(Verdict::CompileError);
        (is_known && !history.is_empty()).then(|| "edited".into())
    }

    /// One part of the status line for each problem, such as `[A WA, copied]`. `is_pending` says
    /// whether a problem is being judged or is queued for that.
    pub fn status(&self, is_pending: impl Fn(&str) -> bool) -> Vec<String> {
        let part = |(label, name): (&String, &String)| {
            let examination = self.results.get(name).map(|result| &result.examination);
            let verdict = match examination {
                Some(examination) => {
                    examination.verdict().map_or("error".into(), |verdict| verdict.to_string())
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
