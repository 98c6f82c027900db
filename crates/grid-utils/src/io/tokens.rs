//! Readers of integers, sizes, positions and keywords, for any proconio `Source`. Each is O(bytes),
//! and rejects a token that it does not expect.
//!
//! `input!` uses this file, so nothing here may use `Input`. Otherwise the bundle of every solution
//! that uses `input!` would include that tokeniser too.

use super::reject::{ended, unexpected};
use crate::{require, Pos, Size};
use proconio::source::{Readable, RuntimeReadable, Source};
use std::{fmt::Display, io::BufRead, str::FromStr};

/// proconio does not skip this mark, so it arrives at the start of the first token, or as a token
/// of its own.
pub const BYTE_ORDER_MARK: &str = "\u{feff}";

/// Passes the next token to `read`, without any byte-order mark. `wanted` says what was expected,
/// for the error message if the input has ended.
pub fn with_token<R: BufRead, T>(
    source: &mut impl Source<R>,
    wanted: impl Display,
    read: impl FnOnce(&str) -> T,
) -> T {
    match source.next_token() {
        Some(BYTE_ORDER_MARK) => with_token(source, wanted, read),
        Some(token) => read(token.strip_prefix(BYTE_ORDER_MARK).unwrap_or(token)),
        None => ended(wanted),
    }
}

/// Parses the next token. `wanted` says what was expected, for an error message.
pub fn parse<R: BufRead, T: FromStr>(source: &mut impl Source<R>, wanted: &str) -> T {
    with_token(source, wanted, |token| token.parse().unwrap_or_else(|_| unexpected(wanted, token)))
}

/// Reads an `i64`. Unlike proconio's `i64`, it skips a byte-order mark, and has a short message for
/// bad input.
pub enum Int {}

impl Readable for Int {
    type Output = i64;
    fn read<R: BufRead, S: Source<R>>(source: &mut S) -> i64 {
        parse(source, "an integer")
    }
}

/// As [`Int`], for a `usize`.
pub enum Count {}

impl Readable for Count {
    type Output = usize;
    fn read<R: BufRead, S: Source<R>>(source: &mut S) -> usize {
        parse(source, "a count")
    }
}

impl Readable for Size {
    type Output = Size;
    fn read<R: BufRead, S: Source<R>>(source: &mut S) -> Size {
        Size::new(parse(source, "a height"), parse(source, "a width"))
    }
}

impl Readable for Pos {
    type Output = Pos;
    fn read<R: BufRead, S: Source<R>>(source: &mut S) -> Pos {
        Pos::new(parse(source, "a row number"), parse(source, "a column number"))
    }
}

/// Reads `row col`, counted from 1, as a [`Pos`], which counts from 0.
///
/// ```
/// use grid_utils::{Pos, Pos1, Size};
/// use proconio::{input, source::once::OnceSource};
///
/// input! { from OnceSource::from("4 6  1 1  4 6"), size: Size, a: Pos1, b: with Pos1::within(size) }
/// assert_eq!((a, b), (Pos::ORIGIN, Pos::new(3, 5)));
/// ```
pub enum Pos1 {}

impl Pos1 {
    /// As `Pos1`, and rejects a position outside `size`.
    pub fn within(size: Size) -> impl RuntimeReadable<Output = Pos> {
        Within(size)
    }
}

impl Readable for Pos1 {
    type Output = Pos;
    fn read<R: BufRead, S: Source<R>>(source: &mut S) -> Pos {
        let Pos { row, col } = Pos::read(source);
        require!(row > 0 && col > 0, "position {row} {col} must count from 1");
        Pos::new(row - 1, col - 1)
    }
}

/// The reader that [`Pos1::within`] returns.
struct Within(Size);

impl RuntimeReadable for Within {
    type Output = Pos;
    fn read<R: BufRead, S: Source<R>>(self, source: &mut S) -> Pos {
        let Within(size) = self;
        let pos = Pos1::read(source);
        let Pos { row, col } = pos + Pos::new(1, 1);
        require!(size.contains(pos), "position {row} {col} is outside the {size} grid");
        pos
    }
}

/// Reads one of these words, in any letter case, as its index.
///
/// ```
/// use grid_utils::OneOf;
/// use proconio::{input, source::once::OnceSource};
///
/// input! { from OnceSource::from("Pop"), command: with OneOf(&["push", "pop"]) }
/// assert_eq!(command, 1);
/// ```
pub struct OneOf<'a>(pub &'a [&'a str]);

impl RuntimeReadable for OneOf<'_> {
    type Output = usize;
    fn read<R: BufRead, S: Source<R>>(self, source: &mut S) -> usize {
        let OneOf(words) = self;
        with_token(source, format_args!("one of {words:?}"), |token| {
            let exact = words.iter().position(|&word| word == token);
            exact
                .or_else(|| words.iter().position(|word| word.eq_ignore_ascii_case(token)))
                .unwrap_or_else(|| unexpected(format_args!("one of {words:?}"), token))
        })
    }
}
