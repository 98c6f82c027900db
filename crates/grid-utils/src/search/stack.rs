//! A stack that is added to without a branch.

use std::mem;

#[derive(Default)]
pub struct Stack<T> {
    /// The first `length` of these are on it.
    slots: Vec<T>,
    pub length: usize,
}

impl<T: Copy + Default> Stack<T> {
    #[inline(always)]
    pub fn reserve(&mut self, more: usize) {
        if self.length + more > self.slots.len() {
            self.slots = grown(mem::take(&mut self.slots), more);
        }
    }

    /// Room must have been reserved. The processor cannot predict whether a step leads somewhere new,
    /// so the value is always written, and counted only if it is new. With branches, `grid-maze` takes
    /// twice as long.
    pub fn push_if(&mut self, is_new: bool, value: T) {
        self.slots[self.length] = value;
        self.length += usize::from(is_new);
    }

    pub fn pop(&mut self) -> Option<T> {
        self.length = self.length.checked_sub(1)?;
        Some(self.slots[self.length])
    }

    /// What has been added since it had this length.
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

/// The vector is passed by value, so that the caller can keep it in registers.
#[cold]
fn grown<T: Copy + Default>(mut slots: Vec<T>, more: usize) -> Vec<T> {
    slots.resize(2 * slots.len() + more + 32, T::default());
    slots
}
