#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod cell;
mod dir;
mod grid;
mod io;
mod pos;
mod rect;
mod size;
mod torus;
mod walk;

pub use cell::{Cell, Legend};
pub use dir::Dir;
pub use grid::Grid;
pub use io::{reject, Count, Input, Moves, OneOf, Output, Pos1, Print};
pub use pos::Pos;
pub use rect::Rect;
pub use size::{Positions, Size};
pub use torus::Torus;
pub use walk::Ray;
