//! Finds the input lines that cause a wrong output line or a crash. It needs no knowledge of the
//! input's format.
//!
//! A solution that is given only a prefix of its input should print the answers to the tests in that
//! prefix, and then fail to read on. So one binary search finds the shortest prefix that gives the
//! failure, which is where the test ends. Another finds the shortest prefix that gives all the output
//! before the failure, which is where the test starts.
//!
//! Some solutions do not fail at the cut, and answer a test that does not exist. So several endings
//! are tried after the prefix, and the search gives up at any sign of such an answer.

use super::text::IndexedText;
use crate::process::Exit;
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// What follows a prefix of the input. No one ending stops every way of reading.
#[derive(Clone, Copy, PartialEq, Deserialize, Serialize)]
pub enum Ending {
    /// This stops std's line readers, but `read_to_string` then fails before any test is answered.
    InvalidUtf8,
    /// This stops a solution that parses a number.
    Junk,
    /// This stops a solution that unwraps what it reads.
    EndOfFile,
}

impl Ending {
    fn bytes(self) -> &'static [u8] {
        match self {
            Ending::InvalidUtf8 => b"\xff\n",
            Ending::Junk => b"?x! #y\n?x! #y\n?x! #y\n",
            Ending::EndOfFile => b"",
        }
    }
}

/// What a program did with one input.
pub struct Run {
    pub stdout: IndexedText,
    pub stderr: IndexedText,
    pub exit: Exit,
    /// The location and the message of its panic.
    pub panic: Option<String>,
}

/// Runs a program on an input. `None` if it broke a limit, or if the time for the search is up.
type RunProgram<'a> = dyn FnMut(&[u8]) -> Option<Run> + 'a;

/// Runs one program on prefixes of an input.
pub struct Prefixes<'a> {
    input: IndexedText,
    program: Box<RunProgram<'a>>,
}

/// The location of the failing test. Lines are counted from 0.
#[derive(Clone, Deserialize, Serialize)]
pub struct FailingTest {
    /// The test's lines in the input.
    pub input: Range<usize>,
    /// The first wrong line of the output. `None` if the failure is a runtime error.
    pub wrong_line: Option<usize>,
    /// The ending that stops the solution.
    pub(super) ending: Ending,
}

/// The failure to reproduce.
struct Target<'a> {
    /// The run on the whole input.
    whole: &'a Run,
    wrong_line: Option<usize>,
}

impl Target<'_> {
    /// How many lines of the whole output this run reproduces.
    fn printed(&self, run: &Run) -> usize {
        self.whole.stdout.common_lines(&run.stdout.bytes)
    }

    fn is_reproduced_by(&self, run: &Run) -> bool {
        match self.wrong_line {
            Some(line) => self.printed(run) > line,
            None => {
                (&run.exit, &run.panic) == (&self.whole.exit, &self.whole.panic)
                    && run.stdout.bytes == self.whole.stdout.bytes
            }
        }
    }
}

impl<'a> Prefixes<'a> {
    pub fn new(input: &[u8], program: impl FnMut(&[u8]) -> Option<Run> + 'a) -> Prefixes<'a> {
        // Drop the blank lines at the end, and end the last line, so that an ending starts a new one.
        let mut input = input.trim_ascii_end().to_vec();
        input.push(b'\n');
        Prefixes { input: IndexedText::new(input), program: Box::new(program) }
    }

    /// Runs the program on the first `lines` lines, followed by `ending`.
    pub fn run(&mut self, lines: usize, ending: Ending) -> Option<Run> {
        (self.program)(&[&self.input.bytes[..self.input.start(lines)], ending.bytes()].concat())
    }

    pub fn run_whole(&mut self) -> Option<Run> {
        self.run(self.input.line_count(), Ending::EndOfFile)
    }

    /// Finds the test that prints `wrong_line` of `output` or, without one, the test that crashes.
    /// `output` is what the program printed when it was judged.
    pub fn find(&mut self, output: &[u8], wrong_line: Option<usize>) -> Option<FailingTest> {
        // Nothing can be concluded about a program that prints something else this time.
        let whole = self.run_whole().filter(|run| run.stdout.bytes == output)?;
        let target = &Target { whole: &whole, wrong_line };
        let all = self.input.line_count();
        let keeps_failure = |&ending: &Ending| {
            self.run(all, ending).is_some_and(|run| target.is_reproduced_by(&run))
        };
        let mut endings =
            [Ending::InvalidUtf8, Ending::Junk].into_iter().filter(keeps_failure).collect_vec();
        // A crash that depends on what follows the input is a failure to read, like that at any cut.
        if wrong_line.is_none() && (endings.is_empty() || whole.exit == Exit::Code(0)) {
            return None;
        }
        endings.push(Ending::EndOfFile);
        endings.iter().find_map(|&ending| {
            let input = self.bisect(target, ending, &endings)?;
            Some(FailingTest { input, wrong_line, ending })
        })
    }

    /// Searches with one ending, and checks the result with all of `endings`.
    fn bisect(
        &mut self,
        target: &Target,
        ending: Ending,
        endings: &[Ending],
    ) -> Option<Range<usize>> {
        let all = self.input.line_count();
        let whole = &target.whole.stdout;
        // A run that prints anything but the start of the whole output has made up a test, or is random.
        let mut run = |lines| {
            self.run(lines, ending).filter(|run| whole.bytes.starts_with(&run.stdout.bytes))
        };
        // So has one that prints all of it without the last line of the input.
        if target.wrong_line.is_some() && run(all - 1)?.stdout.bytes == whole.bytes {
            return None;
        }
        let end = shortest(all, |lines| Some(target.is_reproduced_by(&run(lines)?)))?;
        // The first line is usually the number of tests, and a crash after it may be in a made-up one.
        if target.wrong_line.is_none() && end == 1 {
            return None;
        }
        let earlier = target.printed(&run(end.checked_sub(1)?)?);
        let start = shortest(end - 1, |lines| Some(target.printed(&run(lines)?) >= earlier))?;
        // A made-up answer may equal the real one by chance, but hardly does so under every ending.
        for &other in endings {
            let before = self.run(start, other)?;
            let goes_on = other == ending && target.is_reproduced_by(&before);
            if goes_on
                || target.printed(&before) < earlier
                || !target.is_reproduced_by(&self.run(end, other)?)
            {
                return None;
            }
        }
        Some(start..end).filter(|lines| *lines != (0..all))
    }
}

/// Binary searches for the fewest lines that are enough. The caller knows that `most` lines are.
fn shortest(most: usize, mut is_enough: impl FnMut(usize) -> Option<bool>) -> Option<usize> {
    let mut low = 0;
    let mut high = most;
    while low < high {
        let middle = (low + high) / 2;
        if is_enough(middle)? {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    Some(high)
}
