//! The plainest search there is, to check the others by.

use grid_utils::{Grid, Pos, Size};
use std::{collections::HashMap, hash::Hash};

pub type Rule<'a> = &'a dyn Fn(Pos, Pos) -> Option<i64>;

/// The least cost to each state. Whenever a state's cost falls, every step from it is tried again.
pub fn spread<S: Clone + Eq + Hash>(
    starts: impl IntoIterator<Item = S>,
    steps: impl Fn(S) -> Vec<(S, i64)>,
) -> HashMap<S, i64> {
    let mut costs = HashMap::new();
    let mut offers: Vec<_> = starts.into_iter().map(|start| (start, 0)).collect();
    while !offers.is_empty() {
        for (state, paid) in std::mem::take(&mut offers) {
            if costs.get(&state).map_or(true, |&known| paid < known) {
                costs.insert(state.clone(), paid);
                offers.extend(steps(state).into_iter().map(|(to, more)| (to, paid + more)));
            }
        }
    }
    costs
}

pub fn costs(
    size: Size,
    steps: &[Pos],
    starts: impl IntoIterator<Item = Pos>,
    rule: Rule,
) -> Grid<Option<i64>> {
    let costs = spread(starts, |from| {
        let inside = steps.iter().map(|&step| from + step).filter(|&to| size.contains(to));
        inside.filter_map(|to| Some((to, rule(from, to)?))).collect()
    });
    Grid::from_fn(size, |pos| costs.get(&pos).copied())
}
