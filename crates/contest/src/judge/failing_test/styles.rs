//! A seeded test of the search. It plants one fault in solutions that read and print in many styles,
//! and checks that no claim is false. The solutions run in this process, and `None` stands for a panic.
//!
//! Each test of an input has a line with a count, and a line with that many items. The items are
//! numbers or words.

use super::search::{Prefixes, Run};
use super::text::IndexedText;
use crate::process::Exit;
use fastrand::Rng;
use itertools::{Itertools, iproduct};
use std::io::{BufRead, Read};
use std::ops::Range;

const TESTS: usize = 9;

/// How a solution reads. A lenient one gets an empty line or fewer items at the end of its input.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Reader {
    ReadLine,
    ReadLineIgnoringErrors,
    LinesUnwrap,
    LinesLenient,
    AllThenLinesLenient,
    AllThenTokensUnwrap,
    AllThenTokensTake,
    BytesThenTokensTake,
}

/// How a solution prints each test's answer.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Printer {
    OneLine,
    /// `NO`, or else `YES` and a second line.
    Construction,
    /// One value on each line, where the answer has them on one.
    Column,
    AllAtTheEnd,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Fault {
    /// Prints what an empty test would, which is the answer that fools a careless search.
    AnswerOfEmptyTest,
    OtherAnswer,
    EmptyLine,
    ExtraLine,
    Panic,
    /// Prints something else in each run.
    Random,
}

#[derive(Clone, Copy, Debug)]
struct Solution {
    reader: Reader,
    printer: Printer,
    parses_items: bool,
    /// The fault, and the index of the test that has it.
    fault: Option<(Fault, usize)>,
}

/// The lines or the tokens of an input as this reader sees them. `None` is an error that it unwraps.
fn pieces(reader: Reader, mut input: &[u8]) -> Vec<Option<String>> {
    let tokens = |text: &str| text.split_whitespace().map(|token| Some(token.into())).collect();
    let mut all = String::new();
    match reader {
        Reader::ReadLine | Reader::LinesUnwrap => input.lines().map(Result::ok).collect(),
        Reader::ReadLineIgnoringErrors => {
            input.lines().map(|line| Some(line.unwrap_or_default())).collect()
        }
        Reader::LinesLenient => input.lines().map_while(Result::ok).map(Some).collect(),
        Reader::BytesThenTokensTake => tokens(&String::from_utf8_lossy(input)),
        _ if input.read_to_string(&mut all).is_err() => vec![None],
        Reader::AllThenLinesLenient => all.lines().map(|line| Some(line.into())).collect(),
        _ => tokens(&all),
    }
}

impl Solution {
    /// Reads one test's items.
    fn read_test(self, pieces: &mut impl Iterator<Item = Option<String>>) -> Option<Vec<String>> {
        let items: Vec<String> = match self.reader {
            Reader::AllThenTokensUnwrap
            | Reader::AllThenTokensTake
            | Reader::BytesThenTokensTake => {
                let count = pieces.next()??.parse().ok()?;
                let items = pieces.take(count).collect::<Option<Vec<_>>>()?;
                (items.len() == count || self.reader != Reader::AllThenTokensUnwrap)
                    .then_some(items)?
            }
            _ => {
                let at_the_end = (self.reader != Reader::LinesUnwrap).then(String::new);
                let mut line = || pieces.next().unwrap_or(at_the_end.clone());
                // The line with the count is skipped.
                line()?;
                line()?.split_whitespace().map(String::from).collect()
            }
        };
        (!self.parses_items || items.iter().all(|item| item.parse::<u8>().is_ok())).then_some(items)
    }

    fn print(self, value: usize) -> String {
        match self.printer {
            Printer::Construction if value == 0 => "NO\n".into(),
            Printer::Construction => format!("YES\n{value} 0\n"),
            Printer::Column if self.fault.is_some() => format!("1\n{value}\n"),
            Printer::Column => format!("1 {value}\n"),
            Printer::OneLine | Printer::AllAtTheEnd => format!("{value}\n"),
        }
    }

    /// Adds the answer of each test to `answers`. The error is the panic's message.
    fn solve(
        self,
        input: &[u8],
        rng: &mut Rng,
        answers: &mut Vec<String>,
    ) -> Result<(), &'static str> {
        let mut pieces = pieces(self.reader, input).into_iter();
        let tests = pieces.next().flatten().and_then(|text| text.parse().ok()).ok_or("no count")?;
        for index in 0..tests {
            let items = self.read_test(&mut pieces).ok_or("no test")?;
            let value = items.concat().bytes().map(usize::from).sum::<usize>() % 3;
            answers.push(match self.fault.filter(|&(_, at)| at == index).map(|(fault, _)| fault) {
                None => self.print(value),
                Some(Fault::AnswerOfEmptyTest) => self.print(0),
                Some(Fault::OtherAnswer) => self.print((value + 1) % 3),
                Some(Fault::EmptyLine) => "\n".into(),
                Some(Fault::ExtraLine) => self.print(value).repeat(2),
                Some(Fault::Panic) => return Err("the fault"),
                Some(Fault::Random) => self.print(rng.usize(..3)),
            });
        }
        Ok(())
    }

    fn run(self, input: &[u8], rng: &mut Rng) -> Run {
        let mut answers = Vec::new();
        let panic = self.solve(input, rng, &mut answers).err().map(String::from);
        if panic.is_some() && self.printer == Printer::AllAtTheEnd {
            answers.clear();
        }
        Run {
            stdout: IndexedText::new(answers.concat().into()),
            stderr: IndexedText::new(Vec::new()),
            exit: Exit::Code(if panic.is_some() { 101 } else { 0 }),
            panic,
        }
    }
}

