//! Calling Cargo.

use anyhow::{Context, Result, ensure};
pub use cargo_metadata::Artifact;
use cargo_metadata::{Message, Package, Source, diagnostic::DiagnosticLevel};
use std::{env, path::Path, process::Command};

#[derive(Clone, Copy, PartialEq)]
pub enum Profile {
    Debug,
    Release,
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
    let output = command
        .output()
        .with_context(|| format!("cannot run {program}"))?;
    let said = String::from_utf8_lossy(&output.stderr);
    ensure!(
        output.status.success(),
        "{}",
        said.trim().trim_start_matches("error: ")
    );
    Ok(String::from_utf8(output.stdout)?)
}

/// What `cargo build` made, and the compiler's errors if it could not make everything.
pub struct Build {
    pub artifacts: Vec<Artifact>,
    pub errors: Option<String>,
}

pub fn build(root: &Path, package: &str, target: &str, profile: Profile) -> Result<Build> {
    let mut command = cargo(root);
    command.args([
        "build",
        "--quiet",
        "--message-format=json",
        "--package",
        package,
    ]);
    command
        .arg(target)
        .args((profile == Profile::Release).then_some("--release"));
    let output = command.output().context("cannot run cargo")?;

    let (mut artifacts, mut errors) = (Vec::new(), String::new());
    for message in Message::parse_stream(&output.stdout[..]) {
        match message? {
            Message::CompilerArtifact(artifact) => artifacts.push(artifact),
            Message::CompilerMessage(said) if said.message.level == DiagnosticLevel::Error => {
                errors.extend(said.message.rendered);
            }
            _ => {}
        }
    }
    let failed = !output.status.success();
    ensure!(
        !failed || !errors.is_empty(),
        "{}",
        String::from_utf8_lossy(&output.stderr).trim()
    );
    Ok(Build {
        artifacts,
        errors: failed.then_some(errors),
    })
}
