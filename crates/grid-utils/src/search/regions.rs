use super::{Cost, Search};
use crate::{Grid, Pos};
use std::collections::VecDeque;

/// The connected regions of a grid, numbered from 0 in the order of their first starts.
#[derive(Clone, Debug)]
pub struct Regions {
    /// Counted from 1, with 0 for a cell in none.
    numbers: Grid<u32>,
    sizes: Vec<usize>,
}

impl Regions {
    /// The number of the region that a cell is in, if there is one. O(1).
    pub fn of(&self, pos: Pos) -> Option<usize> {
        (*self.numbers.get(pos)? as usize).checked_sub(1)
    }

    /// How many cells each region has. O(1).
    pub fn sizes(&self) -> &[usize] {
        &self.sizes
    }
}

impl<C: Cost, Rule: FnMut(Pos, Pos) -> C> Search<'_, Rule> {
    /// Each of `starts` that is in no region yet makes a new one, of all the other such cells that
    /// it can reach. Costs play no part. O(cells × steps + starts).
    ///
    /// # Panics
    /// If the starts are both floor and walls, since a start is not tested by the rule, and a wall
    /// would join the rooms beside it. A wall is a cell that the rule lets one leave but not enter,
    /// not even from itself.
    #[must_use]
    #[track_caller]
    pub fn regions(&mut self, starts: impl IntoIterator<Item = Pos>) -> Regions {
        let (mut numbers, mut sizes) = (Grid::filled(self.space.size, 0), Vec::new());
        let (mut queue, mut firsts, mut later) = (VecDeque::new(), Vec::new(), None);
        for start in starts {
            if numbers[start] != 0 {
                later = Some(start);
                continue;
            }
            let number = u32::try_from(sizes.len() + 1).expect("too many regions");
            let mut size = 0;
            numbers[start] = number;
            queue.push_back(start);
            while let Some(from) = queue.pop_front() {
                size += 1;
                for to in self.steps.iter().map(|&step| from + step) {
                    if numbers.get(to) == Some(&0) && (self.rule)(from, to).amount().is_some() {
                        numbers[to] = number;
                        queue.push_back(to);
                    }
                }
            }
            sizes.push(size);
            firsts.push(start);
        }
        if let Some(wall) = firsts.iter().find(|&&start| self.is_wall(start)) {
            let has_floor = firsts.iter().chain(&later).any(|&at| self.allows(at, at));
            assert!(!has_floor, "the start {wall} is a wall by the rule, and would join rooms; start only from the floor");
        }
        Regions { numbers, sizes }
    }

    fn allows(&mut self, from: Pos, to: Pos) -> bool {
        self.space.size.contains(to) && (self.rule)(from, to).amount().is_some()
    }

    fn is_wall(&mut self, pos: Pos) -> bool {
        let steps = self.steps;
        let mut beside =
            steps.iter().filter(|&&step| steps.contains(&-step)).map(|&step| pos + step);
        beside.any(|to| self.allows(pos, to) && !self.allows(to, pos)) && !self.allows(pos, pos)
    }
}
