//! `contest stress`

mod hunt;
mod pace;

use crate::build::{Config, Present, Record};
use crate::commands::add;
use crate::files::{self, shown};
use crate::process::quoted;
use crate::report;
use crate::status::Status;
use crate::workspace::{Check, Problem};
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
    config: Config,
    plan: &Plan,
    built: &dyn Fn(&Record),
) -> Result<Status> {
    let hunt = Hunt::new(problem, instead, config, plan.runs)?;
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
        let tally = hunt.tally.lock().unwrap();
        let different = tally.inputs.len();
        ensure!(
            different > 1 || runs < 3,
            "the generator printed the same input in all {runs} runs; it must depend on its arguments, SEED and SIZE"
        );
        say!(
            "{name}: {runs} runs passed in {seconds:.1} s, on {different} different inputs (--seed {first_seed}, sizes up to {size})"
        );
        if let Some((time, draw)) = tally.slowest {
            say!(
                "  the slowest took {} ms of {}, with {draw}",
                time.as_millis(),
                problem.settings.time_limit_ms
            );
        }
        if tally.confirmed < runs {
            let why = match problem.settings.check {
                Check::None => "`check` is \"none\", so no reference was used",
                _ if tally.smallest_missed.is_some() => {
                    "the reference did not answer the others within its limits"
                }
                _ => "no reference or checker ruled on the others",
            };
            say!("  answers were compared in {} of those runs, since {why}", tally.confirmed);
        }
        if let Some((_, draw, input)) = &tally.smallest_missed {
            say!("  the smallest input that it did not answer has {draw}{}", report::files(input));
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
        (crate::invocation(), if config == Config::Local { " --debug" } else { "" });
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
