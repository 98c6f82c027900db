//! The logic of `watch`, as a state machine that takes [`Event`]s and returns [`Effect`]s. It has
//! no clock, file or thread, so a test can drive it through any order of events. The part that
//! handles keys is in `actions.rs`.
//!
//! Jobs ([`WorkItem`]s) wait in a queue and run one at a time, each in a worker process of its own.
//! The *idle worker* loads Cargo's metadata in advance, so that the next job starts at once. It is
//! replaced whenever that metadata may be stale.
//!
//! The *round* is the set of problems in the status line. One of them is *in focus*: it is shown,
//! and the keys act on it. A *fingerprint* lists the inputs of a build with their digests, and goes
//! stale when one of them changes.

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
    /// The files have been checked, and these problems have changed. The list may be empty.
    Changed(Vec<Change>),
    /// An input of the running stress test's programs has changed.
    StressStale,
    /// A file that Cargo's metadata depends on may have changed, such as a manifest.
    LayoutChanged,
    /// The idle worker has loaded the metadata. The changes are those that only it could detect,
    /// such as a new compiler.
    MetadataLoaded(WorkspaceFacts, Vec<Change>),
    /// The idle worker could not load the metadata, for this reason.
    CargoFailed(String),
    /// The running worker has a result. A more complete one may follow.
    Examined(ProblemResult),
    /// The running worker has made these files for the user to fill in.
    FilesCreated(Vec<PathBuf>),
    /// The running worker has exited.
    WorkerEnded,
}

/// A problem whose solution has been saved, or whose fingerprint has gone stale.
pub struct Change {
    pub problem: String,
    /// When the solution's source file was saved. `None` if only another input has changed, such as
    /// a fixture or a library.
    pub saved: Option<SystemTime>,
    /// False if the solution was only saved with the same text, so that its result still holds.
    pub is_stale: bool,
}

/// What the machine asks the event loop to do.
pub enum Effect {
    Say(String),
    PrintError(String),
    /// Discard the keys typed so far, so that none is taken for the answer, and print this
    /// question.
    Ask(String),
    Show(Page),
    /// Replace the page, because no problem is in focus any more.
    ShowNothing,
    /// Replace the idle worker with a new one, which loads the metadata.
    LoadMetadata,
    /// Have the idle worker delete the stale bundles in `target/submit`, and leftover scratch
    /// folders.
    RemoveStaleFiles,
    /// Give this job to the idle worker, which becomes the running worker.
    Start(WorkItem),
    /// Stop the running worker. It sends no further event.
    Stop,
    /// Copy this result's bundle to the clipboard, or submit it with the user's command.
    Send(Rc<Examination>),
    /// Open this file in the user's editor.
    Edit(PathBuf),
    /// Show this result in full in the user's pager.
    View(Rc<Examination>),
    Quit,
}

/// What the screen shows about the problem in focus.
#[derive(Clone, PartialEq)]
pub struct Page {
    pub problem: String,
    pub result: Option<ProblemResult>,
    /// Whether there is no result yet, but the problem is being judged or is queued for that.
    pub is_pending: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum IdleWorker {
    /// There is no idle worker: the last one was given a job or has failed, or none has started
    /// yet.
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
    /// The running worker's job.
    pub(super) running: Option<WorkItem>,
    /// The jobs that wait for a worker, the next one first.
    queue: VecDeque<WorkItem>,
    /// Why Cargo cannot read the workspace, if it cannot.
    pub(super) cargo_error: Option<String>,
    /// Whether the metadata has been loaded at least once.
    has_metadata: bool,
    /// Whether anything has changed since the last [`Effect::RemoveStaleFiles`].
    may_have_stale_files: bool,
    /// The page that was shown last, so that it is not drawn twice.
    shown: Option<Page>,
    /// The effects of the event that is being handled.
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
            Event::FilesCreated(files) => {
                // An editor must not interrupt a question or a waiting command.
                if matches!(self.mode, Mode::Ready) {
                    self.effects.extend(files.into_iter().map(Effect::Edit));
                }
            }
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
        let is_first = !self.has_metadata;
        self.has_metadata = true;
        let old_focus = self.round.focus.clone();
        if is_first {
            self.say("Watching. A save judges its problem and puts it in focus. Ctrl-C stops.");
        }
        self.idle_worker = IdleWorker::Ready;
        self.cargo_error = None;
        let may_move_focus = matches!(self.mode, Mode::Ready);
        self.round.update_facts(facts, is_first, may_move_focus);
        // Do not judge problems that have been deleted.
        self.queue.retain(|item| {
            item.task != Task::Judge || self.round.facts.problems.contains_key(&item.problem)
        });
        if self.round.focus != old_focus {
            self.cancel("the problem is gone");
            self.stop_stress("another problem");
        }
        self.handle_changes(changes);
    }

    /// Prints the error only if it is new, because loading is retried on a timer.
    fn handle_cargo_error(&mut self, cargo_error: String) {
        self.idle_worker = IdleWorker::None;
        if self.cargo_error.as_ref() != Some(&cargo_error) {
            self.effects.push(Effect::PrintError(cargo_error.clone()));
        }
        self.cargo_error = Some(cargo_error);
        self.cancel("Cargo cannot read the workspace");
    }

