//! What testing many small problems costs, as multiples of what Cargo alone needs.
//!
//! The arguments are the numbers of problems to try. Each has three cases, and uses `grid-utils`.

#[allow(dead_code)] // what only the tests use
#[path = "../tests/cli/scratch.rs"]
mod scratch;

use scratch::{Scratch, repository, run};
use std::{env, fs, path::Path, time::Instant};
use walkdir::WalkDir;

const LIBRARY: &str = "crates/grid-utils/src/lib.rs";

fn main() {
    let counts: Vec<usize> = env::args().flat_map(|word| word.parse()).collect();
    println!(
        "| Problems | Baseline | `test` | `diff` | `judge` | Baseline, rebuilt | `diff`, rebuilt | Disk each |"
    );
    println!("|--:|--:|--:|--:|--:|--:|--:|--:|");
    for count in if counts.is_empty() { vec![100] } else { counts } {
        measure(count);
    }
}

fn measure(count: usize) {
    let scratch = workspace();
    let tool = |command| drop(scratch.contest(command).exits(0));
    let disk_with = |problems: std::ops::Range<usize>| {
        problems.for_each(|number| add_problem(&scratch, number));
        ["accept", "test", "judge"].into_iter().for_each(tool);
        size(&scratch.join("target"))
    };
    let one = disk_with(0..1);
    let all = disk_with(1..count);
    let baseline = || {
        run(&mut scratch.command("cargo", "build --workspace")).exits(0);
        for (number, case) in itertools::iproduct!(0..count, 0..3) {
            let input = fs::File::open(scratch.join(format!("fixtures/p{number}/{case}.in")));
            let mut solution = scratch.command(scratch.join(format!("target/debug/p{number}")), "");
            run(solution.stdin(input.unwrap())).exits(0);
        }
    };
    baseline();
    let best_of_two = |job: &dyn Fn()| seconds(job).min(seconds(job));
    let idle = best_of_two(&baseline);
    let judge = seconds(&|| tool("judge"));
    let [test, diff] = ["test", "diff"].map(|command| best_of_two(&|| tool(command)));
    scratch.write(LIBRARY, scratch.read(LIBRARY) + "pub const CHANGED: u8 = 1;\n");
    let rebuilt = seconds(&baseline);
    let diff_rebuilt = seconds(&|| tool("diff"));
    let beside = |time: f64, baseline: f64| format!("{time:.1} s, {:.1} ×", time / baseline);
    println!(
        "| {count} | {idle:.1} s | {} | {} | {judge:.0} s | {rebuilt:.0} s | {} | {:.1} MB |",
        beside(test, idle),
        beside(diff, idle),
        beside(diff_rebuilt, rebuilt),
        (all - one) as f64 / 1e6 / (count - 1) as f64
    );
}

/// With this repository's root manifest and its `grid-utils`.
fn workspace() -> Scratch {
    let scratch = Scratch::new();
    let root = repository();
    let manifest = fs::read_to_string(root.join("Cargo.toml")).unwrap();
    // The harness is left out, so `accept` adds no test targets.
    let manifest =
        manifest.replace(", \"crates/contest/harness\"", "").replace("\ncontest = ", "\n# ");
    scratch.write("Cargo.toml", manifest);
    let entries = WalkDir::new(root.join("crates/grid-utils")).into_iter().flatten();
    for file in entries.filter(|entry| entry.file_type().is_file()) {
        let path = file.path().strip_prefix(&root).unwrap();
        scratch.write(path.to_str().unwrap(), fs::read(file.path()).unwrap());
    }
    scratch
}

fn add_problem(scratch: &Scratch, number: usize) {
    let manifest = "[package.metadata.problem]\njudge = \"codeforces\"\n[dependencies]\n\
        grid-utils.workspace = true\nitertools.workspace = true\nproconio.workspace = true";
    let source =
        format!("fn main() {{ grid_utils::read!(n: usize); println!(\"{{}}\", n + {number}) }}");
    scratch.package(&format!("p{number}"), manifest, "main.rs", &source);
    for case in 0..3 {
        scratch.write(&format!("fixtures/p{number}/{case}.in"), case.to_string());
        scratch.write(&format!("fixtures/p{number}/{case}.ans"), (case + number).to_string());
    }
}

fn seconds(job: &dyn Fn()) -> f64 {
    let start = Instant::now();
    job();
    start.elapsed().as_secs_f64()
}

/// Cargo links each program under two names, so that counts twice here.
fn size(folder: &Path) -> u64 {
    WalkDir::new(folder).into_iter().flatten().flat_map(|it| it.metadata()).map(|it| it.len()).sum()
}
