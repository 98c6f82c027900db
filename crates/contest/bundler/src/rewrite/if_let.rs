//! Rewrites `if let … else` so that it keeps its drop order in the bundle's edition.
//!
//! Edition 2024 drops the temporaries of an `if let` before its `else`, and earlier editions after
//! it. Either meaning can be written in a form that means the same in every edition.

use super::{Difference, Policy, Rewriter};
use crate::syntax::grammar::{PATTERN, SCRUTINEE, any, length};
use crate::syntax::{Origin, Token, Tokens, quote_tokens, replace};
use crate::tree::ItemId;

/// The meaning of 2024. Each `@` is filled in, in order: pattern, value, first branch. The original
/// `else` follows.
const DROPPING_EARLY: &str = "if let Some(__value) = { let __value = if let @ = @ { Some(@) } else { None }; __value } { __value }";
/// The meaning before 2024. Each `@` is filled in, in order: value, pattern, first branch, `else`
/// branch.
const DROPPING_LATE: &str = "match @ { @ => @, _ => @ }";

impl Rewriter<'_> {
    /// Rewrites each `if let … else` in an item's tokens that the compiler's lint has flagged, or
    /// whose value has a temporary lock or borrow. If the policy forbids that, the place is
    /// reported.
    pub(super) fn rewrite_if_lets(&mut self, item: ItemId, tokens: &[Token]) -> Vec<Token> {
        let drops_early = self.output.tree.edition_of(item) > self.target;
        replace(tokens, &mut |tokens: &[Token], at| {
            if !tokens.has_at(at, &["if", "let"]) {
                return None;
            }
            let follows_else = tokens.before(at, 1) == "else";
            let tokens = &tokens[at..];
            // The indices of the `=`, the first branch and the end. An `if let` with no `else` ends
            // right after that branch, and is the same in every edition.
            let equals = 2 + length(&tokens[2..], PATTERN).ok()?;
            let body = equals + 1 + length(tokens.get(equals + 1..)?, SCRUTINEE).ok()?;
            let end = length(tokens, any::<syn::ExprIf>).ok().filter(|&end| end > body + 1)?;
            let is_flagged = self.take_lint(item, tokens[0].origin);
            if !is_flagged && !self.drops.guards.has_temporary_guard(&tokens[equals + 1..body]) {
                return None;
            }
            if self.policy >= Policy::NoIfLet {
                let reason = "`if let` drops its temporaries before `else` only in edition 2024";
                self.report_difference(item, tokens[0].origin, reason);
                return None;
            }
            self.output.fallbacks.insert(Policy::NoIfLet);
            let parts = [2..equals, equals + 1..body, body..body + 1];
            let [pattern, value, then] =
                parts.map(|part| self.rewrite_if_lets(item, &tokens[part]));
            if drops_early {
                return Some((quote_tokens(DROPPING_EARLY, &[&pattern, &value, &then]), body + 1));
            }
            let otherwise = self.rewrite_if_lets(item, &tokens[body + 2..end]);
            let new = quote_tokens(DROPPING_LATE, &[&value, &pattern, &then, &otherwise]);
            Some((quote_tokens(if follows_else { "{ @ }" } else { "@" }, &[&new]), end))
        })
    }

    /// Removes the difference that the compiler's lint gave for the `if let` on this line, and
    /// returns whether there was one.
    fn take_lint(&mut self, item: ItemId, origin: Option<Origin>) -> bool {
        let line = |origin: Option<Origin>| origin.map(|origin| (origin.file, origin.line));
        let is_this_lint = |difference: &&Difference| {
            difference.item == item
                && line(difference.origin) == line(origin)
                && difference.reason.starts_with("`if let`")
        };
        let found = self.output.differences.iter().find(is_this_lint).cloned();
        found.is_some_and(|found| self.output.differences.remove(&found))
    }
}
