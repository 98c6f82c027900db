//! Stopping the program with a short error message when its input is bad.

use std::fmt::Display;

/// Stops the program because of bad input. It prints `error: {message}` to stderr, with no
/// backtrace, and the exit status is 101.
///
/// It unwinds, so an [`Output`](crate::Output) still prints its buffered answers. The panic's
/// payload is the message, as a `String`.
#[cold]
pub fn reject(message: impl Display) -> ! {
    eprintln!("error: {message}");
    std::panic::resume_unwind(Box::new(message.to_string()))
}

/// Calls [`reject`] with a formatted message unless the condition holds.
///
/// ```should_panic
/// let bite = 0;
/// grid_utils::require!(bite > 0, "impossible bite {bite}");
/// ```
#[macro_export]
macro_rules! require {
    ($condition:expr, $($message:tt)+) => {
        if !$condition {
            $crate::reject(format_args!($($message)+))
        }
    };
}

/// Rejects an input that ends too early. `wanted` says what was expected next.
pub fn ended(wanted: impl Display) -> ! {
    reject(format_args!("expected {wanted}, but the input ended"))
}

/// Rejects a token that is not what was `wanted`, and shows at most its first 40 characters.
pub fn unexpected(wanted: impl Display, token: &str) -> ! {
    let start: String = token.chars().take(40).collect();
    let more = if start.len() < token.len() { "..." } else { "" };
    reject(format_args!("expected {wanted}, found {start:?}{more}"))
}
