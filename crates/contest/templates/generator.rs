//! `program SEED SIZE` prints one valid input, always the same for the same arguments.
//! SIZE grows from 1 to 100. Make the smallest sizes tiny: failures shrink to them.

fn main() {
    let args: Vec<String> = std::env::args().collect();
    let seed: u64 = args[1].parse().expect("SEED");
    let size: usize = args[2].parse().expect("SIZE");
    // let mut rng = fastrand::Rng::with_seed(seed);
    // println!("{}", rng.usize(1..=size));
    todo!("the generator is not written yet (seed {seed}, size {size})")
}
