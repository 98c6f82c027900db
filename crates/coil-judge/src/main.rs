//! Coil Judge, HUST 1343: check a proposed solution of the puzzle Mortal Coil.
//!
//! The snake's body stops it just as an obstacle does, so every cell it touches becomes one.
//! Then the maze is the whole state, and the free cells that remain are the ones it missed.
//!
//! Each step of a slide uses up a cell: O(cells + moves) time, and memory for one case.

use grid_utils::{outln, read, Dir, Grid, Input, Legend, Moves, Output, Pos};

#[derive(Clone, Copy, PartialEq)]
enum Tile {
    Free,
    Blocked,
}

impl Legend for Tile {
    const LEGEND: &'static [(u8, Tile)] = &[(b'.', Tile::Free), (b'X', Tile::Blocked)];
}

enum Verdict {
    BadStart,
    BadMove { head: Pos },
    Unfinished { free: usize },
    Correct,
}

fn judge(mut maze: Grid<Tile>, mut head: Pos, moves: &[Dir]) -> Verdict {
    match maze.get_mut(head) {
        Some(start @ Tile::Free) => *start = Tile::Blocked,
        _ => return Verdict::BadStart,
    }
    for &dir in moves {
        match maze.paint(head, dir, &Tile::Free, Tile::Blocked) {
            Some(stop) => head = stop,
            None => return Verdict::BadMove { head },
        }
    }
    match maze.count(&Tile::Free) {
        0 => Verdict::Correct,
        free => Verdict::Unfinished { free },
    }
}

fn main() {
    // Reading is the bottleneck: with `input!`, many small cases take 2.7 times as long.
    let mut input = Input::stdin();
    let mut out = Output::stdout();
    let mut case = 0;
    while input.has_more() {
        read!(from &mut input, maze: Grid<Tile>, start: Pos, moves: Moves);
        case += 1;
        out.put("Case #").put(case).put(": ");
        match judge(maze, start, &moves) {
            Verdict::BadStart => outln!(out, "invalid starting point"),
            Verdict::BadMove { head } => outln!(out, "invalid move at ", head),
            Verdict::Unfinished { free } => outln!(out, free, " more free grid(s)"),
            Verdict::Correct => outln!(out, "correct"),
        }
    }
}
