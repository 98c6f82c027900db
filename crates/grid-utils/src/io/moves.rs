use super::read::{foreign, Read, Words};
use super::reject::unexpected;
use super::{input::text, rows::decode, rows::refuse};
use crate::{Cell, Dir, Legend};
use proconio::source::{RuntimeReadable, Source};
use std::{fmt, io::BufRead, ops::Deref, slice, vec};

/// A direction by its first letter alone.
#[derive(Clone, Copy, PartialEq)]
struct Letter(Dir);

impl Legend for Letter {
    const LEGEND: &'static [(u8, Letter)] = &[
        (b'U', Letter(Dir::Up)),
        (b'D', Letter(Dir::Down)),
        (b'L', Letter(Dir::Left)),
        (b'R', Letter(Dir::Right)),
    ];
}

/// A word over `UDLR`, in either case. It is used as a `&[Dir]`, and prints as a word.
/// Reading is O(moves).
///
/// ```
/// use grid_utils::{Count, Dir, Input, Moves};
/// use proconio::input;
///
/// input! { from Input::from("Ul 1 R"), a: Moves, n: Count, b: with Moves::exactly(n) }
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

    #[inline(always)]
    fn decode(word: &[u8], length: usize) -> Moves {
        if word.len() != length {
            refuse::<Letter>(word, length, "move");
        }
        decode(word.to_vec(), length, "move").into_iter().map(|Letter(dir)| dir).collect()
    }
}

impl Deref for Moves {
    type Target = [Dir];
    fn deref(&self) -> &[Dir] {
        &self.0
    }
}

impl FromIterator<Dir> for Moves {
    fn from_iter<I: IntoIterator<Item = Dir>>(dirs: I) -> Moves {
        Moves(Vec::from_iter(dirs))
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

impl<W: Words> Read<W> for Moves {
    type Output = Moves;
    #[inline(always)]
    fn read(words: &mut W) -> Moves {
        let word = words.token("moves");
        Moves::decode(word, word.len())
    }
}

struct Exactly(usize);

impl RuntimeReadable for Exactly {
    type Output = Moves;
    fn read<R: BufRead, S: Source<R>>(self, source: &mut S) -> Moves {
        let source = &mut foreign(source);
        let word = if self.0 > 0 { source.token("moves") } else { &[] };
        Moves::decode(word, self.0)
    }
}

struct Spelt<'a>(&'a str);

impl RuntimeReadable for Spelt<'_> {
    type Output = Moves;
    fn read<R: BufRead, S: Source<R>>(self, source: &mut S) -> Moves {
        let source = &mut foreign(source);
        let (letters, word) = (self.0, source.token("moves"));
        let dir = |symbol: char| {
            let mut known = letters.chars().zip(Dir::ALL);
            known.find(|known| known.0.eq_ignore_ascii_case(&symbol)).map(|known| known.1)
        };
        let moves: Option<_> = text(word).chars().map(dir).collect();
        moves.unwrap_or_else(|| unexpected(format_args!("moves over {letters}"), word))
    }
}
