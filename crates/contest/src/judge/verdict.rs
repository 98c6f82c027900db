//! The verdict of one run, and the outcome that goes with it.

use super::{CaseFiles, Content};
use crate::excerpt;
use crate::process::Report;
use crate::workspace::Problem;
use console::{Color, style};
use contest_text::Difference;
use serde::{Deserialize, Serialize};
use std::{fmt, path::PathBuf};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize, Serialize)]
pub enum Verdict {
    Accepted,
    /// The run stayed within the limits, and there was nothing to check its output against.
    Unchecked,
    WrongAnswer,
    TimeLimit,
    MemoryLimit,
    OutputLimit,
    RuntimeError,
    CompileError,
}

impl Verdict {
    pub fn is_rejection(self) -> bool {
        self > Verdict::Unchecked
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (name, colour) = match self {
            Verdict::Accepted => ("AC", Color::Green),
            Verdict::Unchecked => ("unchecked", Color::Yellow),
            Verdict::WrongAnswer => ("WA", Color::Red),
            Verdict::TimeLimit => ("TLE", Color::Red),
            Verdict::MemoryLimit => ("MLE", Color::Red),
            Verdict::OutputLimit => ("OLE", Color::Red),
            Verdict::RuntimeError => ("RE", Color::Red),
            Verdict::CompileError => ("CE", Color::Red),
        };
        style(name).fg(colour).fmt(f)
    }
}

/// The result of judging one case. Its files last only until the runner's next run.
pub struct Outcome {
    pub verdict: Verdict,
    /// The reason for the verdict, in a few lines. It is empty for an accepted run.
    pub reason: String,
    pub input: PathBuf,
    pub answer: Option<PathBuf>,
    /// Where the output first differs from the answer, if they were compared.
    pub difference: Option<Difference>,
    pub report: Report,
}

impl Outcome {
    /// Copies the input, the answer, the output and stderr to a folder where they outlast the run.
    pub fn save_files(&self, problem: &Problem, case: &str) -> CaseFiles {
        let report = &self.report;
        let [expected, found] = match &self.difference {
            Some(spots) => spots.each_ref().map(Some),
            None => [None; 2],
        };
        let is_dialogue = crate::files::extension(&self.input) == "interaction";
        let input_content = if is_dialogue { Content::Sample } else { Content::Input };
        let mut saved = CaseFiles::of(problem, case).with(input_content, &self.input, None);
        if is_dialogue || report.interactor.is_some() {
            saved = saved.with(Content::Dialogue, &report.stdout, None);
        } else {
            if let Some(answer) = &self.answer {
                saved = saved.with(Content::Expected, answer, expected);
            }
            saved = saved.with(Content::Output, &report.stdout, found);
        }
        if self.wrote_to_stderr() {
            saved = saved.with(Content::Stderr, &report.stderr, None);
        }
        saved
    }

    pub fn wrote_to_stderr(&self) -> bool {
        excerpt::size(&self.report.stderr) > 0
    }
}
