//! What a problem's tests link. It has no dependencies and holds no paths: it calls the `contest`
//! tool, in the workspace that it is run in.

use std::io::{self, BufRead, BufReader, IsTerminal};
use std::path::PathBuf;
use std::process::{Command, ExitCode, Stdio};
use std::{env, ffi::OsString, thread};

/// Runs the calling problem's fixture tests, as the `main` of a test with `harness = false`.
#[macro_export]
macro_rules! test_fixtures {
    () => {{
        let first = ["--fixtures".into(), env!("CARGO_PKG_NAME").into()];
        $crate::launch(first.into_iter().chain(::std::env::args_os().skip(1)).collect())
    }};
}

/// Runs the workspace's own tool, or else the one that is installed.
#[doc(hidden)]
pub fn launch(arguments: Vec<OsString>) -> ExitCode {
    match build() {
        Ok(tool) => hand_over(Command::new(tool.unwrap_or("contest".into())).args(arguments)),
        Err(error) => fail(error),
    }
}

/// Ends as this command does.
#[doc(hidden)]
pub fn hand_over(command: &mut Command) -> ExitCode {
    #[cfg(unix)]
    let error = std::os::unix::process::CommandExt::exec(command);
    #[cfg(not(unix))]
    let error = match command.status() {
        Ok(status) => std::process::exit(status.code().unwrap_or(2)),
        Err(error) => error,
    };
    fail(format!("error: cannot run {:?}: {error}", command.get_program()))
}

fn fail(message: impl std::fmt::Display) -> ExitCode {
    eprintln!("{message}");
    ExitCode::from(2)
}

/// The tool's executable, or `None` if the workspace has no such package.
fn build() -> io::Result<Option<PathBuf>> {
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()))
        .args(["build", "--package=contest", "--color=never"])
        .arg("--message-format=json-render-diagnostics")
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()?;
    let stdout = cargo.stdout.take().expect("it is piped");
    let messages = thread::spawn(|| io::read_to_string(stdout));
    let said = show_progress(BufReader::new(cargo.stderr.take().expect("it is piped")))?;
    let messages = messages.join().expect("reading does not panic")?;
    match (cargo.wait()?.success(), last_executable(&messages)) {
        (true, Some(tool)) => replaceable(tool).map(Some),
        _ if said.contains("did not match any packages") => Ok(None),
        _ => Err(io::Error::other(said)),
    }
}

/// Says so in one line if Cargo has work to do, and returns all else that Cargo said.
fn show_progress(cargo: impl BufRead) -> io::Result<String> {
    const NEWS: &str = "Compiling the contest tool, which takes about a minute the first time";
    let (mut rest, mut steps, is_terminal) = (String::new(), 0, io::stderr().is_terminal());
    for line in cargo.lines() {
        let line = line?;
        if !["Compiling ", "Download"].iter().any(|word| line.trim_start().starts_with(word)) {
            rest += &(line + "\n");
            continue;
        }
        steps += 1;
        if is_terminal {
            eprint!("\r{NEWS}: {steps}");
        } else if steps == 1 {
            eprint!("{NEWS}");
        }
    }
    if steps > 0 {
        eprintln!();
    }
    Ok(rest)
}

/// From Cargo's JSON, in which a path has no escapes but `\\` and `\"`.
fn last_executable(messages: &str) -> Option<PathBuf> {
    let (mut rest, mut path) =
        (messages.rsplit_once(r#""executable":""#)?.1.chars(), String::new());
    loop {
        match rest.next()? {
            '"' => return Some(path.into()),
            '\\' => path.push(rest.next()?),
            other => path.push(other),
        }
    }
}

/// Windows cannot replace a program that is running, as under `watch`, so there a copy runs.
fn replaceable(tool: PathBuf) -> io::Result<PathBuf> {
    use std::{fs, time::UNIX_EPOCH};
    if cfg!(unix) {
        return Ok(tool);
    }
    let built = tool.metadata()?.modified()?.duration_since(UNIX_EPOCH);
    let copies = tool.with_file_name("contest-copies");
    let copy = copies.join(format!("{}/contest.exe", built.unwrap_or_default().as_nanos()));
    if !copy.exists() {
        // An older copy stays if it is still running.
        _ = fs::remove_dir_all(&copies);
        let partial = copy.with_extension(std::process::id().to_string());
        fs::create_dir_all(copy.with_file_name(""))?;
        fs::copy(tool, &partial)?;
        _ = fs::rename(partial, &copy);
    }
    Ok(copy)
}
