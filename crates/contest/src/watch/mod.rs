//! `contest watch`: judges whatever is saved, and acts on the problem in focus at a key.
//!
//! There is one rule: a result stands for as long as its record holds. `machine` decides what to do.
//! This file feeds it with events from the keys, the files and the workers, and does what it says.

// The logic.
mod actions;
mod machine;
mod round;
#[cfg(test)]
mod simulation;

// The files and the workers.
mod change_tracker;
mod file_events;
mod metadata;
mod worker;

// The terminal.
mod keys;
mod pager;
mod screen;

pub use worker::{FLAG as WORKER, serve};

use crate::commands::edit;
use crate::examine::Examination;
use crate::report::{VerdictReport, View};
use crate::status::Status;
use crate::{delivery, listen, output, submit_folder};
use anyhow::{Context, Result, ensure};
use change_tracker::ChangeTracker;
use file_events::FileEvents;
use keys::Keys;
use machine::{Effect, Event, Machine, Page};
use metadata::Metadata;
use round::ProblemResult;
use screen::Screen;
use std::path::Path;
use std::sync::mpsc::TryRecvError;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};
use worker::{Message, Task, Terminal, WorkItem, Worker, WorkerRequest};

/// How soon a key or a worker's message is noticed: while no worker is busy, and while one is.
const TICKS: [Duration; 2] = [Duration::from_millis(20), Duration::from_millis(3)];

/// With a port, also takes problems from the browser.
pub fn watch(root: &Path, target: &Path, port: Option<u16>) -> Result<Status> {
    let importing = Arc::new(Mutex::new(()));
    let _server =
        port.map(|port| listen::start(root.into(), port, importing.clone())).transpose()?;
    let screen = Screen::open();
    let mut watch = Watch {
        root,
        target,
        machine: Machine::default(),
        tracker: ChangeTracker::new(target),
        file_events: FileEvents::new(),
        must_subscribe: true,
        importing,
        was_importing: false,
        idle_worker: None,
        running: None,
        retry_at: None,
        keys: if screen.is_some() { Keys::of_terminal() } else { Keys::of_stream() },
        screen,
        should_quit: false,
    };
    watch.handle(Event::LayoutChanged);
    while !watch.should_quit {
        watch.step();
    }
    Ok(Status::Interrupted)
}

struct Watch<'a> {
    root: &'a Path,
    target: &'a Path,
    machine: Machine,
    tracker: ChangeTracker,
    file_events: FileEvents,
    /// Whether the folders that send notices may have changed.
    must_subscribe: bool,
    /// Held while an import writes a problem.
    importing: Arc<Mutex<()>>,
    was_importing: bool,
    idle_worker: Option<Worker>,
    running: Option<Worker>,
    /// When to make another survey, after one has failed.
    retry_at: Option<Instant>,
    keys: Keys,
    screen: Option<Screen>,
    should_quit: bool,
}

