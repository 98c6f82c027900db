//! What the keys do to the problem in focus.

use super::Watch;
use super::jobs::Job;
use super::keys::Key;
use super::worker::Task;
use crate::commands::{add, edit};
use crate::examine::{Examination, Objection};
use crate::files::shown;
use crate::handover;
use crate::scaffold;
use crate::workspace::{Check, Problem, Role};
use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;
use std::mem;

/// What the next key means.
pub enum Mode {
    /// It is a command.
    Ready,
    /// The problem is being judged for a command. Until then keys count for nothing.
    Awaiting(Command),
    /// `y` does this, and any other key cancels.
    Asking(Action),
    /// It is part of a case, of which this much has been typed.
    Typing(String),
    Quitting,
}

/// A command that needs a current verdict.
#[derive(Clone, Copy)]
pub enum Command {
    Submit,
    LoosenCheck,
}

pub enum Action {
    HandOver,
    SetCheck(Check),
    AddGenerator,
}

impl Mode {
    /// The keys, for the status line.
    pub fn keys(&self) -> String {
        match self {
            Mode::Ready | Mode::Quitting => {
                "s submit  c check  e edit  a add  t stress  ←→ pick".into()
            }
            Mode::Awaiting(_) => "judging it first; Esc cancels".into(),
            Mode::Asking(_) => "y confirms; any other key cancels".into(),
            Mode::Typing(text) => {
                format!("Ctrl-D ends, Esc cancels | {}", last_line(text).escape_debug())
            }
        }
    }
}

fn last_line(text: &str) -> &str {
    text.rsplit(['\r', '\n']).next().unwrap_or_default()
}

impl Watch {
    pub(super) fn press(&mut self, key: Key) -> Result<()> {
        match (mem::replace(&mut self.mode, Mode::Ready), key) {
            (Mode::Quitting, _) | (_, Key::Quit) => self.mode = Mode::Quitting,
            (Mode::Asking(action), Key::Char('y' | 'Y')) => return self.perform(action),
            (Mode::Asking(_), _) | (Mode::Awaiting(_) | Mode::Typing(_), Key::Escape) => {
                say!("Cancelled.")
            }
            (Mode::Typing(text), key) => return self.type_case(text, key),
            (_, key @ (Key::Previous | Key::Next)) => self.pick(key == Key::Next),
            (Mode::Ready, Key::Char(letter)) => return self.command(letter.to_ascii_lowercase()),
            (mode, _) => self.mode = mode,
        }
        Ok(())
    }

    fn command(&mut self, letter: char) -> Result<()> {
        if !"sceat".contains(letter) {
            return Ok(());
        }
        ensure!(
            letter == 'e' || self.saves.fault.is_none(),
            "nothing is done while Cargo cannot read the workspace"
        );
        let problem = self.problem()?;
        match letter {
            's' => self.judge_for(Command::Submit),
            'c' if self.round.examination(problem.name()).is_some() => self.offer_check()?,
            'c' => self.judge_for(Command::LoosenCheck),
            'e' => self.lend(|| {
                edit::edit(
                    &problem.workspace.root,
                    problem.workspace.config.open.as_deref(),
                    problem.source(),
                )
            })?,
            'a' => {
                say!("A new case for {}. {} End with Ctrl-D.", problem.name(), add::PROMPT);
                self.mode = Mode::Typing(String::new());
            }
            _ if problem.helper(Role::Generator).is_some() => self.start(Task::Stress),
            _ => self.ask(
                format!("{} has no generator. Add one, and a reference?", problem.name()),
                Action::AddGenerator,
            ),
        }
        Ok(())
    }

