//! The keys that are pressed in `watch`.

use crate::process::is_in_foreground;
use console::{Key, Term};
use std::io::{self, IsTerminal, Read};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;

pub enum Press {
    /// No more keys are read while this lives, so another program can have the terminal.
    Submit(Pause),
    Quit,
}

pub type Pause = Sender<()>;

pub fn listen() -> Receiver<Press> {
    let (sender, presses) = mpsc::channel();
    thread::spawn(move || {
        while let Some(key) = next_key() {
            let (pause, resumption) = mpsc::channel();
            match key {
                Key::Char('s' | 'S') => _ = sender.send(Press::Submit(pause)),
                Key::CtrlC => {
                    _ = sender.send(Press::Quit);
                    return;
                }
                _ => continue,
            }
            _ = resumption.recv();
        }
    });
    presses
}

fn next_key() -> Option<Key> {
    let (terminal, mut byte) = (Term::stdout(), [0]);
    match io::stdin().is_terminal() {
        true if !is_in_foreground() => None,
        true if terminal.is_term() => terminal.read_key_raw().ok(),
        _ => io::stdin().read_exact(&mut byte).ok().map(|()| Key::Char(byte[0].into())),
    }
}
