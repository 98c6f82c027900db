//! Searches, regions and sums on seeded random grids, checked against naive code.

mod naive;

use fastrand::Rng;
use grid_utils::{Grid, Pos, Rect, Size};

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
        let starts: Vec<_> = (0..rng.u8(..4))
            .map(|_| somewhere(&mut rng, &grid))
            .collect();
        let (goal, starts) = (somewhere(&mut rng, &grid), || starts.iter().copied());
        // The cost depends on both cells, so the first way to a cell need not be the cheapest.
        let cost = |from: Pos, to: Pos| (grid[to] > 0).then(|| (grid[to] - grid[from]).max(0));
        let unit = |from, to| cost(from, to).map(|_| 1);

        let expected = naive::costs(grid.size(), steps, starts(), &unit);
        let mut search = grid.search(steps, |from, to| cost(from, to).is_some());
        assert_eq!(search.distances(starts()), expected);
        assert_eq!(search.distance(starts(), goal), expected[goal]);
        let by_units = (
            search.route(starts(), goal),
            &unit as naive::Rule,
            expected[goal],
        );

        let expected = naive::costs(grid.size(), steps, starts(), &cost);
        let mut search = grid.search(steps, cost);
        assert_eq!(search.distances(starts()), expected);
        let twos = grid.find_all(&2).filter_map(|pos| expected[pos]).min();
        assert_eq!(
            search
                .nearest(starts(), |pos| grid[pos] == 2)
                .map(|found| found.1),
            twos
        );

        for (route, rule, least) in [
            by_units,
            (search.route(starts(), goal), &cost, expected[goal]),
        ] {
            assert_eq!(route.as_ref().map(|route| route.cost), least);
            let Some(cells) = route.map(|route| route.positions) else {
                continue;
            };
            assert!(starts().any(|start| start == cells[0]) && cells.ends_with(&[goal]));
            assert!(cells
                .windows(2)
                .all(|pair| steps.contains(&(pair[1] - pair[0]))));
            assert_eq!(
                cells
                    .windows(2)
                    .map(|pair| rule(pair[0], pair[1]))
                    .sum::<Option<i64>>(),
                least
            );
        }
    }
}

#[test]
fn two_cells_share_a_region_when_one_reaches_the_other() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..200 {
        let grid = random(&mut rng, 3);
        let same = |from: Pos, to: Pos| (grid[from] == grid[to]).then_some(1);
        let regions = grid
            .search(&Pos::KING, same)
            .regions(grid.positions().filter(|&pos| grid[pos] > 0));
        for (pos, &cell) in grid.iter() {
            let reached = naive::costs(grid.size(), &Pos::KING, [pos], &same);
            assert_eq!(regions.of(pos).is_some(), cell > 0);
            if let Some(region) = regions.of(pos) {
                assert_eq!(
                    regions.sizes()[region],
                    reached.cells().iter().flatten().count()
                );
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
        let (grid, window) = (
            random(&mut rng, 100),
            Size::new(rng.usize(1..5), rng.usize(1..5)),
        );
        let (sums, far) = (
            grid.map(|&cell| cell as u32).sums(),
            (window.rows - 1, window.cols - 1),
        );
        let fitting = grid
            .positions()
            .filter(|&pos| grid.get(pos + far).is_some());
        assert!(grid
            .windows(window)
            .eq(fitting.map(|pos| Rect::new(pos + far, pos))));
        for rect in grid.windows(window) {
            let inside: Vec<_> = grid
                .iter()
                .filter(|cell| rect.contains(cell.0))
                .map(|cell| *cell.1)
                .collect();
            assert_eq!(grid.crop(rect).cells(), inside);
            assert_eq!(i64::from(sums.over(rect)), inside.iter().sum());
            assert!(rect.positions().map(|pos| grid[pos]).eq(inside));
        }
    }
}

#[test]
fn reshaped_grids_are_as_drawn() {
    let grid = Grid::from_rows(["abc".chars(), "def".chars()]);
    assert_eq!(
        (grid[(1, 0)], grid.bounds().bottom_right()),
        ('d', Pos::new(1, 2))
    );
    assert_eq!(grid.flip_up_down().to_string(), "def\nabc");
    assert_eq!(grid.flip_left_right().to_string(), "cba\nfed");
    assert_eq!(grid.pad(1, '#').to_string(), "#####\n#abc#\n#def#\n#####");
    assert_eq!(
        grid.columns().map(String::from_iter).collect::<Vec<_>>(),
        ["ad", "be", "cf"]
    );
}

#[test]
#[should_panic = "row 1 has 1 cells, not 2"]
fn ragged_rows_are_refused() {
    Grid::from_rows([vec![1, 2], vec![3]]);
}

#[test]
#[should_panic = "cost is negative"]
fn a_negative_cost_is_refused() {
    Size::new(1, 2)
        .search(&Pos::SIDES, |_, _| Some(-1))
        .distance([Pos::ORIGIN], Pos::new(0, 1));
}
