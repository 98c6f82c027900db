//! Finds the failing test in an input that has many tests: the input lines that cause a wrong
//! output line or a panic. It needs no knowledge of the input's format.
//!
//! A solution that is given only a prefix of its input prints the answers to the tests in that
//! prefix, and then fails to read on. So one binary search finds the shortest prefix that gives the
//! failure, which is where the test ends. Another finds the shortest prefix that gives all the
//! output before the failure, which is where the test starts.

use super::panic::panic_in;
use super::{CaseFiles, Content, Failure, FilePart, Judge, Mark, Verdict};
use crate::build::Solution;
use crate::excerpt;
use crate::process::{Exit, Program, Runner};
use serde::{Deserialize, Serialize};
use std::time::{Duration, Instant};
use std::{fs, ops::Range, path::Path};

/// The time limit for the whole search.
const SEARCH_TIMEOUT: Duration = Duration::from_secs(1);
/// The time limit for one run of the solution.
const RUN_TIMEOUT: Duration = Duration::from_millis(150);
/// A larger file could not be searched in that time.
const MAX_FILE_SIZE: u64 = 8 << 20;

/// The location of the failing test. Lines are counted from 0.
#[derive(Clone, Deserialize, Serialize)]
pub struct FailingTest {
    /// The test's lines in the input.
    pub input: Range<usize>,
    /// The first wrong line of the output. `None` if the failure is a runtime error.
    pub wrong_line: Option<usize>,
}

/// A file's content, indexed by line.
struct IndexedText {
    bytes: Vec<u8>,
    /// The byte offset at which each line ends.
    line_ends: Vec<usize>,
}

impl IndexedText {
    /// `None` if the file is too large or cannot be read.
    fn read(file: &Path) -> Option<IndexedText> {
        if excerpt::size(file) > MAX_FILE_SIZE {
            return None;
        }
        let bytes = fs::read(file).ok()?;
        Some(IndexedText { line_ends: contest_text::line_ends(&bytes), bytes })
    }

    /// The byte offset at which this line starts. For a line past the last, the end of the last
    /// line.
    fn start(&self, line: usize) -> usize {
        self.line_ends[..line.min(self.line_ends.len())].last().copied().unwrap_or(0)
    }

    /// How many lines at the start of this text are also at the start of `other`.
    fn common_lines(&self, other: &[u8]) -> usize {
        self.line_ends.partition_point(|&end| other.starts_with(&self.bytes[..end]))
    }

    fn part(&self, lines: Range<usize>) -> FilePart {
        FilePart { bytes: self.start(lines.start) as u64..self.start(lines.end) as u64, lines }
    }

    fn is_first_on_its_line(&self, mark: Mark) -> bool {
        let before = self.bytes.get(self.start(mark.line as usize)..mark.offset as usize);
        before.is_some_and(|bytes| bytes.trim_ascii().is_empty())
    }
}

/// Runs one program on prefixes of an input.
struct PrefixRunner<'a> {
    judge: Judge,
    solution: &'a Solution,
    program: &'a Program,
    runner: Runner,
    input: IndexedText,
    deadline: Instant,
}

/// The result of a run on a prefix of the input.
struct PrefixRun {
    stdout: IndexedText,
    stderr: IndexedText,
    /// The exit status, and the panic if there was one.
    ending: (Exit, Option<String>),
}

impl<'a> PrefixRunner<'a> {
    fn new(
        judge: &Judge,
        solution: &'a Solution,
        program: &'a Program,
        case_files: &CaseFiles,
    ) -> Option<PrefixRunner<'a>> {
        let mut judge = judge.clone();
        // The last run must start early enough to end within the timeout.
        let deadline = Instant::now() + SEARCH_TIMEOUT - RUN_TIMEOUT;
        judge.exact_memory = false;
        judge.limits.time = RUN_TIMEOUT;
        judge.limits.idle = RUN_TIMEOUT;
        judge.limits.output = MAX_FILE_SIZE;
        let mut input = IndexedText::read(&case_files.panel(Content::Input)?.path)?;
        // Ignore blank lines at the end of the input.
        let last_word = input.bytes.trim_ascii_end().len();
        input.line_ends.truncate(input.line_ends.partition_point(|&end| end < last_word) + 1);
        Some(PrefixRunner {
            judge,
            solution,
            program,
            runner: Runner::start().ok()?,
            input,
            deadline,
        })
    }

    /// Runs the program on the first `lines` lines. `None` if the time is up, or on an error.
    fn run(&mut self, lines: usize) -> Option<PrefixRun> {
        if Instant::now() > self.deadline {
            return None;
        }
        let file = self.runner.scratch().join("first-lines");
        fs::write(&file, &self.input.bytes[..self.input.start(lines)]).ok()?;
        let report = self.runner.run(&self.judge.job(self.program, &file)).ok()?;
        Some(PrefixRun {
            stdout: IndexedText::read(&report.stdout)?,
            stderr: IndexedText::read(&report.stderr)?,
            ending: (report.exit.clone(), panic_in(&report, self.solution)),
        })
    }

    /// Binary searches for the fewest input lines whose run satisfies `is_enough`. The caller knows
    /// that `most` lines do.
    fn shortest_prefix(
        &mut self,
        most: usize,
        is_enough: impl Fn(&PrefixRun) -> bool,
    ) -> Option<usize> {
        let mut low = 0;
        let mut high = most;
        while low < high {
            let middle = (low + high) / 2;
            if is_enough(&self.run(middle)?) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        Some(high)
    }

    /// The lines of stdout and of stderr that the program prints for these lines of the input.
    /// `whole` is its run on the whole input.
    fn lines_printed_for(
        &mut self,
        whole: &PrefixRun,
        input: &Range<usize>,
    ) -> Option<[Range<usize>; 2]> {
        let before = self.run(input.start)?;
        let after = self.run(input.end)?;
        let has_crashed = after.ending == whole.ending && whole.ending.0 != Exit::Code(0);
        let new_lines = |whole: &IndexedText, before: &IndexedText, after: &IndexedText| {
            // Output that is printed before any input is read belongs to the first test.
            let start = if input.start == 0 { 0 } else { whole.common_lines(&before.bytes) };
            let end =
                if has_crashed { whole.line_ends.len() } else { whole.common_lines(&after.bytes) };
            start..end.max(start)
        };
        Some([
            new_lines(&whole.stdout, &before.stdout, &after.stdout),
            new_lines(&whole.stderr, &before.stderr, &after.stderr),
        ])
    }
}

