//! Reading a problem's input and writing its answers.

mod input;
mod output;
mod read;
mod reject;

pub use input::Input;
pub use output::Output;
pub use read::{Count, Moves, OneOf, Pos1};
pub use reject::reject;
