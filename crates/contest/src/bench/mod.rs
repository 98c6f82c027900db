//! `contest bench`: times a solution on its worst cases, and times bundling it. The results are
//! printed as Markdown.
//!
//! A worst case is an input from a generator named `examples/PROBLEM-worst-SHAPE.rs`.

mod hyperfine;

use crate::build::{self, BuildRequest, Bundle, helper};
use crate::judge::{Case, Judge, run_helper};
use crate::process::{Job, Limits, Program, Runner};
use crate::report::{self, mebibytes};
use crate::status::Status;
use crate::workspace::{HelperRole, Problem, Profile};
use anyhow::{Context, Result, bail};
use std::{env, fs, path::Path};

/// The sizes that each worst-case generator is run with. Its seed is always 1.
const SCALES: [u32; 2] = [1, 10];

pub fn bench(problem: &Problem) -> Result<Status> {
    hyperfine::require()?;
    let mut runner = Runner::start()?;
    let bundle = build::build(problem, BuildRequest::of(problem))
        .solution?
        .bundle
        .context("it is not in Rust")?;
    for remark in bundle.remarks() {
        remark.print();
    }
    say!("## {}\n", problem.name());
    print_bundling_time(problem, &bundle, runner.scratch())?;

    if problem.examples_of_kind("worst").is_empty() {
        say!("No worst cases: add examples/{}-worst-SHAPE.rs.\n", problem.name());
    } else {
        print_worst_cases(problem, &Program::new(bundle.executable.clone()), &mut runner)?;
    }
    Ok(Status::Fine)
}

/// Prints a table of time and memory with a row for each worst case. An empty program is measured
/// too, as the baseline.
fn print_worst_cases(problem: &Problem, solution: &Program, runner: &mut Runner) -> Result<()> {
    let build = |name: &str| helper(problem, name, Profile::Helper);

    let reference = problem.helper(HelperRole::Reference).as_deref().map(build).transpose()?;
    let empty = runner.scratch().join("empty.rs");
    fs::write(&empty, "fn main() {}")?;
    let empty = build::build(problem, BuildRequest { source: &empty, ..BuildRequest::of(problem) })
        .solution?;
    let programs = [Some(solution), reference.as_ref(), Some(&empty.program)];
    let mut judge = Judge::new(problem)?;
    judge.limits = Limits::HELPER;

    say!("| Worst case | Input | Solution | Reference | Empty program |\n|---|--:|--:|--:|--:|");
    for ((shape, example), scale) in itertools::iproduct!(problem.examples_of_kind("worst"), SCALES)
    {
        let generator = build(example)?.with(["1", &scale.to_string()]);
        let input = run_helper(runner, problem, HelperRole::Generator.name(), generator, None)?;
        if let Some(reference) = &reference
            && !problem.settings.check.is_interactive()
        {
            let label = format!("{shape} x {scale}");
            ensure_correct(problem, &judge, solution, reference, &input, &label, runner)?;
        }
        let mut row =
            format!("| {shape} × {scale} | {} |", indicatif::HumanBytes(input.metadata()?.len()));
        for program in programs {
            let cell = program.map(|program| measure(runner, program, &input)).transpose()?;
            row += &format!(" {} |", cell.as_deref().unwrap_or("none"));
        }
        say!("{row}");
    }
    say!("");
    Ok(())
}

/// Fails unless the solution agrees with the reference, since the time of a wrong answer is worth
/// nothing.
fn ensure_correct(
    problem: &Problem,
    judge: &Judge,
    solution: &Program,
    reference: &Program,
    input: &Path,
    label: &str,
    runner: &mut Runner,
) -> Result<()> {
    let role = HelperRole::Reference.name();
    let answer = run_helper(runner, problem, role, reference.clone(), Some(input))?;
    let answer = Some(&*answer);
    let outcome = judge.case(runner, solution, Case::Input { input, answer })?;
    if outcome.verdict.is_rejection() {
        bail!("on {label}: {}", report::rejection(&outcome, &outcome.save_files(problem, label)));
    }
    Ok(())
}

/// The time and peak memory of a program on an input, as a table cell.
fn measure(runner: &mut Runner, program: &Program, input: &Path) -> Result<String> {
    let report = runner.run(&Job {
        exact_memory: true,
        ..Job::new("measured", program.clone(), Limits::HELPER, Some(input))
    })?;
    let time = hyperfine::median(program, Some(input), runner.scratch())?;
    Ok(format!("{time}, {}", mebibytes(report.memory)))
}

/// Prints the bundle's size, and how long it takes to make and to compile.
fn print_bundling_time(problem: &Problem, bundle: &Bundle, scratch: &Path) -> Result<()> {
    // The compilation is cached by this point, so this times only the bundling.
    let tool = Program::new(env::current_exe()?).with(["bundle", problem.name(), "-o", "-"]);
    let pruning = hyperfine::median(&tool, None, scratch)?;
    let source = scratch.join("main.rs");
    fs::write(&source, bundle.source.text())?;
    let rustc = Program::new(problem.workspace.toolchain()?.rustc().get_program().into())
        .with(&bundle.flags)
        .with(["--out-dir"])
        .with([scratch, &source]);
    let compiling = hyperfine::median(&rustc, None, scratch)?;
    let size = bundle.source.size() as f64 / 1024.0;
    say!("Bundle: {size:.1} KiB, made in {pruning} plus {compiling} for `rustc -O`.\n");
    Ok(())
}
