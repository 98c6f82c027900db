//! The fallback of `outln!` for a value that implements `Display` but not [`Print`], and for lists,
//! grids and tuples of such values. Also the macro's compile-time check for format placeholders.

use super::Print;
use crate::Grid;
use std::collections::{BTreeSet, VecDeque};
use std::{fmt::Display, iter::FromIterator};

/// `outln!` calls `Value(&x).printable()`. As in autoref specialisation, that resolves to the
/// inherent method below if `x` implements [`Print`], and otherwise to
/// [`DisplayFallback::printable`].
pub struct Value<'a, T: ?Sized>(pub &'a T);

impl<'a, T: Print + ?Sized> Value<'a, T> {
    pub fn printable(self) -> &'a T {
        self.0
    }
}

/// A copy of a value with each `Display` element replaced by its string. It keeps the nesting of
/// lists and tuples, so [`Print`] lays it out as usual.
type Text = Box<dyn Print>;

/// The fallback for `Value::printable`. See `Show` for `Shape`.
pub trait DisplayFallback<Shape> {
    fn printable(self) -> Text;
}

impl<Shape, T: Show<Shape> + ?Sized> DisplayFallback<Shape> for Value<'_, T> {
    fn printable(self) -> Text {
        self.0.show()
    }
}

/// Converts a value to a [`Text`].
///
/// An impl for every `T: Display` would conflict with one for lists, since std might one day
/// implement `Display` for them. The marker `Shape`, which the compiler infers, keeps the impls
/// apart. It is `()` for a `Display` type, and `[S; 1]` for a container whose elements have the
/// shape `S`.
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

/// Whether `text` has something that `println!` would treat as a placeholder, such as `{}`,
/// `{name}` or `{:>5}`.
pub const fn has_placeholder(mut text: &[u8]) -> bool {
    // The scanner's state: `{` in an argument's name, `:` in a format spec, or 0 outside braces.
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
