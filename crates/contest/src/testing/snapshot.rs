//! The insta snapshots of one folder of fixtures.

use super::text::{Output, tidy};
use crate::files::{self, shown};
use crate::workspace::{Fixture, INVALID};
use anyhow::{Result, ensure};
use itertools::Itertools;
use similar::TextDiff;
use std::path::PathBuf;
use std::{env, fs, panic, time::Duration};
use walkdir::WalkDir;

const LONGEST_DIFF: usize = 250;
const WIDTH: usize = 200;
/// The description of a snapshot that has every byte of its output.
const EXACT: &str = "exact";

pub struct Snapshots {
    pub folder: PathBuf,
}

/// How an output differs from its snapshot.
pub struct Difference {
    pub diff: String,
    /// Whether insta lets it pass, as it does when it has stored the output.
    pub passes: bool,
}

/// Tells insta that there is a difference, since its own comparison overlooks some.
struct Different;

impl insta::Comparator for Different {
    fn matches(&self, _: &insta::Snapshot, _: &insta::Snapshot) -> bool {
        false
    }

    fn dyn_clone(&self) -> Box<dyn insta::Comparator> {
        Box::new(Different)
    }
}

/// Whether this run is to store what it finds.
pub fn is_accepting() -> bool {
    env::var("INSTA_UPDATE").is_ok_and(|mode| matches!(&*mode, "always" | "1" | "force"))
}

impl Snapshots {
    /// A case in a subfolder has its snapshot in one too.
    fn path(&self, fixture: &Fixture) -> PathBuf {
        // insta would turn a backslash into `__`, which another case's name may have.
        self.folder.join(fixture.name.replace('\\', "%5C") + ".snap")
    }

    /// How the output differs from the stored snapshot, if it does.
    pub fn difference(&self, fixture: &Fixture, output: &Output) -> Result<Option<String>> {
        let path = self.path(fixture);
        if !path.exists() {
            return Ok(Some(format!("there is no snapshot yet\n{}", diff("", &output.exact()?))));
        }
        let file = String::from_utf8_lossy(&files::read(&path)?)
            .trim_start_matches('\u{feff}')
            .replace("\r\n", "\n");
        let (header, stored) = file.split_once("\n---\n").unwrap_or_default();
        let stored = tidy(stored);
        let new = match header.contains(&format!("\ndescription: {EXACT}")) {
            true => output.exact()?,
            false => output.loose(&stored)?,
        };
        Ok((new != stored).then(|| diff(&stored, &new)))
    }

    /// Compares the output with its snapshot. If they differ, insta stores it as its settings say.
    pub fn check(&self, fixture: &Fixture, output: &Output) -> Result<Option<Difference>> {
        let path = self.path(fixture);
        // This run outdates an earlier run's pending snapshot, which `INSTA_UPDATE=always` would leave.
        _ = fs::remove_file(path.with_extension("snap.new"));
        let Some(diff) = self.difference(fixture, output)? else {
            return Ok(None);
        };
        let mut settings = insta::Settings::clone_current();
        settings.set_snapshot_path(path.parent().unwrap_or(&self.folder));
        settings.set_prepend_module_to_snapshot(false);
        settings.set_omit_expression(true);
        settings.set_description(EXACT);
        settings.set_comparator(Box::new(Different));
        if let Some(input) = &fixture.input {
            settings.set_input_file(input);
        }
        let (name, text) =
            (path.file_stem().unwrap_or_default().to_string_lossy(), output.exact()?);
        let compare = || settings.bind(|| insta::assert_snapshot!(&*name, text));
        let passes = panic::catch_unwind(panic::AssertUnwindSafe(compare)).is_ok();
        Ok(Some(Difference { diff, passes }))
    }

    /// Fails if a snapshot belongs to none of these fixtures.
    pub fn has_no_orphans(&self, fixtures: &[Fixture]) -> Result<()> {
        let with_input = fixtures.iter().filter(|fixture| fixture.input.is_some());
        let owned: std::collections::HashSet<_> =
            with_input.map(|fixture| self.path(fixture)).collect();
        let entries = WalkDir::new(&self.folder)
            .into_iter()
            .filter_entry(|entry| entry.depth() != 1 || entry.file_name() != INVALID);
        let paths = entries.flatten().map(|entry| entry.into_path());
        let orphans = paths.filter(|path| {
            path.extension().is_some_and(|it| it == "snap") && !owned.contains(path)
        });
        let orphans = orphans.map(|path| shown(&path)).join("\n");
        ensure!(orphans.is_empty(), "the fixture is gone; delete its snapshot:\n{orphans}");
        Ok(())
    }
}

/// A unified diff, cut to a few screens.
pub fn diff(old: &str, new: &str) -> String {
    let lined = |text: &str| {
        if text.is_empty() { String::new() } else { format!("{text}\n") }
    };
    let (old, new) = (lined(old), lined(new));
    let diff = TextDiff::configure().timeout(Duration::from_secs(1)).diff_lines(&old, &new);
    let diff = diff.unified_diff().to_string();
    let more = diff.lines().skip(LONGEST_DIFF).count();
    let more = (more > 0).then(|| format!("… and {more} more lines"));
    diff.lines()
        .take(LONGEST_DIFF)
        .map(|line| console::truncate_str(line, WIDTH, "…").into_owned())
        .chain(more)
        .join("\n")
}
