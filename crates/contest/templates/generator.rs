mod support;

/// Prints one valid input. The size grows from 1. Keep small sizes tiny, since failures shrink to
/// them, and let the largest be the worst case.
fn main() {
    let (seed, size) = support::seed_and_size();
    let mut rng = fastrand::Rng::with_seed(seed);
    let n = size;
    let a: Vec<i64> = (0..n).map(|_| rng.i64(1..=n as i64)).collect();
    todo!("the generator is not written yet (print {n} and {} values)", a.len())
}
