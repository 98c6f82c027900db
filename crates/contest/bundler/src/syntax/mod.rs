//! Source code as tokens that remember where they came from and how they were laid out.
//!
//! A macro's body has no syntax tree, and every rule of bundling must hold there too, so the
//! bundler works on tokens throughout.

pub mod grammar;
mod impls;
mod import;
mod item;
mod lex;
mod print;
mod token;

pub use impls::{ImplHeader, type_paths};
pub use import::{GLOBAL, Leaf, Path};
pub use item::*;
pub use lex::{Spacing, lex, made};
pub use print::{Printed, Printer, Style};
pub use token::{
    File, FileId, Gap, Mark, Name, Origin, Token, TokenKind, Tokens, leads_on, rewrite,
};
