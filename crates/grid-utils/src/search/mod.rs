//! Cheapest ways across a grid, and its connected regions.

mod explore;
mod regions;
mod route;

pub use explore::Cost;
pub use regions::Regions;
pub use route::Route;

use crate::{Grid, Pos, Size};

/// A way of moving over a grid: the steps that exist, and a rule that says what each costs.
///
/// The rule is given the cell that a step leaves and the one that it enters, both inside the grid.
/// It returns a `bool` if every step that is allowed costs 1, and otherwise an `Option` of an
/// integer. It may be asked about any step, more than once. A start need not pass it.
///
/// With costs of 0 and 1, a search is O(cells × steps). Other costs add a factor of log cells.
/// Nothing recurses.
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
/// If a start is outside the grid, a cost is negative, a total overflows `i64`, or a side of the
/// grid is 2³¹ or more.
#[must_use]
pub struct Search<'a, Rule> {
    size: Size,
    steps: &'a [Pos],
    rule: Rule,
}

impl Size {
    /// A [`Search`] over a grid of this size. `steps` is [`Pos::SIDES`], [`Pos::KING`],
    /// [`Pos::KNIGHT`] or any other offsets.
    pub fn search<C: Cost, Rule>(self, steps: &[Pos], rule: Rule) -> Search<'_, Rule>
    where
        Rule: FnMut(Pos, Pos) -> C,
    {
        assert!(self.rows.max(self.cols) < 1 << 31, "too long a grid");
        Search {
            size: self,
            steps,
            rule,
        }
    }
}

impl<T> Grid<T> {
    /// As [`Size::search`], for this grid's size.
    pub fn search<'a, C: Cost, Rule>(&self, steps: &'a [Pos], rule: Rule) -> Search<'a, Rule>
    where
        Rule: FnMut(Pos, Pos) -> C,
    {
        self.size().search(steps, rule)
    }
}

impl<C: Cost, Rule: FnMut(Pos, Pos) -> C> Search<'_, Rule> {
    /// The least cost from any of `starts` to `goal`, if there is a way. It stops at the goal.
    #[inline(always)]
    pub fn distance(&mut self, starts: impl IntoIterator<Item = Pos>, goal: Pos) -> Option<i64> {
        self.nearest(starts, |pos| pos == goal)
            .map(|(_, cost)| cost)
    }

    /// The goal that costs the least to reach from any of `starts`, and that cost.
    #[inline(always)]
    pub fn nearest(
        &mut self,
        starts: impl IntoIterator<Item = Pos>,
        mut is_goal: impl FnMut(Pos) -> bool,
    ) -> Option<(Pos, i64)> {
        self.explore(starts, |pos, _, _| is_goal(pos))
    }

    /// The least cost from any of `starts` to each cell; `None` where there is no way.
    #[must_use]
    pub fn distances(&mut self, starts: impl IntoIterator<Item = Pos>) -> Grid<Option<i64>> {
        let mut costs = Grid::filled(self.size, None);
        self.explore(starts, |pos, cost, _| {
            costs[pos] = Some(cost);
            false
        });
        costs
    }
}
