//! The files that show what happened on a case.

use crate::build::Solution;
use crate::excerpt;
use crate::workspace::Problem;
use contest_bundler::BUNDLE_FILE;
use contest_text::Spot;
use serde::{Deserialize, Serialize};
use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

/// Places in a bundle are translated in this many bytes at the end of stderr.
const TRANSLATED_BYTES: u64 = 1 << 20;

#[derive(Clone, Deserialize, Serialize)]
pub struct CaseFiles {
    pub panels: Vec<Panel>,
    fixtures: PathBuf,
    /// A run's files last only until the next run, so they are copied to this folder.
    folder: PathBuf,
}

#[derive(Clone, Deserialize, Serialize)]
pub struct Panel {
    pub content: Content,
    pub path: PathBuf,
    pub mark: Option<Mark>,
    /// What belongs to the failure, if that has been found out.
    pub part: Option<FilePart>,
}

/// Some lines of a file, counted from 0, and their bytes.
#[derive(Clone, Deserialize, Serialize)]
pub struct FilePart {
    pub lines: Range<usize>,
    pub bytes: Range<u64>,
}

#[derive(Clone, Copy, PartialEq, Deserialize, Serialize)]
pub enum Content {
    Input,
    Sample,
    Expected,
    Output,
    Dialogue,
    Stderr,
    DebugOutput,
    DebugStderr,
}

impl Content {
    pub fn name(self) -> &'static str {
        match self {
            Content::Input => "input",
            Content::Sample => "sample",
            Content::Expected => "expected",
            Content::Output => "output",
            Content::Dialogue => "dialogue",
            Content::Stderr => "stderr",
            Content::DebugOutput => "debug output",
            Content::DebugStderr => "debug stderr",
        }
    }
}

/// The token at which an output and its answer first differ. At the end of a file it is empty.
#[derive(Clone, Copy, Deserialize, Serialize)]
pub struct Mark {
    /// Counted from 0.
    pub line: u64,
    pub offset: u64,
    pub length: usize,
}

impl CaseFiles {
    pub fn of(problem: &Problem, case: &str) -> CaseFiles {
        let folder = problem.workspace.target.join("contest/failures").join(problem.name());
        CaseFiles {
            panels: Vec::new(),
            fixtures: problem.fixture_folder(),
            folder: folder.join(case),
        }
    }

    /// Deletes what earlier runs kept.
    pub fn clear(&self) {
        _ = fs::remove_dir_all(&self.folder);
    }

    pub fn with(mut self, content: Content, path: &Path, spot: Option<&Spot>) -> CaseFiles {
        let copy = self.folder.join(content.name().replace(' ', "-")).with_extension("txt");
        let keep = || fs::create_dir_all(&self.folder).and_then(|()| fs::copy(path, &copy));
        let is_copied = !path.starts_with(&self.fixtures) && keep().is_ok();
        let path = if is_copied { copy } else { path.into() };
        let mark = spot.map(|it| Mark { line: it.line, offset: it.offset, length: it.token.len() });
        self.panels.push(Panel { content, path, mark, part: None });
        self
    }

    pub fn panel(&self, content: Content) -> Option<&Panel> {
        self.panels.iter().find(|panel| panel.content == content)
    }
}

/// Replaces each place in the bundle that a run's stderr names by the one in the user's files.
pub fn translate(stderr: &Path, solution: &Solution) {
    let rewrite = || {
        let start = SeekFrom::Start(excerpt::size(stderr).saturating_sub(TRANSLATED_BYTES));
        let mut file = File::options().read(true).write(true).open(stderr)?;
        let (kept, mut end) = (file.seek(start)?, Vec::new());
        file.read_to_end(&mut end)?;
        let end = String::from_utf8_lossy(&end);
        if end.contains(BUNDLE_FILE) {
            file.set_len(kept)?;
            file.seek(start)?;
            file.write_all(solution.translate(&end).as_bytes())?;
        }
        io::Result::Ok(())
    };
    // The text is still of use as it was.
    _ = rewrite();
}
