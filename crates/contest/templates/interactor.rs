//! `program INPUT ANSWER FEEDBACK_DIR/` plays the judge: it hears the solution on stdin and
//! answers on stdout. It exits 42 to accept or 43 to reject; anything else is its own failure.

use std::{env, fs, path::Path, process};

/// An error says why the solution is rejected.
fn play(input: &str) -> Result<(), String> {
    todo!("the interactor is not written yet ({} bytes)", input.len())
}

fn main() {
    let args: Vec<String> = env::args().collect();
    let input = fs::read_to_string(&args[1]).expect("INPUT");
    if let Err(reason) = play(&input) {
        let message = Path::new(&args[3]).join("judgemessage.txt");
        fs::write(message, reason).expect("FEEDBACK_DIR");
        process::exit(43);
    }
    process::exit(42);
}
