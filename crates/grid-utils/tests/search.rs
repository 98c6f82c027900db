//! Searches, regions and sums on seeded random grids, checked against naive code.

mod naive;

use fastrand::Rng;
use grid_utils::{search_states, Dir, Grid, Pos, Rect, Size};
use std::collections::HashMap;

fn random(rng: &mut Rng, below: i64) -> Grid<i64> {
    let size = Size::new(rng.usize(1..8), rng.usize(1..8));
    Grid::from_fn(size, |_| rng.i64(0..below))
}

fn somewhere(rng: &mut Rng, grid: &Grid<i64>) -> Pos {
    rng.choice(grid.positions().collect::<Vec<_>>()).unwrap()
}

#[test]
fn costs_and_routes_agree_with_relaxing_until_nothing_changes() {
    let mut rng = Rng::with_seed(1);
    for round in 0..1500 {
        let grid = random(&mut rng, [3, 4, 9][round % 3]);
        let own = [Pos::new(0, 1), Pos::new(3, -1), Pos::ORIGIN];
        let steps = [&Pos::SIDES[..], &Pos::KING, &Pos::KNIGHT, &own][round % 4];
        let starts: Vec<_> = (0..rng.u8(..4)).map(|_| somewhere(&mut rng, &grid)).collect();
        let goal = somewhere(&mut rng, &grid);
        let starts = || starts.iter().copied();
        // The cost depends on both cells, so the first way to a cell need not be the cheapest.
        let cost = |from: Pos, to: Pos| (grid[to] > 0).then(|| (grid[to] - grid[from]).max(0));
        let unit = |from, to| cost(from, to).map(|_| 1);

        let expected = naive::costs(grid.size(), steps, starts(), &unit);
        let mut search = grid.search(steps, |from, to| cost(from, to).is_some());
        assert_eq!(search.distances(starts()), expected);
        assert_eq!(search.distance(starts(), goal), expected[goal]);
        let by_units = (search.route(starts(), goal), &unit as naive::Rule, expected[goal]);

        let expected = naive::costs(grid.size(), steps, starts(), &cost);
        let mut search = grid.search(steps, cost);
        assert_eq!(search.distances(starts()), expected);
        let twos = grid.find_all(&2).filter_map(|pos| expected[pos]).min();
        assert_eq!(search.nearest(starts(), |pos| grid[pos] == 2).map(|found| found.1), twos);

        for (route, rule, least) in
            [by_units, (search.route(starts(), goal), &cost, expected[goal])]
        {
            assert_eq!(route.as_ref().map(|route| route.cost), least);
            let Some(cells) = route.map(|route| route.positions) else {
                continue;
            };
            assert!(starts().any(|start| start == cells[0]) && cells.ends_with(&[goal]));
            assert!(cells.windows(2).all(|pair| steps.contains(&(pair[1] - pair[0]))));
            assert_eq!(
                cells.windows(2).map(|pair| rule(pair[0], pair[1])).sum::<Option<i64>>(),
                least
            );
        }
    }
}

#[test]
fn steps_may_be_pairs_or_directions() {
    let size = Size::new(3, 5);
    let goal = Pos::new(0, 4);
    assert_eq!(size.search(&[(1, 1), (-1, 1)], |_, _| true).distance([Pos::ORIGIN], goal), Some(4));
    assert_eq!(size.search(&[Dir::Down], |_, _| true).regions(size.positions()).sizes(), [3; 5]);
}

#[test]
fn two_cells_share_a_region_when_one_reaches_the_other() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..200 {
        let grid = random(&mut rng, 3);
        let same = |from: Pos, to: Pos| (grid[from] == grid[to]).then_some(1);
        let regions =
            grid.search(&Pos::KING, same).regions(grid.positions().filter(|&pos| grid[pos] > 0));
        for (pos, &cell) in grid.iter() {
            let reached = naive::costs(grid.size(), &Pos::KING, [pos], &same);
            assert_eq!(regions.of(pos).is_some(), cell > 0);
            if let Some(region) = regions.of(pos) {
                assert_eq!(regions.sizes()[region], reached.cells().iter().flatten().count());
                assert!(reached
                    .iter()
                    .all(|(other, cost)| cost.is_some() == (regions.of(other) == Some(region))));
            }
        }
    }
}

