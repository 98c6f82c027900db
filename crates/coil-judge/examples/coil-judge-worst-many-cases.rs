//! SIZE times 100,000 cases of 10 x 10, each won by a snake that covers all 100 cells.

fn main() {
    let size: usize = std::env::args().nth(2).and_then(|size| size.parse().ok()).expect("SIZE");
    let maze = "..........\n".repeat(10);
    // Each opening is a corner and one lap of a clockwise spiral, which takes 19 moves in all.
    let spirals = ["0 0\nRDLU", "0 9\nDLUR", "9 9\nLURD", "9 0\nURDL"].map(|opening| {
        let turns = opening[4..].repeat(5);
        format!("10 10\n{maze}{}{}\n", &opening[..4], &turns[..19])
    });
    print!("{}", spirals.concat().repeat(size * 25_000));
}
