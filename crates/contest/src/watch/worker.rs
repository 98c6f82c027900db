//! A worker is a child process that does one job for `watch`. Because it is a process, the job can
//! be stopped at any point. [`Worker`] is the handle that `watch` has, and [`serve`] is what the
//! child runs.
//!
//! A worker is started before its job is known, and loads the workspace's metadata at once. So by
//! the time of a save, it has already asked Cargo and rustc all that it needs. It reads
//! [`WorkerRequest`]s from stdin and prints [`Message`]s, each as a line of JSON.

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

/// The hidden flag that starts this tool as a worker.
pub const FLAG: &str = "--work-for-watch";
/// How a report under `watch` tells the user to switch to a looser comparison of outputs.
pub const WAY_TO_LOOSEN: &str = "press c";

/// A job for a worker.
#[derive(Clone, PartialEq, Deserialize, Serialize)]
pub struct WorkItem {
    pub task: Task,
    pub problem: String,
}

#[derive(Clone, PartialEq, Deserialize, Serialize)]
pub enum Task {
    Judge,
    Stress,
    /// Saves this text as a new case.
    AddCase(String),
    /// Sets `check` in the problem's manifest. `None` removes the setting.
    SetCheck(Option<Check>),
    /// Adds templates for the programs that a stress test needs.
    AddGenerator,
}

impl WorkItem {
    pub fn to_judge(problem: &str) -> WorkItem {
        WorkItem { task: Task::Judge, problem: problem.into() }
    }
}

impl Task {
    /// Whether the task changes the user's files. Such a task is never stopped halfway.
    pub fn edits_files(&self) -> bool {
        !matches!(self, Task::Judge | Task::Stress)
    }
}

#[derive(Deserialize, Serialize)]
pub enum WorkerRequest {
    /// Always the first request.
    LoadMetadata(MetadataRequest),
    /// Delete the stale bundles in `target/submit`, and leftover scratch folders.
    RemoveStaleFiles,
    /// Do this job, and then exit. Save the files of its cases in this folder, which belongs to
    /// `watch`.
    WorkItem(WorkItem, Terminal, PathBuf),
}

/// What a worker must know of the terminal of `watch`.
#[derive(Deserialize, Serialize)]
pub struct Terminal {
    /// The room above the status line. `None` if `watch` has no interactive screen, in which case
    /// the worker prints its report as `contest judge` does.
    pub pane: Option<View>,
    pub has_colours: bool,
}

#[derive(Deserialize, Serialize)]
pub enum Message {
    /// Text for `watch` to print.
    Line(Stream, String),
    MetadataLoaded(Box<Metadata>),
    /// The result of a judging. It is sent as soon as the verdict is final, and again as details
    /// are added. Only the last one `is_complete`.
    Examined {
        examination: Box<Examination>,
        is_complete: bool,
    },
    /// A stress test's programs have been built, from the inputs in this fingerprint.
    StressBuilt(Fingerprint),
    /// These templates have been created for the user to fill in.
    FilesCreated(Vec<PathBuf>),
}

/// A handle to a worker process. Dropping it kills the process, unless that is editing files.
pub struct Worker {
    child: Child,
    requests: Sender<WorkerRequest>,
    messages: Receiver<Message>,
    is_editing_files: bool,
}

impl Worker {
    /// Starts a worker in the workspace at `root`, and has it load the metadata.
    pub fn start(root: &Path, request: MetadataRequest) -> Result<Worker> {
        let (reader, writer) = io::pipe()?;
        let mut command = Command::new(this_tool());
        command.arg(FLAG).current_dir(root).stdin(Stdio::piped());
        command.stdout(writer.try_clone()?).stderr(writer);
        let mut child = command.spawn().context("cannot start the tool again; restart `watch`")?;

        // Threads read and write, so that `watch` never waits for a worker.
        let (sender, messages) = mpsc::channel();
        // A line that is not JSON is a panic's message.
        let parse =
            |line: String| serde_json::from_str(&line).unwrap_or(Message::Line(Stream::Err, line));
        let lines = BufReader::new(reader).lines().map_while(Result::ok);
        thread::spawn(move || lines.map(parse).try_for_each(|message| sender.send(message).ok()));
        let mut stdin = child.stdin.take().context("no pipe")?;
        let (requests, unsent) = mpsc::channel();
        thread::spawn(move || {
            unsent.iter().try_for_each(|request| stdin.write_all(json_line(&request).as_bytes()))
        });

        let mut worker = Worker { child, requests, messages, is_editing_files: false };
        worker.request(WorkerRequest::LoadMetadata(request));
        Ok(worker)
    }

