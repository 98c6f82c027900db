//! A stack that is added to without a branch.

use std::mem;

#[derive(Default)]
pub struct Stack<T> {
    /// The first `length` of these are on it.
    slots: Vec<T>,
    pub length: usize,
}

impl<T: Copy> Stack<T> {
    /// The processor cannot predict whether a step leads somewhere new. So the value is always
    /// written, and counted only if it is new. With branches, `grid-maze` takes twice as long.
    #[inline(always)]
    pub fn push_if(&mut self, is_new: bool, value: T) {
        match self.slots.get_mut(self.length) {
            Some(slot) => *slot = value,
            None => self.slots = longer(mem::take(&mut self.slots), value),
        }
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
fn longer<T: Copy>(mut slots: Vec<T>, value: T) -> Vec<T> {
    slots.resize(2 * slots.len() + 32, value);
    slots
}
