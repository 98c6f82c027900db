//! The plainest search there is, to check the others by.

use grid_utils::{Grid, Pos, Size};

pub type Rule<'a> = &'a dyn Fn(Pos, Pos) -> Option<i64>;

/// Tries every step from every cell until no cost falls.
pub fn costs(
    size: Size,
    steps: &[Pos],
    starts: impl IntoIterator<Item = Pos>,
    rule: Rule,
) -> Grid<Option<i64>> {
    let mut costs = Grid::filled(size, None);
    starts.into_iter().for_each(|start| costs[start] = Some(0));
    loop {
        let before = costs.clone();
        for from in size.positions() {
            for to in steps
                .iter()
                .map(|&step| from + step)
                .filter(|&to| size.contains(to))
            {
                let total = costs[from]
                    .zip(rule(from, to))
                    .map(|(paid, more)| paid + more);
                costs[to] = costs[to].into_iter().chain(total).min();
            }
        }
        if costs == before {
            return costs;
        }
    }
}
