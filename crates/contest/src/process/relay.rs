//! Carries a dialogue between an interactor and a solution, and writes it down.

use anyhow::{Context, Result};
use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufWriter, Read, Write};
use std::process::Child;
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};

/// The marks of the `.interaction` format.
pub const JUDGE: char = '<';
pub const SOLUTION: char = '>';

pub struct Relay {
    transcript: Arc<Mutex<Transcript>>,
    threads: [JoinHandle<io::Result<()>>; 2],
}

struct Transcript {
    file: BufWriter<File>,
    /// Who is in the middle of a line.
    speaking: Option<char>,
    first_to_close: Option<char>,
    bytes: HashMap<char, u64>,
}

impl Relay {
    /// `judge` is what the judge says, and where it listens.
    pub fn start(
        judge: (impl Read + Send + 'static, impl Write + Send + 'static),
        solution: &mut Child,
        file: File,
    ) -> Result<Relay> {
        let transcript = Arc::new(Mutex::new(Transcript {
            file: BufWriter::new(file),
            speaking: None,
            first_to_close: None,
            bytes: HashMap::new(),
        }));
        let (from, to) = solution.stdout.take().zip(solution.stdin.take()).context("no pipe")?;
        let (first, second) = (Arc::clone(&transcript), Arc::clone(&transcript));
        let threads = [
            thread::spawn(move || forward(JUDGE, judge.0, to, &first)),
            thread::spawn(move || forward(SOLUTION, from, judge.1, &second)),
        ];
        Ok(Relay { transcript, threads })
    }

    pub fn bytes_from(&self, speaker: char) -> u64 {
        self.transcript.lock().unwrap().bytes.get(&speaker).copied().unwrap_or(0)
    }

    pub fn solution_closed_first(&self) -> bool {
        self.transcript.lock().unwrap().first_to_close == Some(SOLUTION)
    }

    /// Waits for both to leave, and says whether the judge left first.
    pub fn finish(self) -> io::Result<bool> {
        for thread in self.threads {
            thread.join().unwrap()?;
        }
        let mut transcript = self.transcript.lock().unwrap();
        transcript.file.flush()?;
        Ok(transcript.first_to_close == Some(JUDGE))
    }
}

/// Copies one side's output to the other. Each piece, and the end of the output, is recorded before
/// it is passed on, so in the record a reply never comes before its question.
fn forward(
    speaker: char,
    mut from: impl Read,
    mut to: impl Write,
    transcript: &Mutex<Transcript>,
) -> io::Result<()> {
    let mut buffer = [0; 1 << 14];
    while let length @ 1.. = from.read(&mut buffer)? {
        transcript.lock().unwrap().add(speaker, &buffer[..length])?;
        // If the listener has left, the speaker still gets to finish.
        _ = to.write_all(&buffer[..length]);
    }
    transcript.lock().unwrap().first_to_close.get_or_insert(speaker);
    Ok(())
}

impl Transcript {
    fn add(&mut self, speaker: char, bytes: &[u8]) -> io::Result<()> {
        *self.bytes.entry(speaker).or_default() += bytes.len() as u64;
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            match self.speaking {
                None => write!(self.file, "{speaker}")?,
                Some(other) if other != speaker => write!(self.file, "\n{speaker}")?,
                Some(_) => {}
            }
            self.file.write_all(piece)?;
            self.speaking = (!piece.ends_with(b"\n")).then_some(speaker);
        }
        Ok(())
    }
}
