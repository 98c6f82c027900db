//! Reading sizes, positions and keywords. Each reader is O(bytes) and rejects what it does not
//! expect.

use super::read::{foreign, Read, Words};
use super::{integer::integer, reject::unexpected};
use crate::{require, Pos, Size};
use proconio::source::{RuntimeReadable, Source};
use std::io::BufRead;

impl<W: Words> Read<W> for Size {
    type Output = Size;
    #[inline(always)]
    fn read(words: &mut W) -> Size {
        Size::new(integer(words, "a height"), integer(words, "a width"))
    }
}

impl<W: Words> Read<W> for Pos {
    type Output = Pos;
    #[inline(always)]
    fn read(words: &mut W) -> Pos {
        Pos::new(integer(words, "a row number"), integer(words, "a column number"))
    }
}

/// Reads `row col`, counted from 1, as a [`Pos`], which counts from 0.
///
/// ```
/// use grid_utils::{Input, Pos, Pos1, Size};
/// use proconio::input;
///
/// input! { from Input::from("4 6  1 1  4 6"), size: Size, a: Pos1, b: with Pos1::within(size) }
/// assert_eq!((a, b), (Pos::ORIGIN, Pos::new(3, 5)));
/// ```
pub enum Pos1 {}

impl Pos1 {
    /// As `Pos1`, and rejects a position outside `size`.
    pub fn within(size: Size) -> impl RuntimeReadable<Output = Pos> {
        Within(size)
    }
}

impl<W: Words> Read<W> for Pos1 {
    type Output = Pos;
    fn read(words: &mut W) -> Pos {
        let Pos { row, col } = Pos::read(words);
        require!(row > 0 && col > 0, "position {row} {col} must count from 1");
        Pos::new(row - 1, col - 1)
    }
}

struct Within(Size);

impl RuntimeReadable for Within {
    type Output = Pos;
    fn read<R: BufRead, S: Source<R>>(self, source: &mut S) -> Pos {
        let (pos, size) = (Pos1::read(&mut foreign(source)), self.0);
        let (row, col) = (pos.row + 1, pos.col + 1);
        let inside = size.contains(pos);
        require!(inside, "position {row} {col} is outside the {size} grid");
        pos
    }
}

/// Reads one of these words, in any letter case, as its index.
///
/// ```
/// use grid_utils::{Input, OneOf};
/// use proconio::input;
///
/// input! { from Input::from("Pop"), command: with OneOf(&["push", "pop"]) }
/// assert_eq!(command, 1);
/// ```
pub struct OneOf<'a>(pub &'a [&'a str]);

impl RuntimeReadable for OneOf<'_> {
    type Output = usize;
    fn read<R: BufRead, S: Source<R>>(self, source: &mut S) -> usize {
        let (source, words) = (&mut foreign(source), self.0);
        let token = source.token(format_args!("one of {words:?}"));
        let exact = words.iter().position(|word| word.as_bytes() == token);
        exact
            .or_else(|| words.iter().position(|word| word.as_bytes().eq_ignore_ascii_case(token)))
            .unwrap_or_else(|| unexpected(format_args!("one of {words:?}"), token))
    }
}
