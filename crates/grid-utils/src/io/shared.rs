//! Standard input, without a variable to pass around.

use super::Input;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

/// Reads standard input in the syntax of proconio's `input!`, with any of its markers or ours.
///
/// It goes through one [`Input`], which all threads share, so it is safe in a dialogue. That reads
/// ahead, so do not mix it with any other reader of standard input.
///
/// ```no_run
/// use grid_utils::{read, Grid};
/// use proconio::marker::Usize1;
///
/// read!(mut maze: Grid<char>, n: usize, holes: [(Usize1, Usize1); n]);
/// for hole in holes {
///     maze[hole] = 'o';
/// }
/// ```
#[macro_export]
macro_rules! read {
    ($($bindings:tt)*) => {
        let mut input = $crate::__private::lock();
        $crate::__private::input! { from &mut *input, $($bindings)* }
        ::std::mem::drop(input);
    };
}

#[doc(hidden)]
#[inline]
pub fn lock() -> MutexGuard<'static, Input> {
    static SHARED: OnceLock<Mutex<Input>> = OnceLock::new();
    let shared = SHARED.get_or_init(|| Mutex::new(Input::stdin()));
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Whether [`read!`] would find another token. Waits for it, or for the end of the input.
pub fn has_more() -> bool {
    lock().has_more()
}

/// Waits for the end of what [`read!`] reads, and [`reject`](crate::reject)s any token before it.
pub fn expect_end() {
    lock().expect_end();
}
