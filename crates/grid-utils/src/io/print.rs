//! The `Print` trait, which turns values into bytes. It avoids `std::fmt` where it can, for speed.

use crate::{Cell, Grid, Pos};
use std::collections::{BTreeSet, VecDeque};
use std::{fmt, io::Write};

/// A value that [`Output::put`](crate::Output::put) takes: text, an integer of up to 64 bits, a
/// [`Pos`], a [`Fixed`], `format_args!(…)`, or a list or a tuple of those. A list or a tuple prints
/// with spaces, and a list of those as rows.
pub trait Print {
    /// Appends the value's text.
    fn print(&self, bytes: &mut Vec<u8>);

    /// The byte that goes before this value in a list, unless it is the first.
    fn separator(&self) -> u8 {
        b' '
    }
}

macro_rules! print_references {
    ($($reference:ty),*) => {$(
        impl<T: Print + ?Sized> Print for $reference {
            #[inline(always)]
            fn print(&self, bytes: &mut Vec<u8>) { T::print(self, bytes) }
            fn separator(&self) -> u8 { T::separator(self) }
        }
    )*};
}
print_references!(&T, &mut T, Box<T>);

impl Print for str {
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

fn print_list<T: Print>(values: impl Iterator<Item = T>, bytes: &mut Vec<u8>) {
    for (index, value) in values.enumerate() {
        if index > 0 {
            bytes.push(value.separator());
        }
        value.print(bytes);
    }
}

macro_rules! print_lists {
    ($($list:ty $(where $length:ident)?),*) => {$(
        impl<T: Print $(, const $length: usize)?> Print for $list {
            fn print(&self, bytes: &mut Vec<u8>) { print_list(self.iter(), bytes) }
            fn separator(&self) -> u8 { b'\n' }
        }
    )*};
}
print_lists!([T], [T; N] where N, Vec<T>, VecDeque<T>, BTreeSet<T>);

fn print_tuple(first: &dyn Print, rest: &[&dyn Print], bytes: &mut Vec<u8>) {
    first.print(bytes);
    for value in rest {
        bytes.push(b' ');
        value.print(bytes);
    }
}

macro_rules! print_tuples {
    ($(($($part:ident $at:tt)*))*) => {$(
        impl<A: Print, $($part: Print),*> Print for (A, $($part),*) {
            fn print(&self, bytes: &mut Vec<u8>) { print_tuple(&self.0, &[$(&self.$at),*], bytes) }
            fn separator(&self) -> u8 { b'\n' }
        }
    )*};
}
print_tuples!((B 1) (B 1 C 2) (B 1 C 2 D 3) (B 1 C 2 D 3 E 4));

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
            fn print(&self, bytes: &mut Vec<u8>) { print_list(self.rows(), bytes) }
            fn separator(&self) -> u8 { b'\n' }
        }
    )*};
}
// `u8` is left out because it is a `Cell`, so a `Grid<u8>` prints as characters.
print_grids!(i8 i16 i32 i64 isize u16 u32 u64 usize);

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
        print_list(self.0.as_ref().iter().map(|&float| Fixed(float, self.1)), bytes);
    }
}

impl Print for Pos {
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
            fn print(&self, bytes: &mut Vec<u8>) { print_integer(*self as i128, bytes) }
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
        value @ 0..=99_999_999 => print_unpadded(eight_digits(value), bytes),
        value => print_long(value, bytes),
    }
}

/// Appends the result of [`eight_digits`] without its leading zeros.
fn print_unpadded(digits: u64, bytes: &mut Vec<u8>) {
    // Setting a bit in the last digit keeps that digit, so that 0 prints as "0".
    let zeros = (digits | 1 << 56).trailing_zeros() / 8;
    // Appending exactly eight bytes and then truncating avoids a call to `memcpy` for each number.
    bytes.extend(&((digits | ASCII_ZEROS) >> (8 * zeros)).to_le_bytes());
    bytes.truncate(bytes.len() - zeros as usize);
}

/// Appends a number of 9 to 20 digits, in groups of eight.
fn print_long(value: u64, bytes: &mut Vec<u8>) {
    let high = value / TEN_POW_8;
    let low = eight_digits(value % TEN_POW_8) | ASCII_ZEROS;
    if high < TEN_POW_8 {
        print_unpadded(eight_digits(high), bytes);
        bytes.extend(&low.to_le_bytes());
    } else {
        print_unpadded(eight_digits(high / TEN_POW_8), bytes);
        let middle = eight_digits(high % TEN_POW_8) | ASCII_ZEROS;
        bytes.extend(&(u128::from(low) << 64 | u128::from(middle)).to_le_bytes());
    }
}

const TEN_POW_8: u64 = 100_000_000;
/// `b'0'` in each byte. ORing it with eight digit values gives their characters.
const ASCII_ZEROS: u64 = u64::MAX / 255 * b'0' as u64;

/// The decimal digits of `n < 10^8`, padded with zeros: one per byte, the first in the lowest byte.
fn eight_digits(n: u64) -> u64 {
    // The digits of each number below 10,000. This table makes `grid-sums` about 10% faster.
    static FOUR_DIGITS: [u32; 10_000] = {
        let mut table = [0; 10_000];
        let mut n = 0;
        while n < 10_000 {
            table[n as usize] =
                (n / 1000) | (n / 100 % 10) << 8 | (n / 10 % 10) << 16 | (n % 10) << 24;
            n += 1;
        }
        table
    };
    let four = |n: u32| u64::from(FOUR_DIGITS[n as usize]);
    four(n as u32 / 10_000) | four(n as u32 % 10_000) << 32
}
