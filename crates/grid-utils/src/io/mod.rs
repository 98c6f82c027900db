//! Reading a problem's input and writing its answers.

mod decode;
mod foreign;
mod input;
pub(crate) mod integer;
mod lines;
mod moves;
mod output;
mod print;
#[doc(hidden)]
pub(crate) mod read;
mod reject;
mod rows;
#[doc(hidden)]
pub(crate) mod shared;
#[doc(hidden)]
pub(crate) mod show;
mod syntax;
mod words;

pub use input::Input;
pub use integer::{Count, Int};
pub use lines::{Line, Picture};
pub use moves::Moves;
pub use output::Output;
pub use print::{Fixed, Print};
pub use reject::reject;
pub use rows::Matrix;
pub use shared::{expect_end, has_more};
pub use words::{OneOf, Pos1};

// The readers share these, which keeps a list of imports for each out of every bundle.
use crate::{require, Cell, Dir, Grid, Legend, Pos, Size};
use std::{fmt::Display, io::BufRead, marker::PhantomData, mem, str, str::FromStr};
use {foreign::words, input::*, integer::*, read::*, reject::unexpected, rows::area};
