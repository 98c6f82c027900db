//! Each example, run as a program on seeded random input and checked against naive code.

mod naive;

use fastrand::Rng;
use grid_utils::{Grid, Pos, Size};
use std::io::Write;
use std::process::{Command, Stdio};
use std::sync::Once;

fn run(task: &str, input: &str) -> String {
    static BUILD: Once = Once::new();
    let tests = std::env::current_exe().unwrap();
    let folder = tests.ancestors().nth(2).unwrap();
    // `cargo test --test cookbook` builds no examples.
    BUILD.call_once(|| {
        let mut build = Command::new(env!("CARGO"));
        build.args(["build", "--quiet", "--examples", "--package=grid-utils"]);
        assert!(build
            .args(folder.ends_with("release").then_some("--release"))
            .status()
            .unwrap()
            .success());
    });
    let mut example = Command::new(folder.join(format!("examples/grid-{task}")));
    let mut example = example.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    example.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let output = example.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(0), "{input}");
    String::from_utf8(output.stdout).unwrap()
}

fn rounds(seed: u64) -> impl Iterator<Item = (Rng, Size)> {
    (0..40).map(move |round| {
        let mut rng = Rng::with_seed(seed + round);
        let size = Size::new(rng.usize(1..9), rng.usize(2..9));
        (rng, size)
    })
}

fn drawn(rng: &mut Rng, size: Size, cells: &str) -> Grid<char> {
    Grid::from_fn(size, |_| rng.choice(cells.as_bytes()).map(|&cell| cell.into()).unwrap())
}

/// With its start and its goal.
fn maze(rng: &mut Rng, size: Size, cells: &str) -> (Grid<char>, Pos, Pos) {
    let mut maze = drawn(rng, size, cells);
    let mut places = Vec::from_iter(size.positions());
    rng.shuffle(&mut places);
    (maze[places[0]], maze[places[1]]) = ('A', 'B');
    (maze, places[0], places[1])
}

fn text(grid: &Grid<char>) -> String {
    format!("{} {}\n{grid}\n", grid.size().rows, grid.size().cols)
}

fn offsets(fits: fn(i64, i64) -> bool) -> Vec<Pos> {
    let square = (0..25).map(|at| Pos::new(at / 5 - 2, at % 5 - 2));
    square.filter(|step| fits(step.row.abs(), step.col.abs())).collect()
}

fn sides() -> Vec<Pos> {
    offsets(|down, right| down + right == 1)
}

#[test]
fn mazes() {
    for (mut rng, size) in rounds(100) {
        let (maze, a, b) = maze(&mut rng, size, "..#");
        let least = |steps: &[Pos], rule: naive::Rule| {
            naive::costs(size, steps, [a], rule)[b].unwrap_or(-1)
        };
        let floor = |_, to: Pos| (maze[to] != '#').then_some(1);
        let steps = least(&sides(), &floor);
        let jumps = least(&offsets(|down, right| down * right == 2), &floor);
        let walls = least(&sides(), &|_, to| Some(i64::from(maze[to] == '#')));
        for (task, expected) in [("maze", steps), ("knight", jumps), ("walls", walls)] {
            assert_eq!(run(task, &text(&maze)), format!("{expected}\n"), "{task}\n{maze}");
        }

        let route = run("route", &text(&maze));
        let Some(word) = route.strip_prefix(&format!("YES\n{steps}\n")) else {
            assert_eq!((&*route, steps), ("NO\n", -1));
            continue;
        };
        let step = |letter| [(-1, 0), (1, 0), (0, -1), (0, 1)]["UDLR".find(letter).unwrap()];
        let end = word.trim_end().chars().map(step).try_fold(a, |at, (down, right)| {
            Some(at + Pos::new(down, right)).filter(|&next| maze[next] != '#')
        });
        assert_eq!((end, word.trim_end().len() as i64), (Some(b), steps));
    }
}

