//! Standard input, without a variable to pass around.

use super::input::{Input, Past};
use crate::require;
use std::cell::Cell;
use std::io::{stdin, StdinLock};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::Mutex;

// A second lock in one thread would wait for ever.
thread_local!(static IS_READING: Cell<bool> = const { Cell::new(false) });

/// What one `read!` leaves for the next.
static PAST: Mutex<Option<Past>> = Mutex::new(None);
/// Most end after a token, with nothing held. They leave just their bookmark here in place of that,
/// since a second lock makes `grid-sums` a third slower. The others leave 0.
static TOKEN_END: AtomicU64 = AtomicU64::new(0);

/// Standard input for the length of one `read!`. It reads from std's own buffer.
pub struct Shared(pub Input<StdinLock<'static>>);

#[inline(always)]
#[track_caller]
pub fn lock() -> Shared {
    require!(proconio::STDIN_SOURCE.get().is_none(), "read! cannot come after input!");
    assert!(!IS_READING.replace(true), "a read! is inside another read!");
    let reader = stdin().lock();
    let past = match TOKEN_END.load(Relaxed) {
        0 => PAST.lock().unwrap().take().unwrap_or_default(),
        end => Past { is_after_token: true, left_at: Some(end), ..Past::default() },
    };
    Shared(Input { past, ..Input::new(reader) })
}

impl Drop for Shared {
    #[inline(always)]
    fn drop(&mut self) {
        self.0.pause();
        let past = &mut self.0.past;
        let end = past.left_at.filter(|_| past.held.is_empty());
        TOKEN_END.store(end.unwrap_or(0), Relaxed);
        if end.is_none() {
            *PAST.lock().unwrap() = Some(std::mem::take(past));
        }
        IS_READING.set(false);
    }
}

/// Whether [`read!`](crate::read) would find another token. Waits for it, or for the end of the input.
///
/// It takes all the white space before that token out of standard input, so any other reader starts
/// at the token. The next [`Line`](crate::Line) or [`Picture`](crate::Picture) still gets its blank
/// lines and first spaces.
#[track_caller]
pub fn has_more() -> bool {
    // A character that has come in part is left for the next reader, and counts as a token.
    lock().0.hold_spaces().unwrap_or(true)
}

/// Waits for the end of what [`read!`](crate::read) reads, and [`reject`](crate::reject)s any token
/// before it.
#[track_caller]
pub fn expect_end() {
    lock().0.expect_end();
}
