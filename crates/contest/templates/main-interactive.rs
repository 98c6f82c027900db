// {{heading}}

use proconio::input_interactive;

// `println!` flushes each line. `#[fastout]` would hold the lines back, so do not use it here.
fn main() {
    input_interactive! { n: usize }
    todo!("the dialogue for {n}")
}
