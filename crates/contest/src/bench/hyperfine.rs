//! Timing whole programs with hyperfine.

use crate::process::Program;
use crate::workspace::stdout_of;
use anyhow::{Context, Result};
use std::{fs, path::Path, process::Command};

/// Fails, with advice on installing it, if hyperfine cannot be run.
pub fn require() -> Result<()> {
    let version = stdout_of(Command::new("hyperfine").arg("--version"));
    version
        .map(drop)
        .context("benchmarks need hyperfine 1.16 or later: cargo install --locked hyperfine")
}

/// The program's median wall-clock time, formatted in milliseconds. `input` is its stdin, and
/// `scratch` is a folder for hyperfine's results.
pub fn median(program: &Program, input: Option<&Path>, scratch: &Path) -> Result<String> {
    let command = program.command();
    let words: Vec<_> = [command.get_program()]
        .into_iter()
        .chain(command.get_args())
        .map(|word| word.to_string_lossy())
        .collect();
    let results = scratch.join("hyperfine.json");
    let mut hyperfine = Command::new("hyperfine");
    hyperfine.args(["--shell=none", "--warmup=1", "--min-runs=5", "--export-json"]).arg(&results);
    if let Some(input) = input {
        hyperfine.arg("--input").arg(input);
    }
    stdout_of(hyperfine.arg(shlex::try_join(words.iter().map(AsRef::as_ref))?))?;

    let results: serde_json::Value = serde_json::from_slice(&fs::read(results)?)?;
    let milliseconds =
        1e3 * results["results"][0]["median"].as_f64().context("hyperfine gave no median")?;
    let decimals = if milliseconds < 10.0 { 2 } else { 0 };
    Ok(format!("{milliseconds:.decimals$} ms"))
}
