//! The keys that are pressed in `watch`: on a terminal, or else as the bytes of stdin.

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
    /// Text that the terminal has marked as pasted, or that came faster than anyone types. It never
    /// counts as keys.
    Pasted(String),
    Previous,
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
const POLL_TIMEOUT: Duration = Duration::from_micros(200);

pub struct Keys {
    /// Without one the terminal is read, which must be in raw mode. That happens only when a key is
    /// asked for, so in between another program can have it.
    stream: Option<Receiver<Key>>,
    unread: VecDeque<Key>,
}

impl Keys {
    pub fn of_terminal() -> Keys {
        Keys { stream: None, unread: VecDeque::new() }
    }

    pub fn of_stream() -> Keys {
        let (sender, keys) = mpsc::channel();
        // A process in the background would be stopped if it read its terminal.
        if !io::stdin().is_terminal() || is_in_foreground() {
            thread::spawn(move || {
                let mut stdin = io::stdin().lock();
                while let Ok(bytes @ [_, ..]) = stdin.fill_buf() {
                    let (text, length) = (String::from_utf8_lossy(bytes).into_owned(), bytes.len());
                    stdin.consume(length);
                    parse_keys(&text).into_iter().try_for_each(|key| sender.send(key))?;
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

    fn read(&mut self, timeout: Duration) {
        match &self.stream {
            Some(keys) => self.unread.extend(keys.try_iter()),
            None => self.unread.extend(burst(timeout).map_or(vec![Key::Quit], merge_paste)),
        }
    }
}

/// The keys up to the next pause.
fn burst(mut timeout: Duration) -> io::Result<Vec<Key>> {
    let mut keys = Vec::new();
    while keys.last() != Some(&Key::Quit) && event::poll(timeout)? {
        keys.extend(key_of(event::read()?));
        timeout = BURST_GAP;
    }
    Ok(keys)
}

/// Windows and some terminals do not mark a paste, so several characters in one burst count as one.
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

/// The keys that a terminal would send as this text.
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
