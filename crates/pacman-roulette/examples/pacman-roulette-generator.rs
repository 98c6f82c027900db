//! A random walk of at most SIZE moves, and never more than 50. Each walk draws its moves from its
//! own random pool of letters, because an unbiased walk would seldom reach the far side of the
//! board.

fn main() {
    let args: Vec<String> = std::env::args().collect();
    let mut rng = fastrand::Rng::with_seed(args[1].parse().expect("SEED"));
    let size: usize = args[2].parse().expect("SIZE");
    let letters: Vec<_> = (0..rng.u8(1..=6)).map(|_| rng.choice(['U', 'D', 'L', 'R'])).collect();
    let turns = rng.usize(1..=size.min(50));
    let moves: String = (0..turns).flat_map(|_| letters[rng.usize(..letters.len())]).collect();
    println!("{turns}\n{moves}");
}