    fn problem(&self) -> Result<Problem<'_>> {
        let focus = self.round.focus.as_ref();
        let name = focus
            .context("no problem is in focus; save a solution, or pick one with the arrow keys")?;
        self.saves.workspace.problem(name)
    }

    fn lend<T>(&self, work: impl FnOnce() -> T) -> T {
        match &self.screen {
            Some(screen) => screen.lend(work),
            None => work(),
        }
    }

    /// Moves the focus, and judges the new problem if its verdict is not known.
    fn pick(&mut self, is_forward: bool) {
        self.round.pick(is_forward);
        match &self.round.focus {
            Some(name) if self.screen.is_none() => say!("{name} is in focus."),
            _ => {}
        }
        if self.round.focus.as_ref().is_some_and(|name| !self.round.results.contains_key(name)) {
            self.start(Task::Judge);
        }
    }

    /// Does this to the problem in focus at once, unless that is being done already.
    fn start(&mut self, task: Task) {
        let Some(problem) = self.round.focus.clone() else { return };
        let is_done = task == Task::Stress || self.round.examination(&problem).is_some();
        let job = Job { task, problem };
        if is_done || self.jobs.running() != Some(&job) {
            self.stop("another job");
            self.jobs.add(job);
        }
    }

    fn judge_for(&mut self, command: Command) {
        self.start(Task::Judge);
        self.mode = Mode::Awaiting(command);
    }

    /// Goes on with the command that waits for the verdict which has just come, if one does.
    pub(super) fn resume(&mut self) -> Result<()> {
        let Mode::Awaiting(command) = self.mode else { return Ok(()) };
        self.mode = Mode::Ready;
        match command {
            Command::Submit => self.offer_submission(),
            Command::LoosenCheck => self.offer_check(),
        }
    }

    /// Drops what was begun for the problem that was in focus, since a save has outdated it.
    pub(super) fn cancel_for_save(&mut self, was_in_focus: Option<String>) {
        let is_about_other_text = matches!(self.mode, Mode::Awaiting(_) | Mode::Asking(_));
        if is_about_other_text
            || (matches!(self.mode, Mode::Typing(_)) && self.round.focus != was_in_focus)
        {
            self.mode = Mode::Ready;
            say!("Cancelled, because a file has been saved.");
        }
    }

    /// Keys that were typed before the question is shown never answer it.
    fn ask(&mut self, question: String, action: Action) {
        self.mode = Mode::Asking(action);
        while let Some(key) = self.keys.next() {
            if key == Key::Quit {
                self.mode = Mode::Quitting;
                return;
            }
        }
        say!("{question}\nPress y to confirm. Any other key cancels.");
    }

    fn examination(&self) -> Result<(Problem<'_>, &Examination)> {
        let problem = self.problem()?;
        let examination =
            self.round.examination(problem.name()).context("it has not been judged")?;
        Ok((problem, examination))
    }

    fn offer_submission(&mut self) -> Result<()> {
        let (problem, examination) = self.examination()?;
        let Examination { submission, objection, .. } = examination;
        let (workspace, name) = (problem.workspace, problem.name());
        let submission =
            submission.as_ref().with_context(|| format!("{name} has no file to submit"))?;
        let question = match (workspace.config.submit.as_deref(), objection) {
            (None, None) => return self.perform(Action::HandOver),
            (None, Some(_)) => format!("Copy {name} anyway?"),
            (Some(words), None) => format!("Submit {name} with {}?", words.iter().take(1).join("")),
            (Some(words), Some(_)) => {
                format!("Submit {name} anyway, with {}?", words.iter().take(1).join(""))
            }
        };
        let verdict =
            objection.as_ref().map_or(examination.verdict().iter().join(""), Objection::to_string);
        let url = problem.settings.url.as_deref().filter(|url| !url.is_empty()).unwrap_or("none");
        let facts = [
            Some(format!("verdict: {}", verdict.lines().next().unwrap_or_default())),
            Some(format!("edition: {}", submission.edition)),
            Some(format!("address: {}", url.escape_debug())),
            submission.doubt_about_edition().map(|doubt| format!("warning: {doubt}")),
            handover::History::of(&workspace.target, name)
                .of_text(submission)
                .map(|how| format!("This very text has gone out before: {how}.")),
        ];
        self.ask(
            format!("{question}\n  {}", facts.iter().flatten().join("\n  ")),
            Action::HandOver,
        );
        Ok(())
    }

    fn offer_check(&mut self) -> Result<()> {
        let (problem, Examination { objection, judgement, .. }) = self.examination()?;
        let (name, manifest) = (problem.name(), shown(problem.package.manifest_path.as_ref()));
        match (judgement.looser_check(), objection) {
            (Some(check), _) => {
                let effect = match check {
                    Check::None => {
                        "Then no output is checked, and each is shown beside its answer."
                    }
                    _ => "Every output passes under it.",
                };
                self.ask(
                    format!("Set `check = {check}` in {manifest}? {effect}"),
                    Action::SetCheck(check),
                )
            }
            (None, Some(objection)) => bail!("no other `check` would help {name}: {objection}"),
            (None, None) => say!("{name} passes as it is."),
        }
        Ok(())
    }

    /// The changes to files are found as any save is, so the problem is then judged again.
    fn perform(&mut self, action: Action) -> Result<()> {
        let problem = self.problem()?;
        match action {
            Action::SetCheck(check) => scaffold::set_check(problem.package, &check),
            Action::AddGenerator => {
                scaffold::add_stress(&problem)?;
                say!("Write what is marked `todo!`, and press t again.");
                Ok(())
            }
            Action::HandOver => {
                let (_, examination) = self.examination()?;
                let submission =
                    examination.submission.as_ref().context("there is no file to submit")?;
                let workspace = problem.workspace;
                crate::outbox::write(&workspace.target, submission)?;
                let handed = self
                    .lend(|| handover::hand_over(&workspace.root, &workspace.target, submission));
                self.round.refresh(&self.saves.workspace);
                handed
            }
        }
    }

    /// Adds a key to the case that is being typed. Each finished line is shown.
    fn type_case(&mut self, mut text: String, key: Key) -> Result<()> {
        let shown = text.len() - last_line(&text).len();
        match &key {
            Key::Char(letter) => text.push(*letter),
            Key::Pasted(more) => text += more,
            Key::Backspace if text.len() > shown => _ = text.pop(),
            _ => {}
        }
        let finished =
            if key == Key::End { text.len() } else { text.len() - last_line(&text).len() };
        let lines = text[shown..finished].split(['\r', '\n']).filter(|line| !line.is_empty());
        lines.for_each(|line| say!("  {}", crate::excerpt::line(line.as_bytes())));
        if key == Key::End {
            return add::add(&self.problem()?, None, || Ok(text)).map(drop);
        }
        self.mode = Mode::Typing(text);
        Ok(())
    }
}
