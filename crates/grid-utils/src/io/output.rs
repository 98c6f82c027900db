use super::reject;
use crate::Pos;
use std::fmt;
use std::io::{self, Write};

const BLOCK: usize = 1 << 16;

/// Standard output, written in large blocks and when dropped. A failed write is [`reject`]ed.
///
/// [`outln!`](crate::outln) is the fast way to print a line. `write!` and `writeln!` work too,
/// with no result to handle. In a dialogue use `println!`, which sends each line at once.
///
/// ```
/// use grid_utils::{outln, Output};
///
/// let mut out = Output::stdout();
/// outln!(out, "Case #", 1, ": correct");
/// writeln!(out, "{:.9}", 0.25);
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
        if self.bytes.len() >= BLOCK {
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
        let sent = stdout.write_all(&self.bytes).and(stdout.flush());
        self.bytes.clear();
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

/// Prints each [`Print`] value to an [`Output`], with nothing between them, and ends the line.
#[macro_export]
macro_rules! outln {
    ($out:expr $(, $value:expr)* $(,)?) => {{
        $out$(.put(&$value))*.put("\n");
    }};
}

/// A value that prints as its `Display` does, but faster: text, an integer of up to 64 bits or a
/// [`Pos`]. For anything else, pass `format_args!(…)`.
pub trait Print {
    /// Appends the value's text.
    fn print(&self, bytes: &mut Vec<u8>);
}

impl<T: Print + ?Sized> Print for &T {
    #[inline(always)]
    fn print(&self, bytes: &mut Vec<u8>) {
        T::print(self, bytes);
    }
}

impl Print for str {
    #[inline(always)]
    fn print(&self, bytes: &mut Vec<u8>) {
        bytes.extend(self.as_bytes());
    }
}

impl Print for String {
    fn print(&self, bytes: &mut Vec<u8>) {
        bytes.extend(self.as_bytes());
    }
}

impl Print for char {
    fn print(&self, bytes: &mut Vec<u8>) {
        self.encode_utf8(&mut [0; 4]).print(bytes);
    }
}

impl Print for fmt::Arguments<'_> {
    fn print(&self, bytes: &mut Vec<u8>) {
        bytes.write_fmt(*self).unwrap();
    }
}

impl Print for Pos {
    #[inline(always)]
    fn print(&self, bytes: &mut Vec<u8>) {
        bytes.push(b'(');
        self.row.print(bytes);
        bytes.push(b',');
        self.col.print(bytes);
        bytes.push(b')');
    }
}

macro_rules! print_integers {
    ($($integer:ty)*) => {$(
        impl Print for $integer {
            #[inline]
            fn print(&self, bytes: &mut Vec<u8>) {
                print_integer(*self as i128, bytes);
            }
        }
    )*};
}
print_integers!(i8 i16 i32 i64 isize u8 u16 u32 u64 usize);

#[inline(always)]
fn print_integer(value: i128, bytes: &mut Vec<u8>) {
    if !(0..100_000_000).contains(&value) {
        return print_long(value, bytes);
    }
    let digits = eight_digits(value as u64);
    let zeros = (digits | 1 << 56).trailing_zeros() / 8;
    // Growing by a constant and cutting back is quicker than growing by a variable.
    bytes.extend(&((digits | ASCII) >> (8 * zeros)).to_le_bytes());
    bytes.truncate(bytes.len() - zeros as usize);
}

fn print_long(value: i128, bytes: &mut Vec<u8>) {
    if value < 0 {
        bytes.push(b'-');
        return print_integer(-value, bytes);
    }
    let value = value as u64;
    print_integer((value / 100_000_000).into(), bytes);
    bytes.extend(&(eight_digits(value % 100_000_000) | ASCII).to_le_bytes());
}

const ASCII: u64 = u64::MAX / 255 * b'0' as u64;

/// The digits of `n < 10^8`, one per byte, the first in the lowest. Each step halves every group
/// of digits at once; multiplying and shifting divides by 100 and by 10.
#[inline(always)]
fn eight_digits(n: u64) -> u64 {
    let fours = (n / 10_000) | (n % 10_000) << 32;
    let high = ((fours * 10_486) >> 20) & 0x7f_0000_007f;
    let twos = high | (fours - 100 * high) << 16;
    let high = ((twos * 103) >> 10) & 0xf_000f_000f_000f;
    high | (twos - 10 * high) << 8
}
