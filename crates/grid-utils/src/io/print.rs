//! Turning values into text, mostly without `std::fmt`.

use crate::{Cell, Grid, Pos};
use std::{fmt, io::Write};

/// A value that [`Output::put`](crate::Output::put) takes: text, an integer of up to 64 bits, a
/// [`Pos`], a [`Fixed`], `format_args!(…)`, or a list of those. A list prints with spaces, and a
/// list of lists as rows.
pub trait Print {
    /// Appends the value's text.
    fn print(&self, bytes: &mut Vec<u8>);

    /// The byte that stands before it, in a list.
    fn separator(&self) -> u8 {
        b' '
    }
}

impl<T: Print + ?Sized> Print for &T {
    #[inline(always)]
    fn print(&self, bytes: &mut Vec<u8>) {
        T::print(self, bytes);
    }

    fn separator(&self) -> u8 {
        T::separator(self)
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

impl<T: Print> Print for [T] {
    fn print(&self, bytes: &mut Vec<u8>) {
        for (at, value) in self.iter().enumerate() {
            bytes.extend((at > 0).then_some(value.separator()));
            value.print(bytes);
        }
    }

    fn separator(&self) -> u8 {
        b'\n'
    }
}

impl<T: Print> Print for Vec<T> {
    fn print(&self, bytes: &mut Vec<u8>) {
        self[..].print(bytes);
    }

    fn separator(&self) -> u8 {
        b'\n'
    }
}

impl<T: Cell> Print for Grid<T> {
    fn print(&self, bytes: &mut Vec<u8>) {
        self.to_string().print(bytes);
    }

    fn separator(&self) -> u8 {
        b'\n'
    }
}

macro_rules! print_grids {
    ($($integer:ty)*) => {$(
        impl Print for Grid<$integer> {
            fn print(&self, bytes: &mut Vec<u8>) {
                Vec::from_iter(self.rows()).print(bytes);
            }

            fn separator(&self) -> u8 {
                b'\n'
            }
        }
    )*};
}
// Without `i32`, Rust would take a grid of bare literals for one of bytes, and so for text.
print_grids!(i32 i64);

/// A float, or a reference to a list of them, with this many decimals.
#[derive(Clone, Copy, Debug)]
pub struct Fixed<T>(pub T, pub usize);

impl fmt::Display for Fixed<f64> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:.*}", self.1, self.0)
    }
}

impl Print for Fixed<f64> {
    fn print(&self, bytes: &mut Vec<u8>) {
        format_args!("{self}").print(bytes);
    }
}

impl<T: AsRef<[f64]> + ?Sized> Print for Fixed<&T> {
    fn print(&self, bytes: &mut Vec<u8>) {
        let floats = self.0.as_ref().iter().map(|&float| Fixed(float, self.1));
        floats.collect::<Vec<_>>().print(bytes);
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
    if value < 0 {
        bytes.push(b'-');
    }
    match value.unsigned_abs() as u64 {
        value @ 0..=99_999_999 => print_short(eight_digits(value), bytes),
        value => print_long(value, bytes),
    }
}

#[inline(always)]
fn print_short(digits: u64, bytes: &mut Vec<u8>) {
    let zeros = (digits | 1 << 56).trailing_zeros() / 8;
    // Growing by a constant and cutting back makes `grid-sums` 10% faster than growing by a variable.
    bytes.extend(&((digits | ASCII) >> (8 * zeros)).to_le_bytes());
    bytes.truncate(bytes.len() - zeros as usize);
}

#[inline(always)]
fn print_long(value: u64, bytes: &mut Vec<u8>) {
    let (high, low) = (value / EIGHT, eight_digits(value % EIGHT) | ASCII);
    if high < EIGHT {
        print_short(eight_digits(high), bytes);
        bytes.extend(&low.to_le_bytes());
    } else {
        print_short(eight_digits(high / EIGHT), bytes);
        let middle = eight_digits(high % EIGHT) | ASCII;
        bytes.extend(&(u128::from(low) << 64 | u128::from(middle)).to_le_bytes());
    }
}

const EIGHT: u64 = 100_000_000;
const ASCII: u64 = u64::MAX / 255 * b'0' as u64;

/// The digits of `n < 10^8`, one per byte, the first in the lowest.
#[inline(always)]
fn eight_digits(n: u64) -> u64 {
    // Working the digits out instead makes the example `grid-sums` 9% slower.
    static FOURS: [u32; 10_000] = {
        let (mut table, mut n) = ([0; 10_000], 0);
        while n < 10_000 {
            table[n as usize] =
                (n / 1000) | (n / 100 % 10) << 8 | (n / 10 % 10) << 16 | (n % 10) << 24;
            n += 1;
        }
        table
    };
    let four = |n: u32| u64::from(FOURS[n as usize]);
    four(n as u32 / 10_000) | four(n as u32 % 10_000) << 32
}
