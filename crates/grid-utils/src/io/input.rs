use super::*;
use std::io::{self, BufReader, Stdin};

/// A text to [`read!`](crate::read) from, which is also a source for proconio's `input!`.
///
/// White space, control characters and byte-order marks separate tokens. It reads only when it has
/// no whole token left, so it is safe in a dialogue. Reading is O(bytes). A token that is not UTF-8
/// text, or is over 256 MiB, is [`reject`]ed.
///
/// ```
/// use grid_utils::{read, Input, Pos};
///
/// let mut input = Input::from("\u{feff}1 2\r\n\r\n3\t4");
/// let mut sum = Pos::ORIGIN;
/// while input.has_more() {
///     read!(from &mut input, pos: Pos);
///     sum += pos;
/// }
/// assert_eq!(sum, Pos::new(4, 6));
/// ```
pub struct Input<R = BufReader<Stdin>> {
    pub(super) reader: R,
    /// Bytes that had to leave the reader, for it to show what follows them.
    pub(super) held: Vec<u8>,
    /// How many bytes have been read, of those and then of the reader's.
    pub(super) used: usize,
    pub(super) is_after_token: bool,
}

impl Input {
    /// Reads standard input. It reads ahead, so no other reader can follow it.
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
        Input { reader, held: Vec::new(), used: 0, is_after_token: false }
    }

    /// Whether another token follows. Waits for it, or for the end of the input. It passes over
    /// nothing, so a [`Line`](crate::Line) still has its first spaces.
    #[inline]
    pub fn has_more(&mut self) -> bool {
        matches!(self.at_hand(), Some([_, 33..=127, ..])) || self.start().is_some()
    }

    /// Waits for the end of the input, and [`reject`]s any token before it.
    pub fn finish(mut self) {
        self.expect_end();
    }

    pub(super) fn expect_end(&mut self) {
        if let Some(token) = self.word() {
            unexpected("the end of the input", token);
        }
    }

    /// The unread bytes in the reader, unless held ones come first.
    #[inline(always)]
    fn at_hand(&mut self) -> Option<&[u8]> {
        let used = self.used.checked_sub(self.held.len())?;
        Some(&fill(&mut self.reader)[used..])
    }

    /// Waits for some bytes that start this far ahead. There are none at the end of the input.
    pub(super) fn ahead(&mut self, offset: usize) -> &[u8] {
        while let Some(at) = (self.used + offset).checked_sub(self.held.len()) {
            match fill(&mut self.reader).len() {
                0 => return &[],
                length if at < length => return &fill(&mut self.reader)[at..],
                length => self.hold(length),
            }
        }
        &self.held[self.used + offset..]
    }

    /// Takes bytes out of the reader, and forgets all that have been read.
    fn hold(&mut self, count: usize) {
        self.held.extend(&fill(&mut self.reader)[..count]);
        self.reader.consume(count);
        self.held.drain(..mem::take(&mut self.used));
        require!(self.held.len() <= 1 << 28, "a token or a line is over 256 MiB");
    }

    /// Reads bytes that [`ahead`](Self::ahead) has shown.
    pub(super) fn take(&mut self, count: usize) -> &[u8] {
        if (self.used + 1..self.used + count).contains(&self.held.len()) {
            self.hold(self.used + count - self.held.len());
        }
        let start = self.used;
        self.used += count;
        match start.checked_sub(self.held.len()) {
            Some(start) => &fill(&mut self.reader)[start..][..count],
            None => &self.held[start..][..count],
        }
    }

    /// The length of the space that is this far ahead, or 0. `None` at the end of the input.
    fn space(&mut self, offset: usize) -> Option<usize> {
        let length = match *self.ahead(offset).first()? {
            194..=223 => 2,
            224..=239 => 3,
            byte => return Some(is_space(byte).into()),
        };
        let bytes =
            Vec::from_iter((0..length).flat_map(|at| self.ahead(offset + at).first().copied()));
        let is_wide = str::from_utf8(&bytes).is_ok_and(|it| it == "\u{feff}" || it.trim() == "");
        Some(length * usize::from(is_wide))
    }

    /// How far ahead the next token starts.
    fn start(&mut self) -> Option<usize> {
        let mut offset = 0;
        while let length @ 1.. = self.space(offset)? {
            offset += length;
        }
        Some(offset)
    }

    /// Reads the next token, however far off and long it is.
    #[cold]
    fn any_word(&mut self) -> Option<&[u8]> {
        let start = self.start()?;
        let mut end = start;
        while self.space(end) == Some(0) {
            end += plain_length(self.ahead(end)).max(1);
        }
        self.is_after_token = true;
        Some(&self.take(end)[start..])
    }
}

impl<R: BufRead> Words for Input<R> {
    #[inline]
    fn word(&mut self) -> Option<&[u8]> {
        let Some(length) = self.quick(|text| Some(plain_length(text)).map(|it| (it, it))) else {
            return self.any_word();
        };
        Some(&fill(&mut self.reader)[self.used - self.held.len() - length..][..length])
    }

    #[inline(always)]
    fn quick<T>(&mut self, read: impl FnOnce(&[u8]) -> Option<(T, usize)>) -> Option<T> {
        let block = self.at_hand()?;
        let start = gap(block)?;
        let (value, length) = read(&block[start..])?;
        is_space(*block.get(start + length)?).then(|| {
            self.used += start + length;
            self.is_after_token = true;
            value
        })
    }
}

/// A zero byte is no space, so that [`text`] sees it.
#[inline(always)]
pub fn is_space(byte: u8) -> bool {
    matches!(byte, 1..=32)
}

/// How many spaces of one byte come first, if anything follows them.
#[inline(always)]
pub fn gap(bytes: &[u8]) -> Option<usize> {
    match *bytes {
        [1..=32, 33..=255, ..] => Some(1),
        _ => bytes.iter().position(|&byte| !is_space(byte)),
    }
}

/// How many bytes of visible ASCII come first. It may miss the last seven of all.
#[inline(always)]
pub fn plain_length(bytes: &[u8]) -> usize {
    let mut length = 0;
    while let Some(word) = eight_bytes(bytes, length) {
        // Taking 33 away sets the top bit of a space.
        match (word | word.wrapping_sub(33 * ONES)) & (128 * ONES) {
            0 => length += 8,
            tops => return length + tops.trailing_zeros() as usize / 8,
        }
    }
    length
}

pub const ONES: u64 = u64::MAX / 255;

#[inline(always)]
pub fn eight_bytes(bytes: &[u8], at: usize) -> Option<u64> {
    Some(u64::from_le_bytes(bytes.get(at..at + 8)?.try_into().ok()?))
}

#[inline(always)]
pub fn fill(reader: &mut impl BufRead) -> &[u8] {
    reader.fill_buf().unwrap_or_else(|error| reject(error))
}

/// A zero byte is valid UTF-8, but it means UTF-16 or a binary file.
pub fn text(bytes: &[u8]) -> &str {
    let text = str::from_utf8(bytes).ok().filter(|_| !bytes.contains(&0));
    text.unwrap_or_else(|| reject("the input is not UTF-8 text"))
}
