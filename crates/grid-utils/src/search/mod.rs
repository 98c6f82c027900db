//! Shortest paths across a grid or between any states, and a grid's connected regions.
//!
//! A `Search` combines a `Space`, which numbers the states, with a `Rule`, which expands a state by
//! listing the steps from it. It then answers queries such as `distance` and `route`. Each of those
//! runs the loop in `explore`, which is a breadth-first search if every step costs 1 ("unit
//! costs"), and Dijkstra's algorithm otherwise.

mod cost;
mod dense;
mod explore;
mod hashed;
mod next;
mod queue;
mod regions;
mod route;
mod space;
mod stack;
mod states;
mod store;

pub use cost::Cost;
pub use next::Next;
pub use regions::Regions;
pub use route::Route;
pub use states::{search_states, Distances, Lookup, Successors};
pub use {
    dense::{Dense, Located},
    hashed::Hashed,
    space::{Cells, Space},
};

use crate::{Grid, Offset, Pos, Size};

/// A graph that answers queries about distances and routes. [`Grid::search`] moves from cell to
/// cell by fixed steps. [`Grid::search_states`] and [`search_states`] move between any states.
///
/// Costs must not be negative. The search checks each cost that it meets, but it stops at its goal,
/// so it cannot detect a negative cost beyond that.
///
/// With costs of 0 and 1, a search is O(steps between states). Other costs add a factor of log
/// states. A query with a goal costs only as much as it visits. Nothing recurses.
///
/// ```
/// use grid_utils::{Grid, Pos};
///
/// let height = Grid::from_rows([[1, 2, 9], [5, 3, 4]]);
/// let goal = Pos::new(1, 2);
///
/// let mut gentle = height.search(&Pos::SIDES, |from, to| height[to] <= height[from] + 1);
/// assert_eq!(gentle.route([Pos::ORIGIN], goal).unwrap().moves().to_string(), "RDR");
/// assert_eq!(gentle.distances([Pos::ORIGIN])[(0, 2)], None);
///
/// let mut toll = height.search(&Pos::KING, |_, to| Some(height[to]));
/// assert_eq!(toll.distance([Pos::ORIGIN], goal), Some(2 + 4));
/// ```
///
/// # Panics
/// If a start or a goal is outside the grid, a cost is negative, a total overflows `i64`, or a side
/// of the grid is 2³¹ or more.
#[must_use]
pub struct Search<'a, Rule, States = Cells, Step = Pos> {
    space: States,
    /// The offsets of a search from cell to cell. Empty if the rule lists the successors itself.
    steps: &'a [Step],
    rule: Rule,
    /// An all-zero bitset of visited cells, left by a small query so that the next need not
    /// allocate one. It may be empty.
    cached: Vec<u64>,
}

/// Gives the steps that lead from a state, with their costs.
pub trait Rule<States: Space> {
    /// What a step costs.
    type Cost: Cost;
    /// Passes each step from the state `from` to `next`.
    #[doc(hidden)]
    fn expand(
        &mut self,
        from: States::State,
        steps: &[impl Offset + Copy],
        next: &mut Next<States, Self::Cost>,
    );
}

impl<C: Cost, F: FnMut(Pos, Pos) -> C> Rule<Cells> for F {
    type Cost = C;

    #[track_caller]
    #[inline(always)]
    fn expand(&mut self, from: Pos, steps: &[impl Offset + Copy], next: &mut Next<Cells, C>) {
        next.reached.reserve(steps.len());
        for &step in steps {
            let to = from + step;
            if next.space.size.contains(to) {
                next.relax_cell(next.space.size.index(to), self(from, to).amount());
            }
        }
    }
}

impl Size {
    /// A [`Search`] from cell to cell of a grid of this size. `steps` is [`Pos::SIDES`],
    /// [`Pos::KING`], [`Pos::KNIGHT`] or any other offsets, such as `&[(1, 1), (-1, 1)]`.
    ///
    /// `rule` is given the cell that a step leaves and the one that it enters, both inside the
    /// grid, and returns the step's [`Cost`]. It may be called for any step, and more than once. It
    /// is not used to check the starts.
    #[track_caller]
    pub fn search<C: Cost, Rule: FnMut(Pos, Pos) -> C, Step: Offset + Copy>(
        self,
        steps: &[Step],
        rule: Rule,
    ) -> Search<'_, Rule, Cells, Step> {
        Search { space: Cells::new(self), steps, rule, cached: Vec::new() }
    }
}

impl<T> Grid<T> {
    /// As [`Size::search`], for this grid's size.
    pub fn search<'a, C: Cost, Rule: FnMut(Pos, Pos) -> C, Step: Offset + Copy>(
        &self,
        steps: &'a [Step],
        rule: Rule,
    ) -> Search<'a, Rule, Cells, Step> {
        self.size().search(steps, rule)
    }
}

impl<R: Rule<States>, States: Space, Step: Offset + Copy> Search<'_, R, States, Step> {
    /// The least cost from any of `starts` to `goal`, or `None` if it is unreachable. The search
    /// stops at the goal.
    #[track_caller]
    #[inline(always)]
    pub fn distance(
        &mut self,
        starts: impl IntoIterator<Item = States::State>,
        goal: States::State,
    ) -> Option<i64> {
        let mut space = self.space.clone();
        let goal = space.number(goal);
        let (found, _) = self.explore(space, starts, |_, _| (), |_, number, _| number == goal);
        found.map(|(_, cost)| cost)
    }

    /// The goal that costs the least to reach from any of `starts`, and that cost.
    #[track_caller]
    #[inline(always)]
    pub fn nearest(
        &mut self,
        starts: impl IntoIterator<Item = States::State>,
        mut is_goal: impl FnMut(States::State) -> bool,
    ) -> Option<(States::State, i64)> {
        let (found, space) = self.explore(
            self.space.clone(),
            starts,
            |_, _| (),
            |space, number, _| is_goal(space.state(number)),
        );
        found.map(|(goal, cost)| (space.state(goal), cost))
    }
}

impl<R: Rule<Cells>, Step: Offset + Copy> Search<'_, R, Cells, Step> {
    /// The least cost from any of `starts` to each cell, or `None` for an unreachable cell.
    #[must_use]
    #[track_caller]
    pub fn distances(&mut self, starts: impl IntoIterator<Item = Pos>) -> Grid<Option<i64>> {
        let mut costs = Grid::filled(self.space.size, None);
        self.explore(
            self.space,
            starts,
            |_, _| (),
            |_, number, cost| {
                costs.cells_mut()[number] = Some(cost);
                false
            },
        );
        costs
    }
}
