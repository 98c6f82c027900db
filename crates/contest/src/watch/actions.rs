//! What the keys do to the problem in focus. This is part of the state machine.

use super::keys::Key;
use super::machine::{Effect, IdleWorker, Machine};
use super::worker::{Task, WorkItem};
use crate::commands::add;
use crate::delivery::Delivery;
use crate::examine::{Examination, Objection, OtherCheck};
use crate::files::shown;
use crate::workspace::Check;
use itertools::Itertools;
use std::{mem, rc::Rc};

/// What the next key means.
#[derive(Default)]
pub enum Mode {
    /// It is a command.
    #[default]
    Ready,
    /// A command waits for a current survey or result. Until then letters count for nothing.
    Waiting(KeyCommand),
    /// `y` does this, and any other key cancels.
    Confirming(Action),
    /// It is part of a case, which stays with its problem whatever is saved meanwhile.
    Typing { problem: String, text: String },
}

#[derive(Clone, Copy, PartialEq)]
pub enum KeyCommand {
    Submit,
    /// The user has confirmed a submission.
    Send,
    ChangeCheck,
    Stress,
}

pub enum Action {
    Send,
    EditFiles(WorkItem),
}

impl Mode {
    pub fn is_prompting(&self) -> bool {
        matches!(self, Mode::Confirming(_) | Mode::Typing { .. })
    }

    /// The keys, as parts of the status line.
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

fn last_line(text: &str) -> &str {
    text.rsplit(['\r', '\n']).next().unwrap_or_default()
}

impl Machine {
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
            's' => self.reload_then(KeyCommand::Submit),
            'c' => self.mode = Mode::Waiting(KeyCommand::ChangeCheck),
            _ => self.mode = Mode::Waiting(KeyCommand::Stress),
        }
    }

    fn print_error(&mut self, text: impl Into<String>) {
        self.effects.push(Effect::PrintError(text.into()));
    }

    /// Nothing goes out until Cargo has been asked again.
    fn reload_then(&mut self, command: KeyCommand) {
        self.mode = Mode::Waiting(command);
        self.reload_metadata();
    }

    /// Moves the focus, and judges the new problem if its verdict is not known.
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

    /// Drops the command or the question that was about the problem as it was.
    pub(super) fn cancel(&mut self, cause: &str) {
        if matches!(self.mode, Mode::Waiting(_) | Mode::Confirming(_)) {
            self.mode = Mode::Ready;
            self.say(format!("Cancelled, because {cause}."));
        }
    }

    /// Goes on with the command that waits, if all that it needs has come.
    pub(super) fn resume_command(&mut self) {
        let (&Mode::Waiting(command), Some(problem)) = (&self.mode, self.round.focus.clone())
        else {
            return;
        };
        let result = self.round.complete_result(&problem);
        if command != KeyCommand::Stress && result.is_none() {
            return self.run_next(WorkItem::to_judge(&problem));
        }
        // A result has been checked against Cargo only by the survey that follows its worker's end.
        let is_judged = self.running == Some(WorkItem::to_judge(&problem));
        if self.idle_worker == IdleWorker::Loading || (is_judged && command != KeyCommand::Stress) {
            return;
        }
        self.mode = Mode::Ready;
        match (command, result) {
            (KeyCommand::Submit, Some(examination)) => self.offer_submission(examination),
            (KeyCommand::Send, Some(examination)) => self.deliver(examination),
            (KeyCommand::ChangeCheck, Some(examination)) => self.offer_check(&examination),
            _ if self.round.facts.problems[&problem].has_generator => {
                self.run_next(WorkItem { task: Task::Stress, problem })
            }
            _ => self.ask(
                format!("{problem} has no generator. Add one, and a reference?"),
                Action::EditFiles(WorkItem { task: Task::AddGenerator, problem }),
            ),
        }
    }

    fn ask(&mut self, question: String, action: Action) {
        self.show();
        self.mode = Mode::Confirming(action);
        self.effects
            .push(Effect::Ask(format!("{question}\nPress y to confirm. Any other key cancels.")));
    }

    /// What came of it is learnt from the next survey.
    fn deliver(&mut self, examination: Rc<Examination>) {
        self.show();
        self.effects.push(Effect::Send(examination));
        self.reload_metadata();
    }

    fn offer_submission(&mut self, examination: Rc<Examination>) {
        let Examination { problem, submission, objection, overflow, .. } = &*examination;
        let Some(submission) = submission else {
            return self.print_error(format!("{problem} has no file to submit"));
        };
        let is_in_doubt = objection.is_some() || overflow.is_some();
        let question = match (
            submission.recipient.command.as_ref().map(|it| it.iter().take(1).join("")),
            is_in_doubt,
        ) {
            (None, false) => return self.deliver(examination),
            (None, true) => format!("Copy {problem} anyway?"),
            (Some(program), false) => format!("Submit {problem} with {program}?"),
            (Some(program), true) => format!("Submit {problem} anyway, with {program}?"),
        };
        let verdict =
            objection.as_ref().map_or(examination.verdict().iter().join(""), Objection::to_string);
        let url = &submission.recipient.url;
        let mut lines = vec![
            question,
            format!("verdict: {}", verdict.lines().next().unwrap_or_default()),
            format!("edition: {}", submission.edition),
            format!("address: {}", if url.is_empty() { "none" } else { url }.escape_debug()),
        ];
        let warnings = overflow.clone().into_iter().chain(submission.edition_warning());
        lines.extend(warnings.map(|warning| format!("warning: {warning}")));
        let before = self.round.facts.problems[problem].history.of_text(submission);
        lines.extend(before.map(|delivery| match delivery {
            Delivery::NotConfirmed => {
                "This version may have been submitted already, but that was not confirmed.".into()
            }
            _ => format!("This version has already been {delivery}."),
        }));
        self.ask(lines.join("\n  "), Action::Send);
    }

    fn offer_check(&mut self, examination: &Examination) {
        let Examination { problem, objection, other_check, .. } = examination;
        let (check, effect) = match (other_check.clone(), objection) {
            (Some(OtherCheck::Passing(check)), _) => {
                (Some(check), "Every output that has an answer passes under it.")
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
            .map_or("Remove `check = \"none\"`".into(), |it| format!("Set `check = {it}`"));
        let manifest = shown(&self.round.facts.problems[problem].manifest);
        let item = WorkItem { task: Task::SetCheck(check), problem: problem.clone() };
        self.ask(format!("{change} in {manifest}? {effect}"), Action::EditFiles(item))
    }

    /// Adds a key to the case that is being typed. Each finished line is shown.
    fn type_case(&mut self, problem: String, mut text: String, key: Key) {
        let shown = text.len() - last_line(&text).len();
        match &key {
            Key::Char(letter) => text.push(*letter),
            Key::Pasted(more) => text += more,
            Key::Backspace if text.len() > shown => _ = text.pop(),
            _ => {}
        }
        let finished =
            if key == Key::End { text.len() } else { text.len() - last_line(&text).len() };
        for line in text[shown..finished].split(['\r', '\n']).filter(|line| !line.is_empty()) {
            self.say(format!("  {}", crate::excerpt::line(line.as_bytes())));
        }
        match key {
            Key::End => self.run_next(WorkItem { task: Task::AddCase(text), problem }),
            _ => self.mode = Mode::Typing { problem, text },
        }
    }
}
