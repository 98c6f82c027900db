//! The saved files of a judged case, such as its input, output and stderr, for the report to show.

use crate::build::Solution;
use crate::excerpt;
use crate::workspace::Problem;
use contest_bundler::BUNDLE_FILE;
use contest_text::LocatedToken;
use serde::{Deserialize, Serialize};
use std::fs::{self, File, TryLockError};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

/// Bundle locations are translated only in this many bytes at the end of stderr.
const TRANSLATED_BYTES: u64 = 1 << 20;

/// The folder in which this process saves files, and the lock that keeps other commands out of it.
static FOLDER: OnceLock<(PathBuf, Option<File>)> = OnceLock::new();

/// Takes the first numbered folder that no running command has, and keeps it until this process ends.
/// So a command in another terminal cannot replace the files that this one shows.
pub fn claim_folder(target: &Path) -> &'static Path {
    let all = target.join("contest/failures");
    let claim = |number: u32| {
        let folder = all.join(number.to_string());
        let lock = fs::create_dir_all(&all)
            .and_then(|()| File::create(folder.with_extension("lock")))
            .ok();
        // Any other error means that there are no locks here, so the folder is shared.
        let is_taken =
            matches!(lock.as_ref().map(File::try_lock), Some(Err(TryLockError::WouldBlock)));
        (!is_taken).then_some((folder, lock))
    };
    &FOLDER.get_or_init(|| (1..).find_map(claim).expect("there is a free number")).0
}

/// Uses a folder that the parent process has claimed.
pub fn share_folder(folder: PathBuf) {
    _ = FOLDER.set((folder, None));
}

#[derive(Clone, Deserialize, Serialize)]
pub struct CaseFiles {
    pub panels: Vec<Panel>,
    /// The problem's fixture folder. Files in it are permanent, so they are not copied.
    fixtures: PathBuf,
    /// A run's files last only until the next run, so they are copied to this folder.
    folder: PathBuf,
}

/// One file of a case, which the report shows under its own heading.
#[derive(Clone, Deserialize, Serialize)]
pub struct Panel {
    pub content: Content,
    pub path: PathBuf,
    pub mark: Option<Mark>,
    /// The part of the file that belongs to the failing test, if that has been found.
    pub part: Option<FilePart>,
}

/// The part of a file that belongs to the failing test. Lines are counted from 0.
#[derive(Clone, Deserialize, Serialize)]
pub struct FilePart {
    pub lines: Range<usize>,
    /// The lines to show, which may have a line of context on each side.
    pub shown_lines: Range<usize>,
    pub shown_bytes: Range<u64>,
}

/// What a panel's file contains.
#[derive(Clone, Copy, PartialEq, Deserialize, Serialize)]
pub enum Content {
    Input,
    /// A dialogue from the fixtures, which takes the place of an input.
    Sample,
    Expected,
    Output,
    /// What the solution and the interactor said to each other in this run.
    Dialogue,
    Stderr,
    LocalOutput,
    LocalStderr,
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
            Content::LocalOutput => "local output",
            Content::LocalStderr => "local stderr",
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
    /// An empty set of files for the case with this name.
    pub fn of(problem: &Problem, case: &str) -> CaseFiles {
        let folder = claim_folder(&problem.workspace.target).join(problem.name());
        CaseFiles {
            panels: Vec::new(),
            fixtures: problem.fixture_folder(),
            folder: folder.join(case),
        }
    }

    /// Deletes the files that earlier runs saved for this case.
    pub fn clear(&self) {
        _ = fs::remove_dir_all(&self.folder);
    }

    /// Adds a file, and copies it unless it is a fixture. If the copy fails, the original path is
    /// used. `spot` is the token to mark as the first difference.
    pub fn with(mut self, content: Content, path: &Path, spot: Option<&LocatedToken>) -> CaseFiles {
        let copy = self.folder.join(content.name().replace(' ', "-")).with_extension("txt");
        let save = || fs::create_dir_all(&self.folder).and_then(|()| fs::copy(path, &copy));
        let is_copied = !path.starts_with(&self.fixtures) && save().is_ok();
        let path = if is_copied { copy } else { path.into() };
        let mark = spot.map(|spot| Mark {
            line: spot.line,
            offset: spot.offset,
            length: spot.token.len(),
        });
        self.panels.push(Panel { content, path, mark, part: None });
        self
    }

    pub fn panel(&self, content: Content) -> Option<&Panel> {
        self.panels.iter().find(|panel| panel.content == content)
    }
}

/// Rewrites a run's stderr file, replacing each bundle location with the one in the user's files.
pub fn translate_stderr(stderr: &Path, solution: &Solution) {
    let rewrite = || {
        let start = SeekFrom::Start(excerpt::size(stderr).saturating_sub(TRANSLATED_BYTES));
        let mut file = File::options().read(true).write(true).open(stderr)?;
        let unchanged_length = file.seek(start)?;
        let mut end = Vec::new();
        file.read_to_end(&mut end)?;
        let end = String::from_utf8_lossy(&end);
        if end.contains(BUNDLE_FILE) {
            file.set_len(unchanged_length)?;
            file.seek(start)?;
            file.write_all(solution.translate(&end).as_bytes())?;
        }
        io::Result::Ok(())
    };
    // An error is ignored, since the untranslated text is still useful.
    _ = rewrite();
}
