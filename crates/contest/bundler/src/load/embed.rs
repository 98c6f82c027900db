//! The macros that read files and Cargo's variables, which a judge does not have.

use super::Loader;
use crate::syntax::{Token, Tokens, macro_call_at, made, rewrite, split_at_commas};
use crate::tree::SOLUTION;
use proc_macro2::Literal;
use std::path::PathBuf;

pub const NAMES: [&str; 5] = ["include", "include_str", "include_bytes", "env", "option_env"];

/// The name and the arguments of the macro call that starts here, and how many tokens it takes.
fn standard_call(tokens: &[Token], at: usize) -> Option<(&Token, &[Token], usize)> {
    let mut name = at + usize::from(tokens.starts_global_path(at));
    if matches!(tokens.text(name), "std" | "core") && tokens.text(name + 1) == "::" {
        name += 2;
    }
    let arguments =
        macro_call_at(tokens, name).filter(|_| !matches!(tokens.before(at, 1), "::" | "$"))?;
    Some((&tokens[name], arguments.inner(), name + 3 - at))
}

impl Loader<'_, '_> {
    /// Writes in what `include!`, `include_str!` and `include_bytes!` read, and in a library what
    /// Cargo gives `env!`. A call that cannot be worked out is left for the compiler to explain.
    pub(super) fn embed(&mut self, tokens: &[Token]) -> Vec<Token> {
        rewrite(tokens, &mut |tokens: &[Token], at| {
            let (name, arguments, length) = standard_call(tokens, at)?;
            let literal = |value: Literal| made(&value.to_string(), &[]);
            let new = match &*name.text {
                "include" => {
                    let included = self.read(&self.included(name, arguments)?).ok()?;
                    made("(@)", &[&self.nested(|loader| Ok(loader.embed(&included))).ok()?])
                }
                "include_str" | "include_bytes" => {
                    let bytes = self.sources.bytes(&self.included(name, arguments)?).ok()?;
                    literal(match &*name.text {
                        "include_str" => Literal::string(str::from_utf8(&bytes).ok()?),
                        _ => Literal::byte_string(&bytes),
                    })
                }
                "env" | "option_env" => {
                    // A solution may look for Cargo's own variables to tell where it is running.
                    let variable = self.text_of(split_at_commas(arguments).next()?)?;
                    if self.krate == SOLUTION && !self.script.set_by_script.contains(&variable) {
                        return None;
                    }
                    let value = literal(Literal::string(self.variable(arguments)?));
                    match &*name.text {
                        "env" => value,
                        _ => made("::core::option::Option::Some(@)", &[&value]),
                    }
                }
                _ => return None,
            };
            Some((new, length))
        })
    }

    /// The file to read, if an `include!` starts here.
    pub(super) fn include_at(&self, tokens: &[Token], at: usize) -> Option<PathBuf> {
        let (name, path, _) =
            standard_call(tokens, at).filter(|call| &*call.0.text == "include")?;
        self.included(name, path)
    }

    /// The file that a call names. Its path starts from the folder of the file that it is in.
    fn included(&self, name: &Token, arguments: &[Token]) -> Option<PathBuf> {
        let folder = self.tree.files[name.origin?.file].path.parent()?;
        Some(folder.join(self.text_of(split_at_commas(arguments).next()?)?))
    }

    fn variable(&self, arguments: &[Token]) -> Option<&String> {
        self.script.variables.get(&self.text_of(split_at_commas(arguments).next()?)?)
    }

    fn text_of(&self, expression: &[Token]) -> Option<String> {
        let Some((name, arguments, _)) = standard_call(expression, 0) else {
            return expression.first()?.string();
        };
        match &*name.text {
            "concat" => split_at_commas(arguments).map(|part| self.text_of(part)).collect(),
            "env" => self.variable(arguments).cloned(),
            _ => None,
        }
    }
}
