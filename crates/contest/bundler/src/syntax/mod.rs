//! Source code as tokens that remember where they came from and how they were laid out.
//!
//! A macro's body has no syntax tree, and every rule of bundling must hold there too, so the
//! bundler works on tokens throughout. Each shape that takes several tokens has a name here, so
//! that no other module counts them.

mod attribute;
pub mod grammar;
mod impls;
mod import;
mod item;
mod lex;
mod macros;
mod print;
mod token;

pub use attribute::*;
pub use impls::{ImplHeader, type_paths};
pub use import::{ExternCrate, GLOBAL, Leaf, Path};
pub use item::*;
pub use lex::{Spacing, lex, made};
pub use macros::*;
pub use print::{Printed, Printer, Style};
pub use token::{
    File, FileId, Gap, Mark, Name, Origin, Token, TokenKind, Tokens, is_prefix_keyword, replace,
};
