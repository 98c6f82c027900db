//! The protocols that this problem's generator, checker and interactor speak, so that each of those
//! holds only the problem's own rule.

#![allow(dead_code)] // each program uses a part

use std::io::{self, BufRead, Cursor};
use std::{any, env, fs, path::Path, process, str::FromStr};

/// An error says why the solution is rejected.
pub type Ruling = Result<(), String>;

/// The words of a file, or of what the solution prints.
pub struct Tokens {
    lines: Box<dyn BufRead>,
    words: std::vec::IntoIter<String>,
    is_solutions: bool,
}

impl Tokens {
    /// A bad word from the solution rejects it. One in a file is this program's failure.
    pub fn read<T: FromStr>(&mut self) -> Result<T, String> {
        let word = self.word();
        let value = word.as_ref().and_then(|word| word.parse().ok());
        value.ok_or_else(|| {
            let wanted = any::type_name::<T>();
            let found = word.as_deref().unwrap_or("the end");
            assert!(self.is_solutions, "expected {}, found {}", wanted, found);
            format!("expected {wanted}, found {found}")
        })
    }

    pub fn read_many<T: FromStr>(&mut self, count: usize) -> Result<Vec<T>, String> {
        (0..count).map(|_| self.read()).collect()
    }

    fn word(&mut self) -> Option<String> {
        while self.words.len() == 0 {
            let mut line = Vec::new();
            if self.lines.read_until(b'\n', &mut line).ok()? == 0 {
                return None;
            }
            let line = String::from_utf8_lossy(&line);
            let words: Vec<_> = line.split_whitespace().map(String::from).collect();
            self.words = words.into_iter();
        }
        self.words.next()
    }
}

/// For `program INPUT ANSWER FEEDBACK_DIR/`, with the solution's output on stdin. The rule gets the
/// input, the answer and the output. This exits 42 to accept, or 43 to reject.
pub fn judge(rule: fn(&mut Tokens, &mut Tokens, &mut Tokens) -> Ruling) -> ! {
    let tokens = |lines: Box<dyn BufRead>, is_solutions| Tokens {
        lines,
        words: Vec::new().into_iter(),
        is_solutions,
    };
    let file = |at| Cursor::new(fs::read(argument::<String>(at)).expect("INPUT ANSWER"));
    let [mut input, mut answer] = [1, 2].map(|at| tokens(Box::new(file(at)), false));
    let mut output = tokens(Box::new(io::stdin().lock()), true);
    let ruling = rule(&mut input, &mut answer, &mut output).err();
    let Some(reason) = ruling.or_else(|| Some(format!("extra {}", output.word()?))) else {
        process::exit(42)
    };
    let message = Path::new(&argument::<String>(3)).join("judgemessage.txt");
    fs::write(message, reason).expect("FEEDBACK_DIR");
    process::exit(43)
}

/// For `program SEED SIZE`.
pub fn seed_and_size() -> (u64, usize) {
    (argument(1), argument(2))
}

fn argument<T: FromStr>(at: usize) -> T {
    let value = env::args().nth(at).and_then(|word| word.parse().ok());
    value.unwrap_or_else(|| panic!("argument {} is missing or bad", at))
}
