//! Finds tokens and lines in a reader's bytes, however those arrive in pieces.

use super::reject::{reject, unexpected};
use super::tokens::BYTE_ORDER_MARK;
use crate::require;
use proconio::source::Source;
use std::io::{self, BufRead, BufReader, Stdin};
use std::{collections::VecDeque, mem, str};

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
    /// How many bytes of the reader's buffer have been read.
    pub(super) cursor: usize,
    /// A terminal would wait again if it were asked after its end.
    pub(super) has_ended: bool,
    /// The last token, if it could not be lent from the buffer.
    pub(super) token_copy: String,
    pub(super) state: ScanState,
}

/// What an [`Input`] knows of the text that has left its reader.
#[derive(Default)]
pub struct ScanState {
    /// Whether a token of the current line has been read.
    pub is_after_token: bool,
    /// What is still to be read: the white space that `has_more` has passed, and any character that
    /// arrived in two pieces.
    pub pending: VecDeque<char>,
    /// The reader's `bookmark` at the last pause. If another reader has moved it
    /// since, the fields above are stale.
    pub paused_at: Option<u64>,
    /// What the reader's buffer held at that pause. It is compared only while `pending` has text: the
    /// reader may then be at the start of its buffer, where it is again after every refill.
    pub buffered: Box<[u8]>,
}

