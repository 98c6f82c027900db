//! A stack with a branchless conditional push, for the inner loops of searches.

use std::mem;

#[derive(Default)]
pub struct Stack<T> {
    /// The first `length` slots are the stack's values. The rest are reserved room.
    slots: Vec<T>,
    pub length: usize,
}

impl<T: Copy + Default> Stack<T> {
    /// Makes room for `more` calls of `push_if`.
    #[inline(always)]
    pub fn reserve(&mut self, more: usize) {
        if self.length + more > self.slots.len() {
            self.slots = grown(mem::take(&mut self.slots), more);
        }
    }

    /// Pushes `value` if `is_new`. Room must have been reserved either way.
    ///
    /// This is branchless: it always writes the value, and only the length depends on `is_new`. The
    /// processor cannot predict whether a step leads somewhere new, so with a branch `grid-maze`
    /// takes twice as long.
    pub fn push_if(&mut self, is_new: bool, value: T) {
        self.slots[self.length] = value;
        self.length += usize::from(is_new);
    }

    pub fn pop(&mut self) -> Option<T> {
        self.length = self.length.checked_sub(1)?;
        Some(self.slots[self.length])
    }

    /// The values that were pushed since the stack had this length.
    pub fn since(&self, length: usize) -> &[T] {
        self.slots.get(length..self.length).unwrap_or_default()
    }

    /// Empties the stack into `buffer`, and returns its values, the oldest first.
    #[inline(always)]
    pub fn take<'a>(&mut self, buffer: &'a mut Vec<T>) -> &'a [T] {
        mem::swap(buffer, &mut self.slots);
        &buffer[..mem::take(&mut self.length)]
    }
}

/// Returns `slots` with room for at least `more` further values. The vector is passed by value, so
/// that the caller can keep it in registers.
#[cold]
fn grown<T: Copy + Default>(mut slots: Vec<T>, more: usize) -> Vec<T> {
    slots.resize(2 * slots.len() + more + 32, T::default());
    slots
}
