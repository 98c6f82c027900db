//! Reads the keys that are pressed in `watch`: from the terminal in raw mode, or else from the
//! bytes of stdin.

use crate::process::is_in_foreground;
use crossterm::event::{self, Event, KeyCode, KeyEventKind, KeyModifiers};
use std::collections::VecDeque;
use std::io::{self, BufRead, IsTerminal};
use std::sync::mpsc::{self, Receiver};
use std::{thread, time::Duration};

#[derive(Clone, PartialEq)]
pub enum Key {
    /// Enter is `\r`.
    Char(char),
    /// Text that the terminal has marked as pasted, or that came faster than anyone types. Its
    /// letters are never taken for commands.
    Pasted(String),
    /// The left or the up arrow.
    Previous,
    /// The right or the down arrow.
    Next,
    Backspace,
    Escape,
    /// Ctrl-D, or the end of stdin.
    End,
    /// Ctrl-C.
    Quit,
    Other,
}

/// Keys that follow each other this quickly were pasted.
const BURST_GAP: Duration = Duration::from_millis(20);
/// How long [`Keys::next`] waits for the terminal.
const POLL_TIMEOUT: Duration = Duration::from_micros(200);

pub struct Keys {
    /// The keys that a thread reads from stdin. If `None`, the terminal is read instead, and must
    /// be in raw mode. It is read only when a key is asked for, so another program can use it in
    /// between.
    stream: Option<Receiver<Key>>,
    unread: VecDeque<Key>,
}

impl Keys {
    pub fn of_terminal() -> Keys {
        Keys { stream: None, unread: VecDeque::new() }
    }

    /// Reads stdin as plain bytes, on a thread of its own.
    pub fn of_stream() -> Keys {
        let (sender, keys) = mpsc::channel();
        // A process in the background would be stopped if it read its terminal.
        if !io::stdin().is_terminal() || is_in_foreground() {
            thread::spawn(move || {
                let mut stdin = io::stdin().lock();
                while let Ok(bytes @ [_, ..]) = stdin.fill_buf() {
                    let text = String::from_utf8_lossy(bytes).into_owned();
                    let length = bytes.len();
                    stdin.consume(length);
                    for key in parse_keys(&text) {
                        sender.send(key)?;
                    }
                }
                sender.send(Key::End)
            });
        }
        Keys { stream: Some(keys), unread: VecDeque::new() }
    }

    /// The next key, if one has been pressed. A terminal that cannot be read gives `Quit`.
    pub fn next(&mut self) -> Option<Key> {
        if self.unread.is_empty() {
            self.read(POLL_TIMEOUT);
        }
        self.unread.pop_front()
    }

    /// Throws away all that has been typed, except for Ctrl-C.
    pub fn discard(&mut self) {
        self.read(BURST_GAP);
        self.unread.retain(|key| *key == Key::Quit);
    }

    /// Adds the keys that have arrived to `unread`. Only a terminal is waited for, up to `timeout`.
    fn read(&mut self, timeout: Duration) {
        match &self.stream {
            Some(keys) => self.unread.extend(keys.try_iter()),
            None => self.unread.extend(burst(timeout).map_or(vec![Key::Quit], merge_paste)),
        }
    }
}

/// Waits up to `timeout` for the terminal, and then reads keys until a pause or Ctrl-C.
fn burst(mut timeout: Duration) -> io::Result<Vec<Key>> {
    let mut keys = Vec::new();
    while keys.last() != Some(&Key::Quit) && event::poll(timeout)? {
        keys.extend(key_of(event::read()?));
        timeout = BURST_GAP;
    }
    Ok(keys)
}

/// If a burst has several characters, turns them into pasted text. Windows and some terminals do
/// not mark a paste, so speed is the only sign of one.
fn merge_paste(burst: Vec<Key>) -> Vec<Key> {
    if burst.iter().filter(|key| matches!(key, Key::Char(_) | Key::Pasted(_))).count() < 2 {
        return burst;
    }
    let mut keys = Vec::new();
    for key in burst {
        match (keys.last_mut(), key) {
            (Some(Key::Pasted(text)), Key::Char(more)) => text.push(more),
            (_, Key::Char(first)) => keys.push(Key::Pasted(first.into())),
            (_, other) => keys.push(other),
        }
    }
    keys
}

fn key_of(event: Event) -> Option<Key> {
    let key = match event {
        Event::Paste(text) => return Some(Key::Pasted(text)),
        Event::Key(key) if key.kind != KeyEventKind::Release => key,
        _ => return None,
    };
    Some(match (key.code, key.modifiers - KeyModifiers::SHIFT) {
        (KeyCode::Char('c'), KeyModifiers::CONTROL) => Key::Quit,
        (KeyCode::Char('d'), KeyModifiers::CONTROL) => Key::End,
        (KeyCode::Char('j'), KeyModifiers::CONTROL) => Key::Char('\n'),
        (KeyCode::Char(letter), KeyModifiers::NONE) => Key::Char(letter),
        (KeyCode::Enter, _) => Key::Char('\r'),
        (KeyCode::Tab, _) => Key::Char('\t'),
        (KeyCode::Left | KeyCode::Up, _) => Key::Previous,
        (KeyCode::Right | KeyCode::Down, _) => Key::Next,
        (KeyCode::Backspace, _) => Key::Backspace,
        (KeyCode::Esc, _) => Key::Escape,
        _ => Key::Other,
    })
}

/// Parses the text that a terminal would send for some keys, including the arrows' escape
/// sequences.
fn parse_keys(mut text: &str) -> Vec<Key> {
    let mut keys = Vec::new();
    while let Some(first) = text.chars().next() {
        let (key, length) = match (first, text.get(1..3)) {
            ('\x1b', Some("[A" | "[D")) => (Key::Previous, 3),
            ('\x1b', Some("[B" | "[C")) => (Key::Next, 3),
            ('\x1b', _) => (Key::Escape, 1),
            ('\x04', _) => (Key::End, 1),
            _ => (Key::Char(first), first.len_utf8()),
        };
        keys.push(key);
        text = &text[length..];
    }
    keys
}
