//! Protects the spaces in whatever a macro passes on to `stringify!`. They become part of a string,
//! so minifying must not remove them.

use crate::prune::Kept;
use crate::syntax::{Call, Definition, Gap, Name, Token, TokenKind, Tokens, replace};
use crate::tree::Tree;
use std::collections::HashSet;

/// The names of `stringify` itself, and of the macros that may pass their arguments on to it.
#[derive(Default)]
pub struct StringifyingMacros(HashSet<Name>);

impl StringifyingMacros {
    pub fn of(tree: &Tree, kept: &Kept) -> StringifyingMacros {
        let mut definitions = Vec::new();
        for id in kept.all_code(tree) {
            tree.items[id].tokens.visit_all(&mut |tokens, at| {
                if let Some(definition) = Definition::at(tokens, at) {
                    definitions.push((definition.name().text.clone(), definition.body.clone()));
                }
            });
        }
        let mut names = HashSet::from([Name::from("stringify")]);
        let stringifies = |names: &HashSet<Name>, rules: &Token| {
            rules.inner().anywhere(&mut |tokens, at| {
                Call::at(tokens, at).is_some_and(|call| {
                    names.contains(call.name) && call.arguments.inner().contains_text("$")
                })
            })
        };
        // Repeat to a fixpoint, since the arguments may pass through several macros.
        while let Some(at) = definitions.iter().position(|(_, rules)| stringifies(&names, rules)) {
            names.insert(definitions.swap_remove(at).0);
        }
        StringifyingMacros(names)
    }

    /// Makes the spaces in the arguments of these macros verbatim, so that minifying keeps them.
    pub fn keep_spaces(&self, code: Vec<Token>) -> Vec<Token> {
        // The printer takes care of `stringify!` itself.
        if self.0.len() < 2 {
            return code;
        }
        replace(&code, &mut |tokens: &[Token], at| {
            let is_stringified =
                Call::with_arguments_at(tokens, at).is_some_and(|call| self.0.contains(call.name));
            is_stringified.then(|| (vec![with_verbatim_spaces(&tokens[at])], 1))
        })
    }
}

/// Turns each gap before and inside this token into one verbatim space.
fn with_verbatim_spaces(token: &Token) -> Token {
    let fixed = |gap: &Gap| if *gap == Gap::None { Gap::None } else { Gap::Written(" ".into()) };
    let kind = match &token.kind {
        TokenKind::Group(inner, closing) => {
            TokenKind::Group(inner.iter().map(with_verbatim_spaces).collect(), fixed(closing))
        }
        other => other.clone(),
    };
    Token { kind, gap: fixed(&token.gap), ..token.clone() }
}
