use super::{decode, read::token};
use crate::Dir;
use proconio::source::{Readable, RuntimeReadable, Source};
use std::{io::BufRead, ops::Deref};

const SHORT: usize = 16;

/// A word over `UDLR`, in either case. It is used as a `&[Dir]`. Reading is O(moves).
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
    /// Holds the moves if they fit, which saves an allocation per case.
    short: [Dir; SHORT],
    long: Vec<Dir>,
}

impl Moves {
    /// Reads as `Moves` does, and rejects a word of another length. For 0 it reads nothing.
    pub fn exactly(count: usize) -> impl RuntimeReadable<Output = Moves> {
        Exactly(count)
    }

    #[inline(always)]
    fn decode(word: &str, length: usize) -> Moves {
        let (mut short, mut long) = ([Dir::Up; SHORT], Vec::new());
        let fits = word.len() == length && length <= SHORT && {
            let mut text = [b'U'; SHORT];
            decode::copy(word.as_bytes(), &mut text);
            decode::block(&text, &mut short)
        };
        if !fits {
            decode::word(word, length, "move", &mut long);
        }
        Moves {
            length,
            short,
            long,
        }
    }
}

impl Deref for Moves {
    type Target = [Dir];
    fn deref(&self) -> &[Dir] {
        self.short.get(..self.length).unwrap_or(&self.long)
    }
}

impl Readable for Moves {
    type Output = Moves;
    #[inline]
    fn read<R: BufRead, S: Source<R>>(source: &mut S) -> Moves {
        let word = token(source, "moves");
        Moves::decode(word, word.len())
    }
}

struct Exactly(usize);

impl RuntimeReadable for Exactly {
    type Output = Moves;
    fn read<R: BufRead, S: Source<R>>(self, source: &mut S) -> Moves {
        let word = if self.0 > 0 {
            token(source, "moves")
        } else {
            ""
        };
        Moves::decode(word, self.0)
    }
}
