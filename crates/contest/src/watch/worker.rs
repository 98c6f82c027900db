//! The process that does one job for `watch`. As a process, a job can be stopped at any point.
//!
//! A worker is started ahead of its job, and makes a survey. So it has asked Cargo and rustc all it
//! needs by the time of a save. It reads [`Request`]s and prints [`Message`]s, each as a line of JSON.

use super::survey::{Question, Survey, survey};
use crate::build::Config;
use crate::build::Record;
use crate::cache::Cache;
use crate::commands::add;
use crate::commands::judge::examine_and_write;
use crate::examine::{Examination, Options, Progress};
use crate::output::{self, Stream};
use crate::process::this_tool;
use crate::report::{self, Sheet, View};
use crate::status::Status;
use crate::stress::{Plan, stress};
use crate::workspace::{Check, Workspace};
use crate::{outbox, scaffold};
use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::Mutex;
use std::sync::mpsc::{self, Receiver, Sender, TryRecvError};
use std::{env, thread};

pub const FLAG: &str = "--work-for-watch";
pub const WAY_TO_LOOSEN: &str = "press c";

#[derive(Clone, PartialEq, Deserialize, Serialize)]
pub struct Order {
    pub task: Task,
    pub problem: String,
}

#[derive(Clone, PartialEq, Deserialize, Serialize)]
pub enum Task {
    Judge,
    Stress,
    AddCase(String),
    /// `None` removes the setting.
    SetCheck(Option<Check>),
    AddGenerator,
}

impl Order {
    pub fn to_judge(problem: &str) -> Order {
        Order { task: Task::Judge, problem: problem.into() }
    }
}

impl Task {
    /// An errand changes the user's files, so it is never stopped.
    pub fn is_errand(&self) -> bool {
        !matches!(self, Task::Judge | Task::Stress)
    }
}

#[derive(Deserialize, Serialize)]
pub enum Request {
    Survey(Question),
    Tidy,
    /// The last request.
    Order(Order, Terminal),
}

/// What a worker must know of the terminal of `watch`.
#[derive(Deserialize, Serialize)]
pub struct Terminal {
    /// `None` if there is no pane, and so the worker prints its report as `judge` does.
    pub pane: Option<View>,
    pub has_colours: bool,
}

#[derive(Deserialize, Serialize)]
pub enum Message {
    Line(Stream, String),
    Surveyed(Box<Survey>),
    Examined {
        examination: Box<Examination>,
        is_complete: bool,
    },
    /// The record of a stress test's programs.
    Built(Record),
    Made(Vec<PathBuf>),
}

pub struct Worker {
    child: Child,
    requests: Sender<Request>,
    messages: Receiver<Message>,
    is_on_errand: bool,
}

impl Worker {
    pub fn start(root: &Path, question: Question) -> Result<Worker> {
        let (reader, writer) = io::pipe()?;
        let mut command = Command::new(this_tool());
        command.arg(FLAG).current_dir(root).stdin(Stdio::piped());
        command.stdout(writer.try_clone()?).stderr(writer);
        let child = command.spawn();
        let mut child =
            child.context("cannot start the tool again; stop `watch` and start it anew")?;

        // Threads read and write, so that `watch` never waits for a worker.
        let (sender, messages) = mpsc::channel();
        // A line that is not JSON is a panic's message.
        let parse =
            |line: String| serde_json::from_str(&line).unwrap_or(Message::Line(Stream::Err, line));
        let lines = BufReader::new(reader).lines().map_while(Result::ok);
        thread::spawn(move || lines.map(parse).try_for_each(|message| sender.send(message).ok()));
        let (mut stdin, (requests, due)) =
            (child.stdin.take().context("no pipe")?, mpsc::channel());
        thread::spawn(move || {
            due.iter().try_for_each(|it| stdin.write_all(line_of(&it).as_bytes()))
        });

        let mut worker = Worker { child, requests, messages, is_on_errand: false };
        worker.ask(Request::Survey(question));
        Ok(worker)
    }

    /// If the worker has ended, that shows in its messages.
    pub fn ask(&mut self, request: Request) {
        self.is_on_errand = matches!(&request, Request::Order(order, _) if order.task.is_errand());
        _ = self.requests.send(request);
    }

