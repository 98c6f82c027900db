//! The judge's whole side of a game on a bar of SIZE times 10,000 a side, eaten one line at a time.
//!
//! It can be written in advance: with equal margins, a solution must pass and then answer each
//! nibble with one of the same size. Tried from the top first, the sides then shrink in pairs.

fn main() {
    let size: usize = std::env::args().nth(2).and_then(|size| size.parse().ok()).expect("SIZE");
    let margin = size * 5000 - 1;
    let (side, centre) = (2 * margin + 1, margin + 1);
    println!("{side} {side} 1\n{centre} {centre}");
    println!("{}{}yuck!", "top 1\n".repeat(margin), "left 1\n".repeat(margin));
}
