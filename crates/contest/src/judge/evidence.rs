//! The files that show what happened on a case.

use crate::workspace::Problem;
use contest_text::Spot;
use std::fs;
use std::path::{Path, PathBuf};

pub struct Evidence {
    pub panels: Vec<Panel>,
    fixtures: PathBuf,
    /// A run's files last only until the next run, so they are copied to this folder.
    folder: PathBuf,
}

pub struct Panel {
    pub heading: &'static str,
    pub path: PathBuf,
    /// The token to mark.
    pub spot: Option<Spot>,
}

impl Evidence {
    pub fn of(problem: &Problem, case: &str) -> Evidence {
        let folder = problem.workspace.target.join("contest/failures").join(problem.name());
        Evidence {
            panels: Vec::new(),
            fixtures: problem.fixture_folder(),
            folder: folder.join(case),
        }
    }

    /// Deletes what earlier runs kept.
    pub fn clear(&self) {
        _ = fs::remove_dir_all(&self.folder);
    }

    pub fn with(mut self, heading: &'static str, path: &Path, spot: Option<&Spot>) -> Evidence {
        let name = heading.split(" (").next().unwrap_or_default().replace(' ', "-");
        let copy = self.folder.join(name).with_extension("txt");
        let keep = || fs::create_dir_all(&self.folder).and_then(|()| fs::copy(path, &copy));
        let is_copied = !path.starts_with(&self.fixtures) && keep().is_ok();
        let path = if is_copied { copy } else { path.into() };
        self.panels.push(Panel { heading, path, spot: spot.cloned() });
        self
    }
}
