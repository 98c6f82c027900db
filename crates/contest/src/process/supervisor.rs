//! The process that starts programs, holds them to their limits and cleans up after them.
//!
//! It prints its scratch folder, then answers each line of stdin, a [`Job`], with a [`Report`],
//! all in JSON. When stdin closes, the tool is gone: it stops everything and exits.

use super::job::{InteractorReport, Job, Limits, Program, Report};
use super::monitor::{Monitor, Partner, TICK};
use super::os::{self, Process, stdin_has_closed as abandoned};
use super::relay::{JUDGE, Relay, SOLUTION};
use anyhow::{Context, Result};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

pub const FLAG: &str = "--supervise";

/// The supervisor is smaller than this, so under a greater memory limit its own size cannot change
/// a verdict.
const MAX_SUPERVISOR_MEMORY: u64 = 64 << 20;

/// The most bytes that an interactor may send.
const MAX_INTERACTOR_BYTES: u64 = 1 << 30;

pub fn serve() -> Result<()> {
    os::adopt_orphans();
    let scratch = tempfile::Builder::new().prefix("contest-").tempdir()?;
    let reply = |json: String| _ = io::stdout().write_all((json + "\n").as_bytes());
    reply(serde_json::to_string(scratch.path())?);
    for job in io::stdin().lines().map_while(Result::ok) {
        let report = run(&serde_json::from_str(&job)?, scratch.path());
        os::kill_descendants(None);
        reply(serde_json::to_string(&report.map_err(|error| format!("{error:#}")))?);
    }
    Ok(())
}

fn run(job: &Job, scratch: &Path) -> Result<Report> {
    let file = |extension| scratch.join(&job.label).with_extension(extension);
    let (stdout, stderr) = (file("out"), file("err"));
    let folder = working_folder(job, scratch).context("cannot make a folder to run in")?;
    let start = |program: &Program, limits: &Limits, stdin: Stdio, stdout: Stdio, stderr: &Path| {
        let mut command = program.command();
        command.current_dir(&folder);
        command.stdin(stdin).stdout(stdout).stderr(recreate(stderr)?);
        os::grant_stack(limits.stack);
        if job.exact_memory || limits.memory < MAX_SUPERVISOR_MEMORY {
            os::force_fork(&mut command);
        }
        Process::spawn(&mut command)
            .with_context(|| format!("cannot run {}", command.get_program().display()))
    };
    let monitor = Monitor {
        limits: job.limits,
        stdout,
        stderr,
        output_file: job.files.output.as_ref().map(|name| folder.join(name)),
        partner: None,
    };

    let (pipe, interactor_stderr) = (Stdio::piped, file("interactor"));
    if let Some(script) = &job.script {
        return run_scripted(
            script,
            start(&job.program, &job.limits, pipe(), pipe(), &monitor.stderr)?,
            monitor,
        );
    }
    let Some(interactor) = &job.interactor else {
        let stdin = job.stdin.as_ref().map(File::open).transpose()?;
        let stdin = stdin.map_or(Stdio::null(), Stdio::from);
        let stdout = recreate(&monitor.stdout)?.into();
        let process = start(&job.program, &job.limits, stdin, stdout, &monitor.stderr)?;
        return monitor.until_done(process, |_| abandoned());
    };

    let transcript = recreate(&monitor.stdout)?;
    let judge = start(&interactor.program, &Limits::HELPER, pipe(), pipe(), &interactor_stderr)?;
    let process = start(&job.program, &job.limits, pipe(), pipe(), &monitor.stderr)?;
    let judge =
        StartedInteractor { process: judge, accepting: interactor.accepting, interactor_stderr };
    run_interactive(process, judge, monitor, transcript)
}

/// Gives the program the script's next line each time that it waits.
fn run_scripted(script: &[String], mut process: Process, monitor: Monitor) -> Result<Report> {
    let ((reader, mut writer), (sender, due)) = (io::pipe()?, mpsc::channel());
    thread::spawn(move || {
        due.iter().try_for_each(|line: String| writer.write_all((line + "\n").as_bytes()))
    });
    let relay = Relay::start((reader, io::sink()), &mut process.child, recreate(&monitor.stdout)?)?;
    let (mut lines, mut sender) = (script.iter().cloned(), Some(sender));
    let mut last = Instant::now();
    let report = monitor.until_done(process, |waiting| {
        // By then the relay has noted all that the program said before it began to wait.
        if waiting > 2 * TICK && last.elapsed() > 2 * TICK {
            last = Instant::now();
            match (lines.next(), &sender) {
                (Some(line), Some(sender)) => _ = sender.send(line),
                _ => sender = None,
            }
        }
        abandoned()
    })?;
    drop(sender);
    os::kill_descendants(None);
    relay.finish().context("cannot record the dialogue")?;
    Ok(report)
}

/// An interactor that has started.
struct StartedInteractor {
    process: Process,
    accepting: i32,
    interactor_stderr: PathBuf,
}

/// Passes each program's output to the other until both have ended.
fn run_interactive(
    mut process: Process,
    judge: StartedInteractor,
    monitor: Monitor,
    transcript: File,
) -> Result<Report> {
    let StartedInteractor { process: mut judge, accepting, interactor_stderr } = judge;
    let pipes = judge.child.stdout.take().zip(judge.child.stdin.take()).context("no pipe")?;
    let relay = Relay::start(pipes, &mut process.child, transcript)?;

    let judge_id = judge.child.id();
    let (mut judge, mut interactor_exit) = (Some(judge), None);
    let mut poll_accepted = |wait| {
        if let Some(done) = judge.take_if(|judge| judge.exits_within(wait)) {
            interactor_exit = done.finish().ok();
        }
        interactor_exit.map(|(status, _)| status.code() == Some(accepting))
    };
    let partner = Some(Partner { pid: judge_id, received: &|| relay.bytes_from(SOLUTION) });
    let (mut left_first, mut flooded) = (false, false);
    let report = Monitor { partner, ..monitor }.until_done(process, |_| {
        left_first = poll_accepted(Duration::ZERO) == Some(false) && !relay.solution_closed_first();
        flooded = relay.bytes_from(JUDGE) > MAX_INTERACTOR_BYTES;
        left_first || flooded || abandoned()
    })?;
    os::kill_descendants(Some(judge_id));
    let deadline = Instant::now() + Limits::HELPER.idle;
    let should_wait =
        || report.breach.is_none() && !flooded && Instant::now() < deadline && !abandoned();
    while poll_accepted(TICK).is_none() && should_wait() {}
    judge.map(Process::finish).transpose()?;
    os::kill_descendants(None);
    left_first |= relay.finish().context("cannot record the dialogue")?;

    let interactor = Some(InteractorReport {
        exit: interactor_exit.map(|(status, _)| status.into()),
        flooded,
        left_first,
        stderr: interactor_stderr,
    });
    Ok(Report { interactor, ..report })
}

fn working_folder(job: &Job, scratch: &Path) -> io::Result<PathBuf> {
    if job.files.input.is_none() && job.files.output.is_none() {
        return Ok(scratch.into());
    }
    let folder = scratch.join(&job.label).with_extension("folder");
    _ = fs::remove_dir_all(&folder);
    fs::create_dir(&folder)?;
    if let Some((name, input)) = &job.files.input {
        io::copy(&mut File::open(input)?, &mut File::create(folder.join(name))?)?;
    }
    Ok(folder)
}

/// Creates a file anew: truncating one makes some file systems write it out on close.
fn recreate(path: &Path) -> io::Result<File> {
    _ = fs::remove_file(path);
    File::create(path)
}
