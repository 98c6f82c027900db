//! What the keys do to the problem in focus, which is the one on the screen. This is part of the
//! state machine in `machine.rs`, so it acts only by pushing [`Effect`]s.
//!
//! A command that needs a result or fresh Cargo metadata goes through up to three steps. `command`
//! sets [`Mode::Waiting`], `resume_command` continues once they have arrived, and `ask` has the
//! user confirm.
//!
//! An [`Examination`] is the result of building and judging a problem. Its [`Decision`] says
//! whether the user must confirm a submission.

use super::keys::Key;
use super::machine::{Effect, IdleWorker, Machine};
use super::worker::{Task, WorkItem};
use crate::commands::add;
use crate::delivery::Delivery;
use crate::examine::{Decision, Examination, OtherCheck};
use crate::files::shown;
use crate::workspace::Check;
use itertools::Itertools;
use std::{mem, rc::Rc};

/// How the next key is interpreted.
#[derive(Default)]
pub enum Mode {
    /// The next key is a command.
    #[default]
    Ready,
    /// This command is waiting for fresh metadata or for a result. Until then, letters are ignored.
    Waiting(KeyCommand),
    /// A question has been asked. `y` performs this action, and any other key cancels it.
    Confirming(Action),
    /// The user is typing a new case. It belongs to `problem` even if a save moves the focus.
    Typing { problem: String, text: String },
}

/// A command that may have to wait for a worker.
#[derive(Clone, Copy, PartialEq)]
pub enum KeyCommand {
    /// `s`: copy or submit the bundle, after a question if one is needed.
    Submit,
    /// The user has confirmed a submission.
    Send,
    /// `c`: offer to change the problem's `check` setting, which says how outputs are compared.
    ChangeCheck,
    /// `t`: run a stress test, or offer to add a generator for one.
    Stress,
}

/// What happens if the user answers a question with `y`.
pub enum Action {
    Send,
    EditFiles(WorkItem),
}

impl Mode {
    /// Whether the user is being asked for something: a confirmation, or the text of a case.
    pub fn is_prompting(&self) -> bool {
        matches!(self, Mode::Confirming(_) | Mode::Typing { .. })
    }

    /// The hints on what the keys do in this mode, as parts of the status line.
    pub fn keys(&self) -> Vec<String> {
        let keys = match self {
            Mode::Ready => "s submit  c loosen  e edit  a add  t stress  v view  ←→ pick",
            Mode::Waiting(_) => "judging it first; Esc cancels",
            Mode::Confirming(_) => "y confirms; any other key cancels",
            Mode::Typing { text, .. } => {
                return vec![
                    "Ctrl-D ends, Esc cancels".into(),
                    format!("| {}", last_line(text).escape_debug()),
                ];
            }
        };
        keys.split("  ").map(String::from).collect()
    }
}

/// The text after the last line break, which is the line still being typed.
fn last_line(text: &str) -> &str {
    text.rsplit(['\r', '\n']).next().unwrap_or_default()
}

impl Machine {
    /// Handles a key. The mode returns to `Ready` unless the key's handler sets another.
    pub(super) fn press(&mut self, key: Key) {
        self.round.is_just_imported = false;
        match (mem::take(&mut self.mode), key) {
            (_, Key::Quit) => self.effects.push(Effect::Quit),
            (Mode::Confirming(Action::Send), Key::Char('y' | 'Y')) => {
                self.reload_then(KeyCommand::Send)
            }
            (Mode::Confirming(Action::EditFiles(item)), Key::Char('y' | 'Y')) => {
                self.run_next(item)
            }
            (Mode::Confirming(_), _) | (Mode::Waiting(_) | Mode::Typing { .. }, Key::Escape) => {
                self.say("Cancelled.")
            }
            (Mode::Typing { problem, text }, key) => self.type_case(problem, text, key),
            (_, key @ (Key::Previous | Key::Next)) => self.move_focus(key == Key::Next),
            (Mode::Ready, Key::Char(letter)) => self.command(letter.to_ascii_lowercase()),
            (mode, _) => self.mode = mode,
        }
    }

