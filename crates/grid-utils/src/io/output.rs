use super::reject;
use std::fmt::{self, Write as _};
use std::io::{self, Write as _};

const BLOCK: usize = 1 << 16;

/// Standard output, written in large blocks and when dropped. `write!` and `writeln!` work on it
/// with no result to handle; a failed write is [`reject`]ed.
///
/// In a dialogue use `println!`, which sends each line at once.
///
/// ```
/// let mut out = grid_utils::Output::stdout();
/// writeln!(out, "Case #{}: {}", 1, "correct");
/// ```
pub struct Output {
    text: String,
}

impl Output {
    /// Writes to standard output.
    pub fn stdout() -> Output {
        Output {
            text: String::new(),
        }
    }

    /// What `write!` and `writeln!` call. O(bytes).
    ///
    /// # Panics
    /// If a value's `Display` fails.
    pub fn write_fmt(&mut self, text: fmt::Arguments) {
        self.text.write_fmt(text).unwrap();
        if self.text.len() >= BLOCK {
            self.flush();
        }
    }

    /// Sends what has been written so far.
    pub fn flush(&mut self) {
        let mut stdout = io::stdout();
        let sent = stdout.write_all(self.text.as_bytes()).and(stdout.flush());
        self.text.clear();
        if let (Err(error), false) = (sent, std::thread::panicking()) {
            reject(format_args!("cannot write the output: {error}"));
        }
    }
}

impl Drop for Output {
    fn drop(&mut self) {
        self.flush();
    }
}
