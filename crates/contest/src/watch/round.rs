//! The problems of the round, what is known of each, and which one is in focus.

use super::saves::{Change, Kind};
use crate::examine::Examination;
use crate::handover::{Delivery, History};
use crate::judge::Verdict;
use crate::workspace::Workspace;
use console::style;
use itertools::Itertools;
use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, SystemTime};

/// Without an imported contest, the round starts with this many of the problems edited last.
const RECENT: usize = 6;
/// Solutions that are written this close together were not each saved by hand.
const TOGETHER: Duration = Duration::from_millis(100);

#[derive(Default)]
pub struct Round {
    /// In the order in which they are shown.
    entries: Vec<Entry>,
    /// The problems that have been worked on, which stay in the round whatever is imported.
    touched: BTreeSet<String>,
    pub results: BTreeMap<String, Standing>,
    pub focus: Option<String>,
    last_edits: Option<Edits>,
}

/// Changes to solutions that were written close together, as by one save or by one run of Git.
struct Edits {
    /// When the last of them was written.
    time: SystemTime,
    problems: BTreeSet<String>,
    focus_before: Option<String>,
}

struct Entry {
    name: String,
    /// Its letter, or else its name.
    label: String,
    /// Whether its text was handed over: the one that was judged last, or else an earlier one.
    handed_over: Option<Version>,
}

#[derive(Clone, Copy, PartialEq)]
enum Version {
    Judged(Delivery),
    Earlier(Delivery),
}

/// What is known of a problem since its last change.
pub enum Standing {
    Judging,
    /// Only its warnings are still to come.
    Settled(Option<Verdict>),
    Judged(Box<Examination>),
}

impl Round {
    /// Lists the problems afresh, after anything may have changed.
    pub fn refresh(&mut self, workspace: &Workspace) {
        let mut labelled = workspace.lettered_problems();
        let mut others = self.touched.iter().map(String::as_str).collect_vec();
        if labelled.is_empty() {
            let edited = |name: &&str| {
                workspace.solution_of(workspace.member(name)?)?.metadata().ok()?.modified().ok()
            };
            others.extend(
                workspace.problem_names().into_iter().sorted_by_cached_key(edited).tail(RECENT),
            );
        }
        labelled.iter_mut().for_each(|(letter, _)| letter.make_ascii_uppercase());
        let others = others.into_iter().sorted().filter(|name| workspace.member(name).is_some());
        let all = labelled.into_iter().chain(others.map(|name| (name.into(), name.into())));
        let entry = |(label, name): (String, String)| {
            let judged = self.examination(&name).and_then(|it| it.submission.as_ref());
            let history = History::of(&workspace.target, &name);
            let of_text = judged.and_then(|it| history.of_text(it)).map(Version::Judged);
            let handed_over = of_text.or(history.furthest().map(Version::Earlier));
            Entry { name, label, handed_over }
        };
        self.entries = all.unique_by(|it| it.1.clone()).map(entry).collect();
        self.focus.take_if(|name| workspace.member(name).is_none());
    }

    pub fn examination(&self, problem: &str) -> Option<&Examination> {
        match self.results.get(problem)? {
            Standing::Judged(examination) => Some(examination),
            _ => None,
        }
    }

    /// Forgets the results that these changes outdate. The focus follows if the text of exactly one
    /// solution has changed. It goes back if another turns out to have been written along with that one.
    pub fn follow(&mut self, changes: &[Change]) {
        for change in changes {
            self.results.remove(&change.problem);
        }
        let edits = changes.iter().filter(|change| change.kind == Kind::Text).collect_vec();
        let Some(edited) = edits.iter().filter_map(|edit| edit.edited).max() else { return };
        let is_with_last = |last: &Edits| {
            edited.duration_since(last.time).unwrap_or_else(|early| early.duration()) < TOGETHER
        };
        let fresh =
            Edits { time: edited, problems: BTreeSet::new(), focus_before: self.focus.clone() };
        let mut together = self.last_edits.take().filter(is_with_last).unwrap_or(fresh);
        together.time = edited;
        together.problems.extend(edits.iter().map(|edit| edit.problem.clone()));
        let only = together.problems.iter().exactly_one().ok().cloned();
        self.touched.extend(only.clone());
        self.focus = only.or(together.focus_before.clone());
        self.last_edits = Some(together);
    }

    /// Moves the focus to the next problem or to the one before, as far as either end.
    pub fn pick(&mut self, is_forward: bool) {
        let at = self.entries.iter().position(|entry| Some(&entry.name) == self.focus.as_ref());
        let next = at.map_or(0, |at| at.saturating_add_signed(if is_forward { 1 } else { -1 }));
        if let Some(entry) = self.entries.get(next) {
            self.touched.insert(entry.name.clone());
            (self.focus, self.last_edits) = (Some(entry.name.clone()), None);
        }
    }

    /// A part of the status line for each problem.
    pub fn status(&self) -> Vec<String> {
        let part = |Entry { name, label, handed_over }: &Entry| {
            let verdict = match self.results.get(name) {
                None => "-".into(),
                Some(Standing::Judging) => "…".into(),
                Some(Standing::Settled(verdict)) => {
                    verdict.map_or("error".into(), |it| it.to_string())
                }
                Some(Standing::Judged(it)) => {
                    it.verdict().map_or("error".into(), |it| it.to_string())
                }
            };
            let mark = match handed_over {
                Some(Version::Judged(how)) => format!(", {how}"),
                Some(Version::Earlier(how)) => format!(", {how} earlier"),
                None => String::new(),
            };
            let is_in_focus = Some(name) == self.focus.as_ref();
            format!(
                "[{} {verdict}{mark}]",
                if is_in_focus { style(label).reverse() } else { style(label) }
            )
        };
        self.entries.iter().map(part).collect()
    }
}
