//! Reading a problem's input and writing its answers.
//!
//! There are two macros for reading. proconio's `input!` gives each token as a `&str`. The modules
//! `tokens`, `rows`, `matrix` and `moves` implement its `Readable` trait for this crate's types.
//!
//! This crate's `read!` accepts the same types, and parses the common ones straight from the bytes:
//!
//! 1. `syntax` defines the macro, which splits its arguments into single types.
//! 2. `shared` locks standard input for one `read!`, and wraps it in an `Input`.
//! 3. `read` chooses each type's parser: one in `integer`, `fast`, `lines` or `matrix`, or else
//!    proconio's `Readable`.
//! 4. `input` finds the tokens and lines in a reader's bytes.
//!
//! For writing, `output` has the buffer and `outln!`, `print` turns values into bytes, and `show`
//! falls back on `Display`. `reject` stops the program when its input is bad.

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
