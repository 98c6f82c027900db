//! Generates the input of each benchmark task. An input is streamed to its file and not built in
//! memory, because a child process's peak memory starts at its parent's.

use fastrand::Rng;
use std::io::{self, Write};

/// Writes the input of the example `grid-{task}`, at `scale` times its usual size.
pub fn write(task: &str, scale: usize, out: &mut impl Write) -> io::Result<()> {
    let rng = &mut Rng::with_seed(1);
    let cells = match task {
        "sums" => return pairs(1_000_000 * scale, rng, out),
        "plateaus" => return small_grids(10_000 * scale, rng, out),
        "floors" => return building(20_000 * scale, rng, out),
        // These puzzles are unsolvable, so the search visits every reachable board: 20,160 of them
        // for the first, and nine times as many for the second.
        "puzzle" if scale == 1 => return writeln!(out, "2 4\n2134\n5670"),
        "puzzle" => return writeln!(out, "3 3\n213\n456\n780"),
        "keys" => 490_000,
        "terrain" | "strokes" => 1_000_000,
        _ => 4_000_000,
    } * scale;
    let side = (cells as f64).sqrt() as usize;
    writeln!(out, "{side} {side}")?;
    if task != "stamps" {
        for row in 0..side {
            let line = (0..side).map(|col| cell(task, (row, col), side, rng));
            writeln!(out, "{}", String::from_iter(line).trim_end())?;
        }
    }
    if task == "strokes" {
        writeln!(out, "5")?;
    }
    if ["forest", "stamps"].contains(&task) {
        writeln!(out, "{}", cells / 20)?;
        for _ in 0..cells / 20 {
            let (top, left) = (rng.usize(1..=side), rng.usize(1..=side));
            let (bottom, right) = (rng.usize(top..=side), rng.usize(left..=side));
            write!(out, "{top} {left} {bottom} {right}")?;
            match task {
                "stamps" => writeln!(out, " {}", rng.i32(-1_000_000_000..=1_000_000_000))?,
                _ => writeln!(out)?,
            }
        }
    }
    Ok(())
}

/// Pairs of integers. The first half are drawn below 10¹⁸, and the rest below a random power of
/// ten.
fn pairs(count: usize, rng: &mut Rng, out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "{count}")?;
    for pair in 0..count {
        let fewest = if pair < count / 2 { 18 } else { 1 };
        let mut number = || {
            let digits = rng.u32(fewest..=18);
            rng.u64(..10u64.pow(digits))
        };
        writeln!(out, "{} {}", number(), number())?;
    }
    Ok(())
}

fn small_grids(count: usize, rng: &mut Rng, out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "{count}")?;
    for _ in 0..count {
        let heights = (0..100).map(|_| format!(" {}", 500 * rng.u32(..3)));
        writeln!(out, "10 10{}", String::from_iter(heights))?;
    }
    Ok(())
}

/// A hundred floors of 200 x 200 with a pillar in every fourth cell, and queries about nearby
/// places.
fn building(queries: usize, rng: &mut Rng, out: &mut impl Write) -> io::Result<()> {
    let two_rows = format!("{}\n{}\n", ".".repeat(200), ".#".repeat(100));
    writeln!(out, "100 200 200")?;
    for _ in 0..100 * 100 {
        out.write_all(two_rows.as_bytes())?;
    }
    writeln!(out, "{queries}")?;
    for _ in 0..queries {
        let floor = rng.u32(1..100);
        let row = 2 * rng.u32(..99) + 1;
        let col = rng.u32(1..200);
        writeln!(out, "{floor} {row} {col} {} {} {}", floor + 1, row + 2, col + 1)?;
    }
    Ok(())
}

/// The text of one cell, usually a random character of `choices`. A maze leads from its top left
/// corner to its bottom right one, and has no walls near either.
fn cell(task: &str, (row, col): (usize, usize), side: usize, rng: &mut Rng) -> String {
    // How far the cell is above and to the left of the bottom right corner.
    let (up, left) = (side - 1 - row, side - 1 - col);
    let choices = match task {
        "terrain" => return format!("{} ", rng.u32(..1_000_000_000)),
        "descent" => "0123456789",
        "forest" => "*.",
        "rooms" => "#.",
        // The last row has no `#`, so every state is visited.
        "mirrors" if up == 0 => ".",
        "mirrors" => "#.........",
        _ if row + col == 0 => "A",
        _ if up + left == 0 => "B",
        // With fewer walls, a path that crosses none would end the search early.
        "walls" => "#.",
        // The goal is behind a door of each kind.
        "keys" if up == 0 && left < 5 => &"ZYXW"[left - 1..left],
        "keys" if up == 1 && left < 5 => "#",
        _ if row.max(col) < 10 || up.max(left) < 10 => ".",
        "keys" if rng.u32(..6000) == 0 => "wxyz",
        "keys" if rng.u32(..25) == 0 => "WXYZ",
        "keys" | "turns" => "#....",
        // There are no portals near the goal, so that it is reached last.
        "portals" if up.max(left) > side / 2 && rng.u32(..10) == 0 => "abcdefghijklmnopqrstuvwxyz",
        _ => "#...",
    };
    choices[rng.usize(..choices.len())..][..1].into()
}
