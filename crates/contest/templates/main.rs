// {{heading}}

use proconio::{fastout, input};

// `#[fastout]` buffers what this function prints, so print only here.
#[fastout]
fn main() {
    input! { n: usize }
    todo!("the answer for {n}")
}
