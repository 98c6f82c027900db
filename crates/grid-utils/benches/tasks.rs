//! Times the bundle of each example, compiled by bare `rustc -O`, at 1 and 10 times the input.
//!
//! If `BASELINES` names a folder that has a `TASK_tuned.cpp`, that program is timed beside it.
//! An optimisation stays in the library only if it is needed to meet the limits in the README.

mod inputs;

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs, fs::File};
use wait4::Wait4;

const TASKS: &str =
    "sums maze route knight walls terrain rooms plateaus forest stamps turns mirrors \
    strokes keys floors portals ice pictures descent puzzle";
const RUNS: usize = 3;

/// Runs the command, and panics if it fails.
fn succeed(command: &mut Command) -> io::Result<()> {
    assert!(command.stdout(Stdio::null()).status()?.success(), "{command:?} failed");
    Ok(())
}

/// Runs the program on the input, and returns its CPU time in ms and its peak memory in MiB.
fn measure(program: &Path, input: &Path) -> io::Result<(f64, f64)> {
    let output = File::create(program.with_extension("out"))?;
    let used = Command::new(program).stdin(File::open(input)?).stdout(output).spawn()?.wait4()?;
    assert!(used.status.success(), "{} failed", program.display());
    let cpu = used.rusage.utime + used.rusage.stime;
    Ok((cpu.as_secs_f64() * 1e3, used.rusage.maxrss as f64 / f64::from(1 << 20)))
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

fn main() -> io::Result<()> {
    let file = |name: &str| Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    let [source, ours, tuned, input] = ["task.rs", "task.exe", "tuned.exe", "task.in"].map(file);
    println!("| Task | Time | Memory | ÷ baseline | Time × 10 | Memory × 10 |\n|---|--:|--:|--:|--:|--:|");
    for task in TASKS.split(' ') {
        let example = format!("{}/examples/grid-{task}.rs", env!("CARGO_MANIFEST_DIR"));
        succeed(
            Command::new(env!("CARGO")).args(["contest", "bundle", &example, "-o"]).arg(&source),
        )?;
        succeed(Command::new("rustc").args(["-O", "--edition=2021", "-o"]).args([&ours, &source]))?;
        let baseline = env::var_os("BASELINES")
            .map(|folder| PathBuf::from(folder).join(format!("{task}_tuned.cpp")));
        let baseline = baseline.filter(|source| source.exists());
        if let Some(source) = &baseline {
            succeed(Command::new("g++").args(["-O2", "-w", "-o"]).args([&tuned, source]))?;
        }

        print!("| `{task}` |");
        for scale in [1, 10] {
            let mut text = BufWriter::new(File::create(&input)?);
            inputs::write(task, scale, &mut text).and(text.flush())?;
            let mut times = Vec::new();
            let mut ratios = Vec::new();
            let mut peak = 0.0;
            for _ in 0..RUNS {
                let (time, memory) = measure(&ours, &input)?;
                peak = memory;
                times.push(time);
                if baseline.is_some() && scale == 1 {
                    ratios.push(time / measure(&tuned, &input)?.0);
                }
            }
            print!(" {:.0} ms | {peak:.1} MiB |", median(times));
            match (scale, ratios.is_empty()) {
                (1, false) => print!(" {:.2} |", median(ratios)),
                (1, true) => print!(" |"),
                _ => println!(),
            }
        }
    }
    fs::remove_file(input).and(fs::remove_file(ours.with_extension("out")))
}
