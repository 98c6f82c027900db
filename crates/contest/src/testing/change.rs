//! What a snapshot test found, and how the tests pass it on to `diff` and `accept`.

use crate::judge::Verdict;
use anyhow::Result;
use console::style;
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};
use std::{env, fmt, fs, io::Write};

/// Names a folder. The tests then leave their changes there, and do not fail on them.
pub const REPORT_TO: &str = "CONTEST_REPORT_TO";

#[derive(Deserialize, Serialize)]
pub struct Change {
    /// `None` if the test did not get as far as an output.
    pub verdict: Option<Verdict>,
    /// Why the output is rejected, or why there is none.
    pub reason: String,
    pub diff: String,
    /// Whether its test passes all the same.
    pub passes: bool,
}

impl Change {
    pub fn fault(error: anyhow::Error) -> Change {
        Change { verdict: None, reason: format!("{error:#}"), diff: String::new(), passes: false }
    }

    pub fn is_acceptable(&self) -> bool {
        self.verdict.is_some_and(|verdict| !verdict.is_rejection())
    }
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let verdict = self.verdict.map(|verdict| verdict.to_string());
        let heading = verdict.iter().chain([&self.reason]).filter(|part| !part.is_empty());
        write!(f, "{}", heading.format(", "))?;
        self.diff.lines().try_for_each(|line| match line.chars().next() {
            Some('-') => write!(f, "\n{}", style(line).red()),
            Some('+') => write!(f, "\n{}", style(line).green()),
            _ => write!(f, "\n{line}"),
        })
    }
}

/// A change, and where it is.
#[derive(Deserialize, Serialize)]
pub struct Report {
    pub problem: String,
    pub case: String,
    pub change: Change,
}

impl Report {
    pub fn folder() -> Option<PathBuf> {
        env::var_os(REPORT_TO).map(PathBuf::from)
    }

    pub fn leave_in(&self, folder: &Path) -> Result<()> {
        let (mut file, _) = tempfile::NamedTempFile::new_in(folder)?.keep()?;
        Ok(file.write_all(&serde_json::to_vec(self)?)?)
    }

    pub fn all_in(folder: &Path) -> Result<Vec<Report>> {
        let read = |entry: std::io::Result<fs::DirEntry>| {
            anyhow::Ok(serde_json::from_slice(&fs::read(entry?.path())?)?)
        };
        let mut reports: Vec<Report> = folder.read_dir()?.map(read).try_collect()?;
        reports.sort_by(|a, b| {
            a.problem.cmp(&b.problem).then(alphanumeric_sort::compare_str(&a.case, &b.case))
        });
        Ok(reports)
    }
}
