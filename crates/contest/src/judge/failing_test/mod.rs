//! Finds the failing test in an input that has many tests, and marks the part of each of the case's
//! files that belongs to it. It makes no claim unless it is sure.

mod search;
#[cfg(test)]
mod styles;
mod text;

pub use search::FailingTest;

use super::case_files::translate_stderr;
use super::panic::{panic_in, without_panic};
use super::{CaseFiles, Content, Failure, FilePart, Judge, Verdict};
use crate::build::Solution;
use crate::process::{Exit, Runner};
use search::{Prefixes, Run};
use std::time::{Duration, Instant};
use std::{fs, ops::Range};
use text::{IndexedText, MAX_FILE_SIZE};

/// The time limit for the whole search.
const SEARCH_TIMEOUT: Duration = Duration::from_secs(1);
/// The time limit for one run of the solution.
const RUN_TIMEOUT: Duration = Duration::from_millis(150);

impl Failure {
    /// Looks for the failing test, and marks the part of each file that belongs to it. If the test
    /// is not found, returns `None` and changes nothing.
    pub fn find_failing_test(&mut self, judge: &Judge, solution: &Solution) -> Option<()> {
        let files = &mut self.case_files;
        let output = files.text(Content::Output)?;
        let wrong = match self.verdict {
            Verdict::WrongAnswer => {
                let answer = files.text(Content::Expected)?;
                let offset = |content| Some(files.panel(content)?.mark?.offset as usize);
                let offsets = [offset(Content::Expected)?, offset(Content::Output)?];
                Some((contest_text::wrong_line(&answer.bytes, &output.bytes, offsets)?, answer))
            }
            Verdict::RuntimeError => None,
            _ => return None,
        };
        let mut prefixes = prefixes_of(judge, solution, files)?;
        let test = prefixes.find(&output.bytes, wrong.as_ref().map(|(line, _)| line.in_output))?;
        let runs = BoundaryRuns::new(&mut prefixes, &test)?;

        let mut printed = runs.output_lines(&output)?;
        if let Some((line, answer)) = wrong {
            let bytes = output.byte_range(&printed);
            let expected =
                contest_text::answer_lines(&answer.bytes, &output.bytes, bytes, line.in_answer)?;
            files.mark_part(Content::Expected, expected, 0);
        } else {
            printed.end = output.line_count();
        }
        files.mark_part(Content::Input, test.input.clone(), 0);
        files.mark_part(Content::Output, printed, 0);
        files.mark_debug_part(Content::Stderr, &runs, |run| &run.stderr);
        self.failing_test = Some(test);
        Some(())
    }

    /// Marks the parts of the local build's output that belong to the failing test, if that has been
    /// found.
    pub(super) fn mark_local_parts(&mut self, judge: &Judge, local: &Solution) -> Option<()> {
        let test = self.failing_test.as_ref()?;
        let files = &mut self.case_files;
        let runs = BoundaryRuns::new(&mut prefixes_of(judge, local, files)?, test)?;
        files.mark_debug_part(Content::LocalOutput, &runs, |run| &run.stdout);
        files.mark_debug_part(Content::LocalStderr, &runs, |run| &run.stderr)
    }
}

/// Prepares to run a solution on prefixes of a case's input, for at most `SEARCH_TIMEOUT`.
fn prefixes_of<'a>(
    judge: &Judge,
    solution: &'a Solution,
    files: &CaseFiles,
) -> Option<Prefixes<'a>> {
    // The last run must start early enough to end within the timeout.
    let deadline = Instant::now() + SEARCH_TIMEOUT - RUN_TIMEOUT;
    let mut judge = judge.clone();
    judge.exact_memory = false;
    judge.limits.time = RUN_TIMEOUT;
    judge.limits.idle = RUN_TIMEOUT;
    judge.limits.output = MAX_FILE_SIZE;
    let mut runner = Runner::start().ok()?;
    let run = move |input: &[u8]| {
        if Instant::now() > deadline {
            return None;
        }
        let file = runner.scratch().join("first-lines");
        fs::write(&file, input).ok()?;
        let report = runner
            .run(&judge.job(&solution.program, &file))
            .ok()
            .filter(|report| report.breach.is_none())?;
        let panic = panic_in(&report, solution);
        translate_stderr(&report.stderr, solution);
        let stdout = IndexedText::read(&report.stdout)?;
        Some(Run { stdout, stderr: IndexedText::read(&report.stderr)?, exit: report.exit, panic })
    };
    Some(Prefixes::new(&files.text(Content::Input)?.bytes, run))
}