#[test]
fn each_window_sums_to_its_cells() {
    let mut rng = Rng::with_seed(3);
    for _ in 0..200 {
        let grid = random(&mut rng, 100);
        let window = Size::new(rng.usize(1..5), rng.usize(1..5));
        let sums = grid.map(|&cell| cell as u32).sums();
        let far = (window.rows - 1, window.cols - 1);
        let fitting = grid.positions().filter(|&pos| grid.get(pos + far).is_some());
        assert!(grid.windows(window).eq(fitting.map(|pos| Rect::new(pos + far, pos))));
        for rect in grid.windows(window) {
            let inside: Vec<_> =
                grid.iter().filter(|cell| rect.contains(cell.0)).map(|cell| *cell.1).collect();
            assert_eq!(grid.crop(rect).cells(), inside);
            assert_eq!(i64::from(sums.over(rect)), inside.iter().sum());
            assert!(rect.positions().map(|pos| grid[pos]).eq(inside));
        }
    }
}

#[test]
fn reshaped_grids_are_as_drawn() {
    let grid = Grid::from_rows(["abc".chars(), "def".chars()]);
    assert_eq!((grid[(1, 0)], grid.bounds().bottom_right()), ('d', Pos::new(1, 2)));
    assert_eq!(grid.flip_up_down().to_string(), "def\nabc");
    assert_eq!(grid.flip_left_right().to_string(), "cba\nfed");
    assert_eq!(grid.pad(1, '#').to_string(), "#####\n#abc#\n#def#\n#####");
    assert_eq!(grid.columns().map(String::from_iter).collect::<Vec<_>>(), ["ad", "be", "cf"]);
}

#[test]
#[should_panic = "row 1 has 1 cells, not 2"]
fn ragged_rows_are_refused() {
    Grid::from_rows([vec![1, 2], vec![3]]);
}

/// A random graph on `states`, searched through `$search` with unit costs and with others.
macro_rules! check_states {
    ($rng:expr, $states:expr, $($search:tt)*) => {{
        let (rng, states): (&mut Rng, Vec<_>) = ($rng, $states.collect());
        let most = [1, 2, 9, i64::MAX >> 12][rng.usize(..4)];
        let mut any = || (*rng.choice(&states).unwrap(), rng.i64(0..=most));
        let edges = HashMap::<_, _>::from_iter(states.iter().map(|&from| (from, [any(), any()])));
let starts = [any().0, any().0];
let goal = any().0;
let other = any().0;

        let steps = naive::spread(starts, |from| edges[&from].map(|(to, _)| (to, 1)).to_vec());
        let mut search = $($search)*(|from, next| {
            assert_eq!(next.cost(), steps[&from]);
            edges[&from].iter().for_each(|&(to, _)| next.to(to, true));
            next.to(goal, false);
        });
        assert_eq!(HashMap::from_iter(search.distances(starts).iter()), steps);
        let route = search.route(starts, goal);
        assert_eq!(route.map(|it| it.positions.len() as i64 - 1), steps.get(&goal).copied());

        let costs = naive::spread(starts, |from| edges[&from].to_vec());
        let mut left = Vec::new();
        let distances = $($search)*(|from, next| {
            assert_eq!(next.cost(), costs[&from]);
            left.push(costs[&from]);
            edges[&from].iter().for_each(|&(to, cost)| next.to(to, Some(cost)));
        })
        .distances(starts);
        assert!(states.iter().all(|state| distances[*state] == costs.get(state).copied()));
        assert!(left.len() == costs.len() && left.windows(2).all(|pair| pair[0] <= pair[1]));

        let mut search = $($search)*(|from, next| {
            edges[&from].iter().for_each(|&(to, cost)| next.to(to, Some(cost)));
        });
        let least = costs.get(&goal).into_iter().chain(costs.get(&other)).min().copied();
        let is_goal = |state| state == goal || state == other;
        assert_eq!(search.distance(starts, goal), costs.get(&goal).copied());
        assert_eq!(search.nearest(starts, is_goal).map(|found| found.1), least);
        let paid = search.route_to_nearest(starts, is_goal).map(|route| {
            let way = route.positions;
            assert!(starts.contains(&way[0]) && is_goal(way[way.len() - 1]));
            let cost = |pair: &[_]| edges[&pair[0]].iter().filter(|it| it.0 == pair[1]).map(|it| it.1).min();
            way.windows(2).map(|pair| cost(pair).unwrap()).sum()
        });
        assert_eq!(paid, least);
    }};
}

