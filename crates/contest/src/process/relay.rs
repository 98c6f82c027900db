//! Forwards the output of an interactor (the judge's side) and of a solution to each other, and
//! writes a transcript of their dialogue.

use anyhow::{Context, Result};
use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufWriter, Read, Write};
use std::process::Child;
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};

/// The prefix of the judge's lines in the `.interaction` format. It also identifies that side.
pub const JUDGE: char = '<';
/// The same for the solution's lines.
pub const SOLUTION: char = '>';

pub struct Relay {
    transcript: Arc<Mutex<Transcript>>,
    /// One thread for each direction.
    threads: [JoinHandle<io::Result<()>>; 2],
}

struct Transcript {
    file: BufWriter<File>,
    /// The side that is in the middle of a line, if any.
    speaking: Option<char>,
    /// The side whose output ended first.
    first_to_close: Option<char>,
    /// How many bytes each side has sent.
    bytes: HashMap<char, u64>,
}

impl Relay {
    /// Starts forwarding in both directions. `judge` is the judge's output and its input. The
    /// transcript is written to `file`.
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
        let (from_judge, to_judge) = judge;
        let (from_solution, to_solution) =
            solution.stdout.take().zip(solution.stdin.take()).context("no pipe")?;
        let for_judge = Arc::clone(&transcript);
        let for_solution = Arc::clone(&transcript);
        let threads = [
            thread::spawn(move || forward(JUDGE, from_judge, to_solution, &for_judge)),
            thread::spawn(move || forward(SOLUTION, from_solution, to_judge, &for_solution)),
        ];
        Ok(Relay { transcript, threads })
    }

    /// How many bytes [`JUDGE`] or [`SOLUTION`] has sent so far.
    pub fn bytes_from(&self, speaker: char) -> u64 {
        self.transcript.lock().unwrap().bytes.get(&speaker).copied().unwrap_or(0)
    }

    pub fn solution_closed_first(&self) -> bool {
        self.transcript.lock().unwrap().first_to_close == Some(SOLUTION)
    }

    /// Waits until both sides have closed their output. Returns whether the judge closed first.
    pub fn finish(self) -> io::Result<bool> {
        for thread in self.threads {
            thread.join().unwrap()?;
        }
        let mut transcript = self.transcript.lock().unwrap();
        transcript.file.flush()?;
        Ok(transcript.first_to_close == Some(JUDGE))
    }
}

/// Copies one side's output to the other. Each chunk, and the end of the output, is recorded before
/// it is passed on, so that in the transcript a reply never comes before its question.
fn forward(
    speaker: char,
    mut from: impl Read,
    mut to: impl Write,
    transcript: &Mutex<Transcript>,
) -> io::Result<()> {
    let mut buffer = [0; 1 << 14];
    while let length @ 1.. = from.read(&mut buffer)? {
        transcript.lock().unwrap().add(speaker, &buffer[..length])?;
        // Ignore a closed pipe, so that the speaker can finish even if the other side has exited.
        _ = to.write_all(&buffer[..length]);
    }
    transcript.lock().unwrap().first_to_close.get_or_insert(speaker);
    Ok(())
}

impl Transcript {
    /// Appends a chunk, with the speaker's prefix on each line. If the other side is in the middle
    /// of a line, that line is ended first.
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
