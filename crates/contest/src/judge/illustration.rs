//! Plays the judge's lines of a sample dialogue to a solution, for a problem that has no interactor.
//!
//! The solution may ask other questions than the sample does, so the replies need not fit, and its
//! answer cannot be checked. What this does find is a solution that waits for a reply to a question
//! that it never sent.

use super::replay::turns;
use super::validator::{ACCEPT, REJECT};
use super::{Ruling, Verdict};
use crate::excerpt::{self, tail};
use crate::files;
use crate::process::{Breach, Exit, JUDGE, Report, SOLUTION};
use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use std::io::{self, BufRead, Write};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::{path::Path, thread, time::Duration};

pub const FLAG: &str = "--illustrate";

/// A solution that has done nothing for this long is waiting for a line that will not come.
pub const SILENCE: Duration = Duration::from_secs(1);
/// The judge's next line is due once the solution has been quiet for this long. In a long sample
/// the pauses are shorter, so that they add up to no more than `ALL_PAUSES`.
const PAUSE: Duration = Duration::from_millis(20);
const ALL_PAUSES: Duration = Duration::from_millis(300);

/// The interactor. It exits with `REJECT` if the sample has no more lines, which stops the solution.
pub fn serve(script: &Path) -> Result<i32> {
    let text = files::read_text(script)?;
    let turns = turns(&text)?;
    let mut lines = turns.iter().filter(|turn| turn.0 == JUDGE).map(|turn| turn.1).peekable();
    let pause = PAUSE.min(ALL_PAUSES / turns.len() as u32);
    let (sender, said) = mpsc::channel();
    thread::spawn(move || io::stdin().lock().split(b'\n').try_for_each(|_| sender.send(())));

    // Each line of the solution's earns one more line of the judge's.
    let (mut earned, mut has_talked) = (unprompted_lines(&turns), false);
    loop {
        let patience = match lines.peek() {
            Some(_) if earned > 0 => pause,
            None if has_talked => ALL_PAUSES,
            _ => Duration::MAX,
        };
        match said.recv_timeout(patience) {
            Ok(()) => (earned, has_talked) = (earned + 1, true),
            Err(RecvTimeoutError::Disconnected) => return Ok(ACCEPT),
            Err(RecvTimeoutError::Timeout) => {
                let Some(line) = lines.next() else { return Ok(REJECT) };
                writeln!(io::stdout(), "{line}")?;
                earned -= 1;
            }
        }
    }
}

/// At most how many of the judge's lines are not the first reply to a question, such as the opening.
/// A page gives the two sides apart, so there the questions are counted by their first word, as `?`.
fn unprompted_lines(turns: &[(char, &str)]) -> usize {
    let (judges, solutions): (Vec<&(char, &str)>, Vec<_>) =
        turns.iter().partition(|it| it.0 == JUDGE);
    let pairs = turns.iter().tuple_windows();
    let replies = pairs.filter(|(first, next)| (first.0, next.0) == (SOLUTION, JUDGE)).count();
    // The solution's last line is its answer, which may get no reply.
    let words =
        solutions.iter().dropping_back(1).filter_map(|it| it.1.split(' ').next()).collect_vec();
    let is_question = |word: &&&str| **word == words[0] && word.parse::<f64>().is_err();
    let questions = Some(words.iter().filter(is_question).count()).filter(|&it| it <= judges.len());
    let prompted = replies.max(questions.unwrap_or(0)).max(words.len().min(1));
    judges.len().saturating_sub(prompted).max(usize::from(judges.len() > 1))
}

/// The ruling on a run against this interactor. `fault` is what is wrong with the run itself.
pub fn rule(report: &Report, fault: Option<Ruling>) -> Result<Ruling> {
    let judge = report.interactor.as_ref().context("no word from the interactor")?;
    ensure!(
        judge.exit.as_ref().is_none_or(|exit| matches!(exit, Exit::Code(ACCEPT | REJECT))),
        "the sample's dialogue cannot be used{}",
        tail("because", &judge.stderr)
    );
    let has_talked = excerpt::lines(&files::read(&report.stdout)?).any(|it| it.starts_with(b">"));
    let unchecked = |reason: &str| (Verdict::Unchecked, reason.into());
    Ok(match (fault, report.breach) {
        (_, Some(Breach::Waiting)) => (
            Verdict::TimeLimit,
            "it fell silent, and waits for a reply to something that it has not sent\n\
             Does it flush each line? `#[fastout]`, `BufWriter` and `Output` hold lines back.\n\
             Does it read with `input!`? That waits for the end of the input; use `read!`."
                .into(),
        ),
        (Some(fault), breach) if breach.is_some() || !has_talked => fault,
        (None, _) if !has_talked => {
            (Verdict::WrongAnswer, "it ended without printing anything".into())
        }
        _ if judge.exit == Some(Exit::Code(REJECT)) => {
            unchecked("it asks more questions than the sample has replies")
        }
        (Some((_, ending)), _) => unchecked(&format!(
            "{ending}, perhaps because the sample's replies do not fit its questions"
        )),
        (None, _) => unchecked(""),
    })
}

#[test]
fn the_lines_that_need_no_question_are_never_counted_too_low() {
    for (dialogue, expected) in [
        ("<5\n>? 1\n<yes\n>? 2\n<no\n>! 1", 1),
        ("<2\n<5\n<yes\n<no\n>? 1\n>? 2\n>! 1", 2),
        ("<lower\n<higher\n<correct\n>500\n>250\n>375", 2),
        ("<3\n<1 0 1\n>? 1\n>? 2\n>? 3\n>! 2", 1),
        ("<=\n>? 1\n>! 1", 0),
        ("<4\n<1 2\n>First", 2),
    ] {
        assert_eq!(unprompted_lines(&turns(dialogue).unwrap()), expected, "{dialogue}");
    }
}
