//! Wrong, as the published editorial's code is: it spreads the ghost evenly over all 225 cells.

fn main() {
    println!("{:.9}", 1.0 / 225.0);
}
