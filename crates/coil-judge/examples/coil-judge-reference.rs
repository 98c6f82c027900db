//! A literal simulation of the rules. The maze never changes, and a second grid marks the snake's
//! body.

use std::io::{self, BufWriter, Write};

fn verdict(maze: &[&[u8]], (mut y, mut x): (i64, i64), moves: &str) -> String {
    let (height, width) = (maze.len() as i64, maze[0].len() as i64);
    let is_floor = |y: i64, x: i64| {
        (0..height).contains(&y) && (0..width).contains(&x) && maze[y as usize][x as usize] == b'.'
    };
    if !is_floor(y, x) {
        return "invalid starting point".into();
    }
    let mut body = vec![vec![false; width as usize]; height as usize];
    body[y as usize][x as usize] = true;
    let mut length = 1;
    for letter in moves.to_uppercase().chars() {
        let (dy, dx) = match letter {
            'U' => (-1, 0),
            'D' => (1, 0),
            'L' => (0, -1),
            'R' => (0, 1),
            _ => panic!("{letter} is not a move"),
        };
        let length_before = length;
        while is_floor(y + dy, x + dx) && !body[(y + dy) as usize][(x + dx) as usize] {
            (y, x) = (y + dy, x + dx);
            body[y as usize][x as usize] = true;
            length += 1;
        }
        if length == length_before {
            return format!("invalid move at ({y},{x})");
        }
    }
    let floor = maze.concat().into_iter().filter(|&cell| cell == b'.');
    match floor.count() - length {
        0 => "correct".into(),
        left => format!("{left} more free grid(s)"),
    }
}

fn main() -> io::Result<()> {
    let input = io::read_to_string(io::stdin())?;
    let mut tokens = input.split_whitespace();
    let mut out = BufWriter::new(io::stdout());
    let mut case = 0;
    while let Some(height) = tokens.next() {
        let mut next = || tokens.next().expect("the rest of the case");
        let _width = next();
        let maze: Vec<_> = (0..height.parse().unwrap()).map(|_: usize| next().as_bytes()).collect();
        let start = (next().parse().unwrap(), next().parse().unwrap());
        case += 1;
        writeln!(out, "Case #{case}: {}", verdict(&maze, start, next()))?;
    }
    out.flush()
}
