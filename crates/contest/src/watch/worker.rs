//! The process that does one job for `watch`. As a process, a job can be stopped at any point.
//!
//! A worker is started ahead of its job, and makes a survey. So it has asked Cargo and rustc all it
//! needs by the time of a save. It reads [`WorkerRequest`]s and prints [`Message`]s, each as a line of JSON.

use super::metadata::{Metadata, MetadataRequest, load_metadata};
use crate::build::BuildKind;
use crate::build::Fingerprint;
use crate::cache::Cache;
use crate::commands::add;
use crate::commands::judge::examine_and_write;
use crate::examine::{Examination, Options, Progress};
use crate::output::{self, Stream};
use crate::process::this_tool;
use crate::report::{self, VerdictReport, View};
use crate::status::Status;
use crate::stress::{StressOptions, stress};
use crate::workspace::{Check, Workspace};
use crate::{scaffold, submit_folder};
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
pub struct WorkItem {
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

impl WorkItem {
    pub fn to_judge(problem: &str) -> WorkItem {
        WorkItem { task: Task::Judge, problem: problem.into() }
    }
}

impl Task {
    /// An errand changes the user's files, so it is never stopped.
    pub fn edits_files(&self) -> bool {
        !matches!(self, Task::Judge | Task::Stress)
    }
}

#[derive(Deserialize, Serialize)]
pub enum WorkerRequest {
    LoadMetadata(MetadataRequest),
    RemoveStaleFiles,
    /// The last request.
    WorkItem(WorkItem, Terminal),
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
    MetadataLoaded(Box<Metadata>),
    Examined {
        examination: Box<Examination>,
        is_complete: bool,
    },
    /// The record of a stress test's programs.
    StressBuilt(Fingerprint),
    FilesCreated(Vec<PathBuf>),
}

pub struct Worker {
    child: Child,
    requests: Sender<WorkerRequest>,
    messages: Receiver<Message>,
    is_editing_files: bool,
}

impl Worker {
    pub fn start(root: &Path, request: MetadataRequest) -> Result<Worker> {
        let (reader, writer) = io::pipe()?;
        let mut command = Command::new(this_tool());
        command.arg(FLAG).current_dir(root).stdin(Stdio::piped());
        command.stdout(writer.try_clone()?).stderr(writer);
        let child = command.spawn();
        let mut child = child.context("cannot start the tool again; restart `watch`")?;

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
            due.iter().try_for_each(|it| stdin.write_all(json_line(&it).as_bytes()))
        });

        let mut worker = Worker { child, requests, messages, is_editing_files: false };
        worker.request(WorkerRequest::LoadMetadata(request));
        Ok(worker)
    }

    /// If the worker has ended, that shows in its messages.
    pub fn request(&mut self, request: WorkerRequest) {
        self.is_editing_files =
            matches!(&request, WorkerRequest::WorkItem(item, _) if item.task.edits_files());
        _ = self.requests.send(request);
    }

    /// The next message, if one has arrived. The channel is disconnected once the worker has ended.
    pub fn try_receive(&mut self) -> Result<Message, TryRecvError> {
        let message = self.messages.try_recv();
        self.is_editing_files &= !matches!(message, Err(TryRecvError::Disconnected));
        message
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        // A Cargo that it has started is left to finish, since that may be writing `Cargo.lock`.
        if !self.is_editing_files {
            _ = self.child.kill().and(self.child.wait());
        }
    }
}

fn json_line(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("it is plain data") + "\n"
}

fn send(message: &Message) {
    // If `watch` is gone, the end of stdin says so.
    _ = io::stdout().write_all(json_line(message).as_bytes());
}

/// The worker's own side.
pub fn serve() -> Result<Status> {
    /// Held during an errand.
    static EDITING_FILES: Mutex<()> = Mutex::new(());
    output::divert(|stream, text| send(&Message::Line(stream, text.into())));
    let (sender, requests) = mpsc::channel();
    thread::spawn(move || {
        _ = io::stdin().lines().map_while(Result::ok).try_for_each(|line| sender.send(line));
        // Once `watch` is gone, nobody needs the result.
        let _edit_finished = EDITING_FILES.lock();
        std::process::exit(0)
    });
    let mut workspace = None;
    for line in requests {
        match (serde_json::from_str(&line)?, &workspace) {
            (WorkerRequest::LoadMetadata(request), _) => {
                let metadata;
                (metadata, workspace) = load_metadata(&env::current_dir()?, request);
                send(&Message::MetadataLoaded(metadata.into()));
            }
            (WorkerRequest::RemoveStaleFiles, Some(workspace)) => {
                Cache::sweep(&workspace.target);
                Status::of(
                    submit_folder::remove_stale(workspace, &|_| true).map(|()| Status::Fine),
                );
            }
            (WorkerRequest::WorkItem(item, terminal), Some(workspace)) => {
                let _editing = item.task.edits_files().then(|| EDITING_FILES.lock());
                let done = run_item(workspace, item, &terminal);
                Cache::make_room(&workspace.target, workspace.members.len());
                return done.map(|()| Status::Fine);
            }
            (_, None) => break,
        }
    }
    Ok(Status::Fine)
}

fn run_item(workspace: &Workspace, item: WorkItem, terminal: &Terminal) -> Result<()> {
    console::set_colors_enabled(terminal.has_colours);
    console::set_colors_enabled_stderr(terminal.has_colours);
    terminal.pane.into_iter().for_each(report::set_terminal_size);
    let problem = || workspace.problem(&item.problem);
    match item.task {
        Task::Judge => judge(workspace, &item.problem, terminal.pane.is_none()),
        Task::Stress => {
            let built =
                &|fingerprint: &Fingerprint| send(&Message::StressBuilt(fingerprint.clone()));
            stress(&problem()?, None, BuildKind::Judge, &StressOptions::USUAL, built).map(drop)
        }
        Task::AddCase(text) => add::add(&problem()?, None, || Ok(text)).map(drop),
        Task::SetCheck(check) => scaffold::set_check(problem()?.package, check.as_ref()),
        Task::AddGenerator => {
            let programs = scaffold::add_stress(&problem()?)?;
            say!("Write what is marked `todo!`, and press t again.");
            send(&Message::FilesCreated(programs));
            Ok(())
        }
    }
}

fn judge(workspace: &Workspace, problem: &str, prints_report: bool) -> Result<()> {
    let send_examination = |examination: &Examination, is_complete| {
        send(&Message::Examined { examination: examination.clone().into(), is_complete })
    };
    let mut report = VerdictReport::new(View::of_terminal(), false);
    report.way_to_loosen = Some(WAY_TO_LOOSEN);
    let on_progress = &mut |progress: Progress| {
        if let Progress::Settled(examination) | Progress::Narrowed(examination) = progress {
            send_examination(examination, false);
        }
        if prints_report {
            report.print_progress(progress);
        }
    };
    let examination = examine_and_write(workspace, problem, Options::USUAL, false, on_progress)?;
    if prints_report {
        report.print_rest(&examination);
        report::why_no_verdict(&examination).inspect(|line| output::print(Stream::Err, line));
    }
    send_examination(&examination, true);
    Ok(())
}
