//! `Output`, a buffered standard output, and the `outln!` macro that prints to it.

use super::{reject, Print};
use std::fmt;
use std::io::{self, Write};

/// The buffer is flushed once it holds this many bytes.
const BUFFER_SIZE: usize = 1 << 16;

/// Buffered standard output, which is flushed in large blocks and when it is dropped. A failed
/// write is [`reject`]ed.
///
/// [`outln!`](crate::outln) is the fast way to print a line. `write!` and `writeln!` work too, with
/// no result to handle. In an interactive problem use `println!`, which flushes each line.
///
/// `process::exit` loses whatever is still buffered. Text from `println!` appears before whatever
/// is still buffered.
///
/// ```
/// use grid_utils::{outln, Fixed, Output};
///
/// let mut out = Output::stdout();
/// outln!(out, "Case #", 1, ": correct");
/// outln!(out, [1, 2, 3], " ", Fixed(0.25, 9)); // 1 2 3 0.250000000
/// writeln!(out, "{:>5}", 42);
/// ```
pub struct Output {
    bytes: Vec<u8>,
}

impl Output {
    /// Writes to standard output.
    pub fn stdout() -> Output {
        Output { bytes: Vec::new() }
    }

    /// Prints one value. O(bytes).
    #[inline(always)]
    pub fn put(&mut self, value: impl Print) -> &mut Output {
        value.print(&mut self.bytes);
        if self.bytes.len() >= BUFFER_SIZE {
            self.flush();
        }
        self
    }

    /// What `write!` and `writeln!` call. O(bytes).
    ///
    /// # Panics
    /// If a value's `Display` fails.
    pub fn write_fmt(&mut self, text: fmt::Arguments) {
        self.put(text);
    }

    /// Writes the buffer to standard output, and flushes that. O(bytes).
    pub fn flush(&mut self) {
        let mut stdout = io::stdout();
        let written = stdout.write_all(&self.bytes).and(stdout.flush());
        self.bytes.clear();
        // `reject` unwinds, and unwinding during a panic would abort the process.
        if let (Err(error), false) = (written, std::thread::panicking()) {
            reject(format_args!("cannot write the output: {error}"));
        }
    }
}

impl Drop for Output {
    fn drop(&mut self) {
        self.flush();
    }
}

/// Prints each value to an [`Output`], with nothing between them, and ends the line.
///
/// A value is anything that implements [`Print`] or `Display`. A slice, an array, a `Vec`, a
/// `VecDeque`, a `BTreeSet` or a tuple of up to five prints with spaces. A list of those, or a
/// [`Grid`](crate::Grid), prints as rows.
///
/// It does not format, so a literal with a placeholder does not compile:
///
/// ```compile_fail,E0080
/// grid_utils::outln!(grid_utils::Output::stdout(), "{}", 1);
/// ```
#[macro_export]
macro_rules! outln {
    // `@check` fails at compile time for a literal that looks like a format string.
    (@check $text:literal) => {
        const _: () = assert!(
            !$crate::__private::has_placeholder(concat!($text).as_bytes()),
            "outln! does not format; list the values, or use writeln!"
        );
    };
    (@check $other:expr) => {};
    ($out:expr $(, $value:expr)* $(,)?) => {{
        #[allow(unused_imports)]
        use $crate::__private::DisplayFallback as _;
        $($crate::outln!(@check $value);)*
        $out$(.put($crate::__private::Value(&$value).printable()))*.put("\n");
    }};
}
