//! Reading a problem's input and writing its answers.
//!
//! To follow `read!(n: usize)` from the macro to the bytes, read these in order:
//!
//! 1. `syntax` takes the macro's arguments apart, down to single types.
//! 2. `shared` locks standard input for one `read!`, and makes an `Input` of it.
//! 3. `read` chooses how a type is read: by this crate, or else by proconio.
//! 4. `integer`, `rows`, `matrix`, `lines`, `moves` and `words` each read some types.
//! 5. `input` finds the tokens and lines in a reader's bytes.

mod input;
mod integer;
mod lines;
#[doc(hidden)]
pub(crate) mod matrix;
mod moves;
#[doc(hidden)]
pub(crate) mod read;
mod reject;
mod rows;
#[doc(hidden)]
pub(crate) mod shared;
mod syntax;
mod words;

mod output;
mod print;
#[doc(hidden)]
pub(crate) mod show;

pub use input::Input;
pub use integer::{Count, Int};
pub use lines::{Line, Picture};
pub use matrix::Matrix;
pub use moves::Moves;
pub use output::Output;
pub use print::{Fixed, Print};
pub use reject::reject;
pub use shared::{expect_end, has_more};
pub use words::{OneOf, Pos1};
