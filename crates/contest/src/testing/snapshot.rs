//! The insta snapshots of one folder of fixtures.

use super::diff::diff;
use super::store::EXACT;
use super::text::{Output, VARIES, steady, tidy};
use crate::files::{self, shown};
use crate::judge::Verdict;
use crate::workspace::{Fixture, INVALID};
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

    pub fn compare(&self, case: &Fixture, output: &Output, verdict: Verdict) -> Result<Compared> {
        let path = self.path(&case.name);
        if !path.exists() {
            let diff = diff("", &output.exact()?);
            return Ok(Compared::Different(format!("there is no snapshot yet\n{diff}")));
        }
        let file = read(&path)?;
        let (header, stored) = file.split_once("\n---\n").unwrap_or_default();
        let stored = if output.ending.is_empty() { tidy(stored) } else { steady(&tidy(stored)) };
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
    pub fn drop_pending(&self, fixture: &Fixture) {
        _ = fs::remove_file(self.path(&fixture.name).with_extension("snap.new"));
    }

    /// insta sees only the snapshots that differ, and `cargo insta test --unreferenced` would take
    /// the others for unused.
    pub fn mark_as_used(&self, fixtures: &[Fixture]) -> Result<()> {
        if let Some(list) = env::var_os("INSTA_SNAPSHOT_REFERENCES_FILE") {
            let lines =
                fixtures.iter().map(|it| format!("{}\n", self.path(&it.name).display())).join("");
            fs::File::options()
                .append(true)
                .create(true)
                .open(list)?
                .write_all(lines.as_bytes())?;
        }
        Ok(())
    }

    /// Removes what waits for review and belongs to none of these cases.
    pub fn drop_orphaned_pending(&self, cases: &[Fixture]) {
        // A problem's own insta tests may have snapshots here too, and those are not marked as exact.
        let is_ours = |path: &PathBuf| read(path).is_ok_and(|file| is_exact(&file));
        let orphans = self.orphans("snap.new", cases, &[]);
        orphans.into_iter().filter(is_ours).for_each(|path| _ = fs::remove_file(path));
    }

    /// Fails if a snapshot belongs to none of these cases, and has none of the other names.
    pub fn has_no_orphans(&self, cases: &[Fixture], other_names: &[String]) -> Result<()> {
        let orphans =
            self.orphans("snap", cases, other_names).iter().map(|it| shown(it)).join("\n");
        ensure!(orphans.is_empty(), "the fixture is gone; delete its snapshot:\n{orphans}");
        Ok(())
    }

    fn orphans(&self, extension: &str, cases: &[Fixture], other_names: &[String]) -> Vec<PathBuf> {
        let names = cases.iter().filter(|case| case.input.is_some()).map(|case| &case.name);
        let owned: HashSet<_> =
            names.chain(other_names).map(|it| self.path(it).with_extension(extension)).collect();
        let entries = WalkDir::new(&self.folder)
            .into_iter()
            .filter_entry(|entry| entry.depth() != 1 || entry.file_name() != INVALID);
        let is_of_kind =
            |path: &PathBuf| path.to_string_lossy().ends_with(&format!(".{extension}"));
        let paths = entries.flatten().map(|entry| entry.into_path());
        paths.filter(|path| is_of_kind(path) && !owned.contains(path)).collect()
    }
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
