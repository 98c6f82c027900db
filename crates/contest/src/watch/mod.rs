//! `contest watch`: judges a problem whenever it is saved, and acts on key presses.
//!
//! This file is the event loop. It turns keys, file changes and the workers' messages into
//! [`Event`]s for the state machine in `machine`, and performs the [`Effect`]s that come back.
//! There is one rule: a result is valid for as long as its fingerprint is fresh.
//!
//! - A *fingerprint* lists inputs with their digests. It is fresh until one of them changes.
//! - An *examination* is the result of building and judging one problem.
//! - The *layout* is the set of files and folders that Cargo's metadata depends on.
//! - A *worker* is a child process that does one job. The *idle worker* loads the metadata in
//!   advance, so that a save is judged at once. Given a job, it becomes the *running worker*.
//! - The problem *in focus* is the one that is shown, and that the keys act on.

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
use crate::{delivery, judge, listen, output, submit_folder};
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

/// How long a step waits for a file event, and so how soon a key or a worker's message is noticed.
const IDLE_TICK: Duration = Duration::from_millis(20);
/// The same wait while a worker is busy.
const BUSY_TICK: Duration = Duration::from_millis(3);

/// Runs until the user quits. `root` and `target` are the workspace's folders. If there is a
/// `port`, it also listens there for problems that the browser extension sends.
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
    /// Whether the set of folders to watch may have changed since we subscribed to file events.
    must_subscribe: bool,
    /// The listener's thread holds this lock while it writes an imported problem.
    importing: Arc<Mutex<()>>,
    /// Whether an import was in progress at the previous step.
    was_importing: bool,
    idle_worker: Option<Worker>,
    /// The worker that is doing a job.
    running: Option<Worker>,
    /// When to load the metadata again, after loading it has failed.
    retry_at: Option<Instant>,
    keys: Keys,
    /// `None` without an interactive terminal. Then the workers' reports are printed line by line.
    screen: Option<Screen>,
    should_quit: bool,
}

impl Watch<'_> {
    /// One turn of the event loop: handles file changes, at most one key, and the workers'
    /// messages.
    fn step(&mut self) {
        if let Some(screen) = &self.screen {
            screen.keep_raw_mode();
        }
        let key = self.keys.next();
        let timeout = if key.is_some() {
            Duration::ZERO
        } else if self.machine.is_busy() {
            BUSY_TICK
        } else {
            IDLE_TICK
        };
        let import_has_ended = self.was_importing && !self.is_importing();
        self.was_importing = self.is_importing();
        // Check the files before handling a key, because the user may have saved just before it.
        if self.file_events.should_check_files(timeout) || key.is_some() || import_has_ended {
            self.check_files();
        }
        if let Some(key) = key {
            if let Some(screen) = &self.screen {
                screen.forget_messages();
            }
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
        if let Some(screen) = &self.screen {
            screen.show_status(&self.machine.status());
        }
    }

    /// Compares the files with every tracked fingerprint, and tells the machine which have gone
    /// stale.
    fn check_files(&mut self) {
        let is_retry_due = self.retry_at.is_some_and(|time| time < Instant::now());
        // Cargo cannot read a problem that is half written.
        if !self.is_importing() && (self.tracker.has_layout_changed() || is_retry_due) {
            self.must_subscribe = true;
            self.handle(Event::LayoutChanged);
        }
        if let Some(fingerprint) = &self.tracker.stress
            && !self.tracker.is_fresh(fingerprint)
        {
            self.handle(Event::StressStale);
        }
        let changes = self.tracker.poll_changes();
        self.handle(Event::Changed(changes));
    }

    /// Handles all the messages that the running worker has sent, and its exit.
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
                        // A file was saved during the judging, so report that and drop the result.
                        self.check_files();
                    }
                }
                Ok(Message::StressBuilt(fingerprint)) => self.tracker.stress = Some(fingerprint),
                Ok(Message::FilesCreated(files)) => self.handle(Event::FilesCreated(files)),
                Ok(Message::MetadataLoaded(_)) | Err(TryRecvError::Empty) => return,
                Err(TryRecvError::Disconnected) => {
                    // A save during the job can leave a worker without a result. Check the files
                    // first, so that the machine restarts the job instead of reporting an error.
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

    /// Passes on the metadata that the idle worker has loaded, or has it loaded again if it cannot
    /// be trusted.
    fn handle_metadata(&mut self, metadata: Metadata) {
        // During an import, Cargo may have failed only because a problem was half written.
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
            self.file_events.subscribe(self.root, self.target, &metadata.packages);
        }
        self.handle(Event::MetadataLoaded(metadata.facts, changes));
    }

    /// Reports that the metadata could not be loaded. Retries on a timer, because the broken file
    /// may not be one that we watch.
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
                if let Some(screen) = &self.screen {
                    screen.forget_messages();
                }
            }
            Effect::Show(page) => self.show(page),
            Effect::ShowNothing => {
                if let Some(screen) = &self.screen {
                    screen.turn_page(true, |_| {
                        "No problem is in focus. Save a solution, or press an arrow key.".into()
                    });
                }
            }
            Effect::LoadMetadata => {
                self.idle_worker = None;
                self.retry_at = None;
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
            Effect::Stop => {
                // Dropping a worker kills its process.
                self.running = None;
                self.tracker.stress = None;
            }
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

    /// Draws the page of the problem in focus, if there is a screen.
    fn show(&self, Page { problem, result, is_pending }: Page) {
        let Some(screen) = &self.screen else { return };
        self.show_status();
        let is_final = result.as_ref().is_some_and(|result| result.is_complete);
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

    /// Gives a job to the idle worker, which becomes the running worker.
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
        worker.request(WorkerRequest::WorkItem(
            item,
            terminal,
            judge::claim_folder(self.target).into(),
        ));
        Ok(())
    }

    /// Copies or submits the examined bundle, unless one of its inputs has changed since.
    fn deliver(&mut self, examination: &Examination) -> Result<()> {
        let root = self.root;
        let target = self.target;
        let submission = examination.submission.as_ref().context("there is no file to submit")?;
        ensure!(
            self.tracker.is_fresh(&examination.fingerprint),
            "a file has been saved, so nothing was sent"
        );
        submit_folder::write(target, submission)?;
        self.suspend(|| delivery::deliver(root, target, submission))
    }

    /// Gives the terminal to `work`, which runs another program such as an editor. Keys that the
    /// program leaves unread are discarded, so that they are not taken for commands.
    fn suspend<T>(&mut self, work: impl FnOnce() -> T) -> T {
        let Some(screen) = &self.screen else { return work() };
        let result = screen.suspend(work);
        self.keys.discard();
        result
    }
}
