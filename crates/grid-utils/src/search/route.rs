//! Queries that return a shortest path itself, and not only its cost.

use super::{space::Space, store::Store, Rule, Search};
use crate::{Dir, Moves, Offset, Pos};
use std::convert::TryFrom;

/// A cheapest path from a start to a goal.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Route<State = Pos> {
    /// The sum over its steps.
    pub cost: i64,
    /// Every cell or state on it, the start and the goal included.
    pub positions: Vec<State>,
}

impl Route {
    /// Its steps as directions, which print as one word. O(steps).
    ///
    /// # Panics
    /// If a step is not up, down, left or right by one cell.
    #[must_use]
    #[track_caller]
    pub fn moves(&self) -> Moves {
        let dir = |pair: &[Pos]| Dir::ALL.iter().copied().find(|&dir| pair[0] + dir == pair[1]);
        let dirs = self.positions.windows(2).map(dir);
        dirs.collect::<Option<_>>().expect("a step is not a Dir")
    }
}

impl<R: Rule<States>, States: Space, Step: Offset + Copy> Search<'_, R, States, Step> {
    /// A cheapest route from any of `starts` to `goal`, if there is one. It stops at the goal.
    #[track_caller]
    pub fn route(
        &mut self,
        starts: impl IntoIterator<Item = States::State>,
        goal: States::State,
    ) -> Option<Route<States::State>> {
        let mut space = self.space.clone();
        let goal = space.number(goal);
        self.find_route(space, starts, |_, number, _| number == goal)
    }

    /// As [`Search::route`], to the goal that [`Search::nearest`] finds.
    #[track_caller]
    pub fn route_to_nearest(
        &mut self,
        starts: impl IntoIterator<Item = States::State>,
        mut is_goal: impl FnMut(States::State) -> bool,
    ) -> Option<Route<States::State>> {
        self.find_route(self.space.clone(), starts, |space, number, _| is_goal(space.state(number)))
    }

    /// Searches until `is_goal(space, number, cost)` is true, and then follows the parent links
    /// back to a start.
    #[track_caller]
    fn find_route(
        &mut self,
        space: States,
        starts: impl IntoIterator<Item = States::State>,
        is_goal: impl FnMut(&States, usize, i64) -> bool,
    ) -> Option<Route<States::State>> {
        // For each state, the number of its parent plus 1. A start has 0.
        let mut parents = Store::<u32>::default();
        let set_parent =
            |from: usize, to| *parents.slot(to) = u32::try_from(from + 1).expect("too many states");
        let (found, space) = self.explore(space, starts, set_parent, is_goal);
        let (goal, cost) = found?;
        let parent_of = |&number: &usize| (*parents.get(number)? as usize).checked_sub(1);
        let numbers = std::iter::successors(Some(goal), parent_of);
        let mut positions: Vec<_> = numbers.map(|number| space.state(number)).collect();
        positions.reverse();
        Some(Route { cost, positions })
    }
}
