//! The judge's whole side of a game on a bar of SIZE times 10,000 a side, eaten one line at a time.
//!
//! The judge's moves can be written in advance. With equal margins, a solution must pass and then
//! answer each bite with one of the same size. If it tries the sides from the top first, they
//! shrink in pairs: top with bottom, and then left with right.

fn main() {
    let size: usize = std::env::args().nth(2).and_then(|size| size.parse().ok()).expect("SIZE");
    let margin = size * 5000 - 1;
    let side = 2 * margin + 1;
    let centre = margin + 1;
    println!("{side} {side} 1\n{centre} {centre}");
    println!("{}{}yuck!", "top 1\n".repeat(margin), "left 1\n".repeat(margin));
}
