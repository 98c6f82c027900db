//! Wrong: says `correct` as soon as the maze is full, and ignores any moves after that.

use grid_utils::{Dir, Grid, Moves, Pos};
use proconio::{input, is_stdin_empty};

fn verdict(mut maze: Grid<char>, mut head: Pos, moves: &[Dir]) -> String {
    if maze.get(head) != Some(&'.') {
        return "invalid starting point".into();
    }
    maze[head] = 'X';
    for &dir in moves {
        match maze.paint(head, dir, &'.', 'X') {
            Some(stop) => head = stop,
            None if maze.count(&'.') == 0 => break,
            None => return format!("invalid move at {head}"),
        }
    }
    match maze.count(&'.') {
        0 => "correct".into(),
        free => format!("{free} more free grid(s)"),
    }
}

fn main() {
    let mut case = 0;
    while !is_stdin_empty() {
        input! { maze: Grid<char>, start: Pos, moves: Moves }
        case += 1;
        println!("Case #{case}: {}", verdict(maze, start, &moves));
    }
}
