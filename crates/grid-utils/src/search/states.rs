//! Searches in which the caller gives each state's successors.

use super::dense::{Dense, Located};
use super::{hashed::Hashed, space::Space, store::Store};
use super::{Cost, Next, Rule, Search};
use crate::{table::aligned, Grid, Offset, Size};
use std::collections::HashMap;
use std::{fmt::Debug, hash::Hash, marker::PhantomData, ops::Index};

/// The [`Rule`] of `search_states`.
pub struct Successors<F, C>(F, PhantomData<C>);

impl<States: Space, C: Cost, F> Rule<States> for Successors<F, C>
where
    F: FnMut(States::State, &mut Next<States, C>),
{
    type Cost = C;

    #[inline(always)]
    fn expand(
        &mut self,
        from: States::State,
        _: &[impl Offset + Copy],
        next: &mut Next<States, C>,
    ) {
        self.0(from, next);
    }
}

fn new_search<States, F, C>(
    space: States,
    successors: F,
) -> Search<'static, Successors<F, C>, States> {
    let rule = Successors(successors, PhantomData);
    Search { space, steps: &[], rule, cached_bits: Vec::new() }
}

/// A [`Search`] between any values that can be hashed, such as whole grids.
///
/// `successors` is given a state, and calls [`Next::to`] for each step from it. For each question it
/// is called at most once for each state, the cheapest first. The next question calls it again, so it
/// must not remove what it has used, as by draining a list of portals.
///
/// ```
/// let mut game = grid_utils::search_states(|n: u32, next| {
///     next.to(n * 2, n < 100);
///     next.to(n + 1, n < 100);
/// });
/// assert_eq!(game.route([1], 12).unwrap().positions, [1, 2, 3, 6, 12]);
/// ```
pub fn search_states<S, C: Cost, F>(successors: F) -> Search<'static, Successors<F, C>, Hashed<S>>
where
    S: Clone + Eq + Hash,
    F: FnMut(S, &mut Next<Hashed<S>, C>),
{
    new_search(Hashed { states: Vec::new(), numbers: HashMap::new() }, successors)
}

impl Size {
    /// As [`search_states`], but much faster, for states on a grid of this size. A state is a `Pos`,
    /// a `(Pos, T)` or a `(Pos, Dir, T)`, where `T` is a `Dir`, a `bool`, a second `Pos`, or an
    /// integer from 0 such as a mask or a count.
    ///
    /// A large search takes a bit for each cell and each value up to the greatest met. With costs
    /// it takes two bits, and 8 bytes more if any is over 1. A small one takes only what it visits.
    ///
    /// # Panics
    /// If an allowed step leaves the grid, or has an integer that is negative, or so large that there
    /// would be over 2³² states.
    pub fn search_states<S: Located, C: Cost, F>(
        self,
        successors: F,
    ) -> Search<'static, Successors<F, C>, Dense<S>>
    where
        F: FnMut(S, &mut Next<Dense<S>, C>),
    {
        new_search(Dense::new(self), successors)
    }
}

impl<T> Grid<T> {
    /// As [`Size::search_states`], for this grid's size.
    pub fn search_states<S: Located, C: Cost, F>(
        &self,
        successors: F,
    ) -> Search<'static, Successors<F, C>, Dense<S>>
    where
        F: FnMut(S, &mut Next<Dense<S>, C>),
    {
        self.size().search_states(successors)
    }
}

/// The states of `search_states`, whose distances a [`Grid`] cannot hold.
pub trait Lookup: Space {
    /// Its number, if it has one.
    #[doc(hidden)]
    fn find(&self, state: Self::State) -> Option<usize>;
}

impl<R: Rule<States>, States: Lookup> Search<'_, R, States> {
    /// The least cost from any of `starts` to each state.
    #[must_use]
    #[track_caller]
    pub fn distances(
        &mut self,
        starts: impl IntoIterator<Item = States::State>,
    ) -> Distances<States> {
        let mut costs = Store::default();
        let (_, space) = self.explore(
            self.space.clone(),
            starts,
            |_, _| (),
            |_, at, cost| {
                *costs.slot(at) = Some(cost);
                false
            },
        );
        Distances { space, costs }
    }
}

/// The least cost to each state: `distances[state]` is `None` where there is no way. O(1).
pub struct Distances<States> {
    space: States,
    costs: Store<Option<i64>>,
}

impl<States: Space> Distances<States> {
    /// Each state that can be reached, with its cost.
    pub fn iter(&self) -> impl Iterator<Item = (States::State, i64)> + '_ {
        self.costs.entries().filter_map(|(at, cost)| cost.map(|cost| (self.space.state(at), cost)))
    }
}

impl<States: Lookup> Index<States::State> for Distances<States> {
    type Output = Option<i64>;

    #[track_caller]
    fn index(&self, state: States::State) -> &Option<i64> {
        let number = self.space.find(state);
        number.and_then(|at| self.costs.get(at)).unwrap_or(&None)
    }
}

impl<S: Located + Debug> Distances<Dense<S>> {
    /// As [`Grid::table`], with a table for each value that goes with a cell, under one of its states.
    #[must_use]
    pub fn table(&self) -> String {
        let size = self.space.cells.size;
        let mut firsts =
            Vec::from_iter(self.costs.entries().filter_map(|(at, cost)| cost.and(Some(at))));
        firsts.dedup_by_key(|at| *at / size.area());
        let table = |first: usize| {
            let (state, start) = (self.space.state(first), first - first % size.area());
            let table =
                Grid::from_fn(size, |pos| *self.costs.get(start + size.index(pos))?).table();
            if S::IS_POS {
                table
            } else {
                format!("as {state:?}:\n{table}")
            }
        };
        firsts.into_iter().map(table).collect::<Vec<_>>().join("\n")
    }
}

impl<S: Clone + Eq + Hash + Debug> Distances<Hashed<S>> {
    /// Each state that can be reached beside its cost, in aligned columns.
    #[must_use]
    pub fn table(&self) -> String {
        aligned(&Grid::from_rows(
            self.iter().map(|(state, cost)| [format!("{state:?}"), cost.to_string()]),
        ))
    }
}
