//! One empty maze with SIZE times the cells of 2000 x 2000, covered by a spiral.

fn main() {
    let size: f64 = std::env::args().nth(2).and_then(|size| size.parse().ok()).expect("SIZE");
    let side = (2000.0 * size.sqrt()) as usize;
    let maze = (".".repeat(side) + "\n").repeat(side);
    let spiral = &"RDLU".repeat(side)[..2 * side - 1];
    println!("{side} {side}\n{maze}0 0\n{spiral}");
}
