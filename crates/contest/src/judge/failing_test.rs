//! Finds the stretch of the input that belongs to a wrong line or to a panic, with no knowledge of its
//! format.
//!
//! A solution that is given only the first lines of its input prints the answers to the tests in
//! those lines, and then fails to read on. So one bisection finds the fewest lines that give the
//! failure, and another the fewest that give all that was printed before it.

use super::panic::panic_in;
use super::{CaseFiles, Content, Failure, FilePart, Judge, Mark, Verdict};
use crate::build::Solution;
use crate::excerpt;
use crate::process::{Exit, Program, Runner};
use serde::{Deserialize, Serialize};
use std::time::{Duration, Instant};
use std::{fs, ops::Range, path::Path};

/// The time for the whole search, and for one of its runs.
const SEARCH_TIMEOUT: Duration = Duration::from_secs(1);
const RUN_TIMEOUT: Duration = Duration::from_millis(150);
/// A larger file could not be searched in that time.
const MAX_FILE_SIZE: u64 = 8 << 20;

/// Lines, counted from 0.
#[derive(Clone, Deserialize, Serialize)]
pub struct FailingTest {
    pub input: Range<usize>,
    /// The first wrong line of the output, unless the run has failed.
    pub wrong_line: Option<usize>,
}

struct IndexedText {
    bytes: Vec<u8>,
    /// Where each line ends.
    line_ends: Vec<usize>,
}

impl IndexedText {
    fn read(file: &Path) -> Option<IndexedText> {
        if excerpt::size(file) > MAX_FILE_SIZE {
            return None;
        }
        let bytes = fs::read(file).ok()?;
        Some(IndexedText { line_ends: contest_text::line_ends(&bytes), bytes })
    }

    /// Where this line starts, or else the end.
    fn start(&self, line: usize) -> usize {
        self.line_ends[..line.min(self.line_ends.len())].last().copied().unwrap_or(0)
    }

    /// How many of its first lines the other text has too.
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

/// Runs of one program on the first lines of an input.
struct PrefixRunner<'a> {
    judge: Judge,
    solution: &'a Solution,
    program: &'a Program,
    runner: Runner,
    input: IndexedText,
    deadline: Instant,
}

struct PrefixRun {
    stdout: IndexedText,
    stderr: IndexedText,
    /// How it has ended, and at which panic.
    ending: (Exit, Option<String>),
}

impl<'a> PrefixRunner<'a> {
    fn new(
        judge: &Judge,
        solution: &'a Solution,
        program: &'a Program,
        case_files: &CaseFiles,
    ) -> Option<PrefixRunner<'a>> {
        let (mut judge, deadline) = (judge.clone(), Instant::now() + SEARCH_TIMEOUT - RUN_TIMEOUT);
        (judge.limits.time, judge.limits.idle, judge.exact_memory) =
            (RUN_TIMEOUT, RUN_TIMEOUT, false);
        judge.limits.output = MAX_FILE_SIZE;
        let mut input = IndexedText::read(&case_files.panel(Content::Input)?.path)?;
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

    /// `None` once the time is up.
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

    /// The fewest lines that are enough, if `most` are.
    fn shortest_prefix(
        &mut self,
        most: usize,
        is_enough: impl Fn(&PrefixRun) -> bool,
    ) -> Option<usize> {
        let (mut low, mut high) = (0, most);
        while low < high {
            let middle = (low + high) / 2;
            match is_enough(&self.run(middle)?) {
                true => high = middle,
                false => low = middle + 1,
            }
        }
        Some(high)
    }

    /// The lines of stdout and of stderr that these lines of the input add.
    fn lines_printed_for(
        &mut self,
        whole: &PrefixRun,
        input: &Range<usize>,
    ) -> Option<[Range<usize>; 2]> {
        let (before, after) = (self.run(input.start)?, self.run(input.end)?);
        let lines_printed_for = |of: fn(&PrefixRun) -> &IndexedText| {
            // What is printed before any input is read belongs to the first stretch.
            let start =
                if input.start == 0 { 0 } else { of(whole).common_lines(&of(&before).bytes) };
            let has_failed = after.ending == whole.ending && whole.ending.0 != Exit::Code(0);
            let end = if has_failed {
                of(whole).line_ends.len()
            } else {
                of(whole).common_lines(&of(&after).bytes)
            };
            start..end.max(start)
        };
        Some([lines_printed_for(|it| &it.stdout), lines_printed_for(|it| &it.stderr)])
    }
}

impl Failure {
    /// Looks for the stretch, and marks the part of each file that belongs to it. Returns `None`, and
    /// changes nothing, if it finds none.
    pub fn find_failing_test(&mut self, judge: &Judge, solution: &Solution) -> Option<()> {
        let output = IndexedText::read(&self.case_files.panel(Content::Output)?.path)?;
        let wrong = match self.verdict {
            Verdict::WrongAnswer => Some(wrong_lines(&self.case_files, &output)?),
            Verdict::RuntimeError => None,
            _ => return None,
        };
        let mut prefixes = PrefixRunner::new(judge, solution, &solution.program, &self.case_files)?;
        let all = prefixes.input.line_ends.len();
        let whole = prefixes.run(all)?;
        let printed = |run: &PrefixRun| output.common_lines(&run.stdout.bytes);
        let fails = |run: &PrefixRun| match wrong {
            Some([_, line]) => printed(run) > line,
            None => run.ending == whole.ending && printed(run) == output.line_ends.len(),
        };
        if !fails(&whole) {
            return None;
        }
        let end = prefixes.shortest_prefix(all, fails)?;
        let earlier = printed(&prefixes.run(end.checked_sub(1)?)?);
        let input = prefixes.shortest_prefix(end - 1, |run| printed(run) >= earlier)?..end;
        if input == (0..all) {
            return None;
        }

        let [stdout, stderr] = prefixes.lines_printed_for(&whole, &input)?;
        if let Some([expected, found]) = wrong {
            let first = (expected + stdout.start).saturating_sub(found);
            self.case_files.mark_part(Content::Expected, first..first + stdout.len());
        }
        self.case_files.mark_part(Content::Input, input.clone());
        self.case_files.mark_part(Content::Output, stdout);
        self.case_files.mark_part(Content::Stderr, stderr);
        self.failing_test = Some(FailingTest { input, wrong_line: wrong.map(|[_, line]| line) });
        Some(())
    }

    /// Marks what this debug build prints for the stretch that has been found.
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
    /// The part is widened to hold the file's mark.
    fn mark_part(&mut self, content: Content, mut lines: Range<usize>) {
        let Some(panel) = self.panels.iter_mut().find(|it| it.content == content) else { return };
        if let Some(line) = panel.mark.map(|mark| mark.line as usize) {
            lines = lines.start.min(line)..lines.end.max(line + 1);
        }
        panel.part = IndexedText::read(&panel.path).map(|text| text.part(lines));
    }
}

/// The first line that differs, in the answer and in the output.
fn wrong_lines(case_files: &CaseFiles, output: &IndexedText) -> Option<[usize; 2]> {
    let answer = case_files.panel(Content::Expected)?;
    let (expected, found) = (answer.mark?, case_files.panel(Content::Output)?.mark?);
    let (first, second) = (expected.line as usize, found.line as usize);
    // A token that starts a line on one side only shows that the line before it is too short there.
    match (
        IndexedText::read(&answer.path)?.is_first_on_its_line(expected),
        output.is_first_on_its_line(found),
    ) {
        (true, false) => Some([first.checked_sub(1)?, second]),
        (false, true) => Some([first, second.checked_sub(1)?]),
        _ => Some([first, second]),
    }
}
