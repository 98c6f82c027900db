//! `Moves`, a word such as `UULDR` that is read as a list of directions.

use super::rows::checked;
use super::{reject::unexpected, tokens::with_token};
use crate::Dir::{Down, Left, Right, Up};
use crate::{Cell, Dir, Legend};
use proconio::source::{Readable, RuntimeReadable, Source};
use std::{fmt, io::BufRead, ops::Deref, slice, vec};

/// A direction that is read only from `UDLR`. A plain `Dir` also accepts `NSWE` and `^v<>`.
#[derive(Clone, Copy, PartialEq)]
struct Letter(Dir);

impl Legend for Letter {
    const LEGEND: &'static [(u8, Letter)] =
        &[(b'U', Letter(Up)), (b'D', Letter(Down)), (b'L', Letter(Left)), (b'R', Letter(Right))];
}

/// A word over `UDLR`, in either case. It is used as a `&[Dir]`, and prints as a word.
/// Reading is O(moves).
///
/// ```
/// use grid_utils::{Count, Dir, Moves};
/// use proconio::{input, source::once::OnceSource};
///
/// input! { from OnceSource::from("Ul 1 R"), a: Moves, n: Count, b: with Moves::exactly(n) }
/// assert_eq!(*a, [Dir::Up, Dir::Left]);
/// assert_eq!(*b, [Dir::Right]);
/// ```
#[derive(Clone, Debug)]
pub struct Moves(Vec<Dir>);

impl Moves {
    /// Reads as `Moves` does, and rejects a word of another length. For 0 it reads nothing.
    pub fn exactly(count: usize) -> impl RuntimeReadable<Output = Moves> {
        Exactly(count)
    }

    /// Reads a word over other letters for up, down, left and right, such as `"^v<>"` or `"NSWE"`,
    /// in either case.
    pub fn spelt(letters: &str) -> impl RuntimeReadable<Output = Moves> + '_ {
        Spelt(letters)
    }

    /// Parses a word over `UDLR`. Rejects it if it has another letter, or is not `length` long.
    fn decode(word: &str, length: usize) -> Moves {
        let letters = checked::<Letter>(word.as_bytes(), length, "move");
        letters.iter().map(|&letter| Letter::from_byte(letter).0).collect()
    }
}

impl Deref for Moves {
    type Target = [Dir];
    fn deref(&self) -> &[Dir] {
        &self.0
    }
}

impl std::iter::FromIterator<Dir> for Moves {
    fn from_iter<I: IntoIterator<Item = Dir>>(dirs: I) -> Moves {
        Moves(dirs.into_iter().collect())
    }
}

impl IntoIterator for Moves {
    type Item = Dir;
    type IntoIter = vec::IntoIter<Dir>;
    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

impl<'a> IntoIterator for &'a Moves {
    type Item = &'a Dir;
    type IntoIter = slice::Iter<'a, Dir>;
    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl fmt::Display for Moves {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&self.iter().map(|dir| char::from(dir.to_byte())).collect::<String>())
    }
}

impl Readable for Moves {
    type Output = Moves;
    fn read<R: BufRead, S: Source<R>>(source: &mut S) -> Moves {
        with_token(source, "moves", |word| Moves::decode(word, word.len()))
    }
}

/// The reader that [`Moves::exactly`] returns.
struct Exactly(usize);

impl RuntimeReadable for Exactly {
    type Output = Moves;
    fn read<R: BufRead, S: Source<R>>(self, source: &mut S) -> Moves {
        match self.0 {
            0 => Moves(Vec::new()),
            length => with_token(source, "moves", |word| Moves::decode(word, length)),
        }
    }
}

/// The reader that [`Moves::spelt`] returns.
struct Spelt<'a>(&'a str);

impl RuntimeReadable for Spelt<'_> {
    type Output = Moves;
    fn read<R: BufRead, S: Source<R>>(self, source: &mut S) -> Moves {
        let Spelt(letters) = self;
        let dir = |symbol: char| {
            let mut legend = letters.chars().zip(Dir::ALL);
            legend.find(|(letter, _)| letter.eq_ignore_ascii_case(&symbol)).map(|(_, dir)| dir)
        };
        with_token(source, "moves", |word| {
            let moves: Option<Moves> = word.chars().map(dir).collect();
            moves.unwrap_or_else(|| unexpected(format_args!("moves over {letters}"), word))
        })
    }
}
