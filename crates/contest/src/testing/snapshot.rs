//! Finds, reads and compares the insta snapshots of one problem. `store.rs` writes them.
//!
//! `CASE.snap` has a YAML header, a line `---`, and then the output. A *pending* snapshot,
//! `CASE.snap.new`, is a new output that waits for review. A snapshot is *exact* if its header says
//! so. Otherwise it is *loose*, and ignores differences such as white space at the end.

use super::diff::diff;
use super::store::{EXACT, REFERENCES_FILE};
use super::text::{Output, VARIES, normalise_panics, tidy};
use crate::files::{self, shown};
use crate::judge::Verdict;
use anyhow::{Result, ensure};
use itertools::Itertools;
use std::collections::HashSet;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};
use walkdir::WalkDir;

/// A problem's folder of snapshots.
pub struct Snapshots {
    pub folder: PathBuf,
}

/// A snapshot whose fixture is gone.
pub struct Orphan {
    pub path: PathBuf,
    pub case: String,
    pub text: String,
}

/// How an output compares with its snapshot.
pub enum Compared {
    Same,
    /// The output matches a loose snapshot, such as early releases wrote.
    SameButLoose,
    /// The output differs, or has no snapshot. The string is the diff.
    Different(String),
}

impl Snapshots {
    /// The path of a case's snapshot. A case in a subfolder has its snapshot in a subfolder too.
    pub fn path(&self, case: &str) -> PathBuf {
        // Existing snapshots escape a backslash in this way, since insta would turn it into `__`.
        self.folder.join(case.replace('\\', "%5C") + ".snap")
    }

    /// Compares an output with the snapshot of `case`. Any accepted output matches [`VARIES`].
    pub fn compare(&self, case: &str, output: &Output, verdict: Verdict) -> Result<Compared> {
        let path = self.path(case);
        if !path.exists() {
            let diff = diff("", &output.exact()?);
            return Ok(Compared::Different(format!("there is no snapshot yet\n{diff}")));
        }
        let file = read(&path)?;
        let (header, stored) = file.split_once("\n---\n").unwrap_or_default();
        let stored =
            if output.ending.is_empty() { tidy(stored) } else { normalise_panics(&tidy(stored)) };
        let new = if !is_exact(header) {
            output.loose(&stored)?
        } else if stored == VARIES && verdict == Verdict::Accepted {
            VARIES.into()
        } else {
            output.exact()?
        };
        ensure!(
            !has_conflict(&file) || has_conflict(&new),
            "{} has conflict markers from a merge; resolve them, or delete the file and accept the output",
            shown(&path)
        );
        Ok(if new != stored {
            Compared::Different(diff(&stored, &new))
        } else if is_exact(header) {
            Compared::Same
        } else {
            Compared::SameButLoose
        })
    }

    /// Deletes a case's pending snapshot, which a new run makes stale.
    pub fn drop_pending(&self, case: &str) {
        _ = fs::remove_file(self.path(case).with_extension("snap.new"));
    }

    /// Adds these cases to insta's list of the snapshots in use, if it keeps one. insta is called only
    /// for outputs that differ, so `cargo insta test --unreferenced` would think the rest unused.
    pub fn mark_as_used(&self, cases: &HashSet<String>) -> Result<()> {
        if let Some(list) = env::var_os(REFERENCES_FILE) {
            let lines =
                cases.iter().map(|case| format!("{}\n", self.path(case).display())).join("");
            fs::File::options()
                .append(true)
                .create(true)
                .open(list)?
                .write_all(lines.as_bytes())?;
        }
        Ok(())
    }

    /// Deletes the pending snapshots that belong to none of these cases.
    pub fn drop_orphaned_pending(&self, cases: &HashSet<String>) {
        for path in self.unused("snap.new", cases) {
            _ = fs::remove_file(path);
        }
    }

    /// The snapshots that belong to none of these cases.
    pub fn orphans(&self, cases: &HashSet<String>) -> Result<Vec<Orphan>> {
        let orphan = |path: PathBuf| {
            let name = path.strip_prefix(&self.folder)?.with_extension("");
            let case = name.iter().map(|part| part.to_string_lossy()).join("/");
            let text = read(&path)?.split_once("\n---\n").unwrap_or_default().1.into();
            Ok(Orphan { path, case, text })
        };
        self.unused("snap", cases).into_iter().map(orphan).collect()
    }

    /// The files with this extension that the tool has written, and that belong to none of these cases.
    fn unused(&self, extension: &str, cases: &HashSet<String>) -> Vec<PathBuf> {
        let used: HashSet<_> =
            cases.iter().map(|case| self.path(case).with_extension(extension)).collect();
        let is_unused = |path: &PathBuf| {
            path.to_string_lossy().ends_with(&format!(".{extension}")) && !used.contains(path)
        };
        let entries = WalkDir::new(&self.folder).sort_by_file_name().into_iter().flatten();
        let paths = entries.map(|entry| entry.into_path()).filter(is_unused);
        paths.filter(|path| read(path).is_ok_and(|file| is_ours(path, &file))).collect()
    }
}

/// Whether this tool wrote the snapshot. A problem's own insta tests use the same folder. By default
/// insta names theirs `MODULE__TEST.snap` and puts an `expression` in the header, and no release of
/// this tool does either.
fn is_ours(path: &Path, file: &str) -> bool {
    let header = file.split("\n---\n").next().unwrap_or_default();
    let has_module = path.file_name().is_some_and(|name| name.to_string_lossy().contains("__"));
    is_exact(header) || !(has_module || header.contains("\nexpression:"))
}

/// Reads a snapshot without any byte-order mark, and with LF for CRLF. Invalid UTF-8 is replaced,
/// because a snapshot from an early release may contain some.
fn read(path: &Path) -> Result<String> {
    let bytes = files::read(path)?;
    Ok(String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').replace("\r\n", "\n"))
}

fn is_exact(header: &str) -> bool {
    header.contains(&format!("\ndescription: {EXACT}"))
}

/// Whether the text has the conflict markers of a Git merge.
fn has_conflict(text: &str) -> bool {
    text.lines().any(|line| line.starts_with("<<<<<<< ") || line.starts_with(">>>>>>> "))
}
