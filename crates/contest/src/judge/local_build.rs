//! Runs the local build on the cases that the user has to look at, and adds what only that build
//! shows: debug output, and panics such as an overflow. This never changes a verdict.

use super::case_files::translate_stderr;
use super::panic::{CHECKED_TIME_FACTOR, panic_in, without_panic};
use super::{Case, CaseFiles, Content, Failure, Judge, Judgement, Verdict};
use crate::build::{BuildKind, BuildRequest, Checks, Fingerprint, Input, Solution, build};
use crate::files;
use crate::output::Remark;
use crate::process::{Report, Runner};
use crate::workspace::{Fixture, Problem};
use itertools::Itertools;
use std::fs::{self, File};
use std::{io::Read, path::Path, time::Duration};

/// Only this many bytes of two outputs are compared.
const COMPARED_BYTES: u64 = 1 << 20;
/// The time limit for a run that only tests whether a build reads its input.
const PROBE_TIMEOUT: Duration = Duration::from_millis(200);

pub struct LocalBuild<'a> {
    pub problem: &'a Problem<'a>,
    /// The request that gave the judge's build.
    pub request: BuildRequest<'a>,
    pub judge: &'a Judge,
    /// The judge's build.
    pub solution: &'a Solution,
}

impl LocalBuild<'_> {
    /// Adds to the failing case, and to the cases that only the user can check. `fingerprint` has the
    /// inputs of the judge's build, and gets those of the local build. Returns a note if that build
    /// fails.
    pub fn add_runs(
        &self,
        cases: &[Fixture],
        judgement: &mut Judgement,
        fingerprint: &mut Fingerprint,
    ) -> Option<Remark> {
        let case_named = |name: &str| Case::of(cases.iter().find(|case| case.name == name)?).ok();
        let failure = judgement.failure.as_mut();
        let unchecked =
            judgement.results.iter_mut().filter(|result| result.needs_manual_check).collect_vec();
        if self.solution.bundle.is_none() || (failure.is_none() && unchecked.is_empty()) {
            return None;
        }
        let runner = &mut Runner::start().ok()?;
        if !self.has_local_code(fingerprint) {
            // The two builds differ only in their checks, so there is no need to bundle again.
            let failure = failure.filter(|failure| !failure.has_own_panic)?;
            let case = case_named(&failure.case)?;
            let report =
                self.judge_for(failure).checked_run(runner, self.solution, Checks::All, case)?;
            failure.other_panic = local_panic(&report, self.solution);
            return None;
        }

        let built =
            build(self.problem, BuildRequest { build_kind: BuildKind::Local, ..self.request });
        fingerprint.extend(built.fingerprint);
        let local = built.solution.ok();
        if let Some(failure) = failure {
            let case = case_named(&failure.case)?;
            self.add_to_failure(runner, local.as_ref(), case, failure);
        }
        let Some(local) = local else {
            return Some(Remark::Note(
                "the local build does not compile; `judge --debug` shows why".into(),
            ));
        };
        for result in unchecked {
            let case = case_named(&result.name)?;
            if let Some(files) = &mut result.files
                && self.reads_case(runner, &local, case)
                && let Ok(outcome) = self.judge.case(runner, &local.program, case)
            {
                add_output(files, &outcome.report, &local);
            }
        }
        None
    }

    /// Whether one of the user's source files names a `cfg` that differs between the two builds.
    fn has_local_code(&self, fingerprint: &Fingerprint) -> bool {
        let flags = self.request.site.cfg_flags();
        let of_judge = flags.iter().filter_map(|flag| flag.split('=').nth(1));
        let names = of_judge.chain(["debug_assertions"]).collect_vec();
        let has_cfg = |text: String| names.iter().any(|name| text.contains(name));
        fingerprint.inputs().any(|input| match input {
            Input::File(file) if files::extension(&file) == "rs" => {
                files::read_text(&file).is_ok_and(has_cfg)
            }
            _ => false,
        })
    }

    /// A run with checks gets a multiple of the time limit. This judge cancels that for a run that was
    /// already too slow, since more time would only keep the user waiting.
    fn judge_for(&self, failure: &Failure) -> Judge {
        let mut judge = self.judge.clone();
        if failure.verdict == Verdict::TimeLimit {
            judge.limits.time /= CHECKED_TIME_FACTOR;
        }
        judge
    }

    fn add_to_failure(
        &self,
        runner: &mut Runner,
        local: Option<&Solution>,
        case: Case,
        failure: &mut Failure,
    ) {
        let judge = &self.judge_for(failure);
        let panic = if let Some(local) = local
            && self.reads_case(runner, local, case)
            && let Some(report) = judge.checked_run(runner, local, Checks::All, case)
        {
            let panic = local_panic(&report, local);
            // The panic gets a message of its own, so it is cut from stderr.
            _ = fs::read(&report.stderr)
                .and_then(|text| fs::write(&report.stderr, without_panic(&text)));
            add_output(&mut failure.case_files, &report, local);
            failure.mark_local_parts(judge, local);
            panic
        } else {
            let overflow = judge.overflow(runner, self.solution, case);
            overflow.map(|panic| format!("with overflow checks, it panics at {panic}"))
        };
        failure.other_panic = panic.filter(|_| !failure.has_own_panic);
    }

    /// False if the local build ignores an input that the judge's build reads, as when it opens an
    /// `input.txt` of its own. Its run then says nothing about the case.
    fn reads_case(&self, runner: &mut Runner, local: &Solution, case: Case) -> bool {
        let Case::Input { input, .. } = case else { return true };
        self.problem.settings.check.is_interactive()
            || !ignores_input(runner, self.judge, local, input)
            || ignores_input(runner, self.judge, self.solution, input)
    }
}

/// Whether a solution prints the same and ends in the same way with this input and with an empty one.
fn ignores_input(runner: &mut Runner, judge: &Judge, solution: &Solution, input: &Path) -> bool {
    let empty = runner.scratch().join("empty");
    _ = File::create(&empty);
    let mut judge = judge.clone();
    judge.limits.time = judge.limits.time.min(PROBE_TIMEOUT);
    let mut result_for = |input: &Path| {
        let report = runner.run(&judge.job(&solution.program, input)).ok()?;
        Some((start_of(&report.stdout), panic_in(&report, solution), report.exit))
    };
    result_for(&empty) == result_for(input)
}

fn local_panic(report: &Report, solution: &Solution) -> Option<String> {
    Some(format!("the local build panics at {}", panic_in(report, solution)?))
}

/// Adds each stream of a local run that has a line which the judge's build did not print.
fn add_output(files: &mut CaseFiles, report: &Report, local: &Solution) {
    translate_stderr(&report.stderr, local);
    let judged_stdout =
        if files.panel(Content::Dialogue).is_some() { Content::Dialogue } else { Content::Output };
    for (content, path, judged) in [
        (Content::LocalOutput, &report.stdout, judged_stdout),
        (Content::LocalStderr, &report.stderr, Content::Stderr),
    ] {
        let judged = files.panel(judged).map(|panel| start_of(&panel.path)).unwrap_or_default();
        if contest_text::has_extra_line(&start_of(path), &judged) {
            *files = files.clone().with(content, path, None);
        }
    }
}

fn start_of(file: &Path) -> Vec<u8> {
    let mut start = Vec::new();
    _ = File::open(file).and_then(|file| file.take(COMPARED_BYTES).read_to_end(&mut start));
    start
}
