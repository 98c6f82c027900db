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
    #[must_use]
    pub fn regions(&mut self, starts: impl IntoIterator<Item = Pos>) -> Regions {
        let (mut numbers, mut sizes) = (Grid::filled(self.size, 0), Vec::new());
        let mut queue = VecDeque::new();
        for start in starts {
            if numbers[start] != 0 {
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
        }
        Regions { numbers, sizes }
    }
}
