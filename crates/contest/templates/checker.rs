mod support;
use support::{Ruling, Tokens};

/// An error says why the output is rejected. The answer is empty if the case has none.
fn check(_input: &mut Tokens, _answer: &mut Tokens, _output: &mut Tokens) -> Ruling {
    // let n: usize = _input.read()?;
    // let claim: Vec<i64> = _output.read_many(n)?;
    todo!("the checker is not written yet")
}

fn main() {
    support::judge(check)
}
