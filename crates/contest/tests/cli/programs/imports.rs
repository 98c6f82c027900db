#[macro_use]
extern crate proconio;
extern crate itertools as it;
use itertools::{self, *};
use proconio::{marker::{Bytes, Chars, Isize1, Usize1 as Index}, source::once::OnceSource};

mod one_line { pub fn product() -> usize { ::itertools::iproduct!(0..2, 0..3, 0..4).count() } }
mod shared { pub use proconio::input as read; }
mod file;

// The author's own names must not capture the library's.
fn max(_: [u8; 2]) -> Option<u8> { None }
mod either { pub const MINE: u8 = 1; }

fn main() {
    let mut source = OnceSource::from("2 ab cd 1 0 2 5 6 7 8");
    input! { from &mut source, n: usize, a: Chars, b: Bytes, (i, j): (Index, Isize1), mut list: [u8] }
    shared::read! { from &mut source, pair: [u8; n] }
    list.reverse();
    println!("{a:?} {b:?} {i} {j} {list:?} {pair:?} {}", one_line::product());
    println!("{:?} {:?} {}", max([1, 2]), itertools::max([1, 2]), either::MINE);
    println!("{:?}", izip!(0..2, 1..3, 2..4).chain(chain!([(9, 9, 9)])).collect_vec());
    println!("{} {}", it::join([1, 2], "+"), file::merged());
    println!("{}", cfg!(feature = "default"));
}
