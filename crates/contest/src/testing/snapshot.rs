//! The insta snapshots of one folder of fixtures.

use crate::files::shown;
use crate::workspace::Fixture;
use anyhow::{Result, anyhow};
use std::path::PathBuf;
use std::{fs, io, panic};

pub struct Snapshots {
    pub folder: PathBuf,
}

impl Snapshots {
    /// Compares the text with the fixture's snapshot. insta prints the diff.
    pub fn check(&self, fixture: &Fixture, text: &str) -> Result<()> {
        let mut settings = insta::Settings::clone_current();
        settings.set_snapshot_path(&self.folder);
        settings.set_prepend_module_to_snapshot(false);
        settings.set_omit_expression(true);
        if let Some(input) = &fixture.input {
            settings.set_input_file(input);
        }
        // This run outdates an earlier run's pending snapshot, which `INSTA_UPDATE=always` would leave.
        _ = fs::remove_file(self.folder.join(format!("{}.snap.new", fixture.name)));
        // Holding stdout keeps other tests' lines out of the diff.
        let _stdout = io::stdout().lock();
        let compare = || settings.bind(|| insta::assert_snapshot!(fixture.name.as_str(), text));
        // insta says that it stops at the first failure; catching its panic lets every case run.
        panic::catch_unwind(panic::AssertUnwindSafe(compare)).map_err(|_| {
            anyhow!("the output has changed; every case's diff is above, and `just review` accepts")
        })
    }

    /// The snapshots that belong to none of these fixtures.
    pub fn orphans(&self, fixtures: &[Fixture]) -> Vec<String> {
        let is_owned = |name: &str| {
            fixtures
                .iter()
                .any(|fixture| fixture.input.is_some() && fixture.name == name)
        };
        let entries = self.folder.read_dir().into_iter().flatten().flatten();
        let orphans = entries.filter(|entry| {
            entry
                .file_name()
                .to_string_lossy()
                .strip_suffix(".snap")
                .is_some_and(|name| !is_owned(name))
        });
        orphans.map(|entry| shown(&entry.path())).collect()
    }
}