#[test]
fn rooms() {
    for (mut rng, size) in rounds(200) {
        let map = drawn(&mut rng, size, [".#", "#", ".##"][size.rows % 3]);
        let room =
            |pos| naive::costs(size, &sides(), [pos], &|_, to| (map[to] == '.').then_some(0));
        let mut rooms: Vec<_> = size
            .positions()
            .filter(|&pos| map[pos] == '.')
            .map(|pos| room(pos).cells().to_vec())
            .collect();
        rooms.sort();
        rooms.dedup();
        let largest = rooms.iter().map(|room| room.iter().flatten().count()).max().unwrap_or(0);
        assert_eq!(run("rooms", &text(&map)), format!("{} {largest}\n", rooms.len()));
    }
}

#[test]
fn forest() {
    for (mut rng, size) in rounds(300) {
        let forest = drawn(&mut rng, size, ".*");
        let mut input = text(&forest) + "9\n";
        let mut expected = String::new();
        for _ in 0..9 {
            let (top, left) = (rng.usize(..size.rows), rng.usize(..size.cols));
            let (bottom, right) = (rng.usize(top..size.rows), rng.usize(left..size.cols));
            let cells = (top..=bottom).flat_map(|row| (left..=right).map(move |col| (row, col)));
            input += &format!("{} {} {} {}\n", top + 1, left + 1, bottom + 1, right + 1);
            expected += &format!("{}\n", cells.filter(|&cell| forest[cell] == '*').count());
        }
        assert_eq!(run("forest", &input), expected);
    }
}

#[test]
fn terrain() {
    for (mut rng, size) in rounds(400) {
        let cost = Grid::from_fn(size, |_| rng.i64(0..=[2, 1_000_000_000][size.rows % 2]));
        let numbers: Vec<_> = cost.cells().iter().map(i64::to_string).collect();
        let paid = naive::costs(size, &sides(), [Pos::ORIGIN], &|_, to| Some(cost[to]));
        let expected = cost[Pos::ORIGIN] + paid.cells().last().unwrap().unwrap();
        assert_eq!(
            run("terrain", &format!("{} {} {}", size.rows, size.cols, numbers.join(" "))),
            format!("{expected}\n")
        );
    }
}

#[test]
fn sums() {
    let mut rng = Rng::with_seed(500);
    let mut number = || rng.u64(..10u64.pow(18)) >> rng.u32(..60);
    let mut input = String::from("1000\n");
    let mut expected = String::new();
    for (a, b) in (0..1000).map(|_| (number(), number())) {
        input += &format!("{a} {b}\n");
        expected += &format!("{}\n", a + b);
    }
    assert_eq!(run("sums", &input), expected);
}

/// Runs a task on mazes of these cells. `moves` lists where one move leads from a cell with a memory,
/// which is `T::default()` at the start.
fn check_moves<T: Copy + Default + Eq + std::hash::Hash>(
    task: &str,
    cells: &str,
    moves: impl Fn(&Grid<char>, Pos, T) -> Vec<(Pos, T)>,
) {
    let mut solved = 0;
    for (mut rng, size) in rounds(600) {
        let (maze, a, b) = maze(&mut rng, size, cells);
        let costs = naive::spread([(a, T::default())], |(pos, memory)| {
            let moves = moves(&maze, pos, memory).into_iter();
            moves.map(|state| (state, 1)).collect()
        });
        let at_goal = costs.iter().filter(|(state, _)| state.0 == b);
        let least = at_goal.map(|(_, &cost)| cost).min().unwrap_or(-1);
        assert_eq!(run(task, &text(&maze)), format!("{least}\n"), "{maze}");
        solved += i32::from(least > 0);
    }
    assert!((5..40).contains(&solved), "{solved} of the mazes have a way");
}

fn is_floor(maze: &Grid<char>, pos: Pos) -> bool {
    maze.size().contains(pos) && maze[pos] != '#'
}

#[test]
fn turns() {
    check_moves("turns", "....#", |maze, pos, last: (i64, i64)| {
        let across = sides().into_iter().filter(|step| step.row * last.0 + step.col * last.1 == 0);
        let open = across.filter(|&step| is_floor(maze, pos + step));
        open.map(|step| (pos + step, (step.row, step.col))).collect()
    });
}

