//! SIZE times 50 moves, which is long enough for the wave to cover the board.

fn main() {
    let size: usize = std::env::args().nth(2).and_then(|size| size.parse().ok()).expect("SIZE");
    println!("{}\n{}", 50 * size, "RD".repeat(25 * size));
}
