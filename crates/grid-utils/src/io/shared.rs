//! Standard input, without a variable to pass around.

use super::input::{Input, ScanState};
use crate::require;
use std::cell::Cell;
use std::io::{stdin, StdinLock};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::Mutex;

// A second lock in one thread would wait for ever.
thread_local!(static IS_READING: Cell<bool> = const { Cell::new(false) });

/// What one `read!` leaves for the next.
static SAVED_STATE: Mutex<Option<ScanState>> = Mutex::new(None);
/// Most end after a token, with nothing held. They leave just their bookmark here in place of that,
/// since a second lock makes `grid-sums` a third slower. The others leave 0.
static SAVED_BOOKMARK: AtomicU64 = AtomicU64::new(0);

/// Standard input for the length of one `read!`. It reads from std's own buffer.
pub struct LockedStdin(pub Input<StdinLock<'static>>);

#[inline(always)]
#[track_caller]
pub fn lock() -> LockedStdin {
    require!(proconio::STDIN_SOURCE.get().is_none(), "read! cannot come after input!");
    assert!(!IS_READING.replace(true), "a read! is inside another read!");
    let reader = stdin().lock();
    let state = match SAVED_BOOKMARK.load(Relaxed) {
        0 => SAVED_STATE.lock().unwrap().take().unwrap_or_default(),
        end => ScanState { is_after_token: true, paused_at: Some(end), ..ScanState::default() },
    };
    LockedStdin(Input { state, ..Input::new(reader) })
}

impl Drop for LockedStdin {
    #[inline(always)]
    fn drop(&mut self) {
        self.0.pause();
        let state = &mut self.0.state;
        let end = state.paused_at.filter(|_| state.pending.is_empty());
        SAVED_BOOKMARK.store(end.unwrap_or(0), Relaxed);
        if end.is_none() {
            *SAVED_STATE.lock().unwrap() = Some(std::mem::take(state));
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
    lock().0.queue_spaces().unwrap_or(true)
}

/// Waits for the end of what [`read!`](crate::read) reads, and [`reject`](crate::reject)s any token
/// before it.
#[track_caller]
pub fn expect_end() {
    lock().0.expect_end();
}
