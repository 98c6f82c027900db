//! Where the tool's lines of text go: to stdout and stderr, unless `watch` has diverted them.

use serde::{Deserialize, Serialize};
use std::io::{self, Write};
use std::{fmt, sync::OnceLock};

#[derive(Clone, Copy, Deserialize, Serialize)]
pub enum Stream {
    Out,
    Err,
}

/// A warning or a note, which is printed on stderr alongside a result.
#[derive(Clone, Deserialize, Serialize)]
pub enum Remark {
    Warning(String),
    Note(String),
}

impl fmt::Display for Remark {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Remark::Warning(text) => write!(f, "warning: {text}"),
            Remark::Note(text) => write!(f, "note: {text}"),
        }
    }
}

impl Remark {
    pub fn print(&self) {
        print(Stream::Err, &self.to_string());
    }
}

static PRINTER: OnceLock<fn(Stream, &str)> = OnceLock::new();

/// Sends every line that this process prints afterwards to `printer`.
pub fn divert(printer: fn(Stream, &str)) {
    _ = PRINTER.set(printer);
}

pub fn print(stream: Stream, text: &str) {
    PRINTER.get().copied().unwrap_or(print_directly)(stream, text)
}

/// Prints to the real stream, even after [`divert`].
pub fn print_directly(stream: Stream, text: &str) {
    let printed = match stream {
        Stream::Out => writeln!(io::stdout(), "{text}"),
        Stream::Err => writeln!(io::stderr(), "{text}"),
    };
    if printed.is_err() {
        // The stream cannot be written to, so there is nowhere to report the error.
        std::process::exit(2);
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
