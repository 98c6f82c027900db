use super::reject::{reject, unexpected};
use crate::require;
use proconio::source::Source;
use std::io::{self, BufRead, BufReader, Stdin};
use std::mem;

const LONGEST_TOKEN: usize = 1 << 28;

/// A streaming source of tokens for `input!`.
///
/// Any white space separates tokens, and so does a byte-order mark. It holds one block of input
/// or one token, whichever is longer, and reads only when it has no whole token left, so it is
/// safe in a dialogue. Reading is O(bytes). Input that is not UTF-8, or has a token of over
/// 256 MiB, is [`reject`]ed.
///
/// It reads ahead, so make just one, and do not mix it with an `input!` that has no `from`.
///
/// ```
/// use grid_utils::{Input, Pos};
/// use proconio::input;
///
/// let mut input = Input::from("\u{feff}1 2\r\n\r\n3\t4"); // or Input::stdin()
/// let mut sum = Pos::ORIGIN;
/// while input.has_more() {
///     input! { from &mut input, pos: Pos }
///     sum += pos;
/// }
/// assert_eq!(sum, Pos::new(4, 6));
/// ```
pub struct Input<R = BufReader<Stdin>> {
    reader: R,
    /// Whole tokens, of which those before `at` are used up.
    text: String,
    at: usize,
    /// Bytes that follow `text`: the start of a token whose end has not been read.
    rest: Vec<u8>,
    /// Whether the token after `text` is not UTF-8. It is rejected once it is asked for.
    garbled: bool,
}

impl Input {
    /// Reads standard input.
    pub fn stdin() -> Input {
        Input::new(BufReader::with_capacity(1 << 16, io::stdin()))
    }
}

impl<'a> From<&'a str> for Input<&'a [u8]> {
    fn from(text: &'a str) -> Self {
        Input::new(text.as_bytes())
    }
}

impl<R: BufRead> Input<R> {
    /// Reads from `reader`.
    pub fn new(reader: R) -> Input<R> {
        Input {
            reader,
            text: String::new(),
            at: 0,
            rest: Vec::new(),
            garbled: false,
        }
    }

    /// Whether another token follows. Waits for it, or for the end of the input.
    #[inline]
    pub fn has_more(&mut self) -> bool {
        loop {
            match self.text.as_bytes().get(self.at).copied() {
                Some(byte) if is_space(byte) => self.at += 1,
                Some(_) => return true,
                None if self.refill() => {}
                None => return false,
            }
        }
    }

    /// Waits for the end of the input, and [`reject`]s any token before it.
    pub fn finish(mut self) {
        if let Some(token) = self.next_token() {
            unexpected("the end of the input", token);
        }
    }

    /// Replaces `text` with the next whole tokens. False at the end of the input.
    #[cold]
    fn refill(&mut self) -> bool {
        require!(!self.garbled, "the input is not UTF-8");
        let mut bytes = mem::take(&mut self.text).into_bytes();
        bytes.clear();
        bytes.append(&mut self.rest);
        loop {
            let block = self.reader.fill_buf().unwrap_or_else(|e| reject(e));
            let (length, last_space) = (block.len(), block.iter().rposition(|&b| is_space(b)));
            let (whole, rest) = block.split_at(last_space.map_or(length, |i| i + 1));
            bytes.extend(whole);
            self.rest.extend(rest);
            self.reader.consume(length);
            if length == 0 || last_space.is_some() {
                break;
            }
            require!(bytes.len() <= LONGEST_TOKEN, "a token is over 256 MiB");
        }
        self.at = 0;
        self.text = String::from_utf8(bytes).unwrap_or_else(|error| {
            self.garbled = true;
            let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
            let whole = valid.iter().rposition(|&b| is_space(b)).unwrap_or(0);
            String::from_utf8_lossy(&valid[..whole]).into()
        });
        if !self.text.is_ascii() {
            let blank = |c: char| c == '\u{feff}' || c.is_whitespace();
            self.text = self.text.replace(blank, " ");
        }
        self.garbled || !self.text.is_empty()
    }
}

impl<R: BufRead> Source<R> for Input<R> {
    #[inline(always)]
    fn next_token(&mut self) -> Option<&str> {
        if !self.has_more() {
            return None;
        }
        let start = self.at;
        let end = token_end(self.text.as_bytes(), start);
        self.at = end + 1;
        Some(&self.text[start..end])
    }

    fn is_empty(&mut self) -> bool {
        !self.has_more()
    }
}

fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

/// The index of the first space from `at` on, or the length of `text`.
#[inline(always)]
fn token_end(text: &[u8], mut at: usize) -> usize {
    // Sixteen bytes at a time, so that a short token costs no unpredictable branch.
    const ONES: u128 = u128::MAX / 255;
    while let Some(block) = text.get(at..at + 16) {
        let word = u128::from_le_bytes(block.try_into().unwrap());
        let below_33 = word.wrapping_sub(33 * ONES) & !word & (128 * ONES);
        if below_33 != 0 {
            at += below_33.trailing_zeros() as usize / 8;
            break;
        }
        at += 16;
    }
    while text.get(at).is_some_and(|&byte| !is_space(byte)) {
        at += 1;
    }
    at
}