impl Input {
    /// Reads standard input. It reads ahead, so no other reader can follow it. A bare `read!` locks
    /// standard input each time, so this is quicker for a million small ones.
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
            cursor: 0,
            has_ended: false,
            token_copy: String::new(),
            state: ScanState::default(),
        }
    }

    /// Whether another token follows. Waits for it, or for the end of the input. A
    /// [`Line`](crate::Line) after it is the same as without it.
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

    /// Takes what has been read out of the reader, and no more, so that others can go on from there.
    pub(super) fn pause(&mut self) {
        // Otherwise there is nothing to go stale, and asking the reader might wait for a new line.
        let has_state = self.state.is_after_token || !self.state.pending.is_empty();
        if has_state && self.state.paused_at.is_none() {
            self.state.paused_at = Some(self.bookmark());
            if !self.state.pending.is_empty() {
                self.state.buffered = self.unread().into();
            }
        }
        self.reader.consume(self.cursor);
    }

    /// Forgets the past if another reader has read since the pause.
    fn resume(&mut self) {
        let Some(paused_at) = self.state.paused_at.take() else { return };
        let buffered = mem::take(&mut self.state.buffered);
        if paused_at != self.bookmark()
            || (!self.state.pending.is_empty() && *buffered != *self.unread())
        {
            self.state = ScanState::default();
        }
    }

    /// Tells places in a reader apart, by the next byte's address and up to eight bytes from there.
    fn bookmark(&mut self) -> u64 {
        match self.unread() {
            [] => u64::MAX,
            bytes => {
                let fewer = || bytes.iter().fold(0, |all, &byte| all << 8 | u64::from(byte));
                bytes.as_ptr() as u64 ^ eight_bytes(bytes).unwrap_or_else(fewer)
            }
        }
    }

    /// The next line. After a token that is the rest of its line, less one space, unless that is blank.
    pub(super) fn line(&mut self) -> Option<String> {
        self.resume();
        let line = self.rest_of_line()?;
        match mem::take(&mut self.state.is_after_token) {
            true if line.trim().is_empty() => self.rest_of_line(),
            true => Some(line.strip_prefix([' ', '\t']).unwrap_or(&line).into()),
            false => Some(line),
        }
    }

    /// A line ends in LF, CRLF or CR.
    fn rest_of_line(&mut self) -> Option<String> {
        let line = self.take_while(|c| c != '\r' && c != '\n');
        let ends = [self.take_if(|c| c == '\r'), self.take_if(|c| c == '\n')];
        let exists = !line.is_empty() || ends != [None; 2];
        exists.then(|| as_text(line.as_bytes()).trim_start_matches(BYTE_ORDER_MARK).into())
    }

    /// Holds the white space before the next token, and says whether there is a token. It stops
    /// with `None` before a character of which only a piece has arrived.
    #[inline(always)]
    pub(super) fn queue_spaces(&mut self) -> Option<bool> {
        self.resume();
        // A line that follows would drop such a gap anyway, so it need not be held.
        if let (true, [b' ' | b'\n', b'!'..=b'~', ..]) =
            (self.state.is_after_token && self.state.pending.is_empty(), self.unread())
        {
            (self.cursor, self.state.is_after_token) = (self.cursor + 1, false);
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

    fn only_spaces_pending(&self) -> bool {
        self.state.pending.back().map_or(true, |&last| is_space(last))
    }

    /// Reads the next token into a copy, however far off and long it is.
    #[cold]
    fn next_token_slow(&mut self) -> Option<&str> {
        while self.take_if(is_space).is_some() {}
        self.token_copy = self.take_while(|c| !is_space(c));
        if self.token_copy.is_empty() {
            return None;
        }
        Some(&self.token_copy)
    }

    fn take_while(&mut self, is_wanted: impl Fn(char) -> bool) -> String {
        let mut taken = String::new();
        while let Some(first) = self.take_if(&is_wanted) {
            taken.push(first);
            if self.state.pending.is_empty() {
                // Any ASCII that follows is taken at once.
                let bytes = self.unread();
                let run = bytes.iter().take_while(|&&it| it < 128 && is_wanted(it.into())).count();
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
                return is_wanted(next).then(|| {
                    self.cursor += next.len_utf8();
                    next
                });
            }
            self.queue_split_character();
        }
        self.state.pending.front().filter(|&&next| is_wanted(next))?;
        self.state.pending.pop_front()
    }

    /// Waits for a byte, and returns the character that starts there if all of it has arrived.
    fn peek_reader(&mut self) -> Option<char> {
        let bytes = self.refill();
        match *bytes.first()? {
            ascii @ 1..=127 => Some(ascii.into()),
            first => as_text(bytes.get(..utf8_length(first))?).chars().next(),
        }
    }

    /// Takes a character out of the reader, which shows its next piece only once it is empty.
    fn queue_split_character(&mut self) {
        let mut bytes = Vec::new();
        while bytes.first().map_or(true, |&first| bytes.len() < utf8_length(first)) {
            let Some(&byte) = self.refill().first() else { break };
            bytes.push(byte);
            self.cursor += 1;
        }
        if let Some(whole) = as_text(&bytes).chars().next() {
            self.state.pending.push_back(whole);
        }
    }

    /// Waits for unread bytes. There are none at the end of the input.
    fn refill(&mut self) -> &[u8] {
        self.reader.consume(mem::take(&mut self.cursor));
        self.unread()
    }

    /// The unread bytes in the reader's buffer. It waits only if the buffer is empty.
    #[inline(always)]
    fn unread(&mut self) -> &[u8] {
        if self.has_ended {
            return &[];
        }
        let buffer = self.reader.fill_buf().unwrap_or_else(|error| reject(error));
        self.has_ended = buffer.is_empty();
        &buffer[self.cursor..]
    }

    /// The next token as bytes, which spares the check that `next_token` makes of them. The bytes are
    /// still text.
    #[inline(always)]
    pub(super) fn next_bytes(&mut self) -> Option<&[u8]> {
        let Some(length) =
            self.fast_path(|bytes| Some(visible_ascii_length(bytes)).map(|it| (it, it)))
        else {
            return self.next_token_slow().map(str::as_bytes);
        };
        Some(&self.reader.fill_buf().ok()?[self.cursor - length..self.cursor])
    }

    /// Lets `read` try the bytes that have arrived, from the next token on. `read` returns a value and
    /// how many bytes it used. If it returns `None`, or no space follows those bytes, nothing is read.
    #[inline(always)]
    pub(super) fn fast_path<T>(
        &mut self,
        read: impl FnOnce(&[u8]) -> Option<(T, usize)>,
    ) -> Option<T> {
        let is_gap = |byte: &u8| matches!(byte, 1..=b' ');
        (self.state.is_after_token, self.state.paused_at) = (true, None);
        if !self.state.pending.is_empty() {
            return None;
        }
        let bytes = self.unread();
        // Guessing at a single space gains a twentieth on Coil Judge.
        let start = match bytes {
            [1..=b' ', b'!'..=255, ..] => 1,
            _ => bytes.iter().position(|byte| !is_gap(byte))?,
        };
        let (value, length) = read(&bytes[start..])?;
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

fn is_space(c: char) -> bool {
    matches!(c, '\x01'..=' ' | '\u{feff}') || c.is_whitespace()
}

/// How many bytes of visible ASCII come first. It looks at eight at a time, so it may miss the last
/// seven of all.
fn visible_ascii_length(bytes: &[u8]) -> usize {
    let mut length = 0;
    while let Some(eight) = eight_bytes(&bytes[length..]) {
        // A byte beyond ASCII has its top bit set, and a space gets it when 33 is taken away.
        match (eight | eight.wrapping_sub(33 * ONES)) & (128 * ONES) {
            0 => length += 8,
            tops => return length + tops.trailing_zeros() as usize / 8,
        }
    }
    length
}

/// A 1 in each of eight bytes.
pub const ONES: u64 = u64::MAX / 255;

/// The first eight bytes, with the first as the lowest.
pub fn eight_bytes(bytes: &[u8]) -> Option<u64> {
    Some(u64::from_le_bytes(bytes.get(..8)?.try_into().ok()?))
}

/// How many bytes the character has that starts with this one.
fn utf8_length(first: u8) -> usize {
    first.leading_ones().clamp(1, 4) as usize
}

fn check_length(length: usize) {
    require!(length <= 1 << 28, "a token, a line or the space between them is over 256 MiB");
}

/// A zero byte is valid UTF-8, but it means UTF-16 or a binary file.
fn as_text(bytes: &[u8]) -> &str {
    let text = str::from_utf8(bytes).ok().filter(|_| !bytes.contains(&0));
    text.unwrap_or_else(|| reject("the input is not UTF-8 text"))
}
