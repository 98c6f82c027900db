//! Standard input, without a variable to pass around.

use super::*;
use std::io::{stdin, StdinLock};
use std::sync::{atomic::AtomicBool, atomic::Ordering::Relaxed, Mutex};

thread_local!(static IS_READING: std::cell::Cell<bool> = const { std::cell::Cell::new(false) });

// What an `Input` knows from one `read!` to the next.
static IS_AFTER_TOKEN: AtomicBool = AtomicBool::new(false);
static HAS_HELD: AtomicBool = AtomicBool::new(false);
static HELD: Mutex<Vec<u8>> = Mutex::new(Vec::new());

#[inline(always)]
#[track_caller]
pub fn lock() -> Input<StdinLock<'static>> {
    require!(proconio::STDIN_SOURCE.get().is_none(), "read! cannot come after input!");
    assert!(!IS_READING.replace(true), "a read! is inside another read!");
    Input::new(stdin().lock())
}

pub struct Reading<'a>(pub &'a mut Input<StdinLock<'static>>);

#[inline(always)]
pub fn resume<'a>(input: &'a mut Input<StdinLock<'static>>) -> Reading<'a> {
    input.is_after_token = IS_AFTER_TOKEN.load(Relaxed);
    if HAS_HELD.load(Relaxed) {
        input.held = swap_held(&[]);
    }
    Reading(input)
}

impl Drop for Reading<'_> {
    /// Takes what has been read out of standard input, and no more.
    #[inline(always)]
    fn drop(&mut self) {
        IS_READING.with(|it| it.set(false));
        IS_AFTER_TOKEN.store(self.0.is_after_token, Relaxed);
        match self.0.used.checked_sub(self.0.held.len()) {
            Some(used) => self.0.reader.consume(used),
            None => drop(swap_held(&self.0.held[self.0.used..])),
        }
    }
}

#[cold]
fn swap_held(bytes: &[u8]) -> Vec<u8> {
    HAS_HELD.store(!bytes.is_empty(), Relaxed);
    mem::replace(&mut HELD.lock().unwrap(), bytes.into())
}

/// Whether [`read!`](crate::read) would find another token. Waits for it, or for the end of the input.
#[track_caller]
pub fn has_more() -> bool {
    let mut input = lock();
    let reading = resume(&mut input);
    reading.0.has_more()
}

/// Waits for the end of what [`read!`](crate::read) reads, and [`reject`](crate::reject)s any token
/// before it.
#[track_caller]
pub fn expect_end() {
    resume(&mut lock()).0.expect_end();
}
