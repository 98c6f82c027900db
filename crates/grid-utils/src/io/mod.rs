//! Reading a problem's input and writing its answers.

pub(crate) mod choose;
mod decode;
mod input;
mod integer;
mod moves;
mod output;
mod print;
mod read;
mod reject;
mod rows;
pub(crate) mod shared;

pub use input::Input;
pub use integer::{Count, Int};
pub use moves::Moves;
pub use output::Output;
pub use print::{Fixed, Print};
pub use read::{OneOf, Pos1};
pub use reject::reject;
pub use rows::Matrix;
pub use shared::{expect_end, has_more};
