//! How `outln!` chooses the way to print a value.
//!
//! A method call tries its receiver with one reference fewer each time, and takes the first trait
//! that applies. So `(&&&Value(x)).printable()` means [`Print`] if `x` has it, or else `Display`,
//! or else a list of values that have `Display`.

#![allow(missing_docs)] // none of it is part of the interface

use super::Print;
use crate::Grid;
use std::fmt::Display;

pub struct Value<'a, T: ?Sized>(pub &'a T);

pub trait ByPrint<'a, T: ?Sized> {
    fn printable(&self) -> &'a T;
}

impl<'a, T: Print + ?Sized> ByPrint<'a, T> for &&Value<'a, T> {
    #[inline(always)]
    fn printable(&self) -> &'a T {
        self.0
    }
}

pub trait ByDisplay<'a, T: ?Sized> {
    fn printable(&self) -> Value<'a, T>;
}

impl<'a, T: Display + ?Sized> ByDisplay<'a, T> for &Value<'a, T> {
    fn printable(&self) -> Value<'a, T> {
        Value(self.0)
    }
}

impl<T: Display + ?Sized> Print for Value<'_, T> {
    fn print(&self, bytes: &mut Vec<u8>) {
        format_args!("{}", self.0).print(bytes);
    }
}

pub trait ByParts<'a, T: ?Sized> {
    fn printable(&self) -> Table<'a, T>;
}

impl<'a, T: Rows + ?Sized> ByParts<'a, T> for Value<'a, T> {
    fn printable(&self) -> Table<'a, T> {
        Table(self.0)
    }
}

pub struct Table<'a, T: ?Sized>(&'a T);

impl<T: Rows + ?Sized> Print for Table<'_, T> {
    fn print(&self, bytes: &mut Vec<u8>) {
        for (at, row) in self.0.each_row().enumerate() {
            bytes.extend((at > 0).then_some(b'\n'));
            row.iter().map(Value).collect::<Vec<_>>().print(bytes);
        }
    }
}

pub trait Rows {
    type Cell: Display;
    fn each_row(&self) -> impl Iterator<Item = &[Self::Cell]>;
}

impl<T: Rows + ?Sized> Rows for &T {
    type Cell = T::Cell;
    fn each_row(&self) -> impl Iterator<Item = &[T::Cell]> {
        T::each_row(self)
    }
}

impl<T: Display> Rows for Grid<T> {
    type Cell = T;
    fn each_row(&self) -> impl Iterator<Item = &[T]> {
        self.rows()
    }
}

macro_rules! one_row {
    ($($list:ty $(, $length:ident)?;)*) => {$(
        impl<T: Display $(, const $length: usize)?> Rows for $list {
            type Cell = T;
            fn each_row(&self) -> impl Iterator<Item = &[T]> {
                std::iter::once(&self[..])
            }
        }
    )*};
}
one_row!([T]; Vec<T>; [T; N], N;);
