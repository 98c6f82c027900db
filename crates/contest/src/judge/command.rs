//! `contest judge`

use super::{Case, Outcome, Referee, Verdict, indented, mebibytes, submission};
use crate::files::shown;
use crate::process::in_parallel;
use crate::status::{CompileError, Status};
use crate::workspace::{Problem, Profile};
use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use std::path::Path;

pub fn judge(problem: &Problem, instead: Option<&Path>) -> Result<Status> {
    let (settings, fixtures) = (&problem.settings, problem.fixtures()?);
    let folder = shown(&problem.fixture_folder());
    ensure!(
        !fixtures.is_empty(),
        "there is nothing to judge: {folder} has no .in files"
    );
    let source = if problem.has_settings {
        ""
    } else {
        " (defaults: no [package.metadata.problem])"
    };
    println!(
        "{}: {} ms, {} MB{source}",
        problem.name(),
        settings.time_limit_ms,
        settings.memory_limit_mb
    );

    let solution = match submission(problem, instead) {
        Err(error) if error.is::<CompileError>() => {
            println!(
                "  {}\n{}",
                Verdict::CompileError,
                indented(&error.to_string())
            );
            return Ok(Status::Rejected);
        }
        other => other?,
    };
    let referee = Referee {
        exact_memory: true,
        ..Referee::new(problem, Profile::Release)?
    };
    let width = fixtures
        .iter()
        .map(|fixture| fixture.name.chars().count())
        .max()
        .unwrap_or(0);
    let mut verdicts = Vec::new();
    in_parallel(
        fixtures.len() as u64,
        |runner, index| referee.judge(runner, &solution, Case::of(&fixtures[index as usize])?),
        |index, outcome| {
            let name = &fixtures[index as usize].name;
            let outcome = outcome.with_context(|| format!("cannot judge {name}"))?;
            print_row(&format!("{name:width$}"), &outcome);
            verdicts.push(outcome.verdict);
            Ok(None::<()>)
        },
    )?;

    let counts = verdicts.iter().sorted().dedup_with_count();
    println!(
        "  {}",
        counts
            .map(|(count, verdict)| format!("{count} {verdict}"))
            .join(", ")
    );
    if verdicts.iter().any(|verdict| verdict.is_rejection()) {
        return Ok(Status::Rejected);
    }
    ensure!(
        verdicts.contains(&Verdict::Accepted),
        "nothing was checked: {folder} has no .ans files"
    );
    Ok(Status::Fine)
}

fn print_row(
    name: &str,
    Outcome {
        verdict,
        reason,
        evidence,
        report,
    }: &Outcome,
) {
    let time = match report.cpu {
        Some(cpu) => format!("{:.0} ms", cpu.as_secs_f64() * 1e3),
        None => format!("{} ms by the clock", report.clock.as_millis()),
    };
    println!(
        "  {name} {time:>8} {:>9}  {verdict}",
        mebibytes(report.memory)
    );
    if verdict.is_rejection() {
        println!("{}", indented(&format!("{reason}{evidence}")));
    }
}
