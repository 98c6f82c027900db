//! Reading a problem's input and writing its answers.

mod decode;
mod input;
mod moves;
mod output;
mod read;
mod reject;
mod rows;

pub use input::Input;
pub use moves::Moves;
pub use output::{Output, Print};
pub use read::{Count, OneOf, Pos1};
pub use reject::reject;
