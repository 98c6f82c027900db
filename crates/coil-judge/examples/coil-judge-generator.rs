//! Random cases within the statement's bounds. Sizes below 4 give one 3 x 3 maze, and below 8 one
//! of at most 4 x 4. Random moves would fail at once, so each case starts from a legal walk.

use fastrand::Rng;
use grid_utils::{Cell, Dir, Grid, Pos, Size};

/// Slides at random until stuck, turning the cells on the way from `.` to `o`.
fn walk(rng: &mut Rng, maze: &mut Grid<char>, mut head: Pos) -> Vec<Dir> {
    let mut moves = Vec::new();
    maze[head] = 'o';
    loop {
        let open = Dir::ALL.into_iter().filter(|&dir| maze.get(head + dir) == Some(&'.'));
        let Some(dir) = rng.choice(open.collect::<Vec<_>>()) else {
            return moves;
        };
        moves.push(dir);
        while maze.get(head + dir) == Some(&'.') {
            head += dir;
            maze[head] = 'o';
        }
    }
}

fn print_case(rng: &mut Rng, longest_side: usize) {
    let size = Size::new(rng.usize(3..=longest_side), rng.usize(3..=longest_side));
    let obstacles = rng.f64() * 0.4;
    let mut maze = Grid::from_fn(size, |_| if rng.f64() < obstacles { 'X' } else { '.' });
    let (rows, cols) = (size.rows as i64, size.cols as i64);
    let mut start = Pos::new(rng.i64(0..rows), rng.i64(0..cols));
    let mut moves = walk(rng, &mut maze, start);

    // Walling in the cells that the walk missed makes it a win.
    let missed = if rng.bool() { 'X' } else { '.' };
    let maze = maze.map(|&cell| match cell {
        'o' => '.',
        '.' => missed,
        obstacle => obstacle,
    });
    let any_move = Dir::ALL[rng.usize(..4)];
    // Corrupt about half of the cases. A case must have at least one move.
    match rng.u8(..8) {
        _ if moves.is_empty() => moves.push(any_move),
        0 => moves.push(any_move),
        1 => moves.truncate(rng.usize(1..=moves.len())),
        2 => moves.insert(rng.usize(..moves.len()), any_move),
        3 => start = Pos::new(rng.i64(-1..=rows), rng.i64(-1..=cols)),
        _ => {}
    }
    let word: String = moves.iter().map(|dir| dir.to_byte() as char).collect();
    println!("{rows} {cols}\n{maze}\n{} {}\n{word}", start.row, start.col);
}

fn main() {
    let args: Vec<String> = std::env::args().collect();
    let mut rng = Rng::with_seed(args[1].parse().expect("SEED"));
    let size: usize = args[2].parse().expect("SIZE");
    for _ in 0..rng.usize(1..=1 + size / 8) {
        print_case(&mut rng, (3 + size / 4).min(10));
    }
}
