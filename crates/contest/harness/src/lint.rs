//! The rustfmt and Clippy checks that both `just lint` and CI run.

use contest_harness::{cargo, Tool};
use std::ffi::OsString;
use std::fs;
use std::process::ExitCode;

/// `just new` puts this line in a problem's manifest. Such a package is not linted, since a contest
/// solution need not follow the usual style.
const OWN_STYLE: &str = r#"nonstandard_style = "allow""#;

/// Checks the format and the lints of the user's workspace and of the tool's. `arguments` go to Clippy.
pub fn lint(tool: &Tool, arguments: &[OsString]) -> ExitCode {
    let packages = packages_to_lint(tool);
    let tool_manifest = tool.root.join("crates/contest/Cargo.toml");
    let mut commands = [cargo("fmt"), cargo("clippy"), cargo("fmt"), tool.cargo("clippy")];
    let [format, clippy, tool_format, tool_clippy] = &mut commands;
    format.arg("--check").args(&packages);
    clippy.args(&packages);
    tool_format.args(["--check", "--all", "--manifest-path"]).arg(tool_manifest);
    for clippy in [clippy, tool_clippy] {
        clippy.args(["--quiet", "--all-targets"]).args(arguments).args(["--", "-D", "warnings"]);
    }
    let passed = commands.map(|mut command| {
        command.current_dir(&tool.root).status().is_ok_and(|status| status.success())
    });
    ExitCode::from(if passed == [true; 4] { 0 } else { 101 })
}

/// A `--package` flag for the harness and for each package in `crates`. Leaves out a package whose
/// manifest has `OWN_STYLE` or is marked as unsolved.
fn packages_to_lint(tool: &Tool) -> Vec<String> {
    let entries = fs::read_dir(tool.root.join("crates")).into_iter().flatten().flatten();
    let folders = entries.filter(|entry| entry.file_name() != "contest").map(|entry| entry.path());
    let manifests = folders.flat_map(|folder| fs::read_to_string(folder.join("Cargo.toml")));
    let flag = |manifest: String| {
        if manifest.contains(OWN_STYLE) || value_of("unsolved", &manifest) == Some("true") {
            return None;
        }
        Some(format!("--package={}", value_of("name", &manifest)?))
    };
    manifests.filter_map(flag).chain(["--package=contest-harness".into()]).collect()
}

/// The one-word value of the first key with this name. This crate has no dependencies, and so no
/// TOML parser.
fn value_of<'a>(key: &str, manifest: &'a str) -> Option<&'a str> {
    let mut pairs = manifest.lines().filter_map(|line| line.split_once('='));
    let (_, value) = pairs.find(|(name, _)| name.trim() == key)?;
    value.split([' ', '\t', '"', '\'', '#']).find(|word| !word.is_empty())
}
