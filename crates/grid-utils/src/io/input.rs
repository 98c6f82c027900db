//! `Input`, the tokeniser behind `read!`. It finds tokens and lines in a `BufRead`, whose buffer
//! may end anywhere, even in the middle of a character.
//!
//! The fast path parses an ASCII token in place, in the reader's buffer. The slow path handles
//! everything else, a character at a time, and copies the token.
//!
//! A bare `read!` makes a new `Input` over standard input each time, and other code may read
//! standard input in between. So an `Input` can `pause`, and the next one can `resume` from its
//! `ScanState`.

use super::reject::unexpected;
use super::tokens::BYTE_ORDER_MARK;
use crate::{reject, require};
use proconio::source::Source;
use std::io::{self, BufRead, BufReader, Stdin};
use std::{collections::VecDeque, convert::TryInto, mem, str};

/// A text to [`read!`](crate::read) from, which is also a source for proconio's `input!`.
///
/// White space, control characters and byte-order marks separate tokens. An `Input` waits for more
/// bytes only when it has no whole token left, so it is safe in an interactive problem. Reading is
/// O(bytes). A token that is not UTF-8 text, or is over 256 MiB, is [`reject`]ed.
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
    /// How many bytes of the reader's buffer have been scanned, but not yet passed to `consume`.
    pub(super) cursor: usize,
    /// Whether the reader has reported its end. A terminal would block if it were asked again.
    pub(super) at_eof: bool,
    /// The last token of the slow path, which cannot borrow it from the reader's buffer.
    pub(super) copy: String,
    pub(super) state: ScanState,
}

/// What an [`Input`] remembers about text that it has already taken from its reader.
#[derive(Default)]
pub struct ScanState {
    /// Whether a token of the current line has been read.
    pub is_after_token: bool,
    /// Characters that were taken from the reader, but are still to be read: white space that
    /// `has_more` has looked past, and any character that was split between two buffers.
    pub pending: VecDeque<char>,
    /// The reader's `bookmark` at the last `pause`. If the bookmark differs on `resume`, other code
    /// has read in between, and the fields above are stale.
    pub paused_at: Option<u64>,
    /// A copy of the reader's unread bytes at the last `pause`, made only if `pending` has text.
    /// The reader may then be at the start of its buffer, which has the same address after every
    /// refill, so the bookmark alone could match by mistake.
    pub buffered: Box<[u8]>,
}

