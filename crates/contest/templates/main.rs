// {{heading}}

use proconio::{fastout, input};

// `#[fastout]` buffers what this function prints, so print only here.
#[fastout]
fn main() {
    let tests = 1; // or: input! { tests: usize }
    for _ in 0..tests {
        input! { n: usize }
        todo!("the answer for {n}")
    }
}
