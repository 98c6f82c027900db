//! A bar of at most SIZE² a side, with at most SIZE tainted squares, and never more than 100. The
//! squares lie in a random window, because spread over the whole bar they would leave no margins.

use fastrand::Rng;
use std::ops::RangeInclusive;

/// A random range within `1..=length`.
fn window(rng: &mut Rng, length: u64) -> RangeInclusive<u64> {
    let (a, b) = (rng.u64(1..=length), rng.u64(1..=length));
    a.min(b)..=a.max(b)
}

fn main() {
    let args: Vec<String> = std::env::args().collect();
    let mut rng = Rng::with_seed(args[1].parse().expect("SEED"));
    let size: u64 = args[2].parse().expect("SIZE");
    let [rows, cols] = [(); 2].map(|()| rng.u64(1..=size * size));
    let (down, across) = (window(&mut rng, rows), window(&mut rng, cols));
    let count = rng.u64(1..=size.min(100));
    println!("{rows} {cols} {count}");
    for _ in 0..count {
        println!("{} {}", rng.u64(down.clone()), rng.u64(across.clone()));
    }
}