impl Input {
    /// Reads standard input through a buffer of its own, so no other reader can be used after it.
    /// For a million small reads this is quicker than a bare `read!`, which takes a lock each time.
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
        Input { reader, cursor: 0, at_eof: false, copy: String::new(), state: ScanState::default() }
    }

    /// Whether another token follows. Waits for that token, or for the end of the input. Calling
    /// this does not change what the next [`Line`](crate::Line) reads.
    #[inline(always)]
    pub fn has_more(&mut self) -> bool {
        loop {
            match self.queue_spaces() {
                Some(has_more) => return has_more,
                None => self.queue_split_character(),
            }
        }
    }

    /// Waits for the end of the input, and [`reject`]s any token before it.
    pub fn finish(mut self) {
        self.expect_end();
    }

    pub(super) fn expect_end(&mut self) {
        if let Some(token) = self.next_token() {
            unexpected("the end of the input", token);
        }
    }

    /// Consumes exactly the bytes that have been read, so that other code can continue from there.
    /// Also notes the reader's position, for `resume`.
    pub(super) fn pause(&mut self) {
        // An empty state cannot go stale, so it needs no bookmark, and taking one might block.
        let has_state = self.state.is_after_token || !self.state.pending.is_empty();
        if has_state && self.state.paused_at.is_none() {
            self.state.paused_at = Some(self.bookmark());
            if !self.state.pending.is_empty() {
                self.state.buffered = self.unread().into();
            }
        }
        self.reader.consume(self.cursor);
    }

    /// Discards the scan state if other code has read from the reader since the last `pause`.
    fn resume(&mut self) {
        let Some(paused_at) = self.state.paused_at.take() else { return };
        let buffered = mem::take(&mut self.state.buffered);
        if paused_at != self.bookmark()
            || (!self.state.pending.is_empty() && *buffered != *self.unread())
        {
            self.state = ScanState::default();
        }
    }

    /// A fingerprint of the reader's position: the address of the next byte, XORed with up to eight
    /// bytes from there.
    fn bookmark(&mut self) -> u64 {
        match self.unread() {
            [] => u64::MAX,
            bytes => {
                let pack_all = || bytes.iter().fold(0, |word, &byte| word << 8 | u64::from(byte));
                bytes.as_ptr() as u64 ^ eight_bytes(bytes).unwrap_or_else(pack_all)
            }
        }
    }

    /// Reads the next line. After a token, it returns the rest of that token's line without one
    /// leading space or tab. If that rest is blank, it returns the following line instead.
    pub(super) fn line(&mut self) -> Option<String> {
        self.resume();
        let line = self.rest_of_line()?;
        match mem::take(&mut self.state.is_after_token) {
            true if line.trim().is_empty() => self.rest_of_line(),
            true => Some(line.strip_prefix([' ', '\t']).unwrap_or(&line).into()),
            false => Some(line),
        }
    }

    /// Reads up to and including the next LF, CRLF or CR, and returns the text before it. Returns
    /// `None` at the end of the input.
    fn rest_of_line(&mut self) -> Option<String> {
        let line = self.take_while(|c| c != '\r' && c != '\n');
        let ends = [self.take_if(|c| c == '\r'), self.take_if(|c| c == '\n')];
        let exists = !line.is_empty() || ends != [None; 2];
        exists.then(|| as_text(line.as_bytes()).trim_start_matches(BYTE_ORDER_MARK).into())
    }

    /// Moves the white space before the next token into `pending`, and returns whether there is a
    /// token. Returns `None` if it stops at a character that is only partly in the buffer.
    #[inline(always)]
    pub(super) fn queue_spaces(&mut self) -> Option<bool> {
        self.resume();
        // Fast path: one space or LF between two tokens. `line` would drop that separator anyway,
        // so it need not be queued.
        if let (true, [b' ' | b'\n', b'!'..=b'~', ..]) =
            (self.state.is_after_token && self.state.pending.is_empty(), self.unread())
        {
            self.cursor += 1;
            self.state.is_after_token = false;
            return Some(true);
        }
        while self.only_spaces_pending() {
            if self.refill().is_empty() {
                return Some(false);
            }
            let next = self.peek_reader()?;
            if !is_space(next) {
                break;
            }
            self.cursor += next.len_utf8();
            self.state.pending.push_back(next);
            check_length(self.state.pending.len());
        }
        Some(true)
    }

    /// Whether `pending` is empty or all white space. Only its last character can be anything else.
    fn only_spaces_pending(&self) -> bool {
        self.state.pending.back().map_or(true, |&last| is_space(last))
    }

    /// The slow path: copies the next token into `copy`, across any number of refills.
    #[cold]
    fn next_token_slow(&mut self) -> Option<&str> {
        while self.take_if(is_space).is_some() {}
        self.copy = self.take_while(|c| !is_space(c));
        (!self.copy.is_empty()).then_some(self.copy.as_str())
    }

    /// Reads characters for as long as they are wanted, and waits for more input if necessary.
    fn take_while(&mut self, is_wanted: impl Fn(char) -> bool) -> String {
        let mut taken = String::new();
        while let Some(first) = self.take_if(&is_wanted) {
            taken.push(first);
            if self.state.pending.is_empty() {
                // Copy the run of wanted ASCII that follows in one go.
                let bytes = self.unread();
                let run = bytes.iter().take_while(|&&b| b < 128 && is_wanted(b.into())).count();
                taken.push_str(as_text(&bytes[..run]));
                self.cursor += run;
            }
            check_length(taken.len());
        }
        taken
    }

    /// Waits for the next character, and reads it if it is wanted.
    fn take_if(&mut self, is_wanted: impl Fn(char) -> bool) -> Option<char> {
        if self.state.pending.is_empty() {
            if let Some(next) = self.peek_reader() {
                if !is_wanted(next) {
                    return None;
                }
                self.cursor += next.len_utf8();
                return Some(next);
            }
            self.queue_split_character();
        }
        // Pop the first pending character, but only if it is wanted.
        self.state.pending.front().filter(|&&next| is_wanted(next))?;
        self.state.pending.pop_front()
    }

    /// Waits for the reader's next character, and returns it without reading it. Returns `None` at
    /// the end of the input, or if the character is only partly in the buffer.
    fn peek_reader(&mut self) -> Option<char> {
        let bytes = self.refill();
        match *bytes.first()? {
            ascii @ 1..=127 => Some(ascii.into()),
            first => as_text(bytes.get(..utf8_length(first))?).chars().next(),
        }
    }

    /// Moves a character that is split between two buffers into `pending`. It cannot be peeked at,
    /// because a `BufRead` refills only once its buffer is empty.
    fn queue_split_character(&mut self) {
        let mut bytes = Vec::new();
        while bytes.first().map_or(true, |&first| bytes.len() < utf8_length(first)) {
            let Some(&byte) = self.refill().first() else { break };
            bytes.push(byte);
            self.cursor += 1;
        }
        self.state.pending.extend(as_text(&bytes).chars());
    }

    /// Consumes the scanned bytes and returns the unread ones, waiting for more if there are none.
    /// The result is empty only at the end of the input.
    fn refill(&mut self) -> &[u8] {
        self.reader.consume(mem::take(&mut self.cursor));
        self.unread()
    }

    /// The bytes after the cursor. This blocks only if the reader's whole buffer is empty.
    #[inline(always)]
    fn unread(&mut self) -> &[u8] {
        if self.at_eof {
            return &[];
        }
        let buffer = self.reader.fill_buf().unwrap_or_else(|error| reject(error));
        self.at_eof = buffer.is_empty();
        &buffer[self.cursor..]
    }

    /// The next token as bytes. They are valid UTF-8, but returning bytes avoids the second check
    /// that `next_token` needs to make a `&str`.
    #[inline(always)]
    pub(super) fn next_bytes(&mut self) -> Option<&[u8]> {
        // The value to parse is just the token's length, which is also the number of bytes used.
        let measure = |bytes: &[u8]| Some(visible_ascii_length(bytes)).map(|n| (n, n));
        let Some(length) = self.fast_path(measure) else {
            return self.next_token_slow().map(str::as_bytes);
        };
        Some(&self.reader.fill_buf().ok()?[self.cursor - length..self.cursor])
    }

    /// Tries to parse the next token in place. `read` gets the buffered bytes from the start of the
    /// token, and returns a value and how many bytes it used.
    ///
    /// The result is `None`, and the cursor stays, if `read` fails or no separator follows its
    /// bytes in the buffer. The caller must then take the slow path.
    #[inline(always)]
    pub(super) fn fast_path<T>(
        &mut self,
        read: impl FnOnce(&[u8]) -> Option<(T, usize)>,
    ) -> Option<T> {
        let is_gap = |byte: &u8| matches!(byte, 1..=b' ');
        self.state.is_after_token = true;
        self.state.paused_at = None;
        if !self.state.pending.is_empty() {
            return None;
        }
        let bytes = self.unread();
        // Trying the usual single separator first makes the Coil Judge solution 5% faster.
        let start = match bytes {
            [1..=b' ', b'!'..=255, ..] => 1,
            _ => bytes.iter().position(|byte| !is_gap(byte))?,
        };
        let (value, length) = read(&bytes[start..])?;
        // Give up unless a separator follows. Otherwise the token may be longer than what was read.
        bytes.get(start + length).filter(|byte| is_gap(byte))?;
        self.cursor += start + length;
        Some(value)
    }
}

