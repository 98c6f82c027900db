//! Evaluates the macros that read files or Cargo's environment variables, since a judge has
//! neither.

use super::Loader;
use crate::syntax::{Call, Token, quote_tokens, replace, split_at_commas};
use crate::tree::SOLUTION;
use proc_macro2::Literal;
use std::path::PathBuf;

pub const EMBEDDING_MACROS: [&str; 5] =
    ["include", "include_str", "include_bytes", "env", "option_env"];

impl Loader<'_, '_> {
    /// Replaces each call of [`EMBEDDING_MACROS`] by its value. A call that cannot be evaluated is
    /// left as it is, for the compiler to evaluate or report.
    pub(super) fn embed(&mut self, tokens: &[Token]) -> Vec<Token> {
        replace(tokens, &mut |tokens: &[Token], at| {
            let (call, length) = Call::from_std_at(tokens, at)?;
            let arguments = call.arguments.inner();
            let literal = |value: Literal| quote_tokens(&value.to_string(), &[]);
            let new = match call.name {
                "include" => {
                    let included = self.read(&self.included_file(call)?).ok()?;
                    quote_tokens("(@)", &[&self.nested(|loader| Ok(loader.embed(&included))).ok()?])
                }
                "include_str" | "include_bytes" => {
                    let bytes = self.sources.bytes(&self.included_file(call)?).ok()?;
                    literal(match call.name {
                        "include_str" => Literal::string(str::from_utf8(&bytes).ok()?),
                        _ => Literal::byte_string(&bytes),
                    })
                }
                "env" | "option_env" => {
                    // In the solution, only the variables that its build script sets are replaced.
                    // It may test for Cargo's own variables to tell whether it is on the judge, so
                    // those stay unset.
                    let variable = self.evaluate_string(split_at_commas(arguments).next()?)?;
                    if self.krate == SOLUTION && !self.script.set_by_script.contains(&variable) {
                        return None;
                    }
                    let value = literal(Literal::string(self.env_value(arguments)?));
                    match call.name {
                        "env" => value,
                        _ => quote_tokens("::core::option::Option::Some(@)", &[&value]),
                    }
                }
                _ => return None,
            };
            Some((new, length))
        })
    }

    /// The file to read, if an `include!` starts here.
    pub(super) fn include_at(&self, tokens: &[Token], at: usize) -> Option<PathBuf> {
        let (call, _) = Call::from_std_at(tokens, at).filter(|(call, _)| call.name == "include")?;
        self.included_file(call)
    }

    /// The file that a call such as `include!` names. The path is relative to the folder of the
    /// file that contains the call.
    fn included_file(&self, Call { arguments, .. }: Call) -> Option<PathBuf> {
        let folder = self.tree.files[arguments.origin?.file].path.parent()?;
        Some(folder.join(self.evaluate_string(split_at_commas(arguments.inner()).next()?)?))
    }

    /// The value of the variable that the arguments of an `env!` name, if Cargo or the build script
    /// sets it.
    fn env_value(&self, arguments: &[Token]) -> Option<&String> {
        self.script.variables.get(&self.evaluate_string(split_at_commas(arguments).next()?)?)
    }

    /// The value of a string literal, or of a `concat!` or an `env!` that is built from such
    /// literals.
    fn evaluate_string(&self, expression: &[Token]) -> Option<String> {
        let Some((call, _)) = Call::from_std_at(expression, 0) else {
            return expression.first()?.string();
        };
        let arguments = call.arguments.inner();
        match call.name {
            "concat" => split_at_commas(arguments).map(|part| self.evaluate_string(part)).collect(),
            "env" => self.env_value(arguments).cloned(),
            _ => None,
        }
    }
}
