//! Finding and building the `contest` tool, whose source is in the user's workspace.

use std::io::{self, BufRead, BufReader, IsTerminal, Read};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::{env, thread, time::Duration};

const MANIFEST: &str = "crates/contest/Cargo.toml";

/// The tool's source, in `crates/contest`. It is a Cargo workspace of its own, inside the user's.
pub struct Tool {
    /// The root of the user's workspace.
    pub root: PathBuf,
}

/// A Cargo command. It uses the Cargo that started this process, if one did.
pub fn cargo(subcommand: &str) -> Command {
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    cargo.arg(subcommand);
    cargo
}

impl Tool {
    /// Looks for the tool in the current folder, and then in each folder above it.
    pub fn find() -> Option<Tool> {
        let here = env::current_dir().ok()?;
        let root = here.ancestors().find(|up| up.join("crates/contest/harness").is_dir())?;
        Some(Tool { root: root.into() })
    }

    /// A Cargo command for the tool's own workspace. Whatever Cargo's configuration says, it builds
    /// in a folder of its own, so that it shares no lock with the user's workspace.
    pub fn cargo(&self, subcommand: &str) -> Command {
        let target = match env::var_os("CARGO_TARGET_DIR") {
            Some(chosen) => self.root.join(chosen).join("tool"),
            None => self.root.join("crates/contest/target"),
        };
        let escaped = target.to_string_lossy().replace('\\', r"\\").replace('"', r#"\""#);
        let mut cargo = cargo(subcommand);
        cargo.arg("--manifest-path").arg(self.root.join(MANIFEST));
        cargo
            .arg("--target-dir")
            .arg(target)
            .arg(format!("--config=build.build-dir=\"{escaped}\""));
        cargo
    }

    /// Builds the tool if it is stale, and returns its executable. If the build fails, the error
    /// has Cargo's diagnostics.
    pub fn build(&self) -> io::Result<PathBuf> {
        let mut cargo = self
            .cargo("build")
            .args(["--package=contest", "--color=never", "--config=term.quiet=false"])
            .arg("--message-format=json-render-diagnostics")
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()?;
        let stdout = cargo.stdout.take().expect("it is piped");
        let messages = thread::spawn(|| io::read_to_string(stdout));
        let diagnostics = show_progress(cargo.stderr.take().expect("it is piped"));
        let messages = messages.join().expect("reading does not panic")?;
        match (cargo.wait()?.success(), last_executable(&messages)) {
            (true, Some(tool)) => runnable_copy(tool),
            _ => Err(io::Error::other(diagnostics)),
        }
    }
}

/// Reads Cargo's stderr to its end. Shows one line of progress if Cargo compiles or downloads
/// anything, and a note if it has waited a second for a lock. Returns all lines except those about
/// compiling and downloading.
fn show_progress(stderr: impl Read + Send + 'static) -> String {
    const PROGRESS: &str = "Compiling the contest tool, which takes a minute or two the first time";
    let (sender, lines) = mpsc::channel();
    thread::spawn(move || {
        BufReader::new(stderr).lines().try_for_each(|line| sender.send(line.ok()))
    });
    let mut rest = String::new();
    let mut steps = 0;
    // What Cargo is waiting for, if its last line was "Blocking waiting for…".
    let mut blocked = None;
    loop {
        let line = match lines.recv_timeout(Duration::from_secs(1)) {
            Ok(line) => line.unwrap_or_default(),
            Err(RecvTimeoutError::Timeout) => {
                if let Some(reason) = blocked.take() {
                    eprintln!("note: Cargo is {reason}");
                }
                continue;
            }
            Err(RecvTimeoutError::Disconnected) => break,
        };
        blocked = line.trim_start().strip_prefix("Blocking ").map(String::from);
        if !["Compiling ", "Download"].iter().any(|word| line.trim_start().starts_with(word)) {
            rest += &(line + "\n");
            continue;
        }
        steps += 1;
        if io::stderr().is_terminal() {
            eprint!("\r{PROGRESS}: {steps}");
        } else if steps == 1 {
            eprint!("{PROGRESS}");
        }
    }
    if steps > 0 {
        eprintln!();
    }
    rest
}

/// The last executable that Cargo's JSON names. A path there has no escapes but `\\` and `\"`.
fn last_executable(messages: &str) -> Option<PathBuf> {
    let (_, after_key) = messages.rsplit_once(r#""executable":""#)?;
    let mut rest = after_key.chars();
    let mut path = String::new();
    loop {
        match rest.next()? {
            '"' => return Some(path.into()),
            '\\' => path.push(rest.next()?),
            other => path.push(other),
        }
    }
}

/// The file to run, which on Unix is `tool` itself. On Windows it is a copy, because Cargo could
/// not replace the executable while it is running, as it is under `watch`.
fn runnable_copy(tool: PathBuf) -> io::Result<PathBuf> {
    use std::{fs, time::UNIX_EPOCH};
    if cfg!(unix) {
        return Ok(tool);
    }
    let built = tool.metadata()?.modified()?.duration_since(UNIX_EPOCH);
    let copies = tool.with_file_name("contest-copies");
    let copy = copies.join(format!("{}/contest.exe", built.unwrap_or_default().as_nanos()));
    if !copy.exists() {
        // Delete older copies. That fails harmlessly for one that is still running.
        _ = fs::remove_dir_all(&copies);
        let partial = copy.with_extension(std::process::id().to_string());
        fs::create_dir_all(copy.with_file_name(""))?;
        fs::copy(tool, &partial)?;
        _ = fs::rename(partial, &copy);
    }
    Ok(copy)
}