    /// Runs or starts the command that a letter stands for. Other letters are ignored.
    fn command(&mut self, letter: char) {
        if !"sceatv".contains(letter) {
            return;
        }
        let Some(problem) = self.round.focus.clone() else {
            return self.print_error(
                "no problem is in focus; save a solution, or pick one with the arrow keys",
            );
        };
        match letter {
            'e' => {
                self.effects.push(Effect::Edit(self.round.facts.problems[&problem].source.clone()))
            }
            'v' => match self.round.results.get(&problem) {
                Some(result) => self.effects.push(Effect::View(result.examination.clone())),
                None => self.print_error(format!("{problem} has no result yet")),
            },
            'a' => {
                self.say(format!("A new case for {problem}. {} End with Ctrl-D.", add::PROMPT));
                self.mode = Mode::Typing { problem, text: String::new() };
            }
            _ if self.cargo_error.is_some() => {
                self.print_error("this key does nothing while Cargo cannot read the workspace")
            }
            's' => {
                self.forget_error(&problem);
                self.reload_then(KeyCommand::Submit)
            }
            'c' => self.mode = Mode::Waiting(KeyCommand::ChangeCheck),
            // Only 't' is left.
            _ => self.mode = Mode::Waiting(KeyCommand::Stress),
        }
    }

    fn print_error(&mut self, text: impl Into<String>) {
        self.effects.push(Effect::PrintError(text.into()));
    }

    /// Reloads the metadata, and has `command` wait for it. Nothing may be submitted before that,
    /// because only a worker can detect some changes, such as a new compiler.
    fn reload_then(&mut self, command: KeyCommand) {
        self.mode = Mode::Waiting(command);
        self.reload_metadata();
    }

    /// Moves the focus to the next or the previous problem, and judges it if it has no result.
    fn move_focus(&mut self, is_forward: bool) {
        let before = self.round.focus.clone();
        self.round.move_focus(is_forward);
        if self.round.focus != before {
            self.stop_stress("another problem");
        }
        if let Some(problem) = self.round.focus.clone()
            && !self.round.results.contains_key(&problem)
        {
            self.run_next(WorkItem::to_judge(&problem));
        }
    }

    /// Cancels the waiting command or the open question, because what it was about has changed. A
    /// case that is being typed is not affected.
    pub(super) fn cancel(&mut self, cause: &str) {
        if matches!(self.mode, Mode::Waiting(_) | Mode::Confirming(_)) {
            self.mode = Mode::Ready;
            self.say(format!("Cancelled, because {cause}."));
        }
    }

    /// Continues the waiting command, if there is one and all that it needs has arrived. Every
    /// command but a stress test needs a complete result, so this queues the judging if there is
    /// none.
    pub(super) fn resume_command(&mut self) {
        let Mode::Waiting(command) = self.mode else { return };
        let Some(problem) = self.round.focus.clone() else { return };
        let needs_result = command != KeyCommand::Stress;
        let result = self.round.complete_result(&problem);
        if needs_result && result.is_none() {
            return self.run_next(WorkItem::to_judge(&problem));
        }
        // Even with a result, wait for its worker to exit and for the metadata to be reloaded.
        // Only that reload checks the result against what Cargo says.
        let is_being_judged = self.running == Some(WorkItem::to_judge(&problem));
        if self.idle_worker == IdleWorker::Loading || (needs_result && is_being_judged) {
            return;
        }
        self.mode = Mode::Ready;
        match (command, result) {
            (KeyCommand::Submit, Some(examination)) => self.offer_submission(examination),
            (KeyCommand::Send, Some(examination)) => self.deliver(examination),
            (KeyCommand::ChangeCheck, Some(examination)) => self.offer_check(&examination),
            // Only a stress test is left.
            _ if self.round.facts.problems[&problem].has_generator => {
                self.run_next(WorkItem { task: Task::Stress, problem })
            }
            _ => self.ask(
                format!("{problem} has no generator. Add one, and a reference?"),
                Action::EditFiles(WorkItem { task: Task::AddGenerator, problem }),
            ),
        }
    }

    /// Asks the user to confirm `action`. The page is drawn first, so that the question comes below
    /// it.
    fn ask(&mut self, question: String, action: Action) {
        self.show();
        self.mode = Mode::Confirming(action);
        self.effects
            .push(Effect::Ask(format!("{question}\nPress y to confirm. Any other key cancels.")));
    }

    /// Copies or submits the bundle. The metadata is then reloaded, because it includes the
    /// delivery history that the status line shows.
    fn deliver(&mut self, examination: Rc<Examination>) {
        self.show();
        self.effects.push(Effect::Send(examination));
        self.reload_metadata();
    }

