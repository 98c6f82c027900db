//! The insta snapshots of one problem.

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
    /// It passes a snapshot that overlooks some differences, as those of early releases do.
    SameButLoose,
    /// This is the diff.
    Different(String),
}

impl Snapshots {
    /// A case in a subfolder has its snapshot in one too.
    pub fn path(&self, case: &str) -> PathBuf {
        // Snapshots have always been named so, since insta turns a backslash into `__`.
        self.folder.join(case.replace('\\', "%5C") + ".snap")
    }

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
        let new = match is_exact(header) {
            true if stored == VARIES && verdict == Verdict::Accepted => VARIES.into(),
            true => output.exact()?,
            false => output.loose(&stored)?,
        };
        ensure!(
            !has_conflict(&file) || has_conflict(&new),
            "{} has conflict markers from a merge; resolve them, or delete the file and accept the output",
            shown(&path)
        );
        Ok(match new == stored {
            true if is_exact(header) => Compared::Same,
            true => Compared::SameButLoose,
            false => Compared::Different(diff(&stored, &new)),
        })
    }

    /// A new run outdates what an earlier one left for review.
    pub fn drop_pending(&self, case: &str) {
        _ = fs::remove_file(self.path(case).with_extension("snap.new"));
    }

    /// insta sees only the snapshots that differ, and `cargo insta test --unreferenced` would take
    /// the others for unused.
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

    /// Removes what waits for review and belongs to none of these cases.
    pub fn drop_orphaned_pending(&self, cases: &HashSet<String>) {
        self.unused("snap.new", cases).into_iter().for_each(|path| _ = fs::remove_file(path));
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
            cases.iter().map(|it| self.path(it).with_extension(extension)).collect();
        let is_unused = |path: &PathBuf| {
            path.to_string_lossy().ends_with(&format!(".{extension}")) && !used.contains(path)
        };
        let entries = WalkDir::new(&self.folder).sort_by_file_name().into_iter().flatten();
        let paths = entries.map(|entry| entry.into_path()).filter(is_unused);
        paths.filter(|path| read(path).is_ok_and(|file| is_ours(path, &file))).collect()
    }
}

/// A problem's own insta tests keep their snapshots in the same folder. By default insta names those
/// `MODULE__TEST.snap`, and writes the test's expression in the header. The tool has never done either.
fn is_ours(path: &Path, file: &str) -> bool {
    let header = file.split("\n---\n").next().unwrap_or_default();
    let has_module = path.file_name().is_some_and(|name| name.to_string_lossy().contains("__"));
    is_exact(header) || !(has_module || header.contains("\nexpression:"))
}

/// A snapshot of an early release may hold bytes that are not UTF-8.
fn read(path: &Path) -> Result<String> {
    let bytes = files::read(path)?;
    Ok(String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').replace("\r\n", "\n"))
}

fn is_exact(header: &str) -> bool {
    header.contains(&format!("\ndescription: {EXACT}"))
}

fn has_conflict(text: &str) -> bool {
    text.lines().any(|line| line.starts_with("<<<<<<< ") || line.starts_with(">>>>>>> "))
}
