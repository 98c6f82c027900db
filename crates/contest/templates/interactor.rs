mod support;
use support::{Ruling, Tokens};

/// Speaks to the solution with `println!`. An error says why the solution is rejected.
fn play(_input: &mut Tokens, _answer: &mut Tokens, _solution: &mut Tokens) -> Ruling {
    // let n: usize = _input.read()?;
    // let question: String = _solution.read()?;
    todo!("the interactor is not written yet")
}

fn main() {
    support::judge(play)
}
