//! A command on a pseudo-terminal.
//!
//! A test waits for a verdict, a key's name or its own script's output, and never for the tool's
//! words. It records those, so a reworded message is a changed snapshot and not a timeout.

use crate::scratch::eventually;
use crate::transcript::record;
use itertools::Itertools;
use std::fs::File;
use std::io::{Read, Write};
use std::os::fd::{AsRawFd, FromRawFd};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};
use std::sync::mpsc::{self, Receiver};
use std::{ptr::null_mut, thread, time::Duration};

/// The status line shows these keys while it takes commands, and while it asks a question.
pub const READY: &str = "←→";
pub const ASKING: &str = "  y ";

pub struct Terminal {
    pub program: Child,
    keyboard: File,
    pieces: Receiver<Vec<u8>>,
    /// What has been printed since the last phrase that was waited for.
    unread: Vec<u8>,
    emulator: vt100::Parser,
}

impl Terminal {
    pub fn start(command: &mut Command) -> Terminal {
        Terminal::of_size(120, 45, command)
    }

    pub fn of_size(columns: u16, rows: u16, command: &mut Command) -> Terminal {
        let mut ours = 0;
        let mut theirs = 0;
        let mut size = libc::winsize { ws_row: rows, ws_col: columns, ws_xpixel: 0, ws_ypixel: 0 };
        // SAFETY: the pointers are to live values, and nothing else owns the two descriptors.
        let [keyboard, theirs] = unsafe {
            assert_eq!(
                libc::openpty(&mut ours, &mut theirs, null_mut(), null_mut(), &raw mut size),
                0
            );
            // A duplicate is closed when another test starts a program.
            [ours, theirs].map(|end| File::from_raw_fd(end).try_clone().unwrap())
        };
        let end = || theirs.try_clone().unwrap();
        command
            .stdin(end())
            .stdout(end())
            .stderr(end())
            .envs([("TERM", "xterm"), ("NO_COLOR", "1")]);
        // SAFETY: the hook makes only system calls, which give the program this terminal as its own.
        unsafe {
            command.pre_exec(|| {
                // Tests that run in the background inherit a Ctrl-C that is ignored.
                libc::signal(libc::SIGINT, libc::SIG_DFL);
                libc::setsid();
                libc::ioctl(0, libc::TIOCSCTTY as _, 0);
                Ok(())
            })
        };
        let mut screen = keyboard.try_clone().unwrap();
        let (sender, pieces) = mpsc::channel();
        thread::spawn(move || {
            let mut buffer = [0; 4096];
            while let Ok(length @ 1..) = screen.read(&mut buffer) {
                _ = sender.send(buffer[..length].to_vec());
            }
        });
        let emulator = vt100::Parser::new(rows.try_into().unwrap(), columns.try_into().unwrap(), 0);
        Terminal {
            program: command.spawn().unwrap(),
            keyboard,
            pieces,
            unread: Vec::new(),
            emulator,
        }
    }

    /// Takes the next piece of output, and returns whether one came in time.
    fn receive(&mut self, timeout: Duration) -> bool {
        let Ok(piece) = self.pieces.recv_timeout(timeout) else { return false };
        self.emulator.process(&piece);
        self.unread.extend(piece);
        true
    }

    /// The screen, once nothing has been printed for this long.
    pub fn screen(&mut self, quiet_ms: u64) -> &vt100::Screen {
        while self.receive(Duration::from_millis(quiet_ms)) {}
        self.emulator.screen()
    }

    /// Records the last rows of the screen that have text.
    pub fn record_rows(&mut self, rows: usize) {
        let screen = self.screen(100).contents();
        record("screen", &screen.lines().tail(rows).map(str::trim_end).join("\n"));
    }

    /// Presses a key, waits for its question, and records that with the status line.
    #[track_caller]
    pub fn record_question(&mut self, key: &str) {
        self.press(key).shows(ASKING);
        let screen = self.screen(100).contents();
        let rows_after = screen.lines().rev().position(|row| row.contains('?')).unwrap();
        self.record_rows(rows_after + 1);
    }

    pub fn press(&mut self, keys: &str) -> &mut Terminal {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
        self
    }

    /// For a key that is lost if it comes while another program has the terminal.
    pub fn presses_until(&mut self, key: &str, phrase: &str) {
        assert!(eventually(|| {
            self.press(key);
            self.screen(500);
            String::from_utf8_lossy(&self.unread).contains(phrase)
        }));
    }

    /// Waits until nothing has been printed for two seconds, and the status line has this part.
    #[track_caller]
    pub fn falls_quiet_with(&mut self, part: &str) {
        for _ in 0..100 {
            let screen = self.screen(2000).contents();
            let status = screen.lines().tail(2).join("\n");
            if status.contains(part) {
                return;
            }
            assert!(status.contains('…'), "no {part:?} in:\n{screen}");
        }
        panic!("it is still judging");
    }

    /// Whether the terminal echoes and edits lines, as a shell expects.
    pub fn is_cooked(&self) -> bool {
        // SAFETY: the settings are plain data, and the descriptor is open.
        let settings = unsafe {
            let mut settings: libc::termios = std::mem::zeroed();
            assert_eq!(libc::tcgetattr(self.keyboard.as_raw_fd(), &mut settings), 0);
            settings
        };
        settings.c_lflag & (libc::ECHO | libc::ICANON) == libc::ECHO | libc::ICANON
    }

    /// Waits for a phrase, and returns all that was printed up to its end.
    #[track_caller]
    pub fn shows(&mut self, phrase: &str) -> String {
        loop {
            if let Some(at) =
                self.unread.windows(phrase.len()).position(|it| it == phrase.as_bytes())
            {
                return String::from_utf8_lossy(&Vec::from_iter(
                    self.unread.drain(..at + phrase.len()),
                ))
                .into();
            }
            let has_more = self.receive(Duration::from_secs(60));
            assert!(has_more, "no {phrase:?} on:\n{}", self.emulator.screen().contents());
        }
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        _ = self.program.kill().and(self.program.wait());
    }
}
