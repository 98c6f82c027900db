#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod additions;
mod cell;
mod dir;
mod grid;
mod io;
mod pos;
mod rect;
mod reshape;
mod search;
mod size;
mod sums;
mod table;
mod torus;
mod walk;

pub use additions::Additions;
pub use cell::{Cell, Legend};
pub use dir::Dir;
pub use grid::{Grid, Place};
pub use io::{
    expect_end, has_more, reject, Count, Fixed, Input, Int, Line, Matrix, Moves, OneOf, Output,
    Picture, Pos1, Print,
};
pub use pos::{Offset, Pos};
pub use proconio::marker::{Bytes, Chars, Isize1, Usize1};
pub use rect::{Area, Rect, Windows};
pub use search::{
    search_states, Cells, Cost, Dense, Distances, Hashed, Located, Lookup, Next, Regions, Route,
    Rule, Search, Space, Successors,
};
pub use size::{Positions, Size};
pub use sums::{Summand, Sums};
pub use torus::Torus;
pub use walk::Ray;

/// Items that the macros expand to. They are not part of the public API.
#[doc(hidden)]
pub mod __private {
    pub use crate::io::read::{Dispatch, ReadFallback, ReadRowsFallback};
    pub use crate::io::shared::lock;
    pub use crate::io::show::{has_placeholder, DisplayFallback, Value};
    pub use proconio::source::RuntimeReadable;
}
