//! The insta snapshots of one folder of fixtures.

use super::diff::diff;
use super::text::{Output, steady, tidy};
use crate::files::{self, shown};
use crate::workspace::{Fixture, INVALID};
use anyhow::{Result, ensure};
use itertools::Itertools;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::{cell::Cell, env, fs, panic};
use walkdir::WalkDir;

/// The description of a snapshot that has every byte of its output.
const EXACT: &str = "exact";

pub struct Snapshots {
    pub folder: PathBuf,
}

/// What becomes of an output that is not its snapshot.
#[derive(Clone, Copy, PartialEq)]
pub enum Storing {
    /// By default insta leaves it beside the snapshot, for review.
    AsInstaSays,
    Never,
}

/// How an output differs from its snapshot.
pub struct Difference {
    /// Empty if the snapshot passed, and was only made exact.
    pub diff: String,
    /// Whether insta lets it pass, as it does when it has stored the output.
    pub passes: bool,
}

thread_local!(static IS_IN_INSTA: Cell<bool> = const { Cell::new(false) });

/// To be called while there is only one thread, since insta takes its settings from variables.
pub fn set_up_insta(root: &Path, is_accepting: bool) {
    // SAFETY: there is one thread.
    unsafe {
        // Its own diff has no limit on its length.
        env::set_var("INSTA_OUTPUT", "none");
        env::set_var("INSTA_WORKSPACE_ROOT", root);
        if is_accepting {
            env::set_var("INSTA_UPDATE", "always");
        }
    }
    // It fails a snapshot by a panic, which says less than the test's own message.
    let report = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        if !IS_IN_INSTA.get() {
            report(panic)
        }
    }));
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
    fn path(&self, case: &str) -> PathBuf {
        // insta would turn a backslash into `__`, which another case's name may have.
        self.folder.join(case.replace('\\', "%5C") + ".snap")
    }

    /// How the output differs from the stored snapshot, if it does, and whether that is exact.
    fn compare(&self, fixture: &Fixture, output: &Output) -> Result<(Option<String>, bool)> {
        let path = self.path(&fixture.name);
        if !path.exists() {
            let diff = format!("there is no snapshot yet\n{}", diff("", &output.exact()?));
            return Ok((Some(diff), true));
        }
        let file = String::from_utf8_lossy(&files::read(&path)?)
            .trim_start_matches('\u{feff}')
            .replace("\r\n", "\n");
        let (header, stored) = file.split_once("\n---\n").unwrap_or_default();
        let (stored, is_exact) =
            (tidy(stored), header.contains(&format!("\ndescription: {EXACT}")));
        let stored = if output.ending.is_empty() { stored } else { steady(&stored) };
        let new = if is_exact { output.exact()? } else { output.loose(&stored)? };
        Ok(((new != stored).then(|| diff(&stored, &new)), is_exact))
    }

    /// Compares the output with its snapshot. Accepting also makes a snapshot that passes exact.
    pub fn check(
        &self,
        fixture: &Fixture,
        output: &Output,
        storing: Storing,
    ) -> Result<Option<Difference>> {
        let (path, (diff, is_exact)) = (self.path(&fixture.name), self.compare(fixture, output)?);
        if storing == Storing::Never {
            return Ok(diff.map(|diff| Difference { diff, passes: false }));
        }
        let Some(diff) = diff.or((!is_exact && is_accepting()).then(String::new)) else {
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
        IS_IN_INSTA.set(true);
        let passes = panic::catch_unwind(panic::AssertUnwindSafe(compare)).is_ok();
        IS_IN_INSTA.set(false);
        ensure!(passes || !is_accepting(), "cannot write {}", shown(&path));
        Ok(Some(Difference { diff, passes }))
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

    /// Fails if a snapshot belongs to none of these fixtures.
    pub fn has_no_orphans(&self, fixtures: &[Fixture], left_out: &[String]) -> Result<()> {
        let with_input = fixtures.iter().filter(|fixture| fixture.input.is_some());
        let owned: std::collections::HashSet<_> =
            with_input.map(|it| &it.name).chain(left_out).map(|name| self.path(name)).collect();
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
