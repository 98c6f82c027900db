//! Has insta write a snapshot, or leave it for review, as its settings say.
//!
//! insta reads its settings from environment variables, reports a mismatch by panicking, and does not
//! write files atomically. So it runs in a child process (`contest --snapshot`), on a temporary
//! folder. The parent then replaces the real snapshot atomically with what insta wrote.

use super::snapshot::Compared;
use crate::files::{self, shown};
use crate::judge::Verdict;
use crate::process::this_tool;
use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs, io};

/// The hidden flag that makes this tool call [`serve`].
pub const FLAG: &str = "--snapshot";
/// The `description` in the header of a snapshot that reflects every byte of its output.
pub const EXACT: &str = "exact";

/// `cargo insta test --unreferenced` sets this variable to a file, for a list of the snapshots in use.
pub const REFERENCES_FILE: &str = "INSTA_SNAPSHOT_REFERENCES_FILE";

/// What to do with an output that differs from its snapshot.
#[derive(Clone, Copy, PartialEq)]
pub enum StoreMode {
    /// Write nothing.
    Never,
    /// Follow insta's settings. By default it writes a `.snap.new` file for review.
    AsInstaSays,
    /// Replace the snapshot, for `contest accept`.
    Always,
    /// Replace the snapshot even while another case rejects the solution, because the user has named
    /// this case to `contest accept`.
    ByName,
}

impl StoreMode {
    /// Whether the snapshot is replaced at once.
    pub fn is_accepting(self) -> bool {
        let is_always = |mode: String| matches!(&*mode, "always" | "1");
        match self {
            StoreMode::Never => false,
            StoreMode::AsInstaSays => env::var("INSTA_UPDATE").is_ok_and(is_always) || is_forced(),
            StoreMode::Always | StoreMode::ByName => true,
        }
    }

    /// Whether a snapshot that passes is written again, in the current format.
    pub fn rewrites(self, compared: &Compared) -> bool {
        self.is_accepting() && (is_forced() || matches!(compared, Compared::SameButLoose))
    }

    /// Whether a snapshot without a fixture must not fail a test. cargo-insta deletes or reports such
    /// snapshots itself, but only if all tests have passed.
    pub fn leaves_orphans_to_insta(self) -> bool {
        self == StoreMode::AsInstaSays && env::var_os(REFERENCES_FILE).is_some()
    }
}

/// Whether insta has been asked to rewrite every snapshot, as by `--force-update-snapshots`.
fn is_forced() -> bool {
    let is_set_to = |name, expected| env::var(name).is_ok_and(|value| value == expected);
    is_set_to("INSTA_UPDATE", "force") || is_set_to("INSTA_FORCE_UPDATE", "1")
}

/// A snapshot to write. It is sent to the child process as JSON.
#[derive(Deserialize, Serialize)]
pub struct Snapshot {
    pub path: PathBuf,
    /// The source file of the solution that printed the output.
    pub source: PathBuf,
    pub input: Option<PathBuf>,
    pub verdict: Verdict,
    pub text: String,
}

impl Snapshot {
    /// Has insta write this as a `.snap` or a `.snap.new` file. `root` is the workspace's. Returns
    /// whether insta lets the test pass, as it does when it has replaced the snapshot.
    pub fn store(&self, root: &Path, store_mode: StoreMode) -> Result<bool> {
        if store_mode == StoreMode::Never {
            return Ok(false);
        }
        let folder = tempfile::tempdir()?;
        let staged = |name| folder.path().join(name);
        if self.path.exists() {
            // Under `INSTA_UPDATE=unseen`, it matters whether there is an older snapshot.
            fs::write(staged("case.snap"), "---\nsource: none\n---\n⟦older⟧\n")?;
        }
        files::create(&staged("request"), &serde_json::to_vec(self)?)?;
        let mut insta = Command::new(this_tool());
        insta.arg(FLAG).arg(folder.path()).stdin(fs::File::open(staged("request"))?);
        insta.env("INSTA_WORKSPACE_ROOT", root).env("INSTA_OUTPUT", "none");
        if store_mode.is_accepting() {
            insta.env("INSTA_UPDATE", "always");
        }
        let passes = insta.stderr(Stdio::null()).status().context("cannot start insta")?.success();
        ensure!(passes || !store_mode.is_accepting(), "cannot write {}", shown(&self.path));

        // Copy back each file that ends with the new output. The stand-in for an older one does not.
        let ending = format!("\n---\n{}\n", self.text);
        for (name, extension) in [("case.snap", "snap"), ("case.snap.new", "snap.new")] {
            let written = fs::read_to_string(staged(name)).unwrap_or_default();
            if let Some(header) = written.strip_suffix(&ending) {
                let text = self.header_with_solution_as_source(header, root) + &ending;
                files::replace(&self.path.with_extension(extension), text.as_bytes())?;
            }
        }
        Ok(passes)
    }

    /// Rewrites insta's header so that its `source` is the solution. insta puts the location of its
    /// own call there, which is in this file, and `cargo insta review` names a snapshot by it.
    fn header_with_solution_as_source(&self, header: &str, root: &Path) -> String {
        let source = self.source.strip_prefix(root).unwrap_or(&self.source);
        let source = serde_json::Value::from(source.to_string_lossy().replace(MAIN_SEPARATOR, "/"));
        let is_location =
            |line: &str| line.starts_with("source:") || line.starts_with("assertion_line:");
        let rest = header.lines().skip(1).filter(|line| !is_location(line)).join("\n");
        format!("---\nsource: {source}\n{rest}")
    }
}

/// The child process. It reads a [`Snapshot`] from stdin, and has insta assert it in `folder`.
pub fn serve(folder: &Path) -> Result<()> {
    let snapshot: Snapshot = serde_json::from_str(&io::read_to_string(io::stdin())?)?;
    let mut settings = insta::Settings::clone_current();
    settings.set_snapshot_path(folder);
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    settings.set_description(EXACT);
    // `cargo insta review` shows this above the diff.
    settings.set_raw_info(&match snapshot.verdict {
        Verdict::Accepted => "AC, confirmed by an answer or a checker".into(),
        _ => "unchecked, so nothing confirms this output".into(),
    });
    if let Some(input) = snapshot.input {
        settings.set_input_file(input);
    }
    settings.bind(|| insta::assert_snapshot!("case", snapshot.text));
    Ok(())
}
