//! `contest watch`: judges whatever is saved, and acts on the problem in focus at a key.

mod actions;
mod jobs;
mod keys;
mod round;
mod saves;
mod screen;
mod worker;

pub use worker::{FLAG as WORKER, serve};

use crate::report::View;
use crate::status::Status;
use crate::{listen, outbox, output};
use actions::Mode;
use anyhow::Result;
use console::style;
use jobs::{Job, Jobs};
use keys::{Key, Keys};
use round::{Round, Standing};
use saves::{Change, Kind, Saves};
use screen::Screen;
use std::sync::{Arc, Mutex};
use std::{path::Path, time::Duration};
use worker::{Message, Task};

/// How soon a key or a job's line is noticed: while a job runs, and while none does.
const TICKS: [Duration; 2] = [Duration::from_millis(3), Duration::from_millis(20)];

/// With a port, also takes problems from the browser.
pub fn watch(root: &Path, port: Option<u16>) -> Result<Status> {
    let (saves, importing) = (Saves::from_now(root)?, Arc::new(Mutex::new(())));
    let _server =
        port.map(|port| listen::start(root.into(), port, importing.clone())).transpose()?;
    let screen = Screen::take();
    let keys = if screen.is_some() { Keys::Terminal } else { Keys::of_stream() };
    let (round, jobs, mode) = (Round::default(), Jobs::default(), Mode::Ready);
    let mut watch =
        Watch { saves, importing, round, jobs, mode, screen, keys, may_have_stale_files: true };
    watch.round.refresh(&watch.saves.workspace);
    say!("Watching. A save judges its problem and puts it in focus. Ctrl-C stops.");
    while !matches!(watch.mode, Mode::Quitting) {
        watch.step()?;
    }
    Ok(Status::Interrupted)
}

struct Watch {
    saves: Saves,
    /// Held while an import writes a problem.
    importing: Arc<Mutex<()>>,
    round: Round,
    jobs: Jobs,
    mode: Mode,
    screen: Option<Screen>,
    keys: Keys,
    may_have_stale_files: bool,
}

impl Watch {
    fn step(&mut self) -> Result<()> {
        let key = self.keys.next();
        // A key may follow its save at once, so the files are looked at first.
        let may_act = key.is_some() && matches!(self.mode, Mode::Ready | Mode::Asking(_));
        let patience =
            if key.is_some() { Duration::ZERO } else { TICKS[usize::from(self.jobs.is_idle())] };
        let was_asking = matches!(self.mode, Mode::Asking(_));
        if self.saves.are_likely(patience) || may_act {
            self.take_saves();
        }
        // If a save has just cancelled the question, its answer is no command.
        let is_answer_too_late = was_asking && matches!(self.mode, Mode::Ready);
        if let Some(key) = key.filter(|key| !is_answer_too_late || *key == Key::Quit) {
            self.act(|watch| watch.press(key));
        }
        while let Some((job, message)) = self.jobs.message() {
            self.take_message(job, message);
        }
        // A question stays the last thing on the screen until it has been answered.
        if self.saves.fault.is_none() && matches!(self.mode, Mode::Ready | Mode::Awaiting(_)) {
            self.go_on()?;
        }
        if let Some(screen) = &self.screen {
            screen.show_status(&self.status());
        }
        Ok(())
    }

    /// Prints the error of an action that fails, and goes on.
    fn act(&mut self, action: impl FnOnce(&mut Watch) -> Result<()>) {
        Status::of(action(self).map(|()| Status::Fine));
    }

    fn take_saves(&mut self) {
        let (importing, fault) = (self.importing.clone(), self.saves.fault.clone());
        let _whole_problems = importing.lock();
        let look = self.saves.look();
        if let Some(error) = &self.saves.fault
            && (self.saves.fault != fault || !look.changes.is_empty())
        {
            remark!("error", "{error}");
        }
        if look.is_reloaded {
            self.jobs.forget_workspace();
        }
        self.may_have_stale_files |= look.is_reloaded || !look.changes.is_empty();
        let focus = self.round.focus.clone();
        self.round.follow(&look.changes);
        self.round.refresh(&self.saves.workspace);
        let has_focus_changed = look.changes.iter().any(|it| Some(&it.problem) == focus.as_ref());
        if has_focus_changed || self.round.focus != focus {
            self.cancel_for_save(focus);
        }
        self.judge_changed(look.changes);
    }

