//! The global standard input that a bare `read!` uses.
//!
//! Each `read!` locks standard input and wraps it in a temporary `Input`. Between two calls, that
//! `Input`'s `ScanState` is saved in statics here. A bookmark is a fingerprint of the reader's
//! position, which shows whether other code has read from it in between.

use super::input::{Input, ScanState};
use crate::require;
use std::cell::Cell;
use std::io::{stdin, StdinLock};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::Mutex;

// Detects a nested `read!`, whose second lock on standard input would deadlock.
thread_local!(static IS_READING: Cell<bool> = const { Cell::new(false) });

/// The state that the last `read!` saved for the next, if `SAVED_BOOKMARK` is 0.
static SAVED_STATE: Mutex<Option<ScanState>> = Mutex::new(None);
/// Fast path: a `read!` usually ends just after a token, with no characters pending, so its
/// bookmark is all that needs saving. Storing that here avoids locking `SAVED_STATE`, which would
/// make `grid-sums` a third slower. 0 means that `SAVED_STATE` is in use.
static SAVED_BOOKMARK: AtomicU64 = AtomicU64::new(0);

/// Standard input, locked for one `read!`. It reads from std's own buffer, so that other readers
/// miss nothing. Dropping it saves the scan state.
pub struct LockedStdin(pub Input<StdinLock<'static>>);

/// Locks standard input, and restores the scan state that the last `read!` saved.
#[inline(always)]
#[track_caller]
pub fn lock() -> LockedStdin {
    require!(proconio::STDIN_SOURCE.get().is_none(), "read! cannot come after input!");
    assert!(!IS_READING.replace(true), "a read! is inside another read!");
    let reader = stdin().lock();
    let state = match SAVED_BOOKMARK.load(Ordering::Relaxed) {
        0 => SAVED_STATE.lock().unwrap().take().unwrap_or_default(),
        mark => ScanState { is_after_token: true, paused_at: Some(mark), ..ScanState::default() },
    };
    LockedStdin(Input { state, ..Input::new(reader) })
}

impl Drop for LockedStdin {
    #[inline(always)]
    fn drop(&mut self) {
        self.0.pause();
        let state = &mut self.0.state;
        let bookmark = if state.pending.is_empty() { state.paused_at } else { None };
        SAVED_BOOKMARK.store(bookmark.unwrap_or(0), Ordering::Relaxed);
        if bookmark.is_none() {
            *SAVED_STATE.lock().unwrap() = Some(std::mem::take(state));
        }
        IS_READING.set(false);
    }
}

/// Whether [`read!`](crate::read) would find another token. Waits for that token, or for the end of
/// the input.
///
/// It consumes all the white space before the token, so any other reader of standard input starts
/// at the token. The next [`Line`](crate::Line) or [`Picture`](crate::Picture) still gets its blank
/// lines and leading spaces.
#[track_caller]
pub fn has_more() -> bool {
    // A character that is only partly buffered is left for the next reader, and counts as a token.
    lock().0.queue_spaces().unwrap_or(true)
}

/// Waits for the end of standard input, and [`reject`](crate::reject)s any token that
/// [`read!`](crate::read) has left unread.
#[track_caller]
pub fn expect_end() {
    lock().0.expect_end();
}