impl Failure {
    /// Looks for the failing test, and marks the part of each file that belongs to it. If the test
    /// is not found, returns `None` and changes nothing.
    pub fn find_failing_test(&mut self, judge: &Judge, solution: &Solution) -> Option<()> {
        let output = IndexedText::read(&self.case_files.panel(Content::Output)?.path)?;
        // For a wrong answer, the first differing line of the answer and of the output.
        let wrong = match self.verdict {
            Verdict::WrongAnswer => Some(wrong_lines(&self.case_files, &output)?),
            Verdict::RuntimeError => None,
            _ => return None,
        };
        let mut prefixes = PrefixRunner::new(judge, solution, &solution.program, &self.case_files)?;
        let all = prefixes.input.line_ends.len();
        let whole = prefixes.run(all)?;
        // How many lines of the original output a run reproduces.
        let printed = |run: &PrefixRun| output.common_lines(&run.stdout.bytes);
        let fails = |run: &PrefixRun| match wrong {
            Some([_, line]) => printed(run) > line,
            None => run.ending == whole.ending && printed(run) == output.line_ends.len(),
        };
        if !fails(&whole) {
            return None;
        }
        // The test ends with the first line that brings on the failure. It starts after the
        // shortest prefix that prints as much as all the lines before that one do.
        let end = prefixes.shortest_prefix(all, fails)?;
        let earlier = printed(&prefixes.run(end.checked_sub(1)?)?);
        let input = prefixes.shortest_prefix(end - 1, |run| printed(run) >= earlier)?..end;
        if input == (0..all) {
            return None;
        }

        let [stdout, stderr] = prefixes.lines_printed_for(&whole, &input)?;
        if let Some([expected, found]) = wrong {
            // The same test may be at different line numbers in the answer and the output.
            let first = (expected + stdout.start).saturating_sub(found);
            self.case_files.mark_part(Content::Expected, first..first + stdout.len());
        }
        self.case_files.mark_part(Content::Input, input.clone());
        self.case_files.mark_part(Content::Output, stdout);
        self.case_files.mark_part(Content::Stderr, stderr);
        self.failing_test = Some(FailingTest { input, wrong_line: wrong.map(|[_, line]| line) });
        Some(())
    }

    /// Marks the parts of the debug build's output that belong to the failing test, if that has
    /// been found.
    pub(super) fn mark_debug_parts(
        &mut self,
        judge: &Judge,
        solution: &Solution,
        debug: &Program,
    ) -> Option<()> {
        let input = self.failing_test.as_ref()?.input.clone();
        let mut prefixes = PrefixRunner::new(judge, solution, debug, &self.case_files)?;
        let whole = prefixes.run(prefixes.input.line_ends.len())?;
        let [stdout, stderr] = prefixes.lines_printed_for(&whole, &input)?;
        self.case_files.mark_part(Content::DebugOutput, stdout);
        self.case_files.mark_part(Content::DebugStderr, stderr);
        Some(())
    }
}

impl CaseFiles {
    /// Marks these lines of a file as the failing test's. The range is widened to include the first
    /// differing token.
    fn mark_part(&mut self, content: Content, mut lines: Range<usize>) {
        let Some(panel) = self.panels.iter_mut().find(|panel| panel.content == content) else {
            return;
        };
        if let Some(line) = panel.mark.map(|mark| mark.line as usize) {
            lines = lines.start.min(line)..lines.end.max(line + 1);
        }
        panel.part = IndexedText::read(&panel.path).map(|text| text.part(lines));
    }
}

/// The index of the first line that differs, in the answer and in the output.
fn wrong_lines(case_files: &CaseFiles, output: &IndexedText) -> Option<[usize; 2]> {
    let answer = case_files.panel(Content::Expected)?;
    let expected = answer.mark?;
    let found = case_files.panel(Content::Output)?.mark?;
    let answer_line = expected.line as usize;
    let output_line = found.line as usize;
    let starts_answer_line = IndexedText::read(&answer.path)?.is_first_on_its_line(expected);
    // If the differing token starts a line in only one file, then the previous line of that file
    // ended early, and is the first line that differs.
    match (starts_answer_line, output.is_first_on_its_line(found)) {
        (true, false) => Some([answer_line.checked_sub(1)?, output_line]),
        (false, true) => Some([answer_line, output_line.checked_sub(1)?]),
        _ => Some([answer_line, output_line]),
    }
}
