//! `program INPUT ANSWER FEEDBACK_DIR/` rules on the output that it reads from stdin. It exits 42
//! to accept or 43 to reject; anything else is its own failure.

use std::str::{FromStr, SplitWhitespace};
use std::{env, fs, io, path::Path, process};

/// The problem's rule. An error says why the output is rejected. The answer is empty if the case
/// has none.
fn check(input: &mut Tokens, _answer: &mut Tokens, output: &mut Tokens) -> Result<(), String> {
    let n: usize = input.read()?;
    let claim: i64 = output.read()?;
    todo!("the checker is not written yet (is {claim} right for {n}?)")
}

struct Tokens<'a> {
    words: SplitWhitespace<'a>,
    is_output: bool,
}

impl<'a> Tokens<'a> {
    fn new(text: &'a str, is_output: bool) -> Tokens<'a> {
        let words = text.split_whitespace();
        Tokens { words, is_output }
    }

    /// A bad token in the output rejects it. One in another file is the checker's failure.
    fn read<T: FromStr>(&mut self) -> Result<T, String> {
        let word = self.words.next();
        let value = word.and_then(|word| word.parse().ok());
        value.ok_or_else(|| {
            let wanted = std::any::type_name::<T>();
            let reason = format!("expected {wanted}, found {}", word.unwrap_or("the end"));
            assert!(self.is_output, "{reason}");
            reason
        })
    }
}

fn main() {
    let args: Vec<String> = env::args().collect();
    let [input, answer] = [1, 2].map(|at| fs::read_to_string(&args[at]).expect("INPUT ANSWER"));
    let output = io::read_to_string(io::stdin()).unwrap_or_default();
    let mut output = Tokens::new(&output, true);
    let [mut input, mut answer] = [&input, &answer].map(|text| Tokens::new(text, false));
    let ruling = check(&mut input, &mut answer, &mut output);
    let extra = output.words.next().map(|word| format!("extra {word}"));
    if let Some(reason) = ruling.err().or(extra) {
        let message = Path::new(&args[3]).join("judgemessage.txt");
        fs::write(message, reason).expect("FEEDBACK_DIR");
        process::exit(43);
    }
    process::exit(42);
}
