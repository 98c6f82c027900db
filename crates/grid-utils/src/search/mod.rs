//! Cheapest ways across a grid or between any states, and a grid's connected regions.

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

/// A way of moving, of which one can ask distances and routes. [`Grid::search`] moves from cell to
/// cell by fixed steps. [`Grid::search_states`] and [`search_states`] move between any states.
///
/// Costs must not be negative. Each that the search meets is checked, but it stops at its goal, and
/// cannot know of a negative cost beyond that.
///
/// With costs of 0 and 1, a search is O(steps between states). Other costs add a factor of log
/// states. A question with a goal costs only what it visits. Nothing recurses.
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
    steps: &'a [Step],
    rule: Rule,
    /// The cleared bits of the last question, if that was too small to pay for new ones.
    cached_bits: Vec<u64>,
}

/// Says what leads on from a state.
pub trait Rule<States: Space> {
    /// What a step costs.
    type Cost: Cost;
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
    /// The rule is given the cell that a step leaves and the one that it enters, both inside the
    /// grid, and returns the step's [`Cost`]. It may be asked about any step, more than once. A start
    /// need not pass it.
    #[track_caller]
    pub fn search<C: Cost, Rule: FnMut(Pos, Pos) -> C, Step: Offset + Copy>(
        self,
        steps: &[Step],
        rule: Rule,
    ) -> Search<'_, Rule, Cells, Step> {
        let space = Cells::new(self);
        Search { space, steps, rule, cached_bits: Vec::new() }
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
    /// The least cost from any of `starts` to `goal`, if there is a way. It stops at the goal.
    #[track_caller]
    #[inline(always)]
    pub fn distance(
        &mut self,
        starts: impl IntoIterator<Item = States::State>,
        goal: States::State,
    ) -> Option<i64> {
        let mut space = self.space.clone();
        let goal = space.number(goal);
        Some(self.explore(space, starts, |_, _| (), |_, at, _| at == goal).0?.1)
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
            |space, at, _| is_goal(space.state(at)),
        );
        found.map(|(goal, cost)| (space.state(goal), cost))
    }
}

impl<R: Rule<Cells>, Step: Offset + Copy> Search<'_, R, Cells, Step> {
    /// The least cost from any of `starts` to each cell; `None` where there is no way.
    #[must_use]
    #[track_caller]
    pub fn distances(&mut self, starts: impl IntoIterator<Item = Pos>) -> Grid<Option<i64>> {
        let mut costs = Grid::filled(self.space.size, None);
        self.explore(
            self.space,
            starts,
            |_, _| (),
            |_, at, cost| {
                costs.cells_mut()[at] = Some(cost);
                false
            },
        );
        costs
    }
}
