//! Where the tool's lines of text go: to stdout and stderr, unless `watch` has diverted them.

use serde::{Deserialize, Serialize};
use std::sync::OnceLock;

#[derive(Clone, Copy, Deserialize, Serialize)]
pub enum Stream {
    Out,
    Err,
}

static DIVERSION: OnceLock<fn(Stream, &str)> = OnceLock::new();

/// Hands every later line of this process to `take`.
pub fn divert(take: fn(Stream, &str)) {
    _ = DIVERSION.set(take);
}

pub fn print(stream: Stream, text: &str) {
    DIVERSION.get().copied().unwrap_or(print_directly)(stream, text)
}

pub fn print_directly(stream: Stream, text: &str) {
    match stream {
        Stream::Out => println!("{text}"),
        Stream::Err => eprintln!("{text}"),
    }
}

/// Prints a result, as `println!` would.
macro_rules! say {
    ($($text:tt)*) => { $crate::output::print($crate::output::Stream::Out, &format!($($text)*)) };
}

/// Prints a line on stderr, after a label such as `warning`.
macro_rules! remark {
    ($label:expr, $($text:tt)*) => {
        $crate::output::print($crate::output::Stream::Err, &format!("{}: {}", $label, format_args!($($text)*)))
    };
}

macro_rules! note {
    ($($text:tt)*) => { remark!("note", $($text)*) };
}

macro_rules! warning {
    ($($text:tt)*) => { remark!("warning", $($text)*) };
}