/// The offsets of the first tokens that differ. `None` if the texts have the same tokens.
fn first_difference(texts: [&str; 2]) -> Option<[usize; 2]> {
    let [mut expected, mut found] =
        texts.map(|text| text.split_whitespace().chain([&text[text.len()..]]));
    let (expected, found) =
        expected.by_ref().zip(&mut found).find(|(left, right)| left != right)?;
    Some(
        [(expected, texts[0]), (found, texts[1])]
            .map(|(token, text)| token.as_ptr().addr() - text.as_ptr().addr()),
    )
}

/// The input lines that the search blames, and the lines of the answer that it shows for them.
fn claim(
    solution: Solution,
    input: &str,
    answer: &str,
    rng: &mut Rng,
) -> Option<(Range<usize>, String)> {
    let judged = solution.run(input.as_bytes(), rng);
    let output = &judged.stdout;
    let mut prefixes = Prefixes::new(input.as_bytes(), |input| Some(solution.run(input, rng)));
    if judged.panic.is_some() {
        return Some((prefixes.find(&output.bytes, None)?.input, String::new()));
    }
    let offsets = first_difference([answer, str::from_utf8(&output.bytes).unwrap()])?;
    let wrong = contest_text::wrong_line(answer.as_bytes(), &output.bytes, offsets)?;
    let test = prefixes.find(&output.bytes, Some(wrong.in_output))?;
    let runs = super::BoundaryRuns::new(&mut prefixes, &test)?;
    let printed = output.byte_range(&runs.output_lines(output)?);
    let lines =
        contest_text::answer_lines(answer.as_bytes(), &output.bytes, printed, wrong.in_answer)?;
    Some((test.input, answer.split_inclusive('\n').take(lines.end).skip(lines.start).collect()))
}

#[test]
fn no_claim_is_false_in_any_style() {
    use {Fault::*, Printer::*, Reader::*};
    let readers = [
        ReadLine,
        ReadLineIgnoringErrors,
        LinesUnwrap,
        LinesLenient,
        AllThenLinesLenient,
        AllThenTokensUnwrap,
        AllThenTokensTake,
        BytesThenTokensTake,
    ];
    let printers = [OneLine, Construction, Column, AllAtTheEnd];
    let faults = [AnswerOfEmptyTest, OtherAnswer, EmptyLine, ExtraLine, Panic, Random];
    let rng = &mut Rng::with_seed(1);
    for (reader, printer, parses_items, fault, _) in
        iproduct!(readers, printers, [true, false], faults, 0..5)
    {
        let mut input = format!("{TESTS}\n");
        for _ in 0..TESTS {
            let count = rng.usize(1..4);
            let alphabet = if parses_items { '1'..='9' } else { 'a'..='z' };
            input +=
                &format!("{count}\n{}\n", (0..count).map(|_| rng.char(alphabet.clone())).join(" "));
        }
        let right = Solution { reader, printer, parses_items, fault: None };
        let mut answers = Vec::new();
        right.solve(input.as_bytes(), rng, &mut answers).unwrap();
        let faulty = rng.usize(..TESTS);
        let solution = Solution { fault: Some((fault, faulty)), ..right };
        let test_lines = 1 + 2 * faulty..3 + 2 * faulty;

        let claim = claim(solution, &input, &answers.concat(), rng);
        let context = format!("{solution:?} on {input:?} gave {claim:?}");
        let Some((lines, expected)) = claim else {
            // These styles stop at any cut, so a plain fault in them must be found.
            let is_strict = [ReadLine, LinesUnwrap, AllThenTokensUnwrap].contains(&reader);
            let is_plain = printer == OneLine && [OtherAnswer, EmptyLine, Panic].contains(&fault);
            assert!(!(is_strict && is_plain), "{context}");
            continue;
        };
        // The first test includes the line with the number of tests.
        let is_first = faulty == 0 || printer == AllAtTheEnd;
        let right_lines = if is_first { 0..test_lines.end } else { test_lines };
        // With `take`, any junk passes for a word, so the planted panic does not need the test's last line.
        let takes_words =
            [AllThenTokensTake, BytesThenTokensTake].contains(&reader) && !parses_items;
        let slack = usize::from(takes_words && fault == Panic);
        let is_near = |found: usize, right: usize| found <= right && right <= found + slack;
        assert!(
            is_near(lines.start, right_lines.start) && is_near(lines.end, right_lines.end),
            "{context}"
        );
        assert!(fault == Panic || expected == answers[faulty], "{context}");
    }
}