impl Watch<'_> {
    fn step(&mut self) {
        let key = self.keys.next();
        let timeout =
            if key.is_some() { Duration::ZERO } else { TICKS[usize::from(self.machine.is_busy())] };
        let has_imported = self.was_importing && !self.is_importing();
        self.was_importing = self.is_importing();
        // A key may follow its save at once, so the files are looked at first.
        if self.file_events.should_check_files(timeout) || key.is_some() || has_imported {
            self.check_files();
        }
        if let Some(key) = key {
            self.screen.iter().for_each(Screen::forget_messages);
            self.handle(Event::Key(key));
        }
        self.poll_running_worker();
        self.poll_idle_worker();
        self.show_status();
    }

    fn is_importing(&self) -> bool {
        self.importing.try_lock().is_err()
    }

    fn show_status(&self) {
        self.screen.iter().for_each(|screen| screen.show_status(&self.machine.status()));
    }

    fn check_files(&mut self) {
        let is_retry_due = self.retry_at.is_some_and(|time| time < Instant::now());
        // Cargo cannot read a problem that is half written.
        if !self.is_importing() && (self.tracker.has_layout_changed() || is_retry_due) {
            self.must_subscribe = true;
            self.handle(Event::LayoutChanged);
        }
        if self
            .tracker
            .stress
            .as_ref()
            .is_some_and(|fingerprint| !self.tracker.is_fresh(fingerprint))
        {
            self.handle(Event::StressStale);
        }
        let changes = self.tracker.poll_changes();
        self.handle(Event::Changed(changes));
    }

    fn poll_running_worker(&mut self) {
        while let Some(worker) = &mut self.running {
            match worker.try_receive() {
                Ok(Message::Line(stream, text)) => output::print(stream, &text),
                Ok(Message::Examined { examination, is_complete }) => {
                    self.tracker.set_fingerprint(&examination.problem, &examination.fingerprint);
                    if self.tracker.is_fresh(&examination.fingerprint) {
                        self.handle(Event::Examined(ProblemResult {
                            examination: examination.into(),
                            is_complete,
                        }));
                    } else {
                        self.check_files();
                    }
                }
                Ok(Message::StressBuilt(fingerprint)) => self.tracker.stress = Some(fingerprint),
                Ok(Message::FilesCreated(files)) => self.handle(Event::FilesCreated(files)),
                Ok(Message::MetadataLoaded(_)) | Err(TryRecvError::Empty) => return,
                Err(TryRecvError::Disconnected) => {
                    // A worker gives no result if a save has overtaken it.
                    self.check_files();
                    if self.running.take().is_some() {
                        self.tracker.stress = None;
                        self.handle(Event::WorkerEnded);
                    }
                }
            }
        }
    }

    fn poll_idle_worker(&mut self) {
        while let Some(worker) = &mut self.idle_worker {
            match worker.try_receive() {
                Ok(Message::Line(stream, text)) => output::print(stream, &text),
                Ok(Message::MetadataLoaded(metadata)) => self.handle_metadata(*metadata),
                Ok(_) | Err(TryRecvError::Empty) => return,
                Err(TryRecvError::Disconnected) => self.handle_load_failure(
                    "a worker has exited; if that keeps happening, restart `watch`".into(),
                ),
            }
        }
    }

    fn handle_metadata(&mut self, metadata: Metadata) {
        if !self.tracker.is_fresh(&metadata.layout)
            || (metadata.cargo_error.is_some() && self.is_importing())
        {
            return self.handle(Event::LayoutChanged);
        }
        let changes = self.tracker.apply_metadata(&metadata);
        if let Some(cargo_error) = metadata.cargo_error {
            return self.handle_load_failure(cargo_error);
        }
        if std::mem::take(&mut self.must_subscribe) {
            self.file_events.subscribe(self.root, &metadata.packages);
        }
        self.handle(Event::MetadataLoaded(metadata.facts, changes));
    }

    /// What Cargo has choked on may be in no record, so it is asked again in any case.
    fn handle_load_failure(&mut self, cargo_error: String) {
        self.idle_worker = None;
        self.retry_at = Some(Instant::now() + file_events::POLL_INTERVAL);
        self.handle(Event::CargoFailed(cargo_error));
    }

    fn handle(&mut self, event: Event) {
        for effect in self.machine.handle(event) {
            // An effect that fails prints its error, and `watch` goes on.
            Status::of(self.perform(effect).map(|()| Status::Fine));
        }
    }

    fn perform(&mut self, effect: Effect) -> Result<()> {
        match effect {
            Effect::Say(text) => say!("{text}"),
            Effect::PrintError(text) => anyhow::bail!(text),
            Effect::Ask(question) => {
                self.keys.discard();
                say!("{question}");
                self.screen.iter().for_each(Screen::forget_messages);
            }
            Effect::Show(page) => self.show(page),
            Effect::LoadMetadata => {
                (self.idle_worker, self.retry_at) = (None, None);
                match Worker::start(self.root, self.tracker.metadata_request()) {
                    Ok(worker) => self.idle_worker = Some(worker),
                    Err(error) => self.handle_load_failure(format!("{error:#}")),
                }
            }
            Effect::RemoveStaleFiles => self
                .idle_worker
                .as_mut()
                .context("no worker")?
                .request(WorkerRequest::RemoveStaleFiles),
            Effect::Start(item) => self.start(item)?,
            Effect::Stop => (self.running, self.tracker.stress) = (None, None),
            Effect::Send(examination) => self.deliver(&examination)?,
            Effect::Edit(file) => {
                let setting = self.machine.round.facts.open.clone();
                let root = self.root;
                self.suspend(|| edit::edit(root, setting.as_deref(), &file))?;
            }
            Effect::View(examination) => self.suspend(|| pager::page(&examination))?,
            Effect::Quit => self.should_quit = true,
        }
        Ok(())
    }

    fn show(&self, Page { problem, result, is_pending }: Page) {
        let Some(screen) = &self.screen else { return };
        self.show_status();
        let is_final = result.as_ref().is_some_and(|it| it.is_complete);
        screen.turn_page(is_final, |view| match result {
            Some(result) => {
                let mut report = VerdictReport::new(View { must_fit: true, ..view }, false);
                report.way_to_loosen = Some(worker::WAY_TO_LOOSEN);
                report.page(&result.examination)
            }
            None if is_pending => format!("{problem}: judging…"),
            None => format!("{problem} is judged when you save it."),
        });
    }

    fn start(&mut self, item: WorkItem) -> Result<()> {
        match &self.screen {
            Some(screen) if item.task == Task::Stress => {
                screen.turn_page(true, |_| format!("{}: a stress test", item.problem))
            }
            Some(_) => {}
            None => say!(""),
        }
        let pane: Option<View> = self.screen.as_ref().map(Screen::view);
        let terminal = Terminal { pane, has_colours: console::colors_enabled() };
        let worker = self.running.insert(self.idle_worker.take().context("no worker")?);
        worker.request(WorkerRequest::WorkItem(item, terminal));
        Ok(())
    }

    fn deliver(&mut self, examination: &Examination) -> Result<()> {
        let (root, target) = (self.root, self.target);
        let submission = examination.submission.as_ref().context("there is no file to submit")?;
        ensure!(
            self.tracker.is_fresh(&examination.fingerprint),
            "a file has been saved, so nothing was sent"
        );
        submit_folder::write(target, submission)?;
        self.suspend(|| delivery::deliver(root, target, submission))
    }

    /// What was typed for the other program, and has not been read by it, is no command.
    fn suspend<T>(&mut self, work: impl FnOnce() -> T) -> T {
        let Some(screen) = &self.screen else { return work() };
        let result = screen.suspend(work);
        self.keys.discard();
        result
    }
}
