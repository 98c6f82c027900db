//! Source code as tokens that remember where they came from and how they were laid out.
//!
//! A macro's body has no syntax tree, and every rule of bundling must hold there too, so the
//! bundler works on tokens throughout. Each pattern of several tokens, such as a macro call, has a
//! type or a function here, so that no other module needs to count tokens.
//!
//! Most functions take a slice of `tokens` and an index `at` into it. A pair of brackets with its
//! contents is one token, called a group.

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
pub use lex::{Spacing, lex, quote_tokens};
pub use macros::*;
pub use print::{Printed, Printer, Style};
pub use token::{
    File, FileId, Gap, Mark, Name, Origin, Token, TokenKind, Tokens, is_prefix_keyword, replace,
};
