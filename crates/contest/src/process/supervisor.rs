//! The supervisor: the process that starts programs, enforces their limits and cleans up after
//! them.
//!
//! It first prints the path of its scratch folder. Then it reads a [`Job`] from each line of stdin,
//! and answers with a [`Report`], all in JSON. When stdin closes, the tool is gone, so the
//! supervisor stops everything and exits.

use super::job::{InteractorReport, Job, Limits, Program, Report};
use super::monitor::{Monitor, Partner, TICK};
use super::os::{self, Process, stdin_has_closed};
use super::relay::{JUDGE, Relay, SOLUTION};
use anyhow::{Context, Result};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

/// The hidden flag that starts this tool as a supervisor.
pub const FLAG: &str = "--supervise";

/// An upper bound on the supervisor's own memory. A program's measured peak may include that
/// memory, which can change a verdict only under a limit that is lower than this.
const MAX_SUPERVISOR_MEMORY: u64 = 64 << 20;

/// The most bytes that an interactor may send.
const MAX_INTERACTOR_BYTES: u64 = 1 << 30;

/// The supervisor's main function.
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

/// Runs one job: with a script, with an interactor, or else with plain input. The output files go
/// in `scratch`.
fn run(job: &Job, scratch: &Path) -> Result<Report> {
    let file = |extension| scratch.join(&job.label).with_extension(extension);
    let stdout = file("out");
    let stderr = file("err");
    let folder = working_folder(job, scratch).context("cannot make a folder to run in")?;
    let start = |program: &Program, limits: &Limits, stdin: Stdio, stdout: Stdio, stderr: &Path| {
        let mut command = program.command();
        command.current_dir(&folder);
        command.stdin(stdin).stdout(stdout).stderr(recreate(stderr)?);
        os::set_stack_limit(limits.stack);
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

    let pipe = Stdio::piped;
    if let Some(script) = &job.script {
        let process = start(&job.program, &job.limits, pipe(), pipe(), &monitor.stderr)?;
        return run_scripted(script, process, monitor);
    }
    let Some(interactor) = &job.interactor else {
        let stdin = job.stdin.as_ref().map(File::open).transpose()?;
        let stdin = stdin.map_or(Stdio::null(), Stdio::from);
        let stdout = recreate(&monitor.stdout)?.into();
        let process = start(&job.program, &job.limits, stdin, stdout, &monitor.stderr)?;
        return monitor.until_done(process, |_| stdin_has_closed());
    };

    let transcript = recreate(&monitor.stdout)?;
    let interactor_stderr = file("interactor");
    let interactor = StartedInteractor {
        process: start(&interactor.program, &Limits::HELPER, pipe(), pipe(), &interactor_stderr)?,
        accepting: interactor.accepting,
        stderr: interactor_stderr,
    };
    let process = start(&job.program, &job.limits, pipe(), pipe(), &monitor.stderr)?;
    run_interactive(process, interactor, monitor, transcript)
}

/// Sends the program the script's next line each time that it waits, and closes its input after the
/// last. The dialogue is written to the monitor's `stdout` file.
fn run_scripted(script: &[String], mut process: Process, monitor: Monitor) -> Result<Report> {
    // The script takes the interactor's place in the relay. A thread writes it, so that a full
    // pipe cannot block the monitoring.
    let (reader, mut writer) = io::pipe()?;
    let (sender, unsent) = mpsc::channel();
    thread::spawn(move || {
        unsent.iter().try_for_each(|line: String| writer.write_all((line + "\n").as_bytes()))
    });
    let relay = Relay::start((reader, io::sink()), &mut process.child, recreate(&monitor.stdout)?)?;
    let mut lines = script.iter().cloned();
    // Dropping the sender closes the program's input.
    let mut sender = Some(sender);
    let mut last_sent = Instant::now();
    let report = monitor.until_done(process, |waiting| {
        // Within two ticks, the relay records all that the program wrote before it began to wait.
        if waiting > 2 * TICK && last_sent.elapsed() > 2 * TICK {
            last_sent = Instant::now();
            match (lines.next(), &sender) {
                (Some(line), Some(sender)) => _ = sender.send(line),
                _ => sender = None,
            }
        }
        stdin_has_closed()
    })?;
    drop(sender);
    os::kill_descendants(None);
    relay.finish().context("cannot record the dialogue")?;
    Ok(report)
}

/// An interactor that has started.
struct StartedInteractor {
    process: Process,
    /// The exit code with which it accepts the solution.
    accepting: i32,
    stderr: PathBuf,
}

/// Passes the output of the solution (`process`) and of the interactor to each other, until both
/// have ended. The dialogue is written to `transcript`.
///
/// The solution is stopped early if the interactor rejects it or sends too much.
fn run_interactive(
    mut process: Process,
    interactor: StartedInteractor,
    monitor: Monitor,
    transcript: File,
) -> Result<Report> {
    let StartedInteractor { process: mut interactor, accepting, stderr } = interactor;
    let pipes =
        interactor.child.stdout.take().zip(interactor.child.stdin.take()).context("no pipe")?;
    let relay = Relay::start(pipes, &mut process.child, transcript)?;

    let interactor_id = interactor.child.id();
    let mut running_interactor = Some(interactor);
    let mut interactor_exit = None;
    // Waits up to `wait` for the interactor to exit. Returns whether it has accepted the solution,
    // or `None` if it is still running.
    let mut poll_accepted = |wait| {
        if let Some(done) = running_interactor.take_if(|interactor| interactor.exits_within(wait)) {
            interactor_exit = done.finish().ok();
        }
        interactor_exit.map(|(status, _)| status.code() == Some(accepting))
    };
    let partner = Some(Partner { pid: interactor_id, received: &|| relay.bytes_from(SOLUTION) });
    let mut left_first = false;
    let mut flooded = false;
    let report = Monitor { partner, ..monitor }.until_done(process, |_| {
        let has_rejected = poll_accepted(Duration::ZERO) == Some(false);
        left_first = has_rejected && !relay.solution_closed_first();
        flooded = relay.bytes_from(JUDGE) > MAX_INTERACTOR_BYTES;
        left_first || flooded || stdin_has_closed()
    })?;

    // The solution has ended. Kill what it left behind, and give the interactor time to decide.
    os::kill_descendants(Some(interactor_id));
    let deadline = Instant::now() + Limits::HELPER.idle;
    let should_wait =
        || report.breach.is_none() && !flooded && Instant::now() < deadline && !stdin_has_closed();
    while poll_accepted(TICK).is_none() && should_wait() {}
    if let Some(interactor) = running_interactor {
        interactor.finish()?;
    }
    os::kill_descendants(None);
    left_first |= relay.finish().context("cannot record the dialogue")?;

    let interactor = Some(InteractorReport {
        exit: interactor_exit.map(|(status, _)| status.into()),
        flooded,
        left_first,
        stderr,
    });
    Ok(Report { interactor, ..report })
}

/// The folder to run a job in, which is usually `scratch`. A job that reads or writes named files
/// gets an empty folder of its own, with a copy of its input file.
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

/// Deletes a file and creates it again. Truncating it would make some file systems flush it to disk
/// on close.
fn recreate(path: &Path) -> io::Result<File> {
    _ = fs::remove_file(path);
    File::create(path)
}
