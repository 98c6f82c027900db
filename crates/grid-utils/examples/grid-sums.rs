//! `N`, then `N` pairs of integers. Prints each pair's sum.

use grid_utils::{outln, read, Int, Output};

fn main() {
    let mut out = Output::stdout();
    read!(pairs: usize);
    for _ in 0..pairs {
        read!(a: Int, b: Int);
        outln!(out, a + b);
    }
}
