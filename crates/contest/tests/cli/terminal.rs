//! A command on a pseudo-terminal of 45 rows.

use crate::scratch::eventually;
use std::fs::File;
use std::io::{Read, Write};
use std::os::fd::{AsRawFd, FromRawFd};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};
use std::sync::mpsc::{self, Receiver};
use std::{ptr::null_mut, thread, time::Duration};

pub struct Terminal {
    pub program: Child,
    keyboard: File,
    pieces: Receiver<Vec<u8>>,
    /// What has been printed since the last phrase that was waited for.
    unread: Vec<u8>,
}

impl Terminal {
    pub fn start(command: &mut Command) -> Terminal {
        let (mut ours, mut theirs) = (0, 0);
        let mut size = libc::winsize { ws_row: 45, ws_col: 120, ws_xpixel: 0, ws_ypixel: 0 };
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
        let (mut screen, (sender, pieces)) = (keyboard.try_clone().unwrap(), mpsc::channel());
        thread::spawn(move || {
            let mut buffer = [0; 4096];
            while let Ok(length @ 1..) = screen.read(&mut buffer) {
                _ = sender.send(buffer[..length].to_vec());
            }
        });
        Terminal { program: command.spawn().unwrap(), keyboard, pieces, unread: Vec::new() }
    }

    pub fn press(&mut self, keys: &str) -> &mut Terminal {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
        self
    }

    /// For a key that is lost if it comes while another program has the terminal.
    pub fn presses_until(&mut self, key: &str, phrase: &str) {
        assert!(eventually(|| {
            self.press(key);
            thread::sleep(Duration::from_millis(500));
            self.unread.extend(self.pieces.try_iter().flatten());
            String::from_utf8_lossy(&self.unread).contains(phrase)
        }));
    }

    /// Waits until nothing has been printed for two seconds, and the last status line has this part.
    #[track_caller]
    pub fn falls_quiet_with(&mut self, part: &str) {
        let mut status = String::new();
        for _ in 0..500 {
            if let Ok(piece) = self.pieces.recv_timeout(Duration::from_secs(2)) {
                self.unread.extend(piece);
                continue;
            }
            let printed = String::from_utf8_lossy(&self.unread);
            status = printed.rsplit("\x1b[J").next().unwrap_or_default().into();
            if status.contains(part) {
                return;
            }
            assert!(status.contains('…'), "no {part:?} in:\n{}", printed.replace('\x1b', ""));
        }
        panic!("it never falls quiet, and last said {status:?}");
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
            match self.pieces.recv_timeout(Duration::from_secs(60)) {
                Ok(piece) => self.unread.extend(piece),
                Err(_) => panic!(
                    "no {phrase:?} in:\n{}",
                    String::from_utf8_lossy(&self.unread).replace('\x1b', "")
                ),
            }
        }
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        _ = self.program.kill().and(self.program.wait());
    }
}
