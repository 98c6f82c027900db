//! `contest stress`: runs a solution on generated inputs until one fails, shrinks that input, and
//! saves it as a fixture.
//!
//! The generator takes a seed and a size. The reference, if there is one, is a trusted solution
//! that gives the answers.

mod reference_timeout;
mod search;

use crate::build::{BuildKind, CurrentDigests, Fingerprint};
use crate::commands::add;
use crate::files::{self, shown};
use crate::process::quoted;
use crate::report;
use crate::status::Status;
use crate::workspace::{Check, Problem};
use anyhow::{Result, bail, ensure};
use clap::value_parser;
use search::{Counterexample, GeneratorArgs, MissedInput, StressTest};
use std::path::Path;
use std::time::{Duration, Instant};

#[derive(clap::Args)]
pub struct StressOptions {
    /// The generator's seed in the first run; each run adds 1 [default: random]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// How many inputs to try
    #[arg(long, value_name = "N", default_value_t = StressOptions::DEFAULT.runs, value_parser = value_parser!(u64).range(1..))]
    runs: u64,
    /// The generator's size in the last run; sizes grow to it from 1
    #[arg(long, value_name = "N", default_value_t = StressOptions::DEFAULT.size, value_parser = value_parser!(u32).range(1..))]
    size: u32,
}

impl StressOptions {
    pub const DEFAULT: StressOptions = StressOptions { seed: None, runs: 1000, size: 100 };
}

/// Stress-tests the problem's solution, or `other_solution` if that is given. `on_built` gets the
/// fingerprint of the programs before they are run.
pub fn stress(
    problem: &Problem,
    other_solution: Option<&Path>,
    build_kind: BuildKind,
    options: &StressOptions,
    on_built: &dyn Fn(&Fingerprint),
) -> Result<Status> {
    let stress_test = StressTest::new(problem, other_solution, build_kind, options.runs)?;
    on_built(&stress_test.fingerprint);
    let first_seed = options.seed.unwrap_or_else(|| fastrand::u64(..1_000_000_000));
    let args = |run: u64| GeneratorArgs {
        seed: first_seed.wrapping_add(run),
        // Sizes grow geometrically, so that each order of magnitude gets as many runs.
        size: f64::from(options.size).powf((run + 1) as f64 / options.runs as f64).round() as u32,
    };
    let name = problem.name();
    let start = Instant::now();
    let Some(found) = stress_test.search(options.runs, args)? else {
        report_success(problem, &stress_test, options, first_seed, start.elapsed())?;
        return Ok(Status::Fine);
    };
    say!("{name}: {} with {}; shrinking", found.failure.verdict, found.args);

    let found = stress_test.shrink(found);
    report::print_failure(&found.failure);
    let GeneratorArgs { seed, size } = found.args;
    let solution = other_solution.map(|path| format!(" --solution {}", quoted(&shown(path))));
    let solution = solution.unwrap_or_default();
    let tool = crate::invocation();
    let debug = if build_kind == BuildKind::Local { " --debug" } else { "" };
    say!("reproduce: {tool} stress {name}{solution}{debug} --seed {seed} --size {size} --runs 1");
    save(problem, &found)?;
    Ok(Status::Rejected)
}

/// Prints the summary of a stress test in which no run failed. Returns an error if the result means
/// nothing, because a program has changed or the generator always printed the same input.
fn report_success(
    problem: &Problem,
    stress_test: &StressTest,
    options: &StressOptions,
    first_seed: u64,
    elapsed: Duration,
) -> Result<()> {
    let name = problem.name();
    let StressOptions { runs, size, .. } = *options;
    let seconds = elapsed.as_secs_f64();
    if let Some(input) =
        stress_test.fingerprint.first_change(&mut CurrentDigests::of(problem.workspace))
    {
        bail!("{input} changed during the stress test, so the result is stale");
    }
    let counts = stress_test.counts.lock().unwrap();
    let different = counts.inputs.len();
    ensure!(
        different > 1 || runs < 3,
        "the generator printed the same input in all {runs} runs; it must depend on its arguments, SEED and SIZE"
    );
    say!(
        "{name}: {runs} runs passed in {seconds:.1} s, on {different} different inputs (--seed {first_seed}, sizes up to {size})"
    );
    if let Some((time, args)) = counts.slowest {
        say!(
            "  the slowest took {} ms of {}, with {args}",
            time.as_millis(),
            problem.settings.time_limit_ms
        );
    }
    if counts.confirmed < runs {
        let why = match problem.settings.check {
            Check::None => "`check` is \"none\", so no reference was used",
            _ if counts.smallest_missed.is_some() => {
                "the reference did not answer the others within its limits"
            }
            _ => "no reference or checker judged the others",
        };
        say!("  answers were compared in {} of those runs, since {why}", counts.confirmed);
    }
    if let Some(MissedInput { args, case_files, .. }) = &counts.smallest_missed {
        say!(
            "  the smallest input that it did not answer has {args}{}",
            report::files_briefly(case_files)
        );
    }
    Ok(())
}

/// Saves the failing input as a new fixture. If a fixture already has this input, only its missing
/// answer is added.
fn save(problem: &Problem, found: &Counterexample) -> Result<()> {
    let fixtures = problem.fixtures()?.cases;
    let has_same_input = |path: &Path| {
        // Skip reading a file that is too large to match. CRLF can make a file twice as long, and a
        // byte-order mark three bytes longer.
        let may_match =
            path.metadata().is_ok_and(|file| file.len() <= 2 * found.input.len() as u64 + 3);
        may_match && files::read_text(path).is_ok_and(|input| input.as_bytes() == found.input)
    };
    let existing = fixtures.iter().find_map(|case| {
        let input = case.input.as_deref()?;
        has_same_input(input).then_some((input, &case.answer))
    });
    if let Some((input, answer)) = existing {
        say!("already saved as {}", shown(input));
        match (answer, &found.answer) {
            (None, Some(answer)) => {
                files::create(&input.with_extension("ans"), answer)?;
                say!("added the reference's answer as {}", shown(&input.with_extension("ans")));
            }
            (Some(saved), Some(answer))
                if !files::read_text(saved)?
                    .split_whitespace()
                    .eq(String::from_utf8_lossy(answer).split_whitespace()) =>
            {
                warning!(
                    "{} differs from the reference's answer; if that is the right one, remove the file and run this again",
                    shown(saved)
                );
            }
            _ => {}
        }
        return Ok(());
    }
    let input = add::create(
        problem,
        &add::free_name(problem, "stress")?,
        &found.input,
        found.answer.as_deref(),
    )?;
    let answer = if found.answer.is_some() { ", with the reference's .ans" } else { "" };
    say!("saved as {}{answer}", shown(&input));
    Ok(())
}