    /// Queues the changed problems for judging, the one in focus first. A problem outside the round
    /// is judged only if it is the only one that has changed.
    fn handle_changes(&mut self, changes: Vec<Change>) {
        if changes.is_empty() {
            return;
        }
        self.may_have_stale_files = true;
        if let Some(cargo_error) = &self.cargo_error {
            // Remind the user why this save is not judged.
            self.effects.push(Effect::PrintError(cargo_error.clone()));
        }
        let old_focus = self.round.focus.clone();
        self.round.apply_changes(&changes);
        let focus_has_moved = self.round.focus != old_focus;
        if focus_has_moved {
            self.stop_stress("a newer save");
        }
        if focus_has_moved
            || changes
                .iter()
                .any(|change| change.is_stale && Some(&change.problem) == old_focus.as_ref())
        {
            self.cancel("a file has been saved");
        }
        for Change { problem, is_stale, .. } in &changes {
            let item = WorkItem::to_judge(problem);
            self.forget_error(problem);
            let is_running = self.running.as_ref() == Some(&item);
            if !is_stale && (is_running || self.round.results.contains_key(problem)) {
                continue;
            }
            if is_running {
                self.stop();
            } else if changes.len() > 1 && !self.round.contains(problem) {
                continue;
            }
            // Do not interrupt a stress test, which changes the problem itself when it saves a
            // case. It has a fingerprint of its own, and `Event::StressStale` stops it.
            if Some(problem) == self.round.focus.as_ref() && !self.is_stress_testing() {
                self.run_next(item);
            } else if !self.queue.contains(&item) {
                self.queue.push_back(item);
            }
        }
    }

    /// Forgets a problem's result if it is an error, whose cause may be gone although no file has
    /// changed, as after a full disk.
    pub(super) fn forget_error(&mut self, problem: &str) {
        let is_error =
            |result: Rc<Examination>| matches!(result.objection, Some(Objection::NotJudged(_)));
        if self.round.complete_result(problem).is_some_and(is_error) && !self.is_pending(problem) {
            self.round.results.remove(problem);
        }
    }

    /// Starts the next idle worker. If a judging ended without a complete result, as after a crash,
    /// the problem gets an error as its result, so that no command waits for it for ever.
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

    /// Puts a job at the front of the queue, behind only the jobs that edit files.
    ///
    /// A running stress test is stopped for it. So is the judging of anything else, which is queued
    /// again unless its result is complete. A running job that edits files is left to finish.
    pub(super) fn run_next(&mut self, item: WorkItem) {
        if self.running.as_ref() == Some(&item) && item.task == Task::Judge {
            return;
        }
        self.stop_stress("another job");
        if let Some(judging) = self.running.clone()
            && judging.task == Task::Judge
        {
            self.stop();
            if self.round.complete_result(&judging.problem).is_none() {
                self.queue.push_front(judging);
            }
        }
        // Drop duplicates, except of an edit: the user may add the same case twice.
        self.queue.retain(|other| *other != item || item.task.edits_files());
        let file_edits = self.queue.iter().take_while(|other| other.task.edits_files()).count();
        self.queue.insert(file_edits, item);
    }

    fn is_stress_testing(&self) -> bool {
        self.running.as_ref().is_some_and(|item| item.task == Task::Stress)
    }

    /// Stops the running stress test and drops any queued one. `cause` is for the message.
    pub(super) fn stop_stress(&mut self, cause: &str) {
        self.queue.retain(|item| item.task != Task::Stress);
        if self.is_stress_testing() {
            self.stop();
            self.say(format!("The stress test was stopped for {cause}."));
        }
    }

    /// Stops the running worker, and starts a new idle worker.
    fn stop(&mut self) {
        self.running = None;
        self.effects.push(Effect::Stop);
        self.reload_metadata();
    }

    /// Starts the next job, if the idle worker is ready and no job is running. If the queue is
    /// empty, has the stale files removed instead.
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

    /// Shows the page of the problem in focus, unless that page was the last one shown.
    pub(super) fn show(&mut self) {
        let Some(problem) = self.round.focus.clone() else {
            return self.effects.extend(self.shown.take().map(|_| Effect::ShowNothing));
        };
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

    /// Whether a worker is running a job or loading the metadata, and so may soon send a message.
    pub fn is_busy(&self) -> bool {
        self.running.is_some() || self.idle_worker == IdleWorker::Loading
    }

    /// The status line, as two groups of parts: the round's problems, and then the problem in focus
    /// with the keys that apply.
    pub fn status(&self) -> [Vec<String>; 2] {
        if !self.has_metadata && self.cargo_error.is_none() {
            return [Vec::new(), vec!["reading the workspace…".into()]];
        }
        let mut parts = vec![match &self.round.focus {
            Some(name) => format!("> {}", style(name).bold()),
            None => "> nothing in focus".into(),
        }];
        if self.is_stress_testing() {
            parts.push("stress-testing…".into());
        }
        if self.cargo_error.is_some() {
            parts.push("Cargo cannot read the workspace".into());
        }
        parts.extend(self.mode.keys());
        [self.round.status(|problem| self.is_pending(problem)), parts]
    }
}
