//! Finds tokens and lines in a reader's bytes, however those arrive in pieces.

use super::{held::Held, read::Words, reject, reject::unexpected};
use crate::require;
use std::io::{self, BufRead, BufReader, Stdin};
use std::{mem, str};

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
    pub(super) used: usize,
    /// What has left the reader and is still to be read: the white space that `has_more` has passed,
    /// and any character that arrived in two pieces.
    pub(super) held: Held,
    /// Whether a token of the current line has been read.
    pub(super) is_after_token: bool,
    /// A terminal would wait again if it were asked after its end.
    pub(super) has_ended: bool,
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
        Input { reader, used: 0, held: Held::default(), is_after_token: false, has_ended: false }
    }

    /// Whether another token follows. Waits for it, or for the end of the input. A
    /// [`Line`](crate::Line) after it is the same as without it.
    #[inline(always)]
    pub fn has_more(&mut self) -> bool {
        // A line that follows would drop such a gap anyway, so it need not be held.
        let gap = match (self.is_after_token && self.held.is_empty(), self.arrived()) {
            (true, [b' ' | b'\n', b'!'..=b'~', ..]) => 1,
            (true, [b'\r', b'\n', b'!'..=b'~', ..]) => 2,
            _ => return self.hold_spaces(),
        };
        (self.used, self.is_after_token) = (self.used + gap, false);
        true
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

    /// The next line. After a token that is the rest of its line, less one space, unless that is blank.
    pub(super) fn line(&mut self) -> Option<String> {
        let line = self.rest_of_line()?;
        match mem::take(&mut self.is_after_token) {
            true if line.trim().is_empty() => self.rest_of_line(),
            true => Some(line.strip_prefix([' ', '\t']).unwrap_or(&line).into()),
            false => Some(line),
        }
    }

    /// A line ends in LF, CRLF or CR.
    fn rest_of_line(&mut self) -> Option<String> {
        let mut line = String::new();
        self.take_while(|c| c != '\r' && c != '\n', &mut line);
        let ends = [self.take_if(|c| c == '\r'), self.take_if(|c| c == '\n')];
        let exists = !line.is_empty() || ends != [None; 2];
        exists.then(|| text(line.as_bytes()).trim_start_matches('\u{feff}').into())
    }

    /// Holds all the white space before the next token, and says whether there is a token.
    #[inline(never)]
    fn hold_spaces(&mut self) -> bool {
        while self.held.unread().chars().next_back().map_or(true, is_space) {
            match self.peek_reader() {
                Some(c) if is_space(c) => {
                    self.used += c.len_utf8();
                    self.held.push(c.encode_utf8(&mut [0; 4]));
                    ensure_short(self.held.unread());
                }
                Some(_) => return true,
                None if self.arrived().is_empty() => return false,
                None => self.hold_split_character(),
            }
        }
        true
    }

    /// Reads the next token into a copy, however far off and long it is.
    #[cold]
    fn any_word(&mut self) -> Option<&[u8]> {
        while self.take_if(is_space).is_some() {}
        let mut word = String::new();
        self.take_while(|c| !is_space(c), &mut word);
        self.is_after_token = true;
        (!word.is_empty()).then(|| self.held.keep(word).as_bytes())
    }

    fn take_while(&mut self, is_wanted: impl Fn(char) -> bool, to: &mut String) {
        while let Some(first) = self.take_if(&is_wanted) {
            to.push(first);
            if self.held.is_empty() {
                // Any ASCII that follows is taken at once.
                let bytes = self.arrived();
                let run =
                    bytes.iter().take_while(|&&byte| byte < 128 && is_wanted(byte.into())).count();
                to.push_str(text(&bytes[..run]));
                self.used += run;
            }
            ensure_short(to);
        }
    }

    /// Waits for the next character, and reads it if it is wanted.
    fn take_if(&mut self, is_wanted: impl Fn(char) -> bool) -> Option<char> {
        if self.held.is_empty() {
            if let Some(next) = self.peek_reader() {
                return is_wanted(next).then(|| {
                    self.used += next.len_utf8();
                    next
                });
            }
            self.hold_split_character();
        }
        let next = self.held.unread().chars().next().filter(|&c| is_wanted(c))?;
        self.held.skip(next.len_utf8());
        Some(next)
    }

    /// Waits for a byte, and returns the character that starts there if all of it has arrived.
    fn peek_reader(&mut self) -> Option<char> {
        let bytes = self.wait();
        text(bytes.get(..utf8_length(*bytes.first()?))?).chars().next()
    }

    /// Takes a character out of the reader, which shows its next piece only once it is empty.
    fn hold_split_character(&mut self) {
        let mut bytes = Vec::new();
        while bytes.first().map_or(true, |&first| bytes.len() < utf8_length(first)) {
            let Some(&byte) = self.wait().first() else { break };
            bytes.push(byte);
            self.used += 1;
        }
        self.held.push(text(&bytes));
    }

    /// Waits for unread bytes. There are none at the end of the input.
    fn wait(&mut self) -> &[u8] {
        self.reader.consume(mem::take(&mut self.used));
        self.arrived()
    }

    /// The unread bytes in the reader's buffer. It waits only if the buffer is empty.
    #[inline(always)]
    fn arrived(&mut self) -> &[u8] {
        if self.has_ended {
            return &[];
        }
        let buffer = self.reader.fill_buf().unwrap_or_else(|error| reject(error));
        self.has_ended = buffer.is_empty();
        &buffer[self.used..]
    }
}