/// The runs on the input before the failing test, on the input up to its end, and on all of it.
struct BoundaryRuns {
    /// `None` for the first test, to which everything belongs that is printed before any input is read.
    before: Option<Run>,
    after: Run,
    whole: Run,
}

impl BoundaryRuns {
    fn new(prefixes: &mut Prefixes, test: &FailingTest) -> Option<BoundaryRuns> {
        let Range { start, end } = test.input;
        Some(BoundaryRuns {
            before: if start == 0 { None } else { Some(prefixes.run(start, test.ending)?) },
            after: prefixes.run(end, test.ending)?,
            whole: prefixes.run_whole()?,
        })
    }

    /// The test's lines in a stream. `count` says how many lines of that stream a run has printed.
    fn lines_between(&self, count: impl Fn(&Run) -> usize) -> Range<usize> {
        let start = self.before.as_ref().map_or(0, &count);
        start..count(&self.after).max(start)
    }

    /// The test's lines in the judged output. `None` if a run has printed something else.
    fn output_lines(&self, output: &IndexedText) -> Option<Range<usize>> {
        let mut runs = self.before.iter().chain([&self.after]);
        let agrees = runs.all(|run| output.bytes.starts_with(&run.stdout.bytes));
        agrees.then(|| self.lines_between(|run| output.common_lines(&run.stdout.bytes)))
    }

    fn crashes_in_the_test(&self) -> bool {
        let BoundaryRuns { after, whole, .. } = self;
        whole.exit != Exit::Code(0) && (&after.exit, &after.panic) == (&whole.exit, &whole.panic)
    }
}

impl CaseFiles {
    fn text(&self, content: Content) -> Option<IndexedText> {
        IndexedText::read(&self.panel(content)?.path)
    }

    /// Marks the failing test's lines in a file of debug output, which came from this stream.
    fn mark_debug_part(
        &mut self,
        content: Content,
        runs: &BoundaryRuns,
        stream: fn(&Run) -> &IndexedText,
    ) -> Option<()> {
        let saved = self.text(content)?;
        let count_before_panic = |text: &IndexedText| text.common_lines(without_panic(&text.bytes));
        let whole = stream(&runs.whole);
        // Debug output may differ from run to run, as a `HashMap`'s does, so its lines are counted and
        // not compared. That needs an error message that we can tell from it, which only a panic is.
        let can_count = |run: &Run| run.exit == Exit::Code(0) || run.panic.is_some();
        let mut lines = if runs.before.iter().chain([&runs.after]).all(can_count) {
            let is_as_long = count_before_panic(whole) == count_before_panic(&saved);
            is_as_long.then(|| runs.lines_between(|run| count_before_panic(stream(run))))?
        } else {
            let is_the_same = whole.bytes == saved.bytes;
            is_the_same.then(|| runs.lines_between(|run| saved.common_lines(&stream(run).bytes)))?
        };
        if runs.crashes_in_the_test() {
            lines.end = saved.line_count().max(lines.start);
            // A panic's message starts with a blank line.
            lines.start += usize::from(saved.is_blank(lines.start));
        }
        // A heading that is printed before a test is read counts for the test before, so show context.
        let context = usize::from(!lines.is_empty());
        self.mark_part(content, lines, context)
    }

    /// Marks these lines of a file as the failing test's, to be shown with `context` lines on each side.
    fn mark_part(&mut self, content: Content, lines: Range<usize>, context: usize) -> Option<()> {
        let text = self.text(content)?;
        let first = lines.start.saturating_sub(context);
        let shown_lines =
            if text.is_blank(first) { lines.start } else { first }..lines.end + context;
        let Range { start, end } = text.byte_range(&shown_lines);
        let panel = self.panels.iter_mut().find(|panel| panel.content == content)?;
        panel.part = Some(FilePart { lines, shown_lines, shown_bytes: start as u64..end as u64 });
        Some(())
    }
}
