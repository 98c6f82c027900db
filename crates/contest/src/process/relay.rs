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
    record: Arc<Mutex<Transcript>>,
    carriers: [JoinHandle<io::Result<()>>; 2],
}

struct Transcript {
    file: BufWriter<File>,
    /// Who is in the middle of a line.
    speaking: Option<char>,
    first_to_leave: Option<char>,
    bytes: HashMap<char, u64>,
}

impl Relay {
    /// `judge` is what the judge says, and where it listens.
    pub fn start(
        judge: (impl Read + Send + 'static, impl Write + Send + 'static),
        solution: &mut Child,
        file: File,
    ) -> Result<Relay> {
        let record = Arc::new(Mutex::new(Transcript {
            file: BufWriter::new(file),
            speaking: None,
            first_to_leave: None,
            bytes: HashMap::new(),
        }));
        let (from, to) = solution.stdout.take().zip(solution.stdin.take()).context("no pipe")?;
        let (first, second) = (Arc::clone(&record), Arc::clone(&record));
        let carriers = [
            thread::spawn(move || carry(JUDGE, judge.0, to, &first)),
            thread::spawn(move || carry(SOLUTION, from, judge.1, &second)),
        ];
        Ok(Relay { record, carriers })
    }

    pub fn bytes_from(&self, speaker: char) -> u64 {
        self.record.lock().unwrap().bytes.get(&speaker).copied().unwrap_or(0)
    }

    pub fn solution_left_first(&self) -> bool {
        self.record.lock().unwrap().first_to_leave == Some(SOLUTION)
    }

    /// Waits for both to leave, and says whether the judge left first.
    pub fn finish(self) -> io::Result<bool> {
        for carrier in self.carriers {
            carrier.join().unwrap()?;
        }
        let mut record = self.record.lock().unwrap();
        record.file.flush()?;
        Ok(record.first_to_leave == Some(JUDGE))
    }
}

/// Copies one side's output to the other. Each piece, and the end of the output, is recorded before
/// it is passed on, so in the record a reply never comes before its question.
fn carry(
    speaker: char,
    mut from: impl Read,
    mut to: impl Write,
    record: &Mutex<Transcript>,
) -> io::Result<()> {
    let mut buffer = [0; 1 << 14];
    while let length @ 1.. = from.read(&mut buffer)? {
        record.lock().unwrap().add(speaker, &buffer[..length])?;
        // If the listener has left, the speaker still gets to finish.
        _ = to.write_all(&buffer[..length]);
    }
    record.lock().unwrap().first_to_leave.get_or_insert(speaker);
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
