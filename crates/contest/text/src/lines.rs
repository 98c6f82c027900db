//! Matches the lines of a wrong output with those of its answer. The two texts may have different
//! numbers of lines, and may spread the same tokens over their lines differently.

use std::collections::HashMap;
use std::ops::Range;

/// The first line that differs, in each text. Lines are counted from 0.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WrongLine {
    pub in_answer: usize,
    pub in_output: usize,
}

/// The first wrong line, given the byte offsets of the first tokens that differ. `None` if it is not
/// certain which line of the output is to blame.
pub fn wrong_line(
    answer: &[u8],
    output: &[u8],
    [expected, found]: [usize; 2],
) -> Option<WrongLine> {
    let (answer_line, answer_previous) = lines_at(answer, expected);
    let (output_line, output_previous) = lines_at(output, found);
    if lines(answer).count() == lines(output).count() {
        // A line that is empty or too short differs before any token does.
        let mut pairs = lines(answer).zip(lines(output)).take(output_line).enumerate();
        let uneven =
            pairs.find(|(_, (expected, found))| tokens(expected).count() != tokens(found).count());
        let line = match uneven {
            Some((line, (_, found))) if found.trim_ascii().is_empty() => Some(line),
            _ => (answer_previous == output_previous).then_some(answer_line.min(output_line)),
        };
        if let Some(line) = line {
            return Some(WrongLine { in_answer: line, in_output: line });
        }
    }
    let starts_answer_line = answer_previous != Some(answer_line);
    let line_breaks = output_previous.map_or(output_line + 1, |previous| output_line - previous);
    // If tokens are missing or extra, an empty line or the end of the previous one may be the fault.
    let is_certain = line_breaks == usize::from(starts_answer_line)
        || tokens(answer).count() == tokens(output).count();
    is_certain.then_some(WrongLine { in_answer: answer_line, in_output: output_line })
}

/// The answer's lines for the test that printed these bytes of the output. If other tests are wrong
/// too, the end of its answer is not known, and the lines stop at `wrong_line`. `None` if the test
/// seems to be right, and only displaced by an earlier test that printed too much or too little.
pub fn answer_lines(
    answer: &[u8],
    output: &[u8],
    test: Range<usize>,
    wrong_line: usize,
) -> Option<Range<usize>> {
    let before = tokens(&output[..test.start]).count();
    let own = tokens(&output[test.clone()]).count();
    let after = tokens(&output[test.end..]).count();
    let pairs = tokens(answer).rev().zip(tokens(output).rev());
    let common_end =
        pairs.take_while(|(expected, found)| expected.eq_ignore_ascii_case(found)).count();
    if own > 0 && common_end >= own + after {
        return None;
    }
    let numbered = lines(answer).enumerate();
    let line_of_token: Vec<usize> =
        numbered.flat_map(|(at, line)| tokens(line).map(move |_| at)).collect();
    let first = line_of_token.get(before).map_or(wrong_line, |&line| line.min(wrong_line));
    let last_token = line_of_token.len().checked_sub(after + 1);
    Some(match last_token {
        _ if common_end < after => first..wrong_line + 1,
        Some(last) if last >= before => first..line_of_token[last] + 1,
        _ => first..first,
    })
}

/// Whether `text` has a line that `other` lacks, or has it more often. The order of the lines, and of
/// the bytes in a line, is ignored, so that printing the same `HashMap` twice makes no difference.
pub fn has_extra_line(text: &[u8], other: &[u8]) -> bool {
    let mut surplus = HashMap::<Vec<u8>, i64>::new();
    for (text, weight) in [(text, 1), (other, -1)] {
        for line in lines(text).map(<[u8]>::trim_ascii).filter(|line| !line.is_empty()) {
            let mut bytes = line.to_vec();
            bytes.sort_unstable();
            *surplus.entry(bytes).or_default() += weight;
        }
    }
    surplus.values().any(|&count| count > 0)
}

/// The line of the token at this offset, and that of the token before it, if there is one.
fn lines_at(text: &[u8], offset: usize) -> (usize, Option<usize>) {
    let line_breaks = |text: &[u8]| text.iter().filter(|&&byte| byte == b'\n').count();
    let before = &text[..offset.min(text.len())];
    let to_previous = before.trim_ascii_end();
    (line_breaks(before), (!to_previous.is_empty()).then(|| line_breaks(to_previous)))
}

fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split_inclusive(|&byte| byte == b'\n')
}

fn tokens(text: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> {
    text.split(u8::is_ascii_whitespace).filter(|token| !token.is_empty())
}

#[test]
fn only_a_new_or_repeated_line_is_extra() {
    assert!(!has_extra_line(b"b\n{2: 4, 1: 3}\n\n", b"{1: 3, 2: 4}\nb\nc\n"));
    assert!(has_extra_line(b"3\n3\n", b"3\n") && has_extra_line(b"n = 3", b""));
}
