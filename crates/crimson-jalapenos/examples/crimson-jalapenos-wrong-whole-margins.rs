//! Wrong, as the published editorial is: it always starts, eats one whole margin at a time, and
//! ignores the opponent's moves.

use grid_utils::{Input, Pos1, Rect, Size};
use proconio::input;

fn main() {
    let mut input = Input::stdin();
    input! { from &mut input, bar: Size, tainted: [Pos1] }
    let margins = Rect::bounding(tainted).unwrap().margins(bar);
    let sides = ["top", "bottom", "left", "right"].into_iter().zip(margins);
    for (side, margin) in sides.filter(|&(_, margin)| margin > 0) {
        println!("{side} {margin}");
        input! { from &mut input, reply: String }
        if reply == "yuck!" {
            return;
        }
        input! { from &mut input, _depth: usize }
    }
}
