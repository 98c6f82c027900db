//! Wrong, as the published editorial is: it always starts, eats one whole margin at a time, and
//! ignores the opponent's moves.

use grid_utils::{Pos1, Rect, Size};
use proconio::input_interactive;

fn main() {
    input_interactive! { bar: Size, tainted: [Pos1] }
    let margins = Rect::bounding(tainted).unwrap().margins(bar);
    let sides = ["top", "bottom", "left", "right"].into_iter().zip(margins);
    for (side, margin) in sides.filter(|&(_, margin)| margin > 0) {
        println!("{side} {margin}");
        input_interactive! { reply: String }
        if reply == "yuck!" {
            return;
        }
        input_interactive! { _depth: usize }
    }
}
