//! Crimson Sexy Jalapeños, CERC 2019 (interactive): https://codeforces.com/gym/104666/problem/D
//!
//! A bite is safe only while it stays clear of the tainted squares' bounding box, and then it
//! shrinks exactly one of the four margins around that box. So the margins are Nim heaps: hand
//! the opponent a bar whose margins xor to 0, and they are the first to run out of safe bites.
//!
//! O(K) time to read the bar, O(1) per move, O(1) memory.

use grid_utils::{reject, require, Count, OneOf, Pos1, Rect, Size};
use itertools::Itertools;
use proconio::input_interactive;

/// The rows or columns that are safe to eat at the top, bottom, left and right.
type Margins = [usize; 4];

/// The sides, in the order of `Margins`, and the opponent's surrender.
const WORDS: [&str; 5] = ["top", "bottom", "left", "right", "yuck!"];

struct Bite {
    side: usize,
    depth: usize,
}

fn read_margins() -> Margins {
    input_interactive! { bar: Size, squares: Count }
    let tainted = (0..squares).map(|_| {
        input_interactive! { square: with Pos1::within(bar) }
        square
    });
    let bounds = Rect::bounding(tainted).unwrap_or_else(|| reject("0 squares are tainted"));
    bounds.margins(bar)
}

/// The opponent's bite, or `None` if they give up.
fn read_bite() -> Option<Bite> {
    input_interactive! { side: with OneOf(&WORDS) }
    if WORDS[side] == "yuck!" {
        return None;
    }
    input_interactive! { depth: Count }
    Some(Bite { side, depth })
}

/// The bite that makes the margins xor to 0, or `None` if they already do.
fn winning_bite(margins: Margins) -> Option<Bite> {
    let xor = margins.iter().fold(0, |xor, margin| xor ^ margin);
    let (side, margin) = margins.iter().copied().find_position(|&m| m ^ xor < m)?;
    let depth = margin - (margin ^ xor);
    Some(Bite { side, depth })
}

fn eat(margins: &mut Margins, Bite { side, depth }: Bite) {
    require!((1..=margins[side]).contains(&depth), "impossible move {} {depth}", WORDS[side]);
    margins[side] -= depth;
}

fn main() {
    let mut margins = read_margins();
    loop {
        match winning_bite(margins) {
            Some(bite) => {
                println!("{} {}", WORDS[bite.side], bite.depth);
                eat(&mut margins, bite);
            }
            // Only on the first turn: any bite from a xor of 0 leaves a xor that is not 0.
            None => println!("pass"),
        }
        match read_bite() {
            Some(bite) => eat(&mut margins, bite),
            None => return,
        }
    }
}
