// {{heading}}

use grid_utils::*;

fn main() {
    // `read!` never waits for more than it needs, and `println!` flushes each line.
    read!(n: usize);
    todo!("the dialogue for {n}")
}
