//! `N`, then `N` pairs of integers. Prints each pair's sum. With a million pairs, reading is the
//! bottleneck, so this uses `read!`.

use grid_utils::{outln, read, Int, Output};

fn main() {
    let mut out = Output::stdout();
    read!(pairs: usize);
    for _ in 0..pairs {
        read!(a: Int, b: Int);
        outln!(out, a + b);
    }
}
