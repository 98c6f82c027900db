//! The engine: it visits states in order of cost, a layer at a time.

use super::next::{Next, Tables};
use super::{cost::Amount, space::Space, Rule, Search};
use crate::Offset;
use std::mem::ManuallyDrop;

/// The tables of the last question, and what is needed to clear its marks.
pub struct Scratch {
    pub tables: Tables,
    /// The words that hold its marks. `None` if there were so many that clearing all is as quick.
    used_words: Option<Vec<usize>>,
}

/// A [`Scratch`] that is dropped out of line. If a whole `Search` were, the compiler would have to
/// keep it in memory, and could not merge the rule's checks of a position with the search's own.
#[derive(Default)]
pub struct Kept(pub Option<Box<Scratch>>);

impl Drop for Kept {
    #[inline(always)]
    fn drop(&mut self) {
        #[inline(never)]
        fn free(_: Option<Box<Scratch>>) {}
        free(self.0.take());
    }
}

impl Scratch {
    /// Only the marks are cleared, since a question writes each other entry before it reads it.
    fn cleared(mut self) -> Tables {
        self.tables.forget_far();
        let marks = &mut self.tables.marks;
        match self.used_words {
            Some(words) => {
                words.iter().for_each(|&at| _ = marks.near.get_mut(at).map(|it| *it = 0))
            }
            None => marks.near.fill(0),
        }
        self.tables
    }
}

impl<R: Rule<States>, States: Space, Step: Offset + Copy> Search<'_, R, States, Step> {
    /// Visits each state that can be reached, the cheapest first, until `visit` returns true.
    /// Returns that state's number and cost, and the space with all the states that were met.
    #[inline(always)]
    #[track_caller]
    pub(super) fn explore(
        &mut self,
        space: States,
        starts: impl IntoIterator<Item = States::State>,
        wants_route: bool,
        mut visit: impl FnMut(&States, usize, i64) -> bool,
    ) -> (Option<(usize, i64)>, States) {
        let tables = self.scratch.0.take().map(|scratch| scratch.cleared()).unwrap_or_default();
        // Code to drop it after a panic would keep its fields out of registers.
        let mut next = ManuallyDrop::new(Next::new(space, tables, wants_route.then_some(0)));
        for start in starts {
            next.reach(start, 0);
        }
        let word_of = |state: usize| state / Next::<States, R::Cost>::PER_WORD;
        let (mut buffer, mut used_words, mut found) = (Vec::new(), Some(Vec::new()), None);
        while found.is_none() {
            let layer = next.take_layer(&mut buffer);
            if layer.is_empty() {
                break;
            }
            let most_words = 1024 + next.tables.marks.near.len() / 8;
            used_words = used_words.filter(|words: &Vec<_>| words.len() + layer.len() < most_words);
            used_words
                .iter_mut()
                .for_each(|words| words.extend(layer.iter().copied().map(word_of)));

            let cost = i64::try_from(next.paid).expect("the total cost overflows");
            for &from in layer {
                if visit(&next.space, from, cost) {
                    found = Some((from, cost));
                    break;
                }
                next.parent = wants_route.then(|| (from + 1).try_into().expect("too many states"));
                self.rule.leave(next.space.state(from), self.steps, &mut next);
            }
            next.paid += u64::from(R::Cost::IS_UNIT);
        }
        let (space, tables, waiting) = ManuallyDrop::into_inner(next).finish();
        used_words.iter_mut().for_each(|words| words.extend(waiting.iter().copied().map(word_of)));
        self.scratch.0 = Some(Box::new(Scratch { tables, used_words }));
        (found, space)
    }
}
