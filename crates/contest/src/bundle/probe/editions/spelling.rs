//! Two words whose meaning changed, and which have a spelling for the old one: `gen` is a keyword
//! in edition 2024, and since 2021 a macro's `$x:pat` takes `A | B` whole.

use crate::bundle::prune::Kept;
use crate::bundle::syntax::{Token, Tokens, is_standard_macro, macro_call_at, made, rewrite};
use crate::bundle::tree::Tree;
use cargo_metadata::Edition::{self, E2021, E2024};

/// Writes `r#gen` and `pat_param` where the bundle's edition needs them.
pub struct Respelling {
    target: Edition,
    /// Whether some macro's rule looks for the bare word, so that its arguments must keep it.
    is_matched: bool,
}

impl Respelling {
    pub fn new(tree: &Tree, kept: &Kept, target: Edition) -> Respelling {
        let mut items = kept.all_code(tree);
        let has_it = |tokens: &[Token], at| tokens.text(at) == "gen" && tokens.before(at, 1) != "$";
        let is_matched = target >= E2024
            && items.any(|id| {
                tree.items[id].tokens.anywhere(&mut |tokens, at| {
                    let rules = if tokens.text(at) == "macro_rules" {
                        tokens.inner(at + 3)
                    } else {
                        &[]
                    };
                    rules
                        .iter()
                        .step_by(4)
                        .any(|matcher| matcher.inner().anywhere(&mut { has_it }))
                })
            });
        Respelling { target, is_matched }
    }

    pub fn apply(&self, mut tokens: Vec<Token>, written: Edition) -> Vec<Token> {
        if written < E2021 && self.target >= E2021 {
            tokens = rewrite(&tokens, &mut |tokens: &[Token], at| {
                let is_fragment = tokens.before(at, 3) == "$" && tokens.before(at, 1) == ":";
                (is_fragment && tokens.text(at) == "pat").then(|| (made("pat_param", &[]), 1))
            });
        }
        if written >= E2024 || self.target < E2024 {
            return tokens;
        }
        rewrite(&tokens, &mut |tokens: &[Token], at| {
            let is_arguments = at >= 2 && macro_call_at(tokens, at - 2).is_some();
            let is_matcher = tokens[at].is_group()
                && tokens.text(at + 1) == "=>"
                && tokens.get(at + 2).is_some_and(Token::is_group);
            let is_literal = match tokens.before(at, 2) {
                "stringify" => is_arguments,
                name => {
                    self.is_matched && (is_matcher || (is_arguments && !is_standard_macro(name)))
                }
            };
            match tokens.text(at) {
                _ if is_literal => Some((vec![tokens[at].clone()], 1)),
                "gen" if tokens.before(at, 1) != "$" => Some((made("r#gen", &[]), 1)),
                _ => None,
            }
        })
    }
}
