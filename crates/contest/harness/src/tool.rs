//! Finding and building the `contest` tool, whose source is in the user's workspace.

use std::io::{self, BufRead, BufReader, IsTerminal, Read};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, UNIX_EPOCH};
use std::{env, fs, thread};

const MANIFEST: &str = "crates/contest/Cargo.toml";
/// Whether a copy of the tool is run. Windows cannot replace an executable while it runs, as it does
/// under `watch`. On macOS, every build deletes and rewrites it, even if nothing has changed.
const NEEDS_COPY: bool = cfg!(any(windows, target_os = "macos"));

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
            (true, Some(tool)) if NEEDS_COPY => copy_patiently(&tool),
            (true, Some(tool)) => Ok(tool),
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

/// Tries for a second, since another Cargo may be rewriting the executable.
fn copy_patiently(tool: &Path) -> io::Result<PathBuf> {
    for _ in 0..50 {
        match copy(tool) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                thread::sleep(Duration::from_millis(20))
            }
            result => return result,
        }
    }
    copy(tool)
}

/// A copy of the executable, in a folder that is named after its modification time. Cargo keeps that
/// time when it rewrites the file, so there is one copy for each real build.
fn copy(tool: &Path) -> io::Result<PathBuf> {
    let built = tool.metadata()?.modified()?.duration_since(UNIX_EPOCH).unwrap_or_default();
    let copies = tool.with_file_name("contest-copies");
    let folder = copies.join(built.as_nanos().to_string());
    let copy = folder.join(tool.file_name().unwrap_or_default());
    if copy.exists() {
        return Ok(copy);
    }
    fs::create_dir_all(&folder)?;
    let partial = copy.with_extension(std::process::id().to_string());
    fs::copy(tool, &partial)?;
    // On Windows these fail harmlessly for a copy that is running.
    _ = fs::rename(partial, &copy);
    for older in fs::read_dir(copies)?.flatten().filter(|entry| entry.path() != folder) {
        _ = fs::remove_dir_all(older.path());
    }
    Ok(copy)
}
