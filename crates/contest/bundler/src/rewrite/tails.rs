//! Rewrites a block's tail, which is its last expression, so that it keeps its drop order.
//!
//! Edition 2024 drops the temporaries of a tail at the end of the block. Earlier editions drop them
//! at the end of the statement around it. The meaning of 2024 can be written in a form that works
//! in every edition. The older meaning is not rewritten, and is reported if it could matter.

use super::{Policy, Rewriter};
use crate::syntax::grammar::statement_length;
use crate::syntax::{Token, Tokens, is_prefix_keyword, is_value_of_let, quote_tokens, replace};
use crate::tree::ItemId;

const REASON: &str =
    "a lock or a borrow in a block's last expression ends with the block only in edition 2024";

impl Rewriter<'_> {
    /// Rewrites or reports each tail in an item's tokens that has a temporary lock or borrow.
    pub(super) fn rewrite_tails(&mut self, item: ItemId, tokens: &[Token]) -> Vec<Token> {
        let drops_early = self.output.tree.edition_of(item) > self.target;
        replace(tokens, &mut |tokens: &[Token], at| {
            if !is_operand(tokens, at) {
                return None;
            }
            let block = tokens.inner(at);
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
            let statements = self.rewrite_tails(item, statements);
            let tail = self.rewrite_tails(item, tail);
            let contents = quote_tokens("@ let __value = @; __value", &[&statements, &tail]);
            Some((vec![tokens[at].around(contents)], 1))
        })
    }
}

/// Whether the token at `at` is a block inside a larger expression. Other blocks do not matter: the
/// body of a function, a loop, a branch or a `let` drops its temporaries at its end in every
/// edition.
fn is_operand(tokens: &[Token], at: usize) -> bool {
    if tokens.text(at) != "{" {
        return false;
    }
    match tokens.before(at, 1) {
        "=" => !is_value_of_let(tokens, at),
        "else" | "=>" | "|" | "||" | ">" | ">>" | ";" | "?" | "!" | "(" | "[" | "{" => false,
        "unsafe" => true,
        // Braces after a name or a literal are a body or a struct's fields, as in `while x {`.
        before => {
            is_prefix_keyword(before)
                || !before.starts_with(|c: char| c.is_alphanumeric() || "_'\"".contains(c))
        }
    }
}

/// The index at which the tail starts in a block's contents. That is after the last `;`, and after
/// any statements that need no `;`, such as loops.
fn tail_start(block: &[Token]) -> usize {
    let mut start = block.iter().rposition(|token| &*token.text == ";").map_or(0, |at| at + 1);
    while let Some(length) = statement_length(&block[start..])
        && (1..block.len() - start).contains(&length)
    {
        start += length;
    }
    start
}
