//! `contest stress`

mod hunt;
mod pace;

use crate::build::{Present, Record};
use crate::commands::add;
use crate::files::{self, shown};
use crate::process::quoted;
use crate::report;
use crate::status::Status;
use crate::workspace::{Problem, Profile};
use anyhow::{Result, bail, ensure};
use clap::value_parser;
use hunt::{Counterexample, Draw, Hunt};
use std::path::{Path, PathBuf};
use std::time::Instant;

#[derive(clap::Args)]
pub struct Plan {
    /// The generator's seed in the first run; each run adds 1 [default: random]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// How many inputs to try
    #[arg(long, value_name = "N", default_value_t = Plan::USUAL.runs, value_parser = value_parser!(u64).range(1..))]
    runs: u64,
    /// The generator's size in the last run; sizes grow to it from 1
    #[arg(long, value_name = "N", default_value_t = Plan::USUAL.size, value_parser = value_parser!(u32).range(1..))]
    size: u32,
}

impl Plan {
    pub const USUAL: Plan = Plan { seed: None, runs: 1000, size: 100 };
}

/// `built` gets the record of the programs before they are run.
pub fn stress(
    problem: &Problem,
    instead: Option<&Path>,
    profile: Profile,
    plan: &Plan,
    built: &dyn Fn(&Record),
) -> Result<Status> {
    let hunt = Hunt::new(problem, instead, profile, plan.runs)?;
    built(&hunt.record);
    let first_seed = plan.seed.unwrap_or_else(|| fastrand::u64(..1_000_000_000));
    let draw = |run: u64| Draw {
        seed: first_seed.wrapping_add(run),
        // Geometric, so that each order of magnitude gets as many runs.
        size: f64::from(plan.size).powf((run + 1) as f64 / plan.runs as f64).round() as u32,
    };
    let (name, start) = (problem.name(), Instant::now());
    let Some(found) = hunt.search(plan.runs, draw)? else {
        let (runs, size, seconds) = (plan.runs, plan.size, start.elapsed().as_secs_f64());
        if let Some(input) = hunt.record.first_change(&mut Present::of(problem.workspace)) {
            bail!("{input} has changed meanwhile, so these runs say nothing of it");
        }
        let different = hunt.different_inputs();
        ensure!(
            different > 1 || runs < 3,
            "the generator printed the same input in all {runs} runs; it must depend on its arguments, SEED and SIZE"
        );
        say!(
            "{name}: {runs} runs passed in {seconds:.1} s, on {different} different inputs (--seed {first_seed}, sizes up to {size})"
        );
        if let Some((time, draw)) = hunt.slowest() {
            say!(
                "  the slowest took {} ms of {}, with {draw}",
                time.as_millis(),
                problem.settings.time_limit_ms
            );
        }
        if let Some(limit) = hunt.pace.limit() {
            say!(
                "  answers were compared only up to size {limit}, since the reference is too slow beyond that"
            );
        } else if !hunt.has_checked_all() {
            say!("  answers were not compared, since no reference or checker ruled on them");
        }
        return Ok(Status::Fine);
    };
    say!("{name}: {} with {}; shrinking", found.failure.verdict, found.draw);

    let found = hunt.shrink(found);
    report::print_failure(&found.failure);
    let Draw { seed, size } = found.draw;
    let solution = instead.map(|path| format!(" --solution {}", quoted(&shown(path))));
    let solution = solution.unwrap_or_default();
    let (tool, debug) =
        (crate::invocation(), if profile == Profile::Debug { " --debug" } else { "" });
    say!("reproduce: {tool} stress {name}{solution}{debug} --seed {seed} --size {size} --runs 1");
    save(problem, &found)?;
    Ok(Status::Rejected)
}

/// Keeps the failure as a new fixture, unless one has this input.
fn save(problem: &Problem, found: &Counterexample) -> Result<()> {
    let fixtures = problem.fixtures()?.cases;
    let is_same = |path: &&PathBuf| {
        // CRLF can make a file twice as long, and a byte-order mark three bytes longer.
        let may_be =
            path.metadata().is_ok_and(|file| file.len() <= 2 * found.input.len() as u64 + 3);
        may_be && files::read_text(path).is_ok_and(|input| input.as_bytes() == found.input)
    };
    let mut known = fixtures
        .iter()
        .filter_map(|case| Some((case.input.as_ref().filter(is_same)?, &case.answer)));
    if let Some((input, answer)) = known.next() {
        say!("already saved as {}", shown(input));
        if let (None, Some(answer)) = (answer, &found.answer) {
            files::create(&input.with_extension("ans"), answer)?;
            say!("added the reference's answer as {}", shown(&input.with_extension("ans")));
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
