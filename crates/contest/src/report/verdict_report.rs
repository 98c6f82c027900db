//! An examination as text: a row for each case, the verdict, and then the files of the cases that
//! the user has to look at.

use super::{View, case_layout, mebibytes, wrap};
use crate::examine::{Examination, Objection, OtherCheck, Progress, Submission};
use crate::files::shown;
use crate::judge::{CaseResult, Verdict};
use crate::output::{self, Remark, Stream};
use crate::workspace::Check;
use console::{Alignment, measure_text_width, pad_str};
use itertools::Itertools;
use std::{cmp::Reverse, time::Duration};

/// A report that must fit its view has a row for at most this many cases.
const MAX_CASE_ROWS: usize = 5;

/// Some lines of text, and the stream to print them on.
type Message = (Stream, String);

/// Formats one examination, either piece by piece as it runs, or all at once.
pub struct VerdictReport {
    view: View,
    /// Whether the user passed `--anyway`, so that the file to submit is written even if the
    /// solution does not pass.
    anyway: bool,
    /// How the user can loosen `check`, if there is a quicker way than to edit the manifest.
    pub way_to_loosen: Option<&'static str>,
    /// The width of the longest case name.
    width: usize,
    /// Whether a rejected case has had its row.
    has_rejection: bool,
    /// How many terminal rows the report has taken so far.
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

    /// Prints what follows the verdict: the files of the cases, any errors, hints and warnings.
    pub fn print_rest(&self, examination: &Examination) {
        print(&self.rest(examination, true));
    }

    /// The whole report as one string.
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

    /// The cases that get a row, in their original order. If not all can, rejected cases are
    /// preferred, then unchecked ones, and then the slowest of the accepted.
    fn listed_cases<'a>(&self, results: &'a [CaseResult]) -> Vec<&'a CaseResult> {
        let rank = |&at: &usize| match results[at].verdict {
            Verdict::Accepted => (2, Reverse(results[at].cpu)),
            verdict => (u8::from(!verdict.is_rejection()), Reverse(Duration::ZERO)),
        };
        let most = if self.view.must_fit { MAX_CASE_ROWS } else { results.len() };
        (0..results.len()).sorted_by_key(rank).take(most).sorted().map(|at| &results[at]).collect()
    }

    /// The messages for one progress event. Their height is added to `rows_used`.
    fn progress(&mut self, progress: Progress) -> Vec<Message> {
        let messages = match progress {
            Progress::Begun(Examination { problem, limits, cases, .. }) => {
                self.width = cases.iter().map(|name| measure_text_width(name)).max().unwrap_or(0);
                vec![on_stdout(format!("{problem}: {limits}"))]
            }
            Progress::Case(result) => vec![on_stdout(self.row(result))],
            Progress::Settled(examination) => {
                let remarks = examination.remarks.iter().map(on_stderr);
                let file = examination
                    .to_write(self.anyway)
                    .map(|submission| describe_submission(submission, self.view));
                verdict_counts(examination)
                    .into_iter()
                    .chain(remarks)
                    .chain(file.unwrap_or_default())
                    .collect()
            }
            Progress::FailingTestFound(_) => Vec::new(),
        };
        let messages = self.wrapped(messages);
        self.rows_used += self.height(&messages);
        messages
    }

    /// Wraps long lines between words, if the report must fit its view.
    fn wrapped(&self, mut messages: Vec<Message>) -> Vec<Message> {
        if self.view.must_fit {
            for (_, text) in &mut messages {
                *text = wrap::wrap_lines(text, self.view.columns);
            }
        }
        messages
    }

    /// The row for one case. After the first rejection, a reason is cut to three lines.
    fn row(&mut self, result: &CaseResult) -> String {
        let CaseResult { name, verdict, .. } = result;
        let time = format!("{:.0} ms", result.cpu.as_secs_f64() * 1e3);
        let reason = result.reason.lines().take(if self.has_rejection { 3 } else { usize::MAX });
        let reason = reason.map(|line| format!("\n    {line}")).join("");
        self.has_rejection |= verdict.is_rejection();
        let name = pad_str(name, self.width, Alignment::Left, None);
        format!("  {name} {time:>8} {:>9}  {verdict}{reason}", mebibytes(result.memory))
    }

    /// The messages that follow the verdict. The cases' files and the compiler's errors come first,
    /// and get the rows that the closing hints and warnings leave free.
    fn rest(&self, examination: &Examination, with_files: bool) -> Vec<Message> {
        let mut last = Vec::new();
        last.extend(self.hint(examination).map(on_stdout));
        last.extend(self.objection_line(examination));
        // A user who is debugging a rejected solution hears of the risks only on submitting it.
        if examination.passes() {
            let warnings =
                examination.risks.iter().map(|risk| Remark::Warning(risk.message.clone()));
            last.extend(warnings.map(|warning| on_stderr(&warning)));
        }
        last.extend(examination.warnings.iter().map(on_stderr));
        let last = self.wrapped(last);

        // One row is left for the user's prompt.
        let free = self.view.rows.saturating_sub(self.rows_used + self.height(&last) + 1);
        let mut view = View { rows: free.max(self.view.rows / 2), ..self.view };
        let mut details = examination
            .objection
            .as_ref()
            .and_then(Objection::details)
            .map(|details| details.trim_end().to_owned());
        if view.must_fit
            && let Some(errors) = &mut details
        {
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

    /// How another build panics on the failing case, or else which looser check would pass every case.
    fn hint(&self, examination: &Examination) -> Option<String> {
        if let Some(panic) = &examination.judgement.failure.as_ref()?.other_panic {
            return Some(panic.clone());
        }
        let Some(OtherCheck::Passing(check)) = &examination.other_check else { return None };
        let condition = match check {
            Check::Tolerance(tolerance) => format!("with a tolerance of {tolerance:e}"),
            Check::TokensAnyCase => "if letter case is ignored".into(),
            _ => "if spacing is ignored".into(),
        };
        let remedy = self.way_to_loosen.map_or(format!("set `check = {check}`"), String::from);
        Some(format!("It passes {condition}. Only if the statement allows that, {remedy}."))
    }

    /// The line that says why a solution does not pass, and whether it has a file to submit. An
    /// objection that is not a verdict gets no line here: see [`why_no_verdict`].
    fn objection_line(&self, examination: &Examination) -> Option<Message> {
        let objection = examination.objection.as_ref()?;
        let consequence = match objection {
            Objection::NotJudged(_) | Objection::Unchecked(_) => return None,
            _ if examination.to_write(self.anyway).is_some() => "",
            Objection::CompileError(_) => ", so there is no file to submit",
            _ if examination.submission.is_none() => "",
            Objection::Doubtful(_) => ", so there is no file to submit; `--anyway` overrides that",
            Objection::Rejected { .. } => ", so there is no file to submit",
        };
        Some(on_stdout(format!("{}: {objection}{consequence}", examination.problem)))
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
    for (stream, text) in messages {
        output::print(*stream, text);
    }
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
    print(&describe_submission(submission, View::of_terminal()));
}

/// The path, size, edition and features of the file to submit, and the problem's URL.
fn describe_submission(submission: &Submission, view: View) -> Vec<Message> {
    let Submission { recipient: judge, edition, .. } = submission;
    let room = match judge.size_limit {
        Some(limit) => format!(
            "of the {} KiB that {} takes",
            (limit as f64 / 102.4).round() / 10.0,
            judge.name
        ),
        None => format!("for {}, whose limit is unknown", judge.name),
    };
    let path = shown(&submission.file);
    let size = submission.size as f64 / 1024.0;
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
