//! Turning words into cells, a block at a time.

use super::reject::unexpected;
use crate::Cell;

/// Bytes per block. A loop of fixed length with no early exit becomes vector code.
const LANES: usize = 32;
const STAGE: usize = 4 * LANES;

/// Decodes words of one width. Short words are gathered first, so that they fill whole blocks.
pub(super) struct Decoder<T> {
    stage: [u8; STAGE + LANES],
    staged: usize,
    width: usize,
    what: &'static str,
    cells: Vec<T>,
}

impl<T: Cell> Decoder<T> {
    #[inline(always)]
    pub(super) fn new(width: usize, what: &'static str) -> Self {
        Decoder {
            stage: [0; STAGE + LANES],
            staged: 0,
            width,
            what,
            cells: Vec::with_capacity(STAGE),
        }
    }

    #[inline(always)]
    pub(super) fn push(&mut self, word: &str) {
        if word.len() != self.width || self.staged + word.len() > STAGE {
            return self.push_slowly(word);
        }
        self.stage[self.staged..][..word.len()].copy_from_slice(word.as_bytes());
        self.staged += word.len();
    }

    #[inline(never)]
    fn push_slowly(&mut self, word: &str) {
        self.flush();
        if word.len() != self.width {
            check::<T>(word, self.what);
            unexpected(format_args!("{} {}(s)", self.width, self.what), word);
        }
        for piece in word.as_bytes().chunks(STAGE) {
            self.stage[..piece.len()].copy_from_slice(piece);
            self.staged = piece.len();
            if !self.drain() {
                check::<T>(word, self.what);
            }
        }
    }

    #[inline(always)]
    pub(super) fn finish(mut self) -> Vec<T> {
        self.flush();
        self.cells
    }

    #[inline(always)]
    fn flush(&mut self) {
        if !self.drain() {
            for word in self.stage[..self.staged].chunks(self.width) {
                check::<T>(&String::from_utf8_lossy(word), self.what);
            }
        }
    }

    /// Decodes the stage and empties it. False if it holds an unknown character.
    #[inline(always)]
    fn drain(&mut self) -> bool {
        let (padding, end) = (self.stage[0], self.cells.len() + self.staged);
        self.stage[self.staged..][..LANES].fill(padding);
        for block in self.stage[..self.staged + LANES - 1].chunks_exact(LANES) {
            if !convert(block.try_into().unwrap(), &mut self.cells) {
                return false;
            }
        }
        self.cells.truncate(end);
        self.staged = 0;
        true
    }
}

#[inline(never)]
fn convert<T: Cell>(block: &[u8; LANES], cells: &mut Vec<T>) -> bool {
    let known = block.iter().fold(0, |bad, &b| bad | !T::accepts(b) as u8) == 0;
    if known {
        cells.extend(block.iter().map(|&byte| T::from_byte(byte)));
    }
    known
}

/// Rejects the word if it holds an unknown character.
#[cold]
fn check<T: Cell>(word: &str, what: &str) {
    let known = |c: char| c.is_ascii() && T::accepts(c as u8);
    if let Some(symbol) = word.chars().find(|&c| !known(c)) {
        unexpected(format_args!("a {what} in place of {symbol:?}"), word);
    }
}
