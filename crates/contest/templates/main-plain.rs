// {{heading}}

use proconio::input;

fn main() {
    input! { n: usize }
    todo!("the answer for {n}")
}