#[test]
fn every_kind_of_state_is_left_once_and_the_cheapest_first() {
    let rng = &mut Rng::with_seed(4);
    for _ in 0..200 {
        let size = Size::new(rng.usize(1..4), rng.usize(1..5));
        fn with<T: Copy, const N: usize>(
            size: Size,
            all: [T; N],
        ) -> impl Iterator<Item = (Pos, T)> {
            size.positions().flat_map(move |pos| all.map(|it| (pos, it)))
        }
        check_states!(rng, size.positions(), size.search_states);
        check_states!(rng, with(size, Dir::ALL), size.search_states);
        check_states!(rng, with(size, [false, true]), size.search_states);
        check_states!(rng, with(size, [0, 1, 300u32]), size.search_states);
        // A table for all the numbers below these would take gigabytes.
        check_states!(rng, with(size, [0, 70_000, 300_000_000u32]), size.search_states);
        let corners = [Pos::ORIGIN, Pos::from((size.rows - 1, size.cols - 1))];
        check_states!(rng, with(size, corners), size.search_states);
        let counted = with(size, Dir::ALL).flat_map(|(pos, dir)| [(pos, dir, 0u8), (pos, dir, 5)]);
        check_states!(rng, counted, size.search_states);
        check_states!(rng, with(size, [-1, i64::MAX]), search_states);
    }
}

#[test]
fn a_step_that_is_not_allowed_may_lead_anywhere() {
    let size = Size::new(2, 3);
    let start = (Pos::ORIGIN, Pos::new(0, 1));
    let mut walk = size.search_states(|(a, b): (Pos, Pos), next| {
        for dir in Dir::ALL {
            next.to((a + dir, b + dir), size.contains(a + dir) && size.contains(b + dir));
            next.to((a, b + dir.offset() * 9), false);
        }
    });
    assert_eq!(walk.distances([start]).iter().count(), 4);
    let mut turn = size.search_states(|(a, dir, b): (Pos, Dir, Pos), next| {
        next.to((a, dir, b + dir), size.contains(b + dir));
    });
    assert_eq!(turn.distances([(start.0, Dir::Right, start.1)]).iter().count(), 2);
}

#[test]
fn free_steps_are_followed_to_their_end_before_the_next_start() {
    let mut left = Vec::new();
    let mut slide = search_states(|n: u8, next| {
        left.push(n);
        next.to(n + 1, (n % 10 < 2).then_some(0));
    });
    assert_eq!(slide.distance([10, 20], 99), None);
    assert_eq!(left, [10, 11, 12, 20, 21, 22]);
}

#[test]
fn a_tuple_looks_up_a_cell_and_a_direction_indexes_four_values() {
    let mut grid = Grid::from_rows([[[0, 1, 2, 3]]]);
    assert_eq!(grid.get((0, 1)), None);
    grid.get_mut((0, 0)).unwrap()[Dir::Left] = 9;
    assert_eq!(Dir::ALL.map(|dir| grid[(0, 0)][dir]), [0, 1, 9, 3]);
}

#[test]
fn a_question_leaves_nothing_behind_for_the_next() {
    let rng = &mut Rng::with_seed(9);
    let size = Size::new(150, 150);
    let grid = Grid::from_fn(size, |_| rng.u8(..4));
    let (unit, weighted) = (|_, to: Pos| grid[to] > 0, |_, to: Pos| Some(grid[to]));
    let mut by_units = size.search(&Pos::SIDES, unit);
    let mut by_weights = size.search(&Pos::SIDES, weighted);
    for _ in 0..200 {
        let start = Pos::new(rng.i64(70..74), rng.i64(70..74));
        let goal = start + Pos::new(rng.i64(-2..3), rng.i64(-2..3)) * [1, 1, 1, 20][rng.usize(..4)];
        assert_eq!(
            by_units.route([start], goal),
            size.search(&Pos::SIDES, unit).route([start], goal)
        );
        assert_eq!(
            by_weights.route([start], goal),
            size.search(&Pos::SIDES, weighted).route([start], goal)
        );
    }
}
