//! The keys that are pressed in `watch`: on a terminal, or else as the bytes of stdin.

use crate::process::is_in_foreground;
use crossterm::event::{self, Event, KeyCode, KeyEventKind, KeyModifiers};
use std::io::{self, BufRead, IsTerminal};
use std::sync::mpsc::{self, Receiver};
use std::{thread, time::Duration};

#[derive(Clone, PartialEq)]
pub enum Key {
    /// Enter is `\r`.
    Char(char),
    /// Text that the terminal has marked as pasted. It never counts as keys.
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

pub enum Keys {
    /// The terminal must be in raw mode. It is read only when a key is asked for, so in between
    /// another program can have it.
    Terminal,
    Stream(Receiver<Key>),
}

impl Keys {
    pub fn of_stream() -> Keys {
        let (sender, keys) = mpsc::channel();
        // A process in the background would be stopped if it read its terminal.
        if !io::stdin().is_terminal() || is_in_foreground() {
            thread::spawn(move || {
                let mut stdin = io::stdin().lock();
                while let Ok(bytes @ [_, ..]) = stdin.fill_buf() {
                    let (text, length) = (String::from_utf8_lossy(bytes).into_owned(), bytes.len());
                    stdin.consume(length);
                    keys_in(&text).into_iter().try_for_each(|key| sender.send(key))?;
                }
                sender.send(Key::End)
            });
        }
        Keys::Stream(keys)
    }

    /// The next key, if one has been pressed. A terminal that is gone gives `Quit`.
    pub fn next(&self) -> Option<Key> {
        let read = || {
            while event::poll(Duration::ZERO)? {
                if let Some(key) = key_of(event::read()?) {
                    return Ok(Some(key));
                }
            }
            io::Result::Ok(None)
        };
        match self {
            Keys::Terminal => read().unwrap_or(Some(Key::Quit)),
            Keys::Stream(keys) => keys.try_recv().ok(),
        }
    }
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
fn keys_in(mut text: &str) -> Vec<Key> {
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