impl<R: BufRead> Words for Input<R> {
    #[inline]
    fn word(&mut self) -> Option<&[u8]> {
        let Some(length) = self.quick(|bytes| Some(plain_length(bytes)).map(|it| (it, it))) else {
            return self.any_word();
        };
        Some(&self.reader.fill_buf().ok()?[self.used - length..self.used])
    }

    #[inline(always)]
    fn quick<T>(&mut self, read: impl FnOnce(&[u8]) -> Option<(T, usize)>) -> Option<T> {
        self.held.is_empty().then_some(())?;
        let bytes = self.arrived();
        let start = gap(bytes)?;
        let (value, length) = read(&bytes[start..])?;
        is_ascii_space(*bytes.get(start + length)?).then_some(())?;
        (self.used, self.is_after_token) = (self.used + start + length, true);
        Some(value)
    }
}

fn is_space(c: char) -> bool {
    matches!(c, '\x01'..=' ' | '\u{feff}') || c.is_whitespace()
}

/// A zero byte is no space, so that [`text`] sees it.
#[inline(always)]
pub fn is_ascii_space(byte: u8) -> bool {
    matches!(byte, 1..=b' ')
}

/// How many ASCII spaces come first, if anything follows them.
#[inline(always)]
pub fn gap(bytes: &[u8]) -> Option<usize> {
    match *bytes {
        [1..=b' ', b'!'..=255, ..] => Some(1),
        _ => bytes.iter().position(|&byte| !is_ascii_space(byte)),
    }
}

/// How many bytes of visible ASCII come first. It looks at eight at a time, so it may miss the last
/// seven of all.
#[inline(always)]
pub fn plain_length(bytes: &[u8]) -> usize {
    let mut length = 0;
    while let Some(word) = eight_bytes(bytes, length) {
        // A byte beyond ASCII has its top bit set, and a space gets it when 33 is taken away.
        match (word | word.wrapping_sub(33 * ONES)) & (128 * ONES) {
            0 => length += 8,
            tops => return length + tops.trailing_zeros() as usize / 8,
        }
    }
    length
}

/// A 1 in each of eight bytes.
pub const ONES: u64 = u64::MAX / 255;

#[inline(always)]
pub fn eight_bytes(bytes: &[u8], at: usize) -> Option<u64> {
    Some(u64::from_le_bytes(bytes.get(at..at + 8)?.try_into().ok()?))
}

/// How many bytes the character has that starts with this one.
fn utf8_length(first: u8) -> usize {
    first.leading_ones().clamp(1, 4) as usize
}

fn ensure_short(text: &str) {
    require!(text.len() <= 1 << 28, "a token, a line or the space between them is over 256 MiB");
}

/// A zero byte is valid UTF-8, but it means UTF-16 or a binary file.
pub fn text(bytes: &[u8]) -> &str {
    let text = str::from_utf8(bytes).ok().filter(|_| !bytes.contains(&0));
    text.unwrap_or_else(|| reject("the input is not UTF-8 text"))
}
