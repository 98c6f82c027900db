//! What `outln!` does with a value that has `Display` and not [`Print`], or holds such values.

use super::Print;
use crate::Grid;
use std::collections::{BTreeSet, VecDeque};
use std::fmt::Display;

/// `Value(x).printable()` is the method below if `x` has [`Print`], and otherwise that of [`DisplayFallback`].
pub struct Value<'a, T: ?Sized>(pub &'a T);

impl<'a, T: Print + ?Sized> Value<'a, T> {
    pub fn printable(self) -> &'a T {
        self.0
    }
}

/// A value of the same shape that holds strings, which [`Print`] then lays out.
type Text = Box<dyn Print>;

pub trait DisplayFallback<Shape> {
    fn printable(self) -> Text;
}

impl<Shape, T: Show<Shape> + ?Sized> DisplayFallback<Shape> for Value<'_, T> {
    fn printable(self) -> Text {
        self.0.show()
    }
}

/// Makes a [`Text`].
///
/// Rust refuses impls for both "any type with `Display`" and a list, since a list might get `Display`
/// one day. So they differ in `Shape`, which is `()` for the first kind, and which Rust infers.
pub trait Show<Shape> {
    fn show(&self) -> Text;
}

impl<T: Display + ?Sized> Show<()> for T {
    fn show(&self) -> Text {
        Box::new(self.to_string())
    }
}

macro_rules! lists {
    ($($list:ty $(where $length:ident)?),*) => {$(
        impl<Shape, T: Show<Shape> $(, const $length: usize)?> Show<[Shape; 1]> for $list {
            fn show(&self) -> Text { Box::new(Vec::from_iter(self.iter().map(T::show))) }
        }
    )*};
}
lists!([T], [T; N] where N, Vec<T>, VecDeque<T>, BTreeSet<T>);

macro_rules! references {
    ($($reference:ty),*) => {$(
        impl<Shape, T: Show<[Shape; 1]> + ?Sized> Show<[Shape; 1]> for $reference {
            fn show(&self) -> Text { T::show(self) }
        }
    )*};
}
references!(&T, &mut T);

impl<Shape, T: Show<Shape>> Show<[Shape; 1]> for Grid<T> {
    fn show(&self) -> Text {
        Box::new(Vec::from_iter(self.rows().map(<[T] as Show<[Shape; 1]>>::show)))
    }
}

macro_rules! tuples {
    ($(($($part:ident $shape:ident $at:tt),*))*) => {$(
        impl<$($shape, $part: Show<$shape>),*> Show<[($($shape,)*); 1]> for ($($part,)*) {
            fn show(&self) -> Text { Box::new(($(self.$at.show(),)*)) }
        }
    )*};
}
tuples!((A U 0, B V 1) (A U 0, B V 1, C W 2) (A U 0, B V 1, C W 2, D X 3) (A U 0, B V 1, C W 2, D X 3, E Y 4));

/// Whether `println!` would put a value somewhere in this text.
pub const fn has_placeholder(mut text: &[u8]) -> bool {
    // The last mark of what may be a placeholder, or else 0.
    let mut mark = 0;
    while let [byte, rest @ ..] = text {
        mark = match (*byte, mark) {
            (b'}', 1..) => return true,
            (b'{', _) | (b':', b'{') => *byte,
            (b'0'..=b'9' | b'A'..=b'Z' | b'a'..=b'z' | b'_', _) | (_, b':') => mark,
            _ => 0,
        };
        text = rest;
    }
    false
}
