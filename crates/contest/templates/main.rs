// {{heading}}

use grid_utils::*;

fn solve(n: usize) -> usize {
    todo!("the answer for {n}")
}

fn main() {
    let mut out = Output::stdout();
    read!(n: usize);
    outln!(out, solve(n));
}
