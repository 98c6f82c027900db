//! Reading a problem's input and writing its answers.
//!
//! `input!` needs only plain code on proconio's tokens. `tokens`, `rows`, `matrix` and `moves` each
//! read some of this crate's types.
//!
//! `read!` uses that code too, and adds a faster source of tokens:
//!
//! 1. `syntax` takes the macro's arguments apart, down to single types.
//! 2. `shared` locks standard input for one `read!`, and makes an `Input` of it.
//! 3. `read` chooses how a type is read: from tokens, or by `integer`, `fast` or `lines` from the bytes.
//! 4. `input` finds the tokens and lines in a reader's bytes.

mod fast;
mod input;
mod integer;
mod lines;
mod matrix;
mod moves;
#[doc(hidden)]
pub(crate) mod read;
mod reject;
mod rows;
#[doc(hidden)]
pub(crate) mod shared;
mod syntax;
mod tokens;

mod output;
mod print;
#[doc(hidden)]
pub(crate) mod show;

pub use input::Input;
pub use lines::{Line, Picture};
pub use matrix::Matrix;
pub use moves::Moves;
pub use output::Output;
pub use print::{Fixed, Print};
pub use reject::reject;
pub use shared::{expect_end, has_more};
pub use tokens::{Count, Int, OneOf, Pos1};
