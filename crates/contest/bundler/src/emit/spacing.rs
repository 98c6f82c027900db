//! Minifying must keep the spaces in whatever a macro passes on to `stringify!`.

use crate::prune::Kept;
use crate::syntax::{Call, Definition, Gap, Name, Token, TokenKind, Tokens, replace};
use crate::tree::Tree;
use std::collections::HashSet;

/// The names of the macros that may make text of their arguments.
#[derive(Default)]
pub struct StringifyingMacros(HashSet<Name>);

impl StringifyingMacros {
    pub fn of(tree: &Tree, kept: &Kept) -> StringifyingMacros {
        let mut definitions = Vec::new();
        for id in kept.all_code(tree) {
            tree.items[id].tokens.each(&mut |tokens, at| {
                definitions.extend(
                    Definition::at(tokens, at).map(|it| (it.name().text.clone(), it.body.clone())),
                );
            });
        }
        let mut names = HashSet::from([Name::from("stringify")]);
        let quotes = |names: &HashSet<Name>, rules: &Token| {
            rules.inner().anywhere(&mut |tokens, at| {
                Call::at(tokens, at).is_some_and(|call| {
                    names.contains(call.name) && call.arguments.inner().says("$")
                })
            })
        };
        while let Some(at) = definitions.iter().position(|(_, rules)| quotes(&names, rules)) {
            names.insert(definitions.swap_remove(at).0);
        }
        StringifyingMacros(names)
    }

    pub fn keep_spaces(&self, code: Vec<Token>) -> Vec<Token> {
        if self.0.len() < 2 {
            return code;
        }
        replace(&code, &mut |tokens: &[Token], at| {
            let is_quoted =
                Call::with_arguments_at(tokens, at).is_some_and(|call| self.0.contains(call.name));
            is_quoted.then(|| (vec![spaced(&tokens[at])], 1))
        })
    }
}

fn spaced(token: &Token) -> Token {
    let fixed = |gap: &Gap| if *gap == Gap::None { Gap::None } else { Gap::Written(" ".into()) };
    let kind = match &token.kind {
        TokenKind::Group(inner, closing) => {
            TokenKind::Group(inner.iter().map(spaced).collect(), fixed(closing))
        }
        other => other.clone(),
    };
    Token { kind, gap: fixed(&token.gap), ..token.clone() }
}
