//! A throwaway Cargo workspace, in a folder with a space in its name.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{
    fs,
    ops::Deref,
    thread,
    time::{Duration, SystemTime},
};
use tempfile::TempDir;

pub struct Scratch {
    folder: PathBuf,
    /// `None` if it lasts from run to run.
    temporary: Option<TempDir>,
}

impl Deref for Scratch {
    type Target = Path;
    fn deref(&self) -> &Path {
        &self.folder
    }
}

/// This repository's root.
pub fn repository() -> PathBuf {
    // Cargo runs a test in its package's folder.
    std::path::absolute("../..").unwrap()
}

impl Scratch {
    pub fn new() -> Scratch {
        let temporary = TempDir::with_prefix("a workspace ").unwrap();
        Scratch::at(temporary.path().into(), Some(temporary), "")
    }

    /// A workspace that is kept, and shares its target folder with the others that are, so that
    /// nothing is compiled twice.
    pub fn lasting(name: &str) -> Scratch {
        // With a judge that is ahead of any compiler, the tests spend no time on Clippy.
        let judge = "metadata.contest.judges.codeforces.rust-version = \"1.999\"\n";
        Scratch::at(
            Path::new(env!("CARGO_TARGET_TMPDIR")).join("a workspace").join(name),
            None,
            judge,
        )
    }

    fn at(folder: PathBuf, temporary: Option<TempDir>, settings: &str) -> Scratch {
        let scratch = Scratch { folder, temporary };
        let members = "[workspace]\nmembers = [\"crates/*\"]\nresolver = \"2\"\n";
        scratch.write("Cargo.toml", [members, settings].concat());
        if !scratch.join("Cargo.lock").exists() {
            // The versions that Cargo has fetched for these tests.
            fs::copy(repository().join("Cargo.lock"), scratch.join("Cargo.lock")).unwrap();
        }
        scratch
    }

    /// A copy, with its target folder and its dates.
    pub fn copy(&self) -> Scratch {
        let copy = Scratch::new();
        let entries = walkdir::WalkDir::new(&**self).into_iter().flatten();
        for file in entries.filter(|entry| entry.file_type().is_file()) {
            let path = copy.join(file.path().strip_prefix(&**self).unwrap());
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::copy(file.path(), &path).unwrap();
            _ = set_date(&path, file.metadata().unwrap().modified().unwrap());
        }
        copy
    }

    /// Writes a file as moving in an old one would.
    pub fn write_old(&self, path: &str, content: &str) {
        self.write(path, content);
        set_date(&self.join(path), SystemTime::UNIX_EPOCH + Duration::from_secs(1 << 30)).unwrap();
    }

    /// A workspace with one problem, `p`, that has these settings.
    pub fn with_problem(settings: &str) -> Scratch {
        let scratch = Scratch::new();
        scratch.package(
            "p",
            &format!("[package.metadata.problem]\n{settings}"),
            "main.rs",
            "fn main() {}",
        );
        scratch
    }

    pub fn package(&self, name: &str, manifest: &str, file: &str, source: &str) {
        let head =
            format!("[package]\nname = \"{name}\"\nversion = \"0.1.0\"\nedition = \"2021\"\n");
        self.write(&format!("crates/{name}/Cargo.toml"), head + manifest);
        self.write(&format!("crates/{name}/src/{file}"), source);
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.join(path).parent().unwrap()).unwrap();
        if fs::read(self.join(path)).ok().as_deref() != Some(content.as_ref()) {
            fs::write(self.join(path), content).unwrap();
        }
    }

    /// Writes the solution of the problem `p`.
    pub fn solution(&self, source: impl AsRef<[u8]>) {
        self.write("crates/p/src/main.rs", source);
    }

    pub fn append(&self, path: &str, text: &str) {
        self.write(path, self.read(path) + text);
    }

    pub fn has(&self, path: &str) -> bool {
        self.join(path).exists()
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.join(path)).unwrap()
    }

    /// Another program writes it, since one that is open here could not be run by a thread's child.
    pub fn script(&self, path: &str, commands: &str) {
        self.write("script.txt", format!("#!/bin/sh\n{commands}\n"));
        run(self.command("install", "-m 755 script.txt").arg(path)).exits(0);
    }

    /// A command in this workspace, with arguments that are split at spaces.
    pub fn command(&self, program: impl AsRef<Path>, arguments: &str) -> Command {
        let mut command = Command::new(program.as_ref());
        command.args(arguments.split_whitespace()).current_dir(&**self);
        // The tool uses insta too, and must not obey the variables that are meant for these tests.
        for (name, _) in std::env::vars().filter(|(name, _)| name.starts_with("INSTA_")) {
            command.env_remove(name);
        }
        match self.temporary {
            Some(_) => command
                .env("CARGO_TARGET_DIR", self.join("target"))
                .env("CARGO_NET_OFFLINE", "true"),
            None => command.env("CARGO_TARGET_DIR", self.with_file_name("target")),
        };
        command
    }

    pub fn tool(&self, arguments: &str) -> Command {
        self.command(env!("CARGO_BIN_EXE_contest"), arguments)
    }

    pub fn contest(&self, arguments: &str) -> Ran {
        run(&mut self.tool(arguments))
    }
}

fn set_date(file: &Path, date: SystemTime) -> std::io::Result<()> {
    // A program that is open for writing could not be run by another thread's child.
    fs::File::options().read(true).write(cfg!(windows)).open(file)?.set_modified(date)
}

/// A problem whose one fixture turns 1 into 2.
pub fn problem(settings: &str) -> Scratch {
    let scratch = Scratch::with_problem(settings);
    scratch.write("fixtures/p/a.in", "1\n");
    scratch.write("fixtures/p/a.ans", "2\n");
    scratch
}

/// Whether this comes to hold within a minute.
pub fn eventually(mut holds: impl FnMut() -> bool) -> bool {
    (0..6000).any(|_| {
        thread::sleep(Duration::from_millis(10));
        holds()
    })
}

#[derive(Debug)]
pub struct Ran {
    /// The program's arguments.
    pub arguments: String,
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

pub fn run(command: &mut Command) -> Ran {
    let output = command.output().unwrap();
    let [stdout, stderr] =
        [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    // Tests that run side by side share Cargo's locks.
    let is_wait = |line: &str| line.starts_with("note: ") && line.contains(" waiting for ");
    let stderr = stderr.split_inclusive('\n').filter(|line| !is_wait(line)).collect();
    let arguments =
        command.get_args().map(|word| word.to_string_lossy()).collect::<Vec<_>>().join(" ");
    Ran { arguments, status: output.status.code(), stdout: stdout.into(), stderr }
}

impl Ran {
    #[track_caller]
    pub fn exits(self, status: i32) -> Ran {
        assert_eq!(self.status, Some(status), "stdout:\n{}\nstderr:\n{}", self.stdout, self.stderr);
        self
    }

    /// Checks for verdicts, paths, values or another program's text. The tool's own words belong in a
    /// snapshot, so that rewording them changes no test.
    #[track_caller]
    pub fn stdout_has(self, parts: &[&str]) -> Ran {
        assert_has(&self.stdout, parts);
        self
    }

    /// As [`Ran::stdout_has`].
    #[track_caller]
    pub fn stderr_has(self, parts: &[&str]) -> Ran {
        assert_has(&self.stderr, parts);
        self
    }
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no {part:?} in:\n{text}");
    }
}
