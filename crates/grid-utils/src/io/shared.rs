//! Standard input, without a variable to pass around.

use super::{held::Held, Input};
use crate::require;
use std::io::{stdin, BufRead, StdinLock};
use std::sync::{atomic::AtomicBool, atomic::Ordering::Relaxed, Mutex};
use std::{cell::Cell, mem};

// A second lock in one thread would wait for ever.
thread_local!(static IS_READING: Cell<bool> = const { Cell::new(false) });

// What an `Input` knows from one `read!` to the next. Standard input's own lock guards these, and
// `HAS_HELD` spares a second lock where nothing is held.
static IS_AFTER_TOKEN: AtomicBool = AtomicBool::new(false);
static HAS_HELD: AtomicBool = AtomicBool::new(false);
static HELD: Mutex<Option<Held>> = Mutex::new(None);

/// Standard input for the length of one `read!`. It reads from std's own buffer.
pub struct Shared(pub Input<StdinLock<'static>>);

#[inline(always)]
#[track_caller]
pub fn lock() -> Shared {
    require!(proconio::STDIN_SOURCE.get().is_none(), "read! cannot come after input!");
    assert!(!IS_READING.replace(true), "a read! is inside another read!");
    let reader = stdin().lock();
    let held = if HAS_HELD.load(Relaxed) { swap_held(Held::default()) } else { Held::default() };
    let is_after_token = IS_AFTER_TOKEN.load(Relaxed);
    Shared(Input { reader, used: 0, held, is_after_token, has_ended: false })
}

impl Drop for Shared {
    /// Takes what has been read out of std's buffer, and no more.
    #[inline(always)]
    fn drop(&mut self) {
        let input = &mut self.0;
        input.reader.consume(input.used);
        IS_AFTER_TOKEN.store(input.is_after_token, Relaxed);
        if !input.held.is_empty() {
            swap_held(mem::take(&mut input.held));
        }
        IS_READING.with(|it| it.set(false));
    }
}

#[cold]
fn swap_held(held: Held) -> Held {
    HAS_HELD.store(!held.is_empty(), Relaxed);
    HELD.lock().unwrap().replace(held).unwrap_or_default()
}

/// Whether [`read!`](crate::read) would find another token. Waits for it, or for the end of the input.
///
/// It takes all the white space before that token out of standard input, so any other reader starts
/// at the token. The next [`Line`](crate::Line) or [`Picture`](crate::Picture) still gets its blank
/// lines and first spaces.
#[inline]
#[track_caller]
pub fn has_more() -> bool {
    lock().0.has_more()
}

/// Waits for the end of what [`read!`](crate::read) reads, and [`reject`](crate::reject)s any token
/// before it.
#[track_caller]
pub fn expect_end() {
    lock().0.expect_end();
}
