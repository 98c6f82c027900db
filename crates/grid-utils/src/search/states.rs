//! `search_states`, a search in which the caller lists each state's successors, and `Distances`,
//! which holds the cost of every state that such a search reaches.

use super::dense::{Dense, Located};
use super::{hashed::Hashed, space::Space, store::Store};
use super::{Cost, Next, Rule, Search};
use crate::{table::aligned, Grid, Offset, Size};
use std::collections::HashMap;
use std::{fmt::Debug, hash::Hash, marker::PhantomData, ops::Index};

/// The [`Rule`] of `search_states`, which wraps the caller's closure.
pub struct Successors<F, C>(F, PhantomData<C>);

impl<States: Space, C: Cost, F> Rule<States> for Successors<F, C>
where
    F: FnMut(States::State, &mut Next<States, C>),
{
    type Cost = C;

    #[inline(always)]
    fn expand(&mut self, from: States::State, _: &[impl Offset + Copy], out: &mut Next<States, C>) {
        self.0(from, out);
    }
}

fn new_search<S, F, C>(space: S, successors: F) -> Search<'static, Successors<F, C>, S> {
    let rule = Successors(successors, PhantomData);
    Search { space, steps: &[], rule, cached: Vec::new() }
}

/// A [`Search`] between any values that can be hashed, such as whole grids.
///
/// `successors` is given a state, and calls [`Next::to`] for each step from it. A query calls it at
/// most once for each state, the cheapest first. The next query calls it again, so it must not
/// destroy data that it needs, such as by draining a list of portals.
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
    /// A large search uses one bit for each pair of a cell and a value, up to the greatest value
    /// that it meets. With integer costs it uses two bits, and 8 bytes more if any cost is over 1.
    /// A small search uses memory only for the states that it visits.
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

/// A [`Space`] of `search_states`. Its distances do not fit in a [`Grid`], so they are looked up in
/// [`Distances`].
pub trait Lookup: Space {
    /// The state's number, if it has one. Unlike `Space::number`, this never assigns one.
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
            |_, number, cost| {
                *costs.slot(number) = Some(cost);
                false
            },
        );
        Distances { space, costs }
    }
}

/// The least cost to each state. `distances[state]` is O(1), and is `None` for an unreachable
/// state.
pub struct Distances<States> {
    space: States,
    costs: Store<Option<i64>>,
}

impl<States: Space> Distances<States> {
    /// Each state that can be reached, with its cost.
    pub fn iter(&self) -> impl Iterator<Item = (States::State, i64)> + '_ {
        let entries = self.costs.entries();
        entries.filter_map(move |(number, cost)| cost.map(|cost| (self.space.state(number), cost)))
    }
}

impl<States: Lookup> Index<States::State> for Distances<States> {
    type Output = Option<i64>;

    #[track_caller]
    fn index(&self, state: States::State) -> &Option<i64> {
        let number = self.space.find(state);
        number.and_then(|number| self.costs.get(number)).unwrap_or(&None)
    }
}

impl<S: Located + Debug> Distances<Dense<S>> {
    /// As [`Grid::table`], with one table for each value that goes with a cell. Each table is
    /// headed by its first reachable state.
    #[must_use]
    pub fn table(&self) -> String {
        let size = self.space.cells.size;
        // Each value has its own copy of the grid. Find the first reachable state in each copy.
        let reachable = self.costs.entries().filter(|(_, cost)| cost.is_some());
        let mut firsts: Vec<_> = reachable.map(|(number, _)| number).collect();
        firsts.dedup_by_key(|number| *number / size.area());
        let table = |first: usize| {
            let state = self.space.state(first);
            let start = first - first % size.area();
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