    /// Acts on the examination's decision. A `submit` command cannot be undone, so it always gets a
    /// question, which shows the address.
    fn offer_submission(&mut self, examination: Rc<Examination>) {
        let problem = &examination.problem;
        let (submission, reasons) = match examination.decision() {
            Decision::Refuse => {
                return self.print_error(format!("{problem} has no file to submit"));
            }
            Decision::Send(submission) => (submission, Vec::new()),
            Decision::Confirm(submission, reasons) => (submission, reasons),
        };
        let submit_program = submission
            .recipient
            .command
            .as_ref()
            .map(|words| words.first().map_or("", String::as_str));
        let question = match (submit_program, !reasons.is_empty()) {
            (None, false) => return self.deliver(examination),
            (None, true) => format!("Copy {problem} anyway?"),
            (Some(program), false) => format!("Submit {problem} with {program}?"),
            (Some(program), true) => format!("Submit {problem} anyway, with {program}?"),
        };
        let mut lines = vec![question];
        if reasons.is_empty() {
            lines.push(format!("verdict: {}", examination.verdict().iter().join("")));
        }
        // The page above the question has the rest of a long reason.
        lines.extend(reasons.iter().flat_map(|reason| reason.lines().take(2)).map(String::from));
        let url = &submission.recipient.url;
        lines.push(format!("edition: {}", submission.edition));
        lines
            .push(format!("address: {}", if url.is_empty() { "none" } else { url }.escape_debug()));
        lines.extend(submission.edition_warning().map(|warning| format!("warning: {warning}")));
        let earlier_delivery = self.round.facts.problems[problem].history.of_text(submission);
        lines.extend(earlier_delivery.map(|delivery| match delivery {
            Delivery::NotConfirmed => {
                "This version may have been submitted already, but that was not confirmed.".into()
            }
            _ => format!("This version has already been {delivery}."),
        }));
        self.ask(lines.join("\n  "), Action::Send);
    }

    /// Asks whether to change the manifest's `check` setting to the one that the examination
    /// suggests. If it suggests none, says why.
    fn offer_check(&mut self, examination: &Examination) {
        let Examination { problem, objection, other_check, .. } = examination;
        let (check, effect) = match (other_check.clone(), objection) {
            (Some(OtherCheck::Passing(check)), _) => {
                (Some(check), "Every output then passes, but the statement must allow it.")
            }
            (Some(OtherCheck::None), _) => (
                Some(Check::None),
                "Then no output is checked, and each is shown beside its answer.",
            ),
            (Some(OtherCheck::Default), _) => {
                (None, "Then outputs are compared with their answers again.")
            }
            (None, Some(objection)) => {
                return self
                    .print_error(format!("no other `check` would help {problem}: {objection}"));
            }
            (None, None) => return self.say(format!("{problem} passes as it is.")),
        };
        let change = check
            .as_ref()
            .map_or("Remove `check = \"none\"`".into(), |check| format!("Set `check = {check}`"));
        let manifest = shown(&self.round.facts.problems[problem].manifest);
        let item = WorkItem { task: Task::SetCheck(check), problem: problem.clone() };
        self.ask(format!("{change} in {manifest}? {effect}"), Action::EditFiles(item))
    }

    /// Adds a key to the case that is being typed, and echoes each line once it is finished. Ctrl-D
    /// ends the case, and queues the job that saves it.
    fn type_case(&mut self, problem: String, mut text: String, key: Key) {
        // The finished lines have been echoed, so Backspace cannot reach into them.
        let echoed = text.len() - last_line(&text).len();
        match &key {
            Key::Char(letter) => text.push(*letter),
            Key::Pasted(more) => text += more,
            Key::Backspace if text.len() > echoed => _ = text.pop(),
            _ => {}
        }
        let finished =
            if key == Key::End { text.len() } else { text.len() - last_line(&text).len() };
        for line in text[echoed..finished].split(['\r', '\n']).filter(|line| !line.is_empty()) {
            self.say(format!("  {}", crate::excerpt::line(line.as_bytes())));
        }
        match key {
            Key::End => self.run_next(WorkItem { task: Task::AddCase(text), problem }),
            _ => self.mode = Mode::Typing { problem, text },
        }
    }
}