#[test]
fn keys() {
    check_moves("keys", "....#wxyzWXYZWZ", |maze, pos, held: [bool; 4]| {
        let enter = |to: Pos| {
            let mut held = held;
            if let Some(key) = "wxyz".find(maze[to]) {
                held[key] = true;
            }
            "WXYZ".find(maze[to]).map_or(true, |door| held[door]).then_some((to, held))
        };
        let beside = sides().into_iter().map(|step| pos + step);
        beside.filter(|&to| is_floor(maze, to)).filter_map(enter).collect()
    });
}

#[test]
fn portals() {
    check_moves("portals", "...####abz", |maze, pos, ()| {
        let is_linked = |to: Pos| maze[pos].is_lowercase() && maze[to] == maze[pos];
        let is_beside = |to: Pos| sides().contains(&(to - pos)) && is_floor(maze, to);
        let ends = maze.positions().filter(|&to| is_linked(to) || is_beside(to));
        ends.map(|to| (to, ())).collect()
    });
}

#[test]
fn ice() {
    check_moves("ice", "...#", |maze, pos, ()| {
        let slide = |step: Pos| {
            let length = (1..).take_while(|&n| is_floor(maze, pos + step * n)).last();
            (pos + step * length.unwrap_or(0), ())
        };
        sides().into_iter().map(slide).collect()
    });
}

#[test]
fn stamps() {
    for (mut rng, size) in rounds(700) {
        let mut sheet = vec![vec![0; size.cols]; size.rows];
        let mut input = format!("{} {}\n9\n", size.rows, size.cols);
        for _ in 0..9 {
            let (top, left) = (rng.usize(..size.rows), rng.usize(..size.cols));
            let (bottom, right) = (rng.usize(top..size.rows), rng.usize(left..size.cols));
            let amount = rng.i64(-1_000_000_000..=1_000_000_000);
            input += &format!("{} {} {} {} {amount}\n", top + 1, left + 1, bottom + 1, right + 1);
            for row in &mut sheet[top..=bottom] {
                row[left..=right].iter_mut().for_each(|cell| *cell += amount);
            }
        }
        let line = |row: &Vec<i64>| Vec::from_iter(row.iter().map(i64::to_string)).join(" ") + "\n";
        assert_eq!(run("stamps", &input), String::from_iter(sheet.iter().map(line)));
    }
}

#[test]
fn puzzle() {
    let mut rng = Rng::with_seed(800);
    for (rows, cols) in [(1, 1), (1, 3), (4, 1), (2, 2), (2, 3), (3, 2)] {
        let mut board = Vec::from_iter("12345"[..rows * cols - 1].chars().chain(['0']));
        // Every swap can be undone, so the way from the goal is as long as the way to it.
        let swaps = naive::spread([board.clone()], |board| {
            let gap = board.iter().position(|&tile| tile == '0').unwrap();
            let apart =
                |at: usize| (at / cols).abs_diff(gap / cols) + (at % cols).abs_diff(gap % cols);
            let swapped = |at| {
                let mut board = board.clone();
                board.swap(at, gap);
                (board, 1)
            };
            (0..board.len()).filter(|&at| apart(at) == 1).map(swapped).collect()
        });
        for _ in 0..8 {
            let input = text(&Grid::from_vec(Size::new(rows, cols), board.clone()));
            assert_eq!(run("puzzle", &input), format!("{}\n", swaps.get(&board).unwrap_or(&-1)));
            rng.shuffle(&mut board);
        }
    }
    // No 3 x 3 board needs more than these 31 swaps (Reinefeld, 1993).
    assert_eq!(run("puzzle", "3 3\n867\n254\n301\n"), "31\n");
}

#[test]
fn pictures() {
    assert_eq!(run("pictures", "\n #\n#\n# #\n\n\r\n  #\r\n"), "3 3 2\n1 3 0\n");
}

