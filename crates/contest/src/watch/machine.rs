//! The logic of `watch`. It takes events and returns what to do. It has no clock, file or thread, so a
//! test can drive it through any order of events.
//!
//! One worker at a time carries out an order. Each has first made a survey, as the spare, and is
//! replaced when that survey may be out of date.

use super::actions::Mode;
use super::keys::Key;
use super::metadata::WorkspaceFacts;
use super::round::{ProblemResult, Round};
use super::worker::{Task, WorkItem};
use crate::examine::{Examination, Objection};
use console::style;
use std::collections::VecDeque;
use std::{mem, path::PathBuf, rc::Rc, time::SystemTime};

pub enum Event {
    Key(Key),
    Changed(Vec<Change>),
    /// The record of the running stress test no longer holds.
    StressStale,
    /// The last survey may be out of date.
    LayoutChanged,
    /// The spare's answer, with the changes that only it could find.
    MetadataLoaded(WorkspaceFacts, Vec<Change>),
    /// The spare's answer, if Cargo cannot read the workspace.
    CargoFailed(String),
    /// From the running worker.
    Examined(ProblemResult),
    /// The running worker has made these files for the user to fill in.
    FilesCreated(Vec<PathBuf>),
    WorkerEnded,
}

/// A problem whose record has ceased to hold.
pub struct Change {
    pub problem: String,
    /// When its solution was written, if the text of that has changed.
    pub edited: Option<SystemTime>,
}

pub enum Effect {
    Say(String),
    PrintError(String),
    /// Throw away the keys that have been typed so far, and then say this.
    Ask(String),
    Show(Page),
    /// Replace the spare by a new worker, which makes a survey.
    LoadMetadata,
    /// Have the spare remove the files that are out of date.
    RemoveStaleFiles,
    /// Give this order to the spare, which then is the running worker.
    Start(WorkItem),
    /// Stop the running worker. It sends no further event.
    Stop,
    Send(Rc<Examination>),
    Edit(PathBuf),
    /// Give all of this to the pager.
    View(Rc<Examination>),
    Quit,
}

/// What the pane shows.
#[derive(Clone, PartialEq)]
pub struct Page {
    pub problem: String,
    pub result: Option<ProblemResult>,
    pub is_pending: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum IdleWorker {
    /// It has been given an order, or has failed.
    #[default]
    None,
    Loading,
    Ready,
}

#[derive(Default)]
pub struct Machine {
    pub(super) round: Round,
    pub(super) mode: Mode,
    pub(super) idle_worker: IdleWorker,
    pub(super) running: Option<WorkItem>,
    queue: VecDeque<WorkItem>,
    /// Why Cargo cannot read the workspace, if it cannot.
    pub(super) cargo_error: Option<String>,
    has_metadata: bool,
    may_have_stale_files: bool,
    shown: Option<Page>,
    pub(super) effects: Vec<Effect>,
}

impl Machine {
    pub fn handle(&mut self, event: Event) -> Vec<Effect> {
        match event {
            Event::Key(key) => self.press(key),
            Event::Changed(changes) => self.handle_changes(changes),
            Event::StressStale => self.stop_stress("a newer save"),
            Event::LayoutChanged => {
                self.may_have_stale_files = true;
                self.reload_metadata();
            }
            Event::MetadataLoaded(facts, changes) => self.handle_metadata(facts, changes),
            Event::CargoFailed(cargo_error) => self.handle_cargo_error(cargo_error),
            Event::Examined(result) => {
                self.round.results.insert(result.examination.problem.clone(), result);
            }
            Event::FilesCreated(files) if matches!(self.mode, Mode::Ready) => {
                self.effects.extend(files.into_iter().map(Effect::Edit));
            }
            Event::FilesCreated(_) => {}
            Event::WorkerEnded => self.handle_worker_end(),
        }
        self.resume_command();
        // A question stays the last thing on the screen until it has been answered.
        if !self.mode.is_prompting() {
            self.show();
            self.start_next();
        }
        mem::take(&mut self.effects)
    }

    pub(super) fn reload_metadata(&mut self) {
        self.idle_worker = IdleWorker::Loading;
        self.effects.push(Effect::LoadMetadata);
    }

    fn handle_metadata(&mut self, facts: WorkspaceFacts, changes: Vec<Change>) {
        let (is_first, focus) =
            (!mem::replace(&mut self.has_metadata, true), self.round.focus.clone());
        if is_first {
            self.say("Watching. A save judges its problem and puts it in focus. Ctrl-C stops.");
        }
        (self.idle_worker, self.cargo_error) = (IdleWorker::Ready, None);
        self.round.update_facts(facts, is_first, matches!(self.mode, Mode::Ready));
        self.queue.retain(|item| {
            item.task != Task::Judge || self.round.facts.problems.contains_key(&item.problem)
        });
        if self.round.focus != focus {
            self.cancel("the problem is gone");
            self.stop_stress("another problem");
        }
        self.handle_changes(changes);
    }

    fn handle_cargo_error(&mut self, cargo_error: String) {
        self.idle_worker = IdleWorker::None;
        if self.cargo_error.as_ref() != Some(&cargo_error) {
            self.effects.push(Effect::PrintError(cargo_error.clone()));
        }
        self.cargo_error = Some(cargo_error);
        self.cancel("Cargo cannot read the workspace");
    }

