//! Mistakes that would give a wrong answer in silence. Each panics at the caller's line.

use grid_utils::{read, Additions, Dir, Grid, Input, Pos, Rect, Size};
use proconio::input;
use std::cell::RefCell;
use std::panic::{self, AssertUnwindSafe};

thread_local!(static LAST_PANIC: RefCell<String> = RefCell::default());

#[track_caller]
fn panics<T>(cause: &str, mistake: impl FnOnce() -> T) {
    static HOOK: std::sync::Once = std::sync::Once::new();
    HOOK.call_once(|| {
        let show = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            LAST_PANIC.set(panic.to_string());
            show(panic);
        }));
    });
    assert!(panic::catch_unwind(AssertUnwindSafe(mistake)).is_err());
    let message = LAST_PANIC.take();
    assert!(message.contains(file!()) && message.contains(cause), "{message}");
}

fn drawn(rows: &str) -> Grid<char> {
    Grid::from_rows(rows.split(' ').map(str::chars))
}

#[test]
fn a_negative_cost_is_refused_even_into_a_state_that_is_done() {
    let size = Size::new(1, 3);
    let goal = Pos::new(0, 2);
    let back = |from: Pos, to: Pos| Some(to.col - from.col);
    panics("cost is negative", || size.search(&Pos::SIDES, back).distance([Pos::ORIGIN], goal));
    panics("cost is negative", || {
        size.search_states(|pos, next| next.to(pos, Some(-1))).distances([goal])
    });
    panics("cost is negative", || {
        grid_utils::search_states(|n, next| next.to(n, Some(-1))).distance([0], 1)
    });
    let dear = |_, _| Some(i64::MAX);
    panics("overflows", || size.search(&Pos::SIDES, dear).distance([Pos::ORIGIN], goal));
}

#[test]
fn a_start_goal_or_step_outside_the_grid_is_refused() {
    let size = Size::new(2, 2);
    let inside = Pos::ORIGIN;
    let outside = Pos::new(0, 2);
    let cells = || size.search(&Pos::SIDES, |_, _| true);
    panics("(0,2) is outside", || cells().distance([inside], outside));
    panics("(0,2) is outside", || cells().route([inside], outside));
    panics("(0,2) is outside", || cells().distances([outside]));
    let states = || {
        size.search_states(|(pos, n): (Pos, i32), next| next.to((pos + Dir::Right, n - 1), true))
    };
    panics("(0,2) is outside", || states().distance([], (outside, 0)));
    panics("(0,2) is outside", || states().distances([(inside, 9)]));
    panics("(0,2) is outside", || {
        size.search_states(|(a, b): (Pos, Pos), next| next.to((a, b + Dir::Right), true))
            .distances([(inside, inside)])
    });
    panics("negative", || states().distances([(inside, 0)]));
    panics("outside", || Additions::new(size).add(Rect::new(inside, outside), 1));
}

#[test]
fn an_index_past_a_rows_end_does_not_land_in_the_next_row() {
    let grid = drawn("ab cd");
    panics("row 2 is outside the 2 x 2 grid", || grid[2][0]);
    panics("the len is 2 but the index is 2", || grid[0][2]);
}

#[test]
fn a_missing_start_is_named_but_no_starts_are_allowed() {
    let maze = drawn("A.B");
    panics("the grid has no 'S'", || maze.locate(&'S'));
    let mut walk = maze.search(&Pos::SIDES, |_, _| true);
    assert_eq!(walk.distance(maze.find_all(&'M'), maze.locate(&'B')), None);
}

#[test]
fn regions_do_not_join_rooms_through_a_wall() {
    for map in ["#. .#", ".#.", "..# ##. #.."].map(drawn) {
        let rooms = || map.search(&Pos::SIDES, |_, to| map[to] == '.');
        panics("is a wall", || rooms().regions(map.positions()));
        assert!(rooms().regions(map.find_all(&'.')).len() > 1);
    }
    let map = drawn("aab");
    let mut alike = map.search(&Pos::SIDES, |from, to| map[from] == map[to]);
    assert_eq!(alike.regions(map.positions()).sizes(), [2, 1]);
}

#[test]
fn a_sum_is_right_or_says_that_it_does_not_fit() {
    let grid = Grid::filled(Size::new(20, 20), 1u8);
    assert_eq!(grid.sums().over(Rect::new((5, 5), (19, 19))), 225);
    panics("400 overflows u8", || grid.sums().over(grid.bounds()));
    let grid = Grid::from_rows([[i64::MAX, 1, -2]]);
    assert_eq!(grid.sums().over(grid.bounds()), i64::MAX - 1);
}

#[test]
fn a_read_inside_a_read_does_not_wait_for_itself() {
    fn length() -> usize {
        read!(n: usize);
        n
    }
    panics("inside another read!", || {
        read!(list: [u8; length()]);
        list
    });
}

#[test]
fn a_grid_of_directions_takes_one_alphabet() {
    for row in ["^v<>", "udLR", "NSWE"] {
        input! { from Input::from(row), grid: with Grid::<Dir>::sized(Size::new(1, 4)) }
        assert_eq!(grid, Grid::from_rows([Dir::ALL]));
    }
    for rows in ["1 4 S>vE".into(), format!("2 99 {} {}", "U".repeat(99), "^".repeat(99))] {
        let mixed = || {
            read!(from &mut Input::from(&*rows), _: Grid<Dir>);
        };
        assert!(panic::catch_unwind(mixed).is_err());
    }
}

#[test]
fn a_range_may_be_empty_but_not_outside() {
    let sums = Grid::from_rows([[1, 2], [3, 4]]).sums();
    let one = 1;
    let zero = 0;
    assert_eq!(
        [sums.over((one..=zero, ..)), sums.over((one..zero, ..)), sums.over((2.., ..))],
        [0; 3]
    );
    assert_eq!([sums.over((.., 1..)), sums.over((1..=1, ..2))], [6, 7]);
    panics("outside", || sums.over((0..3, ..)));
}

#[test]
fn bytes_are_printed_as_text_however_they_were_read() {
    read!(from &mut Input::from("1 2 65 66  AB"), numbers: grid_utils::Matrix<u8>, text: Grid<u8>[1, 2]);
    assert_eq!([&numbers, &numbers.map(|&x| x), &text].map(Grid::to_string), ["AB"; 3]);
    assert!(panic::catch_unwind(|| Grid::from_rows([[1u8, 200]]).to_string()).is_err());
    assert_eq!(drawn("█.").to_string(), "█.");
}