impl<R: BufRead> Source<R> for Input<R> {
    fn next_token(&mut self) -> Option<&str> {
        self.next_bytes().map(as_text)
    }

    fn is_empty(&mut self) -> bool {
        !self.has_more()
    }
}

/// Whether `c` separates tokens: white space, a control character or a byte-order mark.
fn is_space(c: char) -> bool {
    matches!(c, '\x01'..=' ' | '\u{feff}') || c.is_whitespace()
}

/// The length of the leading run of visible ASCII. It tests eight bytes at a time in a `u64`
/// (SWAR), so it may stop short within the last seven bytes of the slice.
fn visible_ascii_length(bytes: &[u8]) -> usize {
    let mut length = 0;
    while let Some(eight) = eight_bytes(&bytes[length..]) {
        // A non-ASCII byte has its top bit set. Subtracting 33 sets it for a separator too.
        match (eight | eight.wrapping_sub(33 * ONES)) & (128 * ONES) {
            0 => length += 8,
            tops => return length + tops.trailing_zeros() as usize / 8,
        }
    }
    length
}

/// A 1 in each byte, so that `n * ONES` repeats the byte `n` eight times.
pub const ONES: u64 = u64::MAX / 255;

/// The first eight bytes as a little-endian word, or `None` if there are fewer.
pub fn eight_bytes(bytes: &[u8]) -> Option<u64> {
    Some(u64::from_le_bytes(bytes.get(..8)?.try_into().ok()?))
}

/// The length in bytes of the UTF-8 character that starts with the byte `first`.
fn utf8_length(first: u8) -> usize {
    first.leading_ones().clamp(1, 4) as usize
}

fn check_length(length: usize) {
    require!(length <= 1 << 28, "a token, a line or the space between them is over 256 MiB");
}

/// The bytes as a `&str`. Rejects invalid UTF-8, and also a zero byte, which is valid but suggests
/// UTF-16 or a binary file.
fn as_text(bytes: &[u8]) -> &str {
    require!(!bytes.contains(&0), "the input is not UTF-8 text");
    str::from_utf8(bytes).unwrap_or_else(|_| reject("the input is not UTF-8 text"))
}
