//! What the judge says about one run.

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
    /// It ran within the limits, and there was nothing to check its output against.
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

pub struct Outcome {
    pub verdict: Verdict,
    /// Why, in a few lines; empty for an accepted run.
    pub reason: String,
    /// The input. This file and all the others last only until the runner's next run.
    pub input: PathBuf,
    pub answer: Option<PathBuf>,
    pub difference: Option<Difference>,
    pub report: Report,
}

impl Outcome {
    /// Copies the input, the answer, the output and stderr to a folder where they outlast the run.
    pub fn save_files(&self, problem: &Problem, case: &str) -> CaseFiles {
        let (mut show, report) = (CaseFiles::of(problem, case), &self.report);
        let [expected, found] = match &self.difference {
            Some(spots) => spots.each_ref().map(Some),
            None => [None; 2],
        };
        let is_dialogue = crate::files::extension(&self.input) == "interaction";
        show = show.with(
            if is_dialogue { Content::Sample } else { Content::Input },
            &self.input,
            None,
        );
        if is_dialogue || report.interactor.is_some() {
            show = show.with(Content::Dialogue, &report.stdout, None);
        } else {
            if let Some(answer) = &self.answer {
                show = show.with(Content::Expected, answer, expected);
            }
            show = show.with(Content::Output, &report.stdout, found);
        }
        if self.wrote_to_stderr() { show.with(Content::Stderr, &report.stderr, None) } else { show }
    }

    pub fn wrote_to_stderr(&self) -> bool {
        excerpt::size(&self.report.stderr) > 0
    }
}
