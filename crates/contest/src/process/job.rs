//! The messages between the tool and a supervisor, which is the process that runs programs under
//! limits. The tool sends a [`Job`], and gets back a [`Report`].

use serde::{Deserialize, Serialize};
use std::{
    env,
    ffi::OsString,
    fmt,
    path::{Path, PathBuf},
    process::Command,
    sync::LazyLock,
    time::Duration,
};

/// An executable with its arguments.
#[derive(Clone, Deserialize, Serialize)]
pub struct Program {
    path: OsString,
    args: Vec<OsString>,
    /// Whether a panic prints a backtrace. This is off by default, because a backtrace would push
    /// the panic's message out of sight.
    pub backtraces: bool,
    inherits_environment: bool,
}

impl Program {
    pub fn new(path: PathBuf) -> Program {
        Program {
            path: path.into(),
            args: Vec::new(),
            backtraces: false,
            inherits_environment: true,
        }
    }

    /// A program that gets none of the user's environment variables.
    pub fn as_on_a_judge(path: PathBuf) -> Program {
        Program { inherits_environment: false, ..Program::new(path) }
    }

    /// The same program with more arguments.
    pub fn with(&self, args: impl IntoIterator<Item: Into<OsString>>) -> Program {
        let mut program = self.clone();
        program.args.extend(args.into_iter().map(Into::into));
        program
    }

    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.path);
        if self.inherits_environment {
            super::environment::without_colour(&mut command);
        } else {
            super::environment::clear_to_run(&mut command);
        }
        command.args(&self.args).env("RUST_BACKTRACE", if self.backtraces { "1" } else { "0" });
        if let Some(path) = &*LIBRARY_PATH {
            command.env("LD_LIBRARY_PATH", path);
        }
        command
    }
}

/// The search path for shared libraries, without the folders that `cargo run` and rustup add. No
/// judge has them, and looking through them slows the start of every program.
static LIBRARY_PATH: LazyLock<Option<OsString>> = LazyLock::new(|| {
    let path = env::var_os("CARGO").and(env::var_os("LD_LIBRARY_PATH"))?;
    let is_from_user = |folder: &PathBuf| {
        let is_target = folder.ends_with("deps") || folder.join(".cargo-lock").exists();
        let is_toolchain = folder.join("rustlib").is_dir() || folder.iter().any(|f| f == "rustlib");
        !is_target && !is_toolchain
    };
    env::join_paths(env::split_paths(&path).filter(is_from_user)).ok()
});

#[derive(Clone, Copy, Deserialize, Serialize)]
pub struct Limits {
    /// The limit on CPU time. CPU time and time spent asleep may together be half a second more.
    pub time: Duration,
    /// How long the program may go without using the CPU at all.
    pub idle: Duration,
    /// Resident bytes.
    pub memory: u64,
    /// The size of the stack, in bytes.
    pub stack: u64,
    /// The most bytes that may be written to stdout, and separately to stderr.
    pub output: u64,
}

impl Limits {
    /// The limits for generators, references and checkers. They are only there to stop one that has
    /// gone wrong.
    pub const HELPER: Limits = Limits {
        time: Duration::from_secs(30),
        idle: Duration::from_secs(10),
        memory: 4 << 30,
        stack: 1 << 30,
        output: 4 << 30,
    };
}

/// One run of a program.
#[derive(Deserialize, Serialize)]
pub struct Job {
    /// Names the output files, which last until the next job with this label.
    pub label: String,
    pub program: Program,
    pub limits: Limits,
    pub stdin: Option<PathBuf>,
    /// The files that the program reads and writes by name. If there are any, it runs in an empty
    /// folder of its own.
    pub files: NamedFiles,
    /// An interactor that talks to the program, in place of `stdin`.
    pub interactor: Option<Interactor>,
    /// Lines to send in place of `stdin`, one each time that the program waits. Its input is closed
    /// after the last.
    pub script: Option<Vec<String>>,
    /// Whether to measure a small peak of memory exactly. Otherwise the program starts sooner, but
    /// is reported as at least as large as the supervisor.
    pub exact_memory: bool,
}

#[derive(Clone, Default, Deserialize, Serialize)]
pub struct NamedFiles {
    /// The name under which the program opens its input, and the file to copy there.
    pub input: Option<(String, PathBuf)>,
    /// The name of the file that the program writes in place of stdout.
    pub output: Option<String>,
}

#[derive(Deserialize, Serialize)]
pub struct Interactor {
    pub program: Program,
    /// The exit code with which the interactor accepts. After that code, the solution may run to
    /// its end. After any other, it is stopped.
    pub accepting: i32,
}

impl Job {
    pub fn new(label: &str, program: Program, limits: Limits, stdin: Option<&Path>) -> Job {
        Job {
            label: label.into(),
            program,
            limits,
            stdin: stdin.map(Into::into),
            files: NamedFiles::default(),
            interactor: None,
            script: None,
            exact_memory: false,
        }
    }
}

/// How a job went.
#[derive(Deserialize, Serialize)]
pub struct Report {
    pub exit: Exit,
    pub breach: Option<LimitExceeded>,
    pub cpu: Duration,
    /// Peak resident bytes.
    pub memory: u64,
    /// The file with the program's output. With an interactor or a script, it holds the dialogue in
    /// the `.interaction` format. If the program wrote its named output file, it is that file.
    pub stdout: PathBuf,
    pub stderr: PathBuf,
    /// Whether the program should have written a named output file, and did not.
    pub output_file_missing: bool,
    pub interactor: Option<InteractorReport>,
}

impl Report {
    /// How the program ended, in words that can follow "it".
    pub fn ending(&self) -> String {
        self.breach.map_or(self.exit.to_string(), |breach| breach.to_string())
    }
}

#[derive(Deserialize, Serialize)]
pub struct InteractorReport {
    /// `None` if the interactor had to be killed.
    pub exit: Option<Exit>,
    /// Whether the interactor had to be stopped for writing too much.
    pub flooded: bool,
    /// Whether the interactor ended the dialogue before the solution did.
    pub left_first: bool,
    pub stderr: PathBuf,
}

/// The limit that a program broke.
#[derive(Clone, Copy, PartialEq, Deserialize, Serialize)]
pub enum LimitExceeded {
    Cpu,
    /// It took too long, but not by computing.
    Waiting,
    /// Its interactor took too long.
    KeptWaiting,
    Memory,
    Stdout,
    Stderr,
}

impl fmt::Display for LimitExceeded {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            LimitExceeded::Cpu => "ran out of time",
            LimitExceeded::Waiting => "ran out of time while waiting",
            LimitExceeded::KeptWaiting => "was kept waiting by its interactor",
            LimitExceeded::Memory => "ran out of memory",
            LimitExceeded::Stdout => "wrote too much output",
            LimitExceeded::Stderr => "wrote too much to stderr",
        })
    }
}

#[derive(Clone, PartialEq, Deserialize, Serialize)]
pub enum Exit {
    Code(i32),
    /// Described by the system, such as `signal: 11 (SIGSEGV)`.
    Killed(String),
}

impl From<std::process::ExitStatus> for Exit {
    fn from(status: std::process::ExitStatus) -> Exit {
        // A crash on Windows leaves one of the system's own codes, which start with hexadecimal C.
        match status.code() {
            Some(code) if code as u32 >> 28 != 0xc => Exit::Code(code),
            _ => Exit::Killed(status.to_string()),
        }
    }
}

impl fmt::Display for Exit {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Exit::Code(code) => write!(f, "exited with status {code}"),
            Exit::Killed(how) => write!(f, "was killed by {how}"),
        }
    }
}
