//! An interactor that makes a solution repeat a recorded dialogue. It is this tool, started with
//! `--replay`, and it gets the recording in place of an input file.

use super::validator::{ACCEPT, MESSAGE_FILE, Protocol, REJECT, Validator, ValidatorRole};
use crate::files;
use crate::process::{JUDGE, Program, SOLUTION, this_tool};
use anyhow::{Result, bail, ensure};
use itertools::Itertools;
use std::io::{self, BufRead, Write};
use std::{fs, path::Path};

pub const FLAG: &str = "--replay";

/// The tool itself as an interactor.
pub fn validator() -> Validator {
    Validator {
        program: Program::new(this_tool()).with([FLAG]),
        protocol: Protocol::Icpc,
        role: ValidatorRole::Recording,
        arguments: Some(Vec::new()),
    }
}

/// Parses an `.interaction` file into its lines, each with its speaker: `JUDGE` or `SOLUTION`.
pub fn turns(text: &str) -> Result<Vec<(char, &str)>> {
    let mut turns = Vec::new();
    for (line, number) in text.split(['\n', '\r']).map(str::trim).zip(1..) {
        match line.chars().next() {
            Some(speaker @ (JUDGE | SOLUTION)) => turns.push((speaker, line[1..].trim_start())),
            Some(_) => bail!("line {number} of the recording starts with neither < nor >"),
            None => {}
        }
    }
    ensure!(!turns.is_empty(), "the recording is empty");
    Ok(turns)
}

/// Plays the judge's side of the recording `script` on stdin and stdout, and returns the exit
/// status. A mismatch is described in a file in the `feedback` folder.
pub fn serve(script: &Path, feedback: &Path) -> Result<i32> {
    let text = files::read_text(script)?;
    let turns = turns(&text)?;
    let words = |line: &str| line.split_whitespace().join(" ");
    let lines = io::stdin().lock().split(b'\n').map_while(Result::ok);
    let lines = lines.map(|line| words(&String::from_utf8_lossy(&line)));
    let mut solution_lines = lines.filter(|line| !line.is_empty());
    // After the recording, one more empty turn checks that the solution says nothing else.
    for (speaker, line) in
        turns.into_iter().filter(|turn| turn != &(SOLUTION, "")).chain([(SOLUTION, "")])
    {
        if speaker == JUDGE {
            writeln!(io::stdout(), "{line}")?;
            continue;
        }
        let expected = words(line);
        let found = solution_lines.next().unwrap_or_default();
        if found != expected {
            let shown = |line: String| {
                if line.is_empty() { "the end".into() } else { format!("{line:?}") }
            };
            let message = format!("the recording has {}, found {}", shown(expected), shown(found));
            fs::write(feedback.join(MESSAGE_FILE), message)?;
            return Ok(REJECT);
        }
    }
    Ok(ACCEPT)
}
