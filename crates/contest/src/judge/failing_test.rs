//! Finds the stretch of the input that belongs to a wrong line or to a panic, with no knowledge of its
//! format.
//!
//! A solution that is given only the first lines of its input prints the answers to the tests in
//! those lines, and then fails to read on. So one bisection finds the fewest lines that give the
//! failure, and another the fewest that give all that was printed before it.

use super::panic::panic_in;
use super::{CaseFiles, Content, Failure, Judge, Mark, Part, Verdict};
use crate::build::Solution;
use crate::excerpt;
use crate::process::{Exit, Program, Runner};
use serde::{Deserialize, Serialize};
use std::time::{Duration, Instant};
use std::{fs, ops::Range, path::Path};

/// The time for the whole search, and for one of its runs.
const PATIENCE: Duration = Duration::from_secs(1);
const ONE_RUN: Duration = Duration::from_millis(150);
/// A larger file could not be searched in that time.
const LARGEST_FILE: u64 = 8 << 20;

/// Lines, counted from 0.
#[derive(Clone, Deserialize, Serialize)]
pub struct FailingTest {
    pub input: Range<usize>,
    /// The first wrong line of the output, unless the run has failed.
    pub wrong_line: Option<usize>,
}

struct Text {
    bytes: Vec<u8>,
    /// Where each line ends.
    ends: Vec<usize>,
}

impl Text {
    fn read(file: &Path) -> Option<Text> {
        if excerpt::size(file) > LARGEST_FILE {
            return None;
        }
        let bytes = fs::read(file).ok()?;
        Some(Text { ends: contest_text::line_ends(&bytes), bytes })
    }

    /// Where this line starts, or else the end.
    fn start(&self, line: usize) -> usize {
        self.ends[..line.min(self.ends.len())].last().copied().unwrap_or(0)
    }

    /// How many of its first lines the other text has too.
    fn lines_in(&self, other: &[u8]) -> usize {
        self.ends.partition_point(|&end| other.starts_with(&self.bytes[..end]))
    }

    fn part(&self, lines: Range<usize>) -> Part {
        Part { bytes: self.start(lines.start) as u64..self.start(lines.end) as u64, lines }
    }

    fn is_first_on_its_line(&self, mark: Mark) -> bool {
        let before = self.bytes.get(self.start(mark.line as usize)..mark.offset as usize);
        before.is_some_and(|bytes| bytes.trim_ascii().is_empty())
    }
}

/// Runs of one program on the first lines of an input.
struct Trials<'a> {
    judge: Judge,
    solution: &'a Solution,
    program: &'a Program,
    runner: Runner,
    input: Text,
    deadline: Instant,
}

struct Trial {
    stdout: Text,
    stderr: Text,
    /// How it has ended, and at which panic.
    ending: (Exit, Option<String>),
}

impl<'a> Trials<'a> {
    fn new(
        judge: &Judge,
        solution: &'a Solution,
        program: &'a Program,
        case_files: &CaseFiles,
    ) -> Option<Trials<'a>> {
        let (mut judge, deadline) = (judge.clone(), Instant::now() + PATIENCE - ONE_RUN);
        (judge.limits.time, judge.limits.idle, judge.exact_memory) = (ONE_RUN, ONE_RUN, false);
        judge.limits.output = LARGEST_FILE;
        let mut input = Text::read(&case_files.panel(Content::Input)?.path)?;
        let last_word = input.bytes.trim_ascii_end().len();
        input.ends.truncate(input.ends.partition_point(|&end| end < last_word) + 1);
        Some(Trials { judge, solution, program, runner: Runner::start().ok()?, input, deadline })
    }

    /// `None` once the time is up.
    fn run(&mut self, lines: usize) -> Option<Trial> {
        if Instant::now() > self.deadline {
            return None;
        }
        let file = self.runner.scratch().join("first-lines");
        fs::write(&file, &self.input.bytes[..self.input.start(lines)]).ok()?;
        let report = self.runner.run(&self.judge.job(self.program, &file)).ok()?;
        Some(Trial {
            stdout: Text::read(&report.stdout)?,
            stderr: Text::read(&report.stderr)?,
            ending: (report.exit.clone(), panic_in(&report, self.solution)),
        })
    }

    /// The fewest lines that are enough, if `most` are.
    fn fewest(&mut self, most: usize, is_enough: impl Fn(&Trial) -> bool) -> Option<usize> {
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
    fn gain(&mut self, whole: &Trial, input: &Range<usize>) -> Option<[Range<usize>; 2]> {
        let (before, after) = (self.run(input.start)?, self.run(input.end)?);
        let gain = |of: fn(&Trial) -> &Text| {
            // What is printed before any input is read belongs to the first stretch.
            let start = if input.start == 0 { 0 } else { of(whole).lines_in(&of(&before).bytes) };
            let has_failed = after.ending == whole.ending && whole.ending.0 != Exit::Code(0);
            let end = if has_failed {
                of(whole).ends.len()
            } else {
                of(whole).lines_in(&of(&after).bytes)
            };
            start..end.max(start)
        };
        Some([gain(|it| &it.stdout), gain(|it| &it.stderr)])
    }
}

impl Failure {
    /// Looks for the stretch, and marks the part of each file that belongs to it. Returns `None`, and
    /// changes nothing, if it finds none.
    pub fn find_failing_test(&mut self, judge: &Judge, solution: &Solution) -> Option<()> {
        let output = Text::read(&self.case_files.panel(Content::Output)?.path)?;
        let wrong = match self.verdict {
            Verdict::WrongAnswer => Some(wrong_lines(&self.case_files, &output)?),
            Verdict::RuntimeError => None,
            _ => return None,
        };
        let mut trials = Trials::new(judge, solution, &solution.program, &self.case_files)?;
        let all = trials.input.ends.len();
        let whole = trials.run(all)?;
        let printed = |trial: &Trial| output.lines_in(&trial.stdout.bytes);
        let fails = |trial: &Trial| match wrong {
            Some([_, line]) => printed(trial) > line,
            None => trial.ending == whole.ending && printed(trial) == output.ends.len(),
        };
        if !fails(&whole) {
            return None;
        }
        let end = trials.fewest(all, fails)?;
        let earlier = printed(&trials.run(end.checked_sub(1)?)?);
        let input = trials.fewest(end - 1, |trial| printed(trial) >= earlier)?..end;
        if input == (0..all) {
            return None;
        }

        let [stdout, stderr] = trials.gain(&whole, &input)?;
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
        let mut trials = Trials::new(judge, solution, debug, &self.case_files)?;
        let whole = trials.run(trials.input.ends.len())?;
        let [stdout, stderr] = trials.gain(&whole, &input)?;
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
        panel.part = Text::read(&panel.path).map(|text| text.part(lines));
    }
}

/// The first line that differs, in the answer and in the output.
fn wrong_lines(case_files: &CaseFiles, output: &Text) -> Option<[usize; 2]> {
    let answer = case_files.panel(Content::Expected)?;
    let (expected, found) = (answer.mark?, case_files.panel(Content::Output)?.mark?);
    let (first, second) = (expected.line as usize, found.line as usize);
    // A token that starts a line on one side only shows that the line before it is too short there.
    match (
        Text::read(&answer.path)?.is_first_on_its_line(expected),
        output.is_first_on_its_line(found),
    ) {
        (true, false) => Some([first.checked_sub(1)?, second]),
        (false, true) => Some([first, second.checked_sub(1)?]),
        _ => Some([first, second]),
    }
}
