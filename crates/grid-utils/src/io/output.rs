use super::{reject, Print};
use std::fmt;
use std::io::{self, Write};

const BUFFER_SIZE: usize = 1 << 16;

/// Standard output, written in large blocks and when dropped. A failed write is [`reject`]ed.
///
/// [`outln!`](crate::outln) is the fast way to print a line. `write!` and `writeln!` work too,
/// with no result to handle. In a dialogue use `println!`, which sends each line at once.
/// `process::exit` loses what has not been sent, and `println!` overtakes it.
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

    /// Sends what has been printed so far. O(bytes).
    pub fn flush(&mut self) {
        let mut stdout = io::stdout();
        let written = stdout.write_all(&self.bytes).and(stdout.flush());
        self.bytes.clear();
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
/// A value is anything that has [`Print`] or `Display`. A slice, an array, a `Vec`, a `VecDeque`, a
/// `BTreeSet` or a tuple of up to five prints with spaces. A list of those, or a [`Grid`](crate::Grid), prints as rows.
///
/// It does not format, so a literal with a placeholder does not compile:
///
/// ```compile_fail,E0080
/// grid_utils::outln!(grid_utils::Output::stdout(), "{}", 1);
/// ```
#[macro_export]
macro_rules! outln {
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
