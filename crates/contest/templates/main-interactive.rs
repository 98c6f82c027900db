// {{heading}}

use grid_utils::Input;
use proconio::input;

fn main() {
    // Read with `from &mut input`, which never waits for more than it needs.
    // Write with `println!`, which flushes each line.
    let mut input = Input::stdin();
    input! { from &mut input, n: usize }
    todo!("the dialogue for {n}")
}
