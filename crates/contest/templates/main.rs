// {{heading}}

use proconio::input;

fn solve() {
    input! { n: usize }
    todo!("the answer for {n}")
}

fn main() {
    let cases = 1; // or: input! { cases: usize }
    for _ in 0..cases {
        solve();
    }
}
