//! Edition 2024 drops the temporaries of a block's last expression at the end of the block. Earlier
//! editions drop them at the end of the statement around it. The meaning of 2024 can be written so
//! that it holds in every edition.

use super::{Policy, Rewriter};
use crate::syntax::grammar::statement_length;
use crate::syntax::{Token, Tokens, is_prefix_keyword, is_value_of_let, made, replace};
use crate::tree::ItemId;

const REASON: &str =
    "a lock or a borrow in a block's last expression ends with the block only in edition 2024";

impl Rewriter<'_> {
    pub(super) fn rewrite_tails(&mut self, item: ItemId, tokens: &[Token]) -> Vec<Token> {
        let drops_early = self.output.tree.edition_of(item) > self.target;
        replace(tokens, &mut |tokens: &[Token], at| {
            let block = Some(tokens.inner(at)).filter(|_| is_operand(tokens, at))?;
            let (statements, tail) = block.split_at(tail_start(block));
            if !self.drops.guards.has_temporary_guard(tail) {
                return None;
            }
            if !drops_early || self.policy >= Policy::NoIfLet {
                // Releasing a lock earlier changes nothing, unless the program calls `try_lock` or
                // the like, or has a destructor of its own that could notice.
                if drops_early
                    || self.drops.tries_locks
                    || self.drops.guards.mentions_user_destructor(tail)
                {
                    self.report_difference(item, tail[0].origin, REASON);
                }
                return None;
            }
            self.output.fallbacks.insert(Policy::NoIfLet);
            let parts = [statements, tail].map(|part| self.rewrite_tails(item, part));
            Some((
                vec![
                    tokens[at].around(made("@ let __value = @; __value", &[&parts[0], &parts[1]])),
                ],
                1,
            ))
        })
    }
}

/// Whether a block is here, inside a larger expression. The body of a function, a loop, a branch or
/// a `let` drops its temporaries at its end in every edition.
fn is_operand(tokens: &[Token], at: usize) -> bool {
    let before = tokens.before(at, 1);
    tokens.text(at) == "{"
        && match before {
            "=" => !is_value_of_let(tokens, at),
            "else" | "=>" | "|" | "||" | ">" | ">>" | ";" | "?" | "!" | "(" | "[" | "{" => false,
            _ => {
                before == "unsafe"
                    || is_prefix_keyword(before)
                    || !before.starts_with(|c: char| c.is_alphanumeric() || "_'\"".contains(c))
            }
        }
}

fn tail_start(block: &[Token]) -> usize {
    let mut start = block.iter().rposition(|token| &*token.text == ";").map_or(0, |at| at + 1);
    while let Some(length) =
        statement_length(&block[start..]).filter(|it| (1..block.len() - start).contains(it))
    {
        start += length;
    }
    start
}
