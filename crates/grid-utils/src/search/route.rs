use super::{Cost, Search};
use crate::{Dir, Grid, Moves, Pos};

/// A cheapest way from a start to a goal.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Route {
    /// The sum over its steps.
    pub cost: i64,
    /// Every cell on it, the start and the goal included.
    pub positions: Vec<Pos>,
}

impl Route {
    /// Its steps as directions, which print as one word. O(steps).
    ///
    /// # Panics
    /// If a step is not up, down, left or right by one cell.
    #[must_use]
    pub fn moves(&self) -> Moves {
        let dir = |pair: &[Pos]| Dir::ALL.into_iter().find(|&dir| pair[0] + dir == pair[1]);
        let dirs = self.positions.windows(2).map(dir);
        dirs.collect::<Option<_>>().expect("a step is not a Dir")
    }
}

impl<C: Cost, Rule: FnMut(Pos, Pos) -> C> Search<'_, Rule> {
    /// A cheapest route from any of `starts` to `goal`, if there is one. It stops at the goal.
    #[inline(always)]
    pub fn route(&mut self, starts: impl IntoIterator<Item = Pos>, goal: Pos) -> Option<Route> {
        let mut entries = Grid::filled(self.size, 0);
        let (_, cost) = self.explore(starts, |pos, _, entry| {
            entries[pos] = entry;
            pos == goal
        })?;
        let back = |&pos: &Pos| Some(pos - self.steps[(entries[pos] as usize).checked_sub(1)?]);
        let mut positions: Vec<_> = std::iter::successors(Some(goal), back).collect();
        positions.reverse();
        Some(Route { cost, positions })
    }
}