    /// The next message, if one has arrived. The channel is disconnected once the worker has ended.
    pub fn message(&mut self) -> Result<Message, TryRecvError> {
        let message = self.messages.try_recv();
        self.is_on_errand &= !matches!(message, Err(TryRecvError::Disconnected));
        message
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        // A Cargo that it has started is left to finish, since that may be writing `Cargo.lock`.
        if !self.is_on_errand {
            _ = self.child.kill().and(self.child.wait());
        }
    }
}

fn line_of(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("it is plain data") + "\n"
}

fn send(message: &Message) {
    // If `watch` is gone, the end of stdin says so.
    _ = io::stdout().write_all(line_of(message).as_bytes());
}

/// The worker's own side.
pub fn serve() -> Result<Status> {
    /// Held during an errand.
    static ERRAND: Mutex<()> = Mutex::new(());
    output::divert(|stream, text| send(&Message::Line(stream, text.into())));
    let (sender, requests) = mpsc::channel();
    thread::spawn(move || {
        _ = io::stdin().lines().map_while(Result::ok).try_for_each(|line| sender.send(line));
        // Once `watch` is gone, nobody needs the result.
        let _errand_done = ERRAND.lock();
        std::process::exit(0)
    });
    let mut workspace = None;
    for line in requests {
        match (serde_json::from_str(&line)?, &workspace) {
            (Request::Survey(question), _) => {
                let found;
                (found, workspace) = survey(&env::current_dir()?, question);
                send(&Message::Surveyed(found.into()));
            }
            (Request::Tidy, Some(workspace)) => {
                Cache::sweep(&workspace.target);
                Status::of(outbox::remove_stale(workspace, &|_| true).map(|()| Status::Fine));
            }
            (Request::Order(order, terminal), Some(workspace)) => {
                let _errand = order.task.is_errand().then(|| ERRAND.lock());
                let done = carry_out(workspace, order, &terminal);
                Cache::make_room(&workspace.target, workspace.members.len());
                return done.map(|()| Status::Fine);
            }
            (_, None) => break,
        }
    }
    Ok(Status::Fine)
}

fn carry_out(workspace: &Workspace, order: Order, terminal: &Terminal) -> Result<()> {
    console::set_colors_enabled(terminal.has_colours);
    console::set_colors_enabled_stderr(terminal.has_colours);
    terminal.pane.into_iter().for_each(report::stand_in_for_terminal);
    let problem = || workspace.problem(&order.problem);
    match order.task {
        Task::Judge => judge(workspace, &order.problem, terminal.pane.is_none()),
        Task::Stress => {
            let built = &|record: &Record| send(&Message::Built(record.clone()));
            stress(&problem()?, None, Config::Judge, &Plan::USUAL, built).map(drop)
        }
        Task::AddCase(text) => add::add(&problem()?, None, || Ok(text)).map(drop),
        Task::SetCheck(check) => scaffold::set_check(problem()?.package, check.as_ref()),
        Task::AddGenerator => {
            let programs = scaffold::add_stress(&problem()?)?;
            say!("Write what is marked `todo!`, and press t again.");
            send(&Message::Made(programs));
            Ok(())
        }
    }
}

fn judge(workspace: &Workspace, problem: &str, prints: bool) -> Result<()> {
    let examined = |examination: &Examination, is_complete| {
        send(&Message::Examined { examination: examination.clone().into(), is_complete })
    };
    let mut sheet = Sheet::new(View::of_terminal(), false);
    sheet.way_to_loosen = Some(WAY_TO_LOOSEN);
    let tell = &mut |progress: Progress| {
        if let Progress::Settled(examination) | Progress::Narrowed(examination) = progress {
            examined(examination, false);
        }
        if prints {
            sheet.print_progress(progress);
        }
    };
    let examination = examine_and_write(workspace, problem, Options::USUAL, false, tell)?;
    if prints {
        sheet.print_rest(&examination);
        report::lack_of_verdict(&examination).inspect(|line| output::print(Stream::Err, line));
    }
    examined(&examination, true);
    Ok(())
}
