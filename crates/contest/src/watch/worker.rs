//! The process that does one job for `watch`. As a process, a job can be stopped at any point.
//!
//! A worker is started ahead of its job, so that it has asked Cargo and rustc all it needs by the
//! time of a save. It reads one [`Order`] from stdin, and prints [`Message`]s, each as a line of JSON.

use crate::cache::Cache;
use crate::commands::judge::{examine_and_write, status};
use crate::examine::{Examination, Objection, Options, Progress};
use crate::judge::Verdict;
use crate::output::{self, Stream};
use crate::process::{self, this_tool};
use crate::report::{Sheet, View};
use crate::status::Status;
use crate::stress::{Plan, stress};
use crate::workspace::{Profile, Workspace};
use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use std::io::{self, BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::{env, path::Path, thread};

pub const FLAG: &str = "--work-for-watch";

#[derive(Clone, Copy, PartialEq, Deserialize, Serialize)]
pub enum Task {
    Judge,
    Stress,
}

#[derive(Deserialize, Serialize)]
pub struct Order {
    pub task: Task,
    pub problem: String,
    pub screen: View,
    pub has_colours: bool,
}

#[derive(Deserialize, Serialize)]
pub enum Message {
    Line(Stream, String),
    /// The verdict, ahead of the warnings.
    Settled(Option<Verdict>),
    /// The last message of a job that judges.
    Judged(Box<Examination>),
}

pub struct Worker {
    child: Child,
    messages: Receiver<Message>,
}

impl Worker {
    pub fn start(root: &Path) -> Result<Worker> {
        let ((reader, writer), (sender, messages)) = (io::pipe()?, mpsc::channel());
        let mut command = Command::new(this_tool());
        command.arg(FLAG).current_dir(root).stdin(Stdio::piped());
        command.stdout(writer.try_clone()?).stderr(writer);
        let child = command.spawn();
        let child = child.context("cannot start the tool again; stop `watch` and start it anew")?;
        // A line that is not JSON is a panic's message.
        let parse =
            |line: String| serde_json::from_str(&line).unwrap_or(Message::Line(Stream::Err, line));
        let lines = BufReader::new(reader).lines().map_while(Result::ok);
        thread::spawn(move || lines.map(parse).try_for_each(|message| sender.send(message)));
        Ok(Worker { child, messages })
    }

    pub fn order(&mut self, order: &Order) -> Result<()> {
        let stdin = self.child.stdin.as_mut().context("no pipe")?;
        Ok(stdin.write_all((serde_json::to_string(order)? + "\n").as_bytes())?)
    }

    pub fn is_alive(&mut self) -> bool {
        matches!(self.child.try_wait(), Ok(None))
    }

    /// The next message, if one has arrived. The channel is disconnected once the worker has ended.
    pub fn message(&self) -> Result<Message, TryRecvError> {
        self.messages.try_recv()
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        // A Cargo that it has started is left to finish, since that may be writing `Cargo.lock`.
        _ = self.child.kill().and(self.child.wait());
    }
}

fn send(message: &Message) {
    println!("{}", serde_json::to_string(message).expect("a message is plain data"));
}

/// The worker's own side.
pub fn serve() -> Result<Status> {
    process::end_on_closed_pipe();
    output::divert(|stream, text| send(&Message::Line(stream, text.into())));
    let workspace = Workspace::around(&env::current_dir()?);
    _ = workspace.as_ref().map(Workspace::resolution);

    let Some(line) = io::stdin().lines().next() else {
        return Ok(Status::Fine);
    };
    let order: Order = serde_json::from_str(&line?)?;
    // Once `watch` is gone, nobody needs the result.
    thread::spawn(|| io::copy(&mut io::stdin(), &mut io::sink()).map(|_| std::process::exit(0)));
    console::set_colors_enabled(order.has_colours);
    console::set_colors_enabled_stderr(order.has_colours);

    let workspace = &workspace?;
    let problem = workspace.problem(&order.problem);
    let status = match order.task {
        Task::Judge => judge(workspace, &order),
        Task::Stress => stress(&problem?, None, Profile::Release, &Plan::USUAL, &|_| ()),
    };
    Cache::make_room(&workspace.target, workspace.members.len());
    status
}

fn judge(workspace: &Workspace, order: &Order) -> Result<Status> {
    let mut sheet = Sheet::new(order.screen, false);
    sheet.way_to_loosen = Some("press c");
    let tell = &mut |progress: Progress| {
        if let Progress::Settled(examination) = progress {
            send(&Message::Settled(examination.verdict()));
        }
        sheet.print_progress(progress);
    };
    let examination = examine_and_write(workspace, &order.problem, Options::USUAL, false, tell)?;
    sheet.print_rest(&examination);
    match &examination.objection {
        Some(why @ Objection::Unchecked(_)) => note!("{why}"),
        _ => _ = Status::of(status(&examination, false)),
    }
    send(&Message::Judged(examination.into()));
    Ok(Status::Fine)
}