    /// Judges the changed problems that are in the round, the one in focus first. Any other is judged
    /// only if it alone has changed.
    fn handle_changes(&mut self, changes: Vec<Change>) {
        if changes.is_empty() {
            return;
        }
        self.may_have_stale_files = true;
        self.effects.extend(self.cargo_error.clone().map(Effect::PrintError));
        let focus = self.round.focus.clone();
        self.round.apply_changes(&changes);
        if self.round.focus != focus {
            self.stop_stress("a newer save");
        }
        if self.round.focus != focus || changes.iter().any(|it| Some(&it.problem) == focus.as_ref())
        {
            self.cancel("a file has been saved");
        }
        for Change { problem, .. } in &changes {
            let item = WorkItem::to_judge(problem);
            if self.running.as_ref() == Some(&item) {
                self.stop();
            } else if changes.len() > 1 && !self.round.contains(problem) {
                continue;
            }
            // A stress test has a record of its own, and goes on when it has saved a case.
            let is_stressed = self.running.as_ref().is_some_and(|it| it.task == Task::Stress);
            if Some(problem) == self.round.focus.as_ref() && !is_stressed {
                self.run_next(item);
            } else if !self.queue.contains(&item) {
                self.queue.push_back(item);
            }
        }
    }

    fn handle_worker_end(&mut self) {
        let Some(WorkItem { task, problem }) = self.running.take() else { return };
        if task == Task::Judge && self.round.complete_result(&problem).is_none() {
            let objection = Some(Objection::NotJudged("the worker exited without a result".into()));
            let examination =
                Examination { problem: problem.clone(), objection, ..Examination::default() };
            self.round.results.insert(
                problem,
                ProblemResult { examination: examination.into(), is_complete: true },
            );
        }
        self.reload_metadata();
    }

    /// Has this order carried out next. A judging that gives way to it is done again afterwards.
    pub(super) fn run_next(&mut self, item: WorkItem) {
        if self.running.as_ref() == Some(&item) && item.task == Task::Judge {
            return;
        }
        self.stop_stress("another job");
        if let Some(judging) = self.running.clone().filter(|it| it.task == Task::Judge) {
            self.stop();
            if self.round.complete_result(&judging.problem).is_none() {
                self.queue.push_front(judging);
            }
        }
        self.queue.retain(|other| *other != item || item.task.edits_files());
        let file_edits = self.queue.iter().take_while(|other| other.task.edits_files()).count();
        self.queue.insert(file_edits, item);
    }

    pub(super) fn stop_stress(&mut self, cause: &str) {
        self.queue.retain(|item| item.task != Task::Stress);
        if self.running.as_ref().is_some_and(|item| item.task == Task::Stress) {
            self.stop();
            self.say(format!("The stress test was stopped for {cause}."));
        }
    }

    fn stop(&mut self) {
        self.running = None;
        self.effects.push(Effect::Stop);
        self.reload_metadata();
    }

    /// Starts the next order or, if there is none, has the files removed that are out of date.
    fn start_next(&mut self) {
        if self.idle_worker != IdleWorker::Ready || self.running.is_some() {
            return;
        }
        if let Some(item) = self.queue.pop_front() {
            self.idle_worker = IdleWorker::None;
            self.running = Some(item.clone());
            self.effects.push(Effect::Start(item));
        } else if mem::take(&mut self.may_have_stale_files) {
            self.effects.push(Effect::RemoveStaleFiles);
        }
    }

    pub(super) fn show(&mut self) {
        let Some(problem) = self.round.focus.clone() else { return };
        let result = self.round.results.get(&problem).cloned();
        let page =
            Page { is_pending: result.is_none() && self.is_pending(&problem), problem, result };
        if self.shown.as_ref() != Some(&page) {
            self.effects.push(Effect::Show(page.clone()));
            self.shown = Some(page);
        }
    }

    /// Whether this problem is being judged, or soon will be.
    pub(super) fn is_pending(&self, problem: &str) -> bool {
        let mut items = self.running.iter().chain(&self.queue);
        items.any(|item| item.task == Task::Judge && item.problem == problem)
    }

    pub(super) fn say(&mut self, text: impl Into<String>) {
        self.effects.push(Effect::Say(text.into()));
    }

    /// Whether a worker may soon have news.
    pub fn is_busy(&self) -> bool {
        self.running.is_some() || self.idle_worker == IdleWorker::Loading
    }

    /// The parts of the status line: the round's problems, and then the one in focus with the keys.
    pub fn status(&self) -> [Vec<String>; 2] {
        if !self.has_metadata && self.cargo_error.is_none() {
            return [Vec::new(), vec!["reading the workspace…".into()]];
        }
        let mut parts = vec![match &self.round.focus {
            Some(name) => format!("> {}", style(name).bold()),
            None => "> nothing in focus".into(),
        }];
        if self.running.as_ref().is_some_and(|item| item.task == Task::Stress) {
            parts.push("stress-testing…".into());
        }
        if self.cargo_error.is_some() {
            parts.push("Cargo cannot read the workspace".into());
        }
        parts.extend(self.mode.keys());
        [self.round.status(|problem| self.is_pending(problem)), parts]
    }
}
