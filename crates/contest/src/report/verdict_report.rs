//! An examination as text: a row for each case, the verdict, and then the files of the cases that
//! the user has to look at.

use super::{View, case_layout, mebibytes, wrap};
use crate::examine::{Examination, Objection, Progress, Submission};
use crate::files::shown;
use crate::judge::{CaseResult, Failure, Verdict};
use crate::output::{self, Remark, Stream};
use crate::workspace::Check;
use itertools::Itertools;
use std::{cmp::Reverse, time::Duration};

/// A text that must fit has a row for this many cases at most.
const MAX_CASE_ROWS: usize = 5;

/// Some lines, and where they go.
type Message = (Stream, String);

pub struct VerdictReport {
    view: View,
    /// Whether a file has been written even if the solution does not pass.
    anyway: bool,
    /// How the user can loosen `check`, if there is a quicker way than to edit the manifest.
    pub way_to_loosen: Option<&'static str>,
    /// The length of the longest name of a case.
    width: usize,
    has_rejection: bool,
    rows_used: usize,
}

impl VerdictReport {
    pub fn new(view: View, anyway: bool) -> VerdictReport {
        VerdictReport {
            view,
            anyway,
            way_to_loosen: None,
            width: 0,
            has_rejection: false,
            rows_used: 0,
        }
    }

    pub fn print_progress(&mut self, progress: Progress) {
        print(&self.progress(progress));
    }

    /// Prints what follows the verdict.
    pub fn print_rest(&self, examination: &Examination) {
        print(&self.rest(examination, true));
    }

    /// All of it at once.
    pub fn page(self, examination: &Examination) -> String {
        self.text(examination, true)
    }

    pub(super) fn without_files(self, examination: &Examination) -> String {
        self.text(examination, false)
    }

    fn text(mut self, examination: &Examination, with_files: bool) -> String {
        let mut messages = self.progress(Progress::Begun(examination));
        for result in self.listed_cases(&examination.judgement.results) {
            messages.extend(self.progress(Progress::Case(result)));
        }
        messages.extend(self.progress(Progress::Settled(examination)));
        let last = self.wrapped(why_no_verdict(examination).map(on_stdout).into_iter().collect());
        self.rows_used += self.height(&last);
        messages.extend(self.rest(examination, with_files));
        messages.into_iter().chain(last).map(|(_, text)| text).join("\n")
    }