#[test]
fn descent() {
    fn best(grid: &Grid<char>, pos: Pos) -> u32 {
        let onward = || best(grid, pos + (0, 1)).max(best(grid, pos + (1, 0)));
        grid.get(pos).map_or(0, |digit| digit.to_digit(10).unwrap() + onward())
    }
    for (mut rng, size) in rounds(1400) {
        let grid = drawn(&mut rng, size, "0123456789");
        let sums = Grid::from_fn(size, |pos| best(&grid, pos).to_string());
        let expected: String = sums.rows().map(|row| row.join(" ") + "\n").collect();
        assert_eq!(run("descent", &format!("{} {}\n{grid}", size.rows, size.cols)), expected);
    }
}

#[test]
fn plateaus() {
    for (mut rng, size) in rounds(20) {
        let grids = [(); 3].map(|()| drawn(&mut rng, size, "012"));
        let spaced =
            |grid: &Grid<char>| String::from_iter(grid.cells().iter().flat_map(|&it| [it, ' ']));
        let input =
            grids.iter().map(|grid| format!("{} {} {}", size.rows, size.cols, spaced(grid)));
        let answer = |grid: &Grid<char>| {
            let level = |from: Pos, to: Pos| (grid[from] == grid[to]).then_some(1);
            let plateau = |pos| naive::costs(size, &Pos::SIDES, [pos], &level).map(Option::is_some);
            let all = std::collections::HashSet::<_>::from_iter(size.positions().map(plateau));
            format!("{} {}\n", all.len(), all.iter().map(|it| it.count(&true)).max().unwrap())
        };
        let said = run("plateaus", &format!("3 {}", String::from_iter(input)));
        assert_eq!(said, String::from_iter(grids.iter().map(answer)));
    }
}

#[test]
fn mirrors() {
    for (mut rng, size) in rounds(21) {
        let hall = drawn(&mut rng, size, "...#");
        // Each `#` joins its row, which is `(0, row)`, and its column, which is `(1, col)`.
        let lines = naive::spread([(0, 0)], |(kind, line)| {
            let marks = hall.find_all(&'#').map(|pos| [pos.row, pos.col]);
            marks
                .filter(|mark| mark[kind] == line)
                .map(|mark| ((1 - kind, mark[1 - kind]), 1))
                .collect()
        });
        let fewest = lines.get(&(0, size.rows as i64 - 1)).unwrap_or(&-1);
        assert_eq!(run("mirrors", &text(&hall)), format!("{fewest}\n"));
    }
}

#[test]
fn floors() {
    for (mut rng, size) in rounds(22) {
        let floors = [(); 3].map(|()| drawn(&mut rng, size, "..#"));
        let free = (0..3).flat_map(|at| floors[at].find_all(&'.').map(move |pos| (at as i64, pos)));
        let free = Vec::from_iter(free);
        let mut input =
            format!("3 {} {} {} {} {} 5", size.rows, size.cols, floors[0], floors[1], floors[2]);
        let mut expected = String::new();
        for _ in 0..5 {
            let [from, to] = [(); 2].map(|()| *rng.choice(&free).unwrap());
            let steps = naive::spread([from], |(floor, pos)| {
                let is_beside =
                    |it: &&(i64, Pos)| it.0.abs_diff(floor) as usize + it.1.manhattan(pos) == 1;
                free.iter().filter(is_beside).map(|&it| (it, 1)).collect()
            });
            for (floor, pos) in [from, to] {
                input += &format!(" {} {} {}", floor + 1, pos.row + 1, pos.col + 1);
            }
            expected += &format!("{}\n", steps.get(&to).unwrap_or(&-1));
        }
        assert_eq!(run("floors", &input), expected);
    }
}

#[test]
fn strokes() {
    for (mut rng, size) in rounds(23) {
        let (maze, a, b) = maze(&mut rng, size, "....#");
        let k = rng.i64(1..5);
        let strokes = naive::spread([a], |from| {
            let line = |step: Pos| (1..=k).map(move |length| from + step * length);
            let is_floor = |to: &Pos| maze.get(to).is_some_and(|&cell| cell != '#');
            sides()
                .into_iter()
                .flat_map(|it| line(it).take_while(is_floor))
                .map(|to| (to, 1))
                .collect()
        });
        let fewest = strokes.get(&b).unwrap_or(&-1);
        assert_eq!(run("strokes", &format!("{}{k}", text(&maze))), format!("{fewest}\n"));
    }
}
