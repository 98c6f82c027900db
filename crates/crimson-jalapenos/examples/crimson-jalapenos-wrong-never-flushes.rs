//! Wrong: its moves are right, but they sit in a buffer while it waits for the reply.

use grid_utils::{outln, OneOf, Output, Pos1, Rect, Size};
use proconio::{input_interactive, read_value};

fn main() {
    let words = ["top", "bottom", "left", "right", "yuck!"];
    let mut out = Output::stdout();
    input_interactive! { bar: Size, tainted: [Pos1] }
    let mut heaps = Rect::bounding(tainted).unwrap().margins(bar);
    loop {
        let xor = heaps.iter().fold(0, |xor, heap| xor ^ heap);
        if let Some(side) = heaps.iter().position(|&heap| heap ^ xor < heap) {
            outln!(out, words[side], ' ', heaps[side] - (heaps[side] ^ xor));
            heaps[side] ^= xor;
        } else {
            outln!(out, "pass");
        }
        // The judge names a side, or says "yuck!", whose index is past the four heaps.
        match heaps.get_mut(read_value!(with OneOf(&words))) {
            Some(heap) => *heap -= read_value!(usize),
            None => return,
        }
    }
}
