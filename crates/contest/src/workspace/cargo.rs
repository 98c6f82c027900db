//! Calling Cargo.

use super::Workspace;
use anyhow::{Context, Result, ensure};
use cargo_metadata::{
    Artifact, BuildScript, Message, Package, Source, diagnostic::DiagnosticLevel,
};
use std::path::{Path, PathBuf};
use std::{env, process::Command};

/// A workspace may leave them unoptimised, for the sake of this tool's own build.
const OPTIMISED_DEPENDENCIES: &str = "--config=profile.dev.package.'*'.opt-level=1";

#[derive(Clone, Copy, PartialEq)]
pub enum Profile {
    Debug,
    Release,
}

impl Profile {
    pub(super) fn flag(self) -> &'static str {
        match self {
            Profile::Debug => "--profile=dev",
            Profile::Release => "--release",
        }
    }
}

pub fn cargo(folder: &Path) -> Command {
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    cargo.current_dir(folder);
    cargo
}

/// Whether the package comes from crates.io.
pub fn is_published(package: &Package) -> bool {
    package.source.as_ref().is_some_and(Source::is_crates_io)
}

/// What a command prints. If it fails, the error is what it said.
pub fn stdout_of(command: &mut Command) -> Result<String> {
    let program = command.get_program().display().to_string();
    let output = command.output().with_context(|| format!("cannot run {program}"))?;
    let said = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{}", said.trim().trim_start_matches("error: "));
    Ok(String::from_utf8(output.stdout)?)
}

/// What Cargo made, and the compiler's errors if it could not make everything.
#[derive(Default)]
pub struct Build {
    pub artifacts: Vec<Artifact>,
    pub scripts: Vec<BuildScript>,
    pub errors: Option<String>,
}

impl Build {
    pub fn executable(&self, name: &str) -> Result<PathBuf> {
        let mut named = self.artifacts.iter().filter(|made| made.target.name == name);
        let path = named.find_map(|made| made.executable.clone());
        Ok(path.with_context(|| format!("Cargo made no executable for {name}"))?.into())
    }
}

/// Runs one of Cargo's commands that compile, which is the first of the arguments. It builds for
/// this machine, as bare rustc does, whatever `build.target` says, and leaves this tool out.
pub fn build(workspace: &Workspace, package: &Package, arguments: &[&str]) -> Result<Build> {
    let host = &workspace.toolchain()?.host;
    let config = cargo_config2::Config::load_with_cwd(&workspace.root)?;
    let mut flags = config.rustflags(host)?.unwrap_or_default();
    flags.push("--cfg=contest_left_out");
    let mut command = cargo(&workspace.root);
    command.env("CARGO_ENCODED_RUSTFLAGS", flags.encode()?);
    command.args(&arguments[..1]).args(["--target", host]).args([
        "--quiet",
        "--message-format=json",
        "--package",
    ]);
    command.arg(&package.id.repr).arg(OPTIMISED_DEPENDENCIES).args(&arguments[1..]);
    let output = while_waiting("Cargo is building", || command.output());
    let output = output.context("cannot run cargo")?;

    let (mut build, mut errors) = (Build::default(), String::new());
    for message in Message::parse_stream(&output.stdout[..]) {
        match message? {
            Message::CompilerArtifact(artifact) => build.artifacts.push(artifact),
            Message::BuildScriptExecuted(script) => build.scripts.push(script),
            // An error without a place in the code is the machine's, such as a full disk.
            Message::CompilerMessage(said) if said.message.level == DiagnosticLevel::Error => {
                let message = said.message;
                let is_the_codes = !message.spans.is_empty() || message.code.is_some();
                let text = message.rendered.unwrap_or(message.message);
                ensure!(is_the_codes || !is_machine_fault(&text), "{}", text.trim());
                errors += &text;
            }
            _ => {}
        }
    }
    let failed = !output.status.success();
    ensure!(!failed || !errors.is_empty(), "{}", String::from_utf8_lossy(&output.stderr).trim());
    build.errors = failed.then_some(errors);
    Ok(build)
}

/// Whether a compiler's error that points at no code is about the machine. All are, but for the
/// count of errors, and for a linker that misses what the program asks for.
pub fn is_machine_fault(error: &str) -> bool {
    // GNU's linker, LLVM's, Apple's, and Microsoft's by its numbers, since it is translated.
    let missing =
        ["undefined reference", "undefined symbol", "Undefined symbols", "LNK2001", "LNK2019"];
    !error.contains("aborting due to") && !missing.iter().any(|phrase| error.contains(phrase))
}

/// Shows a spinner on a terminal, once the work has taken a second.
fn while_waiting<T>(message: &'static str, work: impl FnOnce() -> T) -> T {
    let (done, wait) = std::sync::mpsc::channel::<()>();
    let is_busy = move |milliseconds| {
        let time = std::time::Duration::from_millis(milliseconds);
        wait.recv_timeout(time) == Err(std::sync::mpsc::RecvTimeoutError::Timeout)
    };
    std::thread::scope(|scope| {
        scope.spawn(move || {
            if is_busy(1000) {
                let spinner = indicatif::ProgressBar::new_spinner().with_message(message);
                while is_busy(100) {
                    spinner.tick();
                }
                spinner.finish_and_clear();
            }
        });
        let result = work();
        drop(done);
        result
    })
}

#[test]
fn a_missing_symbol_is_the_programs_fault_with_every_linker() {
    for said in [
        "main.o: undefined reference to `f'",
        "rust-lld: error: undefined symbol: f",
        "Undefined symbols for architecture arm64:",
        "main.o : error LNK2019: unresolved external symbol f",
    ] {
        assert!(!is_machine_fault(said), "{said}");
    }
    assert!(is_machine_fault("LINK : fatal error LNK1180: insufficient disk space"));
}
