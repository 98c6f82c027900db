//! `F R C`, then `F` floors of `.` and `#`, then `Q` queries of two places `floor row col`, counted
//! from 1. A step leads to a free cell beside, above or below. Prints the fewest steps for each
//! query, or -1.

use grid_utils::{Count, Grid, Pos, Pos1, Size};
use proconio::{fastout, input, marker::Usize1, read_value};

#[fastout]
fn main() {
    input! { count: Count, size: Size }
    let floors: Vec<_> = (0..count).map(|_| read_value!(with Grid::<u8>::sized(size))).collect();
    let is_free = |pos, floor: usize| floors.get(floor).and_then(|it| it.get(pos)) == Some(&b'.');
    // One search answers all the queries, and each query costs only as much as it visits.
    let mut walk = size.search_states(|(pos, floor): (Pos, usize), next| {
        for to in pos.neighbours4() {
            next.to((to, floor), is_free(to, floor));
        }
        for other in [floor + 1, floor.wrapping_sub(1)] {
            next.to((pos, other), is_free(pos, other));
        }
    });
    input! { queries: usize }
    for _ in 0..queries {
        input! { from_floor: Usize1, from: Pos1, to_floor: Usize1, to: Pos1 }
        println!("{}", walk.distance([(from, from_floor)], (to, to_floor)).unwrap_or(-1));
    }
}