    /// The cases that get a row. Where room is short, those are the first that are not accepted, and
    /// then the slowest.
    fn listed_cases<'a>(&self, results: &'a [CaseResult]) -> Vec<&'a CaseResult> {
        let rank = |&at: &usize| match results[at].verdict {
            Verdict::Accepted => (2, Reverse(results[at].cpu)),
            verdict => (u8::from(!verdict.is_rejection()), Reverse(Duration::ZERO)),
        };
        let most = if self.view.must_fit { MAX_CASE_ROWS } else { results.len() };
        (0..results.len()).sorted_by_key(rank).take(most).sorted().map(|at| &results[at]).collect()
    }

    fn progress(&mut self, progress: Progress) -> Vec<Message> {
        let messages = match progress {
            Progress::Begun(Examination { problem, limits, cases, .. }) => {
                self.width = cases.iter().map(|it| it.chars().count()).max().unwrap_or(0);
                vec![on_stdout(format!("{problem}: {limits}"))]
            }
            Progress::Case(result) => vec![on_stdout(self.row(result))],
            Progress::Settled(examination) => {
                let remarks = examination.remarks.iter().map(on_stderr);
                let file = examination.to_write(self.anyway).map(|it| file(it, self.view));
                verdict_counts(examination)
                    .into_iter()
                    .chain(remarks)
                    .chain(file.unwrap_or_default())
                    .collect()
            }
            Progress::Narrowed(_) => Vec::new(),
        };
        let messages = self.wrapped(messages);
        self.rows_used += self.height(&messages);
        messages
    }

    fn wrapped(&self, mut messages: Vec<Message>) -> Vec<Message> {
        if self.view.must_fit {
            messages
                .iter_mut()
                .for_each(|(_, text)| *text = wrap::wrap_lines(text, self.view.columns));
        }
        messages
    }

    /// Only the first rejection gets the whole of its reason.
    fn row(&mut self, result: &CaseResult) -> String {
        let CaseResult { name, verdict, .. } = result;
        let time = format!("{:.0} ms", result.cpu.as_secs_f64() * 1e3);
        let reason = result.reason.lines().take(if self.has_rejection { 3 } else { usize::MAX });
        let reason = reason.map(|line| format!("\n    {line}")).join("");
        self.has_rejection |= verdict.is_rejection();
        format!(
            "  {name:0$} {time:>8} {1:>9}  {verdict}{reason}",
            self.width,
            mebibytes(result.memory)
        )
    }

    fn rest(&self, examination: &Examination, with_files: bool) -> Vec<Message> {
        let mut last = Vec::new();
        last.extend(
            examination.judgement.failure.as_ref().and_then(|it| self.hint(it)).map(on_stdout),
        );
        last.extend(self.objection_line(examination));
        last.extend(examination.overflow.clone().map(Remark::Warning).iter().map(on_stderr));
        last.extend(examination.warnings.iter().map(on_stderr));
        let last = self.wrapped(last);

        // One row is left for the user's prompt.
        let free = self.view.rows.saturating_sub(self.rows_used + self.height(&last) + 1);
        let mut view = View { rows: free.max(self.view.rows / 2), ..self.view };
        let mut details = examination
            .objection
            .as_ref()
            .and_then(Objection::details)
            .map(|it| it.trim_end().to_owned());
        if let Some(errors) = details.as_mut().filter(|_| view.must_fit) {
            *errors = wrap::first_errors(errors, view);
            view.rows = view.rows.saturating_sub(view.height(errors));
        }
        let files = if with_files {
            case_layout::of_cases(&examination.judgement, view)
        } else {
            Vec::new()
        };
        files.into_iter().chain(details).map(on_stdout).chain(last).collect()
    }

    /// What a debug build did on the failing case, or else which looser check it would pass.
    fn hint(&self, failure: &Failure) -> Option<String> {
        if let Some(panic) = &failure.debug_panic {
            return Some(format!(
                "with overflow checks and debug assertions, it panics at {panic}"
            ));
        }
        let check = failure.passes_under.as_ref()?;
        let what = match check {
            Check::Tolerance(_) => "the last decimals",
            Check::TokensAnyCase => "letter case",
            _ => "spacing",
        };
        let remedy = self.way_to_loosen.map_or(format!("set `check = {check}`"), String::from);
        Some(format!("It differs only in {what}. If the judge allows that, {remedy}."))
    }

    /// The line about a solution that does not pass. A failure to judge it is the command's error.
    fn objection_line(&self, examination: &Examination) -> Option<Message> {
        let objection = examination.objection.as_ref()?;
        let fate = match objection {
            Objection::NotJudged(_) | Objection::Unchecked(_) => return None,
            _ if examination.to_write(self.anyway).is_some() => "",
            Objection::CompileError(_) => ", so there is no file to submit",
            _ if examination.submission.is_none() => "",
            Objection::Doubtful(_) => ", so there is no file to submit; `--anyway` overrides that",
            Objection::Rejected { .. } => ", so there is no file to submit",
        };
        Some(on_stdout(format!("{}: {objection}{fate}", examination.problem)))
    }

    fn height(&self, messages: &[Message]) -> usize {
        messages.iter().map(|(_, text)| self.view.height(text)).sum()
    }
}

/// Why there is no verdict, if there is none. A command gives this as its error.
pub fn why_no_verdict(examination: &Examination) -> Option<String> {
    match examination.objection.as_ref()? {
        why @ Objection::NotJudged(_) => Some(format!("error: {why}")),
        why @ Objection::Unchecked(_) => Some(format!("note: {why}")),
        _ => None,
    }
}

fn on_stdout(text: String) -> Message {
    (Stream::Out, text)
}

fn on_stderr(remark: &Remark) -> Message {
    (Stream::Err, remark.to_string())
}

fn print(messages: &[Message]) {
    messages.iter().for_each(|(stream, text)| output::print(*stream, text));
}

/// How many cases got each verdict, if any was run.
fn verdict_counts(examination: &Examination) -> Option<Message> {
    let results = &examination.judgement.results;
    if results.is_empty() {
        return None;
    }
    let counts = results.iter().map(|result| result.verdict).sorted().dedup_with_count();
    Some(on_stdout(format!(
        "  {}",
        counts.map(|(count, verdict)| format!("{count} {verdict}")).join(", ")
    )))
}

/// Says where a bundle has been written, and which judge it is for.
pub fn print_file(submission: &Submission) {
    print(&file(submission, View::of_terminal()));
}

fn file(submission: &Submission, view: View) -> Vec<Message> {
    let Submission { recipient: judge, edition, .. } = submission;
    let room = match judge.size_limit {
        Some(limit) => format!(
            "of the {} KiB that {} takes",
            (limit as f64 / 102.4).round() / 10.0,
            judge.name
        ),
        None => format!("for {}, whose limit is unknown", judge.name),
    };
    let (path, size) = (shown(&submission.file), submission.size as f64 / 1024.0);
    let mut line = format!("{path}: {size:.1} KiB {room}, edition {edition}");
    if view.must_fit && view.height(&line) > 1 {
        line = line.replacen(".rs: ", ".rs:\n  ", 1);
    }
    let mut messages = vec![on_stdout(line)];
    messages.extend(submission.features.iter().map(|feature| on_stdout(format!("  {feature}"))));
    messages.extend(judge.doubt.clone().map(Remark::Note).iter().map(on_stderr));
    if !judge.url.is_empty() && !view.must_fit {
        messages.push(on_stdout(format!("  {}", judge.url.escape_debug())));
    }
    messages
}
