use super::*;
use proconio::source::{RuntimeReadable, Source};
use std::{fmt, ops::Deref};

const SHORT: usize = 16;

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
pub struct Moves {
    length: usize,
    /// Holds the moves if they fit, since an allocation for each case slows Coil Judge by 6%.
    short: [Dir; SHORT],
    long: Vec<Dir>,
}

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
        let (mut short, mut long) = ([Letter(Dir::Up); SHORT], Vec::<Letter>::new());
        let fits = word.len() == length && length <= SHORT && {
            // Padded with moves, a short word is a whole block.
            let mut text = [b'U'; SHORT];
            decode::copy(word, &mut text);
            decode::block(&text, &mut short)
        };
        if !fits {
            decode::word(word, length, "move", &mut long);
        }
        Moves {
            length,
            short: short.map(|letter| letter.0),
            long: long.into_iter().map(|letter| letter.0).collect(),
        }
    }
}

impl Deref for Moves {
    type Target = [Dir];
    fn deref(&self) -> &[Dir] {
        self.short.get(..self.length).unwrap_or(&self.long)
    }
}

impl FromIterator<Dir> for Moves {
    fn from_iter<I: IntoIterator<Item = Dir>>(dirs: I) -> Moves {
        let (mut short, long) = ([Dir::Up; SHORT], Vec::from_iter(dirs));
        let fitting = long.len().min(SHORT);
        short[..fitting].copy_from_slice(&long[..fitting]);
        Moves { length: long.len(), short, long }
    }
}

impl fmt::Display for Moves {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&self.iter().map(|dir| char::from(dir.to_byte())).collect::<String>())
    }
}

impl<W: Words> Read<W> for Moves {
    type Output = Moves;
    #[inline]
    fn read(words: &mut W) -> Moves {
        let word = token(words, "moves");
        Moves::decode(word, word.len())
    }
}

struct Exactly(usize);

impl RuntimeReadable for Exactly {
    type Output = Moves;
    fn read<R: BufRead, S: Source<R>>(self, source: &mut S) -> Moves {
        let source = &mut words(source);
        let word = if self.0 > 0 { token(source, "moves") } else { &[] };
        Moves::decode(word, self.0)
    }
}

struct Spelt<'a>(&'a str);

impl RuntimeReadable for Spelt<'_> {
    type Output = Moves;
    fn read<R: BufRead, S: Source<R>>(self, source: &mut S) -> Moves {
        let source = &mut words(source);
        let (letters, word) = (self.0, token(source, "moves"));
        let dir = |symbol: char| {
            let mut known = letters.chars().zip(Dir::ALL);
            known.find(|known| known.0.eq_ignore_ascii_case(&symbol)).map(|known| known.1)
        };
        let moves: Option<_> = text(word).chars().map(dir).collect();
        moves.unwrap_or_else(|| unexpected(format_args!("moves over {letters}"), word))
    }
}