    /// Sends a request without waiting. If the worker has exited, [`Worker::try_receive`] reports
    /// that.
    pub fn request(&mut self, request: WorkerRequest) {
        self.is_editing_files =
            matches!(&request, WorkerRequest::WorkItem(item, ..) if item.task.edits_files());
        _ = self.requests.send(request);
    }

    /// The next message, if one has arrived. The channel is disconnected once the worker has ended.
    pub fn try_receive(&mut self) -> Result<Message, TryRecvError> {
        let message = self.messages.try_recv();
        if matches!(message, Err(TryRecvError::Disconnected)) {
            self.is_editing_files = false;
        }
        message
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        // Kill only the worker. A Cargo that it has started is left to finish, since that may be
        // writing `Cargo.lock`.
        if !self.is_editing_files {
            _ = self.child.kill().and(self.child.wait());
        }
    }
}

fn json_line(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("it is plain data") + "\n"
}

/// Sends a message from the worker to `watch`.
fn send(message: &Message) {
    // Ignore an error: if `watch` is gone, stdin closes too, and that ends the worker.
    _ = io::stdout().write_all(json_line(message).as_bytes());
}

/// The worker process's main function. It answers requests until it has done a job, or until
/// `watch` is gone.
pub fn serve() -> Result<Status> {
    /// Locked during a job that edits files, so that the process does not exit halfway through.
    static EDITING_FILES: Mutex<()> = Mutex::new(());
    output::divert(|stream, text| send(&Message::Line(stream, text.into())));
    let (sender, requests) = mpsc::channel();
    thread::spawn(move || {
        for line in io::stdin().lines().map_while(Result::ok) {
            if sender.send(line).is_err() {
                break;
            }
        }
        // Stdin has closed, so `watch` is gone and nobody needs the result.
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
            (WorkerRequest::WorkItem(item, terminal, folder), Some(workspace)) => {
                crate::judge::share_folder(folder);
                let _editing = item.task.edits_files().then(|| EDITING_FILES.lock());
                let done = run_item(workspace, item, &terminal);
                Cache::evict(&workspace.target, workspace.members.len());
                return done.map(|()| Status::Fine);
            }
            // Cargo could not read the workspace, so no job can be done.
            (_, None) => break,
        }
    }
    Ok(Status::Fine)
}

fn run_item(workspace: &Workspace, item: WorkItem, terminal: &Terminal) -> Result<()> {
    console::set_colors_enabled(terminal.has_colours);
    console::set_colors_enabled_stderr(terminal.has_colours);
    if let Some(pane) = terminal.pane {
        report::set_terminal_size(pane);
    }
    let problem = || workspace.problem(&item.problem);
    match item.task {
        Task::Judge => judge(workspace, &item.problem, terminal.pane.is_none()),
        Task::Stress => {
            let on_built =
                &|fingerprint: &Fingerprint| send(&Message::StressBuilt(fingerprint.clone()));
            stress(&problem()?, None, BuildKind::Judge, &StressOptions::DEFAULT, on_built).map(drop)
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

/// Judges a problem, updates its bundle in `target/submit`, and sends the results to `watch`. If
/// `prints_report`, also prints the report as the judging goes on.
fn judge(workspace: &Workspace, problem: &str, prints_report: bool) -> Result<()> {
    let send_examination = |examination: &Examination, is_complete| {
        send(&Message::Examined { examination: examination.clone().into(), is_complete })
    };
    let mut report = VerdictReport::new(View::of_terminal(), false);
    report.way_to_loosen = Some(WAY_TO_LOOSEN);
    let on_progress = &mut |progress: Progress| {
        if let Progress::Settled(examination) | Progress::FailingTestFound(examination) = progress {
            send_examination(examination, false);
        }
        if prints_report {
            report.print_progress(progress);
        }
    };
    let examination = examine_and_write(workspace, problem, Options::DEFAULT, false, on_progress)?;
    if prints_report {
        report.print_rest(&examination);
        if let Some(reason) = report::why_no_verdict(&examination) {
            output::print(Stream::Err, &reason);
        }
    }
    send_examination(&examination, true);
    Ok(())
}
