//! The connected regions of a grid, which are found by flood fill.

use super::{stack::Stack, Cells, Cost, Search};
use crate::{Grid, Offset, Pos};
use std::convert::TryFrom;

/// The connected regions of a grid, numbered from 0 in the order of their first starts.
#[derive(Clone, Debug)]
pub struct Regions {
    /// Each cell's region number plus 1, or 0 for a cell that is in no region.
    numbers: Grid<u32>,
    sizes: Vec<usize>,
}

impl Regions {
    /// The number of regions. O(1).
    pub fn len(&self) -> usize {
        self.sizes.len()
    }

    /// Whether there is no region. O(1).
    pub fn is_empty(&self) -> bool {
        self.sizes.is_empty()
    }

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
    /// Flood-fills from each of `starts` in turn. A start that is in no region yet begins a new
    /// one, which takes every reachable cell that is in no region either. Costs play no part.
    /// O(cells × steps + starts).
    ///
    /// # Panics
    /// If the starts include both floor and walls. The rule does not check a start, so starting on
    /// a wall would join the rooms beside it. A wall is a cell that the rule lets one leave but not
    /// enter, not even from itself.
    #[must_use]
    #[track_caller]
    pub fn regions(&mut self, starts: impl IntoIterator<Item = Pos>) -> Regions {
        let mut numbers = Grid::filled(self.space.size, 0);
        let mut sizes = Vec::new();
        let mut stack = Stack::default();
        // For the check at the end: the start of each region, and one start that began no region.
        let mut seeds = Vec::new();
        let mut last_skipped = None;
        for start in starts {
            if numbers[start] != 0 {
                last_skipped = Some(start);
                continue;
            }
            let number = u32::try_from(sizes.len() + 1).expect("too many regions");
            numbers[start] = number;
            stack.reserve(1);
            stack.push_if(true, start);
            let mut size = 0;
            while let Some(from) = stack.pop() {
                size += 1;
                stack.reserve(self.steps.len());
                for &step in self.steps {
                    let to = from + step;
                    let Some(cell) = numbers.get_mut(to) else { continue };
                    // Branchless, because the processor cannot predict whether a cell is new.
                    let is_new = (*cell == 0) & self.allows(from, to);
                    *cell |= number * u32::from(is_new);
                    stack.push_if(is_new, to);
                }
            }
            sizes.push(size);
            seeds.push(start);
        }
        if let Some(wall) = seeds.iter().copied().find(|&start| self.is_wall(start)) {
            let has_floor =
                seeds.into_iter().chain(last_skipped).any(|start| self.allows(start, start));
            assert!(!has_floor, "the start {} is a wall by the rule, and would join rooms; start only from the floor", wall);
        }
        Regions { numbers, sizes }
    }

    fn allows(&mut self, from: Pos, to: Pos) -> bool {
        (self.rule)(from, to).amount().is_some()
    }

    /// Whether the rule allows some step out of `pos` but not the same step back, and also forbids
    /// a step from `pos` to itself.
    fn is_wall(&mut self, pos: Pos) -> bool {
        let steps = self.steps.iter().map(|step| step.to_pos());
        let is_one_way = |step: Pos| {
            let to = pos + step;
            self.space.size.contains(to)
                && self.allows(pos, to)
                && !self.allows(to, pos)
                && steps.clone().any(|back| back == -step)
        };
        steps.clone().any(is_one_way) && !self.allows(pos, pos)
    }
}
