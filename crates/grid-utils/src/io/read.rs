//! What `input!` can read. Each reader is O(bytes) and rejects what it does not expect.

use super::decode::Decoder;
use super::reject::{reject, unexpected};
use crate::{require, Cell, Dir, Grid, Pos, Size};
use proconio::source::{Readable, RuntimeReadable, Source};
use std::{fmt::Display, io::BufRead, marker::PhantomData, str::FromStr};

const MOST_CELLS: usize = 1 << 30;

#[inline(always)]
fn token<R: BufRead>(source: &mut impl Source<R>, wanted: impl Display) -> &str {
    let ended = || reject(format_args!("expected {wanted}, but the input ended"));
    source.next_token().unwrap_or_else(ended)
}

#[inline(always)]
fn number<T: FromStr + From<u8>, R: BufRead>(source: &mut impl Source<R>, wanted: &str) -> T {
    let token = token(source, wanted);
    // One or two digits are the usual case, and need no branch on which it is.
    let bytes = token.as_bytes();
    if matches!(bytes.len(), 1..=2) {
        let [first, last] = [bytes[0], bytes[bytes.len() - 1]].map(|byte| byte ^ b'0');
        if first.max(last) < 10 {
            return T::from((bytes.len() as u8 - 1) * 10 * first + last);
        }
    }
    parse(token, wanted)
}

#[inline(never)]
fn parse<T: FromStr>(token: &str, wanted: &str) -> T {
    token.parse().unwrap_or_else(|_| unexpected(wanted, token))
}

/// Reads a `usize`, with a short message where `input!`'s own `usize` would panic.
pub enum Count {}

impl Readable for Count {
    type Output = usize;
    fn read<R: BufRead, S: Source<R>>(source: &mut S) -> usize {
        number(source, "a count")
    }
}

impl Readable for Size {
    type Output = Size;
    #[inline]
    fn read<R: BufRead, S: Source<R>>(source: &mut S) -> Size {
        Size::new(number(source, "a height"), number(source, "a width"))
    }
}

impl Readable for Pos {
    type Output = Pos;
    #[inline]
    fn read<R: BufRead, S: Source<R>>(source: &mut S) -> Pos {
        let row = number(source, "a row number");
        Pos::new(row, number(source, "a column number"))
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

impl Readable for Pos1 {
    type Output = Pos;
    fn read<R: BufRead, S: Source<R>>(source: &mut S) -> Pos {
        let Pos { row, col } = Pos::read(source);
        require!(row > 0 && col > 0, "position {row} {col} must count from 1");
        Pos::new(row - 1, col - 1)
    }
}

struct Within(Size);

impl RuntimeReadable for Within {
    type Output = Pos;
    fn read<R: BufRead, S: Source<R>>(self, source: &mut S) -> Pos {
        let (pos, size) = (Pos1::read(source), self.0);
        let (row, col) = (pos.row + 1, pos.col + 1);
        let inside = size.contains(pos);
        require!(inside, "position {row} {col} is outside the {size} grid");
        pos
    }
}

/// Reads one word over `UDLR`, in either case, as a `Vec<Dir>`.
///
/// ```
/// use grid_utils::{Count, Dir, Input, Moves};
/// use proconio::input;
///
/// input! { from Input::from("Ul 1 R"), a: Moves, n: Count, b: with Moves::exactly(n) }
/// assert_eq!((a, b), (vec![Dir::Up, Dir::Left], vec![Dir::Right]));
/// ```
pub enum Moves {}

impl Moves {
    /// As `Moves`, and rejects a word of another length. For 0 it reads nothing.
    pub fn exactly(count: usize) -> impl RuntimeReadable<Output = Vec<Dir>> {
        Exactly(count)
    }
}

#[inline(always)]
fn moves(word: &str, count: usize) -> Vec<Dir> {
    let mut moves = Decoder::new(count, "move");
    moves.push(word);
    moves.finish()
}

impl Readable for Moves {
    type Output = Vec<Dir>;
    #[inline]
    fn read<R: BufRead, S: Source<R>>(source: &mut S) -> Vec<Dir> {
        let word = token(source, "moves");
        moves(word, word.len())
    }
}

struct Exactly(usize);

impl RuntimeReadable for Exactly {
    type Output = Vec<Dir>;
    fn read<R: BufRead, S: Source<R>>(self, source: &mut S) -> Vec<Dir> {
        match self.0 {
            0 => Vec::new(),
            count => moves(token(source, "moves"), count),
        }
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
        let words = self.0;
        let token = token(source, format_args!("one of {words:?}"));
        let exact = words.iter().position(|&word| word == token);
        exact
            .or_else(|| words.iter().position(|w| w.eq_ignore_ascii_case(token)))
            .unwrap_or_else(|| unexpected(format_args!("one of {words:?}"), token))
    }
}

impl<T: Cell> Readable for Grid<T> {
    type Output = Grid<T>;
    #[inline]
    fn read<R: BufRead, S: Source<R>>(source: &mut S) -> Grid<T> {
        Grid::sized(Size::read(source)).read(source)
    }
}

impl<T: Cell> Grid<T> {
    /// Reads the rows of a grid whose size is known. Memory grows with the rows that arrive, not
    /// with the size claimed, and a grid of over 2³⁰ cells is rejected.
    ///
    /// ```
    /// use grid_utils::{Count, Grid, Input, Size};
    /// use proconio::input;
    ///
    /// let text = Input::from("2 ab cd");
    /// input! { from text, n: Count, square: with Grid::<char>::sized(Size::new(n, n)) }
    /// assert_eq!(square.transpose().to_string(), "ac\nbd");
    /// ```
    pub fn sized(size: Size) -> impl RuntimeReadable<Output = Grid<T>> {
        Rows(size, PhantomData)
    }
}

struct Rows<T>(Size, PhantomData<T>);

impl<T: Cell> RuntimeReadable for Rows<T> {
    type Output = Grid<T>;
    #[inline]
    fn read<R: BufRead, S: Source<R>>(self, source: &mut S) -> Grid<T> {
        let size @ Size { rows, cols } = self.0;
        let area = rows.saturating_mul(cols);
        require!(area <= MOST_CELLS, "a {size} grid has over 2^30 cells");
        let mut cells = Decoder::new(cols, "cell");
        for _ in 0..rows.min(area) {
            cells.push(token(source, "a row of cells"));
        }
        Grid::from_vec(size, cells.finish())
    }
}
