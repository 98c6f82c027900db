use super::{Cells, Cost, Search};
use crate::{Grid, Offset, Pos};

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

impl<C: Cost, Rule: FnMut(Pos, Pos) -> C, Step: Offset + Copy> Search<'_, Rule, Cells, Step> {
    /// Each of `starts` that is in no region yet makes a new one, of all the other such cells that
    /// it can reach. Costs play no part. O(cells × steps + starts).
    ///
    /// # Panics
    /// If the starts are both floor and walls, since a start is not tested by the rule, and a wall
    /// would join the rooms beside it. A wall is a cell that the rule lets one leave but not enter,
    /// not even from itself.
    #[must_use]
    #[inline(always)]
    #[track_caller]
    pub fn regions(&mut self, starts: impl IntoIterator<Item = Pos>) -> Regions {
        let size = self.space.size;
        let (mut numbers, mut queue) = (vec![0; size.area()], Vec::new());
        let (mut sizes, mut firsts) = (Vec::with_capacity(16), Vec::with_capacity(16));
        let mut later = None;
        for start in starts {
            if numbers[size.index(start)] != 0 {
                later = Some(start);
                continue;
            }
            let number = u32::try_from(sizes.len() + 1).expect("too many regions");
            sizes.push(self.flood(start, number, &mut numbers, &mut queue));
            firsts.push(start);
        }
        let mut wall = None;
        for &start in &firsts {
            wall = wall.or(self.is_wall(start).then_some(start));
        }
        if let Some(wall) = wall {
            firsts.extend(later);
            for start in firsts {
                assert!(!self.allows(start, start), "the start {wall} is a wall by the rule, and would join rooms; start only from the floor");
            }
        }
        Regions { numbers: Grid::from_vec(size, numbers), sizes }
    }

    /// Gives this number to each cell without one that `start` leads to, and returns their count.
    #[inline(always)]
    #[track_caller]
    fn flood(
        &mut self,
        start: Pos,
        number: u32,
        numbers: &mut [u32],
        queue: &mut Vec<Pos>,
    ) -> usize {
        // The cells of `queue[first..end]` are still to be left.
        let (mut from, mut first, mut end, mut count) = (start, 0, 0, 1);
        let size = self.space.size;
        numbers[size.index(start)] = number;
        loop {
            if queue.len() < end + self.steps.len() {
                queue.drain(..first);
                (first, end) = (0, end - first);
                queue.resize(2 * end + 8 * self.steps.len(), start);
            }
            for to in self.steps.iter().map(|&step| from + step) {
                if !size.contains(to) {
                    continue;
                }
                // As in a search, nothing branches on whether the cell is new.
                let cell = &mut numbers[size.index(to)];
                let is_new = (*cell == 0) & (self.rule)(from, to).amount().is_some();
                *cell |= number * u32::from(is_new);
                queue[end] = to;
                end += usize::from(is_new);
            }
            if first == end {
                return count;
            }
            (from, first, count) = (queue[first], first + 1, count + 1);
        }
    }

    #[inline(always)]
    fn allows(&mut self, from: Pos, to: Pos) -> bool {
        self.space.size.contains(to) && (self.rule)(from, to).amount().is_some()
    }

    #[inline(always)]
    fn is_wall(&mut self, pos: Pos) -> bool {
        let steps = self.steps.iter().map(|step| step.to_pos());
        let is_one_way = |step: Pos| {
            let to = pos + step;
            self.space.size.contains(to)
                && (self.allows(pos, to) & !self.allows(to, pos))
                && steps.clone().any(|back| back == -step)
        };
        steps.clone().any(is_one_way) && !self.allows(pos, pos)
    }
}
