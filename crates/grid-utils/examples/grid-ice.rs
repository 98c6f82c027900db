//! A maze of ice. Prints the fewest slides from `A` that end on `B`, or -1. A slide goes on until a
//! wall or the edge stops it.

use grid_utils::{Dir, Grid, Pos};
use proconio::input;

fn main() {
    input! { rink: Grid<u8> }
    // For each cell and direction, whether some slide has already passed that way.
    let mut slid = rink.map(|_| [false; 4]);
    let mut skate = rink.search_states(|pos: Pos, next| {
        for dir in Dir::ALL {
            // Stop on joining an earlier slide, since this one would end in the same cell.
            let mut at = pos;
            while !std::mem::replace(&mut slid[at][dir], true) {
                match rink.get(at + dir) {
                    None | Some(b'#') => next.to(at, true),
                    Some(_) => at += dir,
                }
            }
        }
    });
    let slides = skate.distance([rink.locate(&b'A')], rink.locate(&b'B'));
    println!("{}", slides.unwrap_or(-1));
}