    /// Judges each problem whose own files have changed, the one in focus last. For a change to
    /// something shared it judges only one: the one in focus, or else the one that was edited last.
    fn judge_changed(&mut self, mut changes: Vec<Change>) {
        let focus = self.round.focus.clone();
        changes.sort_by_key(|change| (Some(&change.problem) == focus.as_ref(), change.edited));
        let outdates = |job: &Job| {
            let is_judged =
                |change: &Change| job.task == Task::Judge && change.problem == job.problem;
            changes.iter().any(|change| change.kind == Kind::Text || is_judged(change))
        };
        if self.jobs.running().is_some_and(outdates) {
            self.stop("a newer save");
        }
        let last = changes.len().saturating_sub(1);
        for (_, change) in changes
            .into_iter()
            .enumerate()
            .filter(|(at, it)| it.kind != Kind::Shared || *at == last)
        {
            self.jobs.add(Job { task: Task::Judge, problem: change.problem });
        }
    }

    /// Stops the running job. That is said unless its verdict has been shown already.
    fn stop(&mut self, cause: &str) {
        let Some(Job { task, problem }) = self.jobs.stop() else { return };
        let is_unfinished = matches!(self.round.results.get(&problem), Some(Standing::Judging));
        if is_unfinished {
            self.round.results.remove(&problem);
        }
        if is_unfinished || task == Task::Stress || !self.round.results.contains_key(&problem) {
            say!("  stopped for {cause}");
        }
    }

    fn take_message(&mut self, Job { problem, .. }: Job, message: Message) {
        match message {
            Message::Line(stream, text) => output::print(stream, &text),
            Message::Settled(verdict) => {
                _ = self.round.results.insert(problem, Standing::Settled(verdict))
            }
            Message::Judged(examination) => {
                self.saves.note_build(&problem, examination.record.clone());
                self.round.results.insert(problem.clone(), Standing::Judged(examination));
                self.round.refresh(&self.saves.workspace);
                if Some(problem) == self.round.focus {
                    self.act(Watch::resume);
                }
            }
        }
    }

    /// Starts the next job or, if there is none, removes the files that are out of date.
    fn go_on(&mut self) -> Result<()> {
        let status_rows = self.screen.as_ref().map_or(0, Screen::status_rows);
        let whole = View::of_terminal();
        let screen = || View { rows: whole.rows.saturating_sub(status_rows), ..whole };
        if let Some(job) = self.jobs.go_on(&self.saves.workspace.root, screen)? {
            say!("");
            if job.task == Task::Judge {
                self.round.results.insert(job.problem.clone(), Standing::Judging);
            }
        }
        if self.jobs.is_idle() {
            // A command still waits only if the worker has died without a result.
            if matches!(self.mode, Mode::Awaiting(_)) {
                self.mode = Mode::Ready;
            }
            if std::mem::take(&mut self.may_have_stale_files) {
                self.act(|watch| outbox::remove_stale(&watch.saves.workspace, &|_| true));
            }
        }
        Ok(())
    }

    /// The round's problems, the one in focus, and the keys.
    fn status(&self) -> Vec<String> {
        let mut parts = self.round.status();
        parts.push(match &self.round.focus {
            Some(name) => format!("> {}", style(name).bold()),
            None => "> nothing in focus".into(),
        });
        let is_stressing = self.jobs.running().is_some_and(|job| job.task == Task::Stress);
        parts.extend(is_stressing.then(|| "stress-testing…".into()));
        parts.extend(self.saves.fault.as_ref().map(|_| "Cargo cannot read the workspace".into()));
        parts.push(self.mode.keys());
        parts
    }
}
