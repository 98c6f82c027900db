//! Reading a problem's input and writing its answers.

mod decode;
mod input;
mod output;
mod read;
mod reject;

pub use input::Input;
pub use output::{Output, Print};
pub use read::{Count, Moves, OneOf, Pos1};
pub use reject::reject;
