//! Times the bundle of each example, compiled by bare `rustc -O`, at 1 and 10 times the input.
//!
//! If `BASELINES` names a folder that has a `TASK_tuned.cpp`, that program is timed beside it.

use fastrand::Rng;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs, fs::File};
use wait4::Wait4;

const TASKS: [&str; 8] = [
    "sums", "maze", "terrain", "route", "knight", "walls", "rooms", "forest",
];
const RUNS: usize = 7;

/// It is written as it is made, since a child's peak memory starts at its parent's.
fn write_input(task: &str, scale: usize, out: &mut impl Write) -> io::Result<()> {
    let mut rng = Rng::with_seed(1);
    if task == "sums" {
        writeln!(out, "{}", 1_000_000 * scale)?;
        return (0..1_000_000 * scale).try_for_each(|pair| {
            let mut number = || {
                let digits = if pair < 500_000 * scale {
                    18
                } else {
                    rng.u32(1..=18)
                };
                rng.u64(..10u64.pow(digits))
            };
            writeln!(out, "{} {}", number(), number())
        });
    }
    let cells = if task == "terrain" {
        1_000_000
    } else {
        4_000_000
    } * scale;
    let side = (cells as f64).sqrt() as usize;
    writeln!(out, "{side} {side}")?;
    for (row, col) in (0..side).flat_map(|row| (0..side).map(move |col| (row, col))) {
        let is_near_an_end = row.max(col) < 10 || row.min(col) >= side - 10;
        match (task, row + col) {
            ("terrain", _) => write!(out, "{}", rng.u32(..1_000_000_000))?,
            ("forest", _) => write!(out, "{}", ["*", "."][rng.usize(..2)])?,
            ("rooms", _) => write!(out, "{}", ["#", "."][rng.usize(..2)])?,
            (_, 0) => write!(out, "A")?,
            (_, sum) if sum == 2 * side - 2 => write!(out, "B")?,
            // With fewer walls, a way through none would end the search early.
            ("walls", _) => write!(out, "{}", ["#", "."][rng.usize(..2)])?,
            _ => write!(
                out,
                "{}",
                if is_near_an_end || rng.u8(..4) > 0 {
                    "."
                } else {
                    "#"
                }
            )?,
        }
        let gap = if task == "terrain" { " " } else { "" };
        write!(out, "{}", if col + 1 == side { "\n" } else { gap })?;
    }
    if task == "forest" {
        writeln!(out, "{}", cells / 20)?;
        for _ in 0..cells / 20 {
            let (top, left) = (rng.usize(1..=side), rng.usize(1..=side));
            writeln!(
                out,
                "{top} {left} {} {}",
                rng.usize(top..=side),
                rng.usize(left..=side)
            )?;
        }
    }
    Ok(())
}

fn succeed(command: &mut Command) -> io::Result<()> {
    assert!(
        command.stdout(Stdio::null()).status()?.success(),
        "{command:?} failed"
    );
    Ok(())
}

/// CPU milliseconds and peak mebibytes.
fn measure(program: &Path, input: &Path) -> io::Result<(f64, f64)> {
    let output = File::create(program.with_extension("out"))?;
    let used = Command::new(program)
        .stdin(File::open(input)?)
        .stdout(output)
        .spawn()?
        .wait4()?;
    assert!(used.status.success(), "{} failed", program.display());
    let cpu = used.rusage.utime + used.rusage.stime;
    Ok((
        cpu.as_secs_f64() * 1e3,
        used.rusage.maxrss as f64 / f64::from(1 << 20),
    ))
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

fn main() -> io::Result<()> {
    let file = |name: &str| Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    let [source, ours, tuned, input] = ["task.rs", "task.exe", "tuned.exe", "task.in"].map(file);
    println!("| Task | Time | Memory | ÷ baseline | Time × 10 | Memory × 10 |\n|---|--:|--:|--:|--:|--:|");
    for task in TASKS {
        let example = format!("{}/examples/grid-{task}.rs", env!("CARGO_MANIFEST_DIR"));
        succeed(
            Command::new(env!("CARGO"))
                .args(["contest", "bundle", &example, "-o"])
                .arg(&source),
        )?;
        succeed(
            Command::new("rustc")
                .args(["-O", "--edition=2021", "-o"])
                .args([&ours, &source]),
        )?;
        let baseline = env::var_os("BASELINES")
            .map(|folder| PathBuf::from(folder).join(format!("{task}_tuned.cpp")));
        let baseline = baseline.filter(|source| source.exists());
        if let Some(source) = &baseline {
            succeed(
                Command::new("g++")
                    .args(["-O2", "-w", "-o"])
                    .args([&tuned, source]),
            )?;
        }

        print!("| `{task}` |");
        for scale in [1, 10] {
            let mut text = BufWriter::new(File::create(&input)?);
            write_input(task, scale, &mut text).and(text.flush())?;
            let (mut times, mut ratios, mut peak) = (Vec::new(), Vec::new(), 0.0);
            for _ in 0..RUNS {
                let time;
                (time, peak) = measure(&ours, &input)?;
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
