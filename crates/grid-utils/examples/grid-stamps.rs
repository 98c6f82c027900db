//! `R C`, then `Q` rectangles, each by two corners that are counted from 1, and with an amount.
//! Prints the grid of what was added to each cell.

use grid_utils::{outln, Additions, Output, Pos1, Rect, Size};
use proconio::input;

fn main() {
    input! { size: Size, stamps: usize }
    let mut sheet = Additions::new(size);
    for _ in 0..stamps {
        input! { first: Pos1, last: Pos1, amount: i64 }
        sheet.add(Rect::new(first, last), amount);
    }
    let mut out = Output::stdout();
    for row in sheet.totals().rows() {
        outln!(out, row);
    }
}
