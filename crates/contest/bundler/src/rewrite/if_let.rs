//! Edition 2024 drops the temporaries of an `if let` before its `else`, and earlier editions after
//! it. Either meaning can be written so that it holds in every edition.

use super::{Difference, Policy, Rewriter};
use crate::syntax::grammar::{PATTERN, SCRUTINEE, any, length};
use crate::syntax::{Origin, Token, Tokens, made, replace};
use crate::tree::ItemId;

const DROPPING_EARLY: &str = "if let Some(__value) = { let __value = if let @ = @ { Some(@) } else { None }; __value } { __value }";
const DROPPING_LATE: &str = "match @ { @ => @, _ => @ }";

impl Rewriter<'_> {
    pub(super) fn rewrite_if_lets(&mut self, item: ItemId, tokens: &[Token]) -> Vec<Token> {
        let drops_early = self.output.tree.edition_of(item) > self.target;
        replace(tokens, &mut |tokens: &[Token], at| {
            let before = tokens.before(at, 1);
            let tokens = Some(&tokens[at..]).filter(|it| it.has_at(0, &["if", "let"]))?;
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
                return Some((made(DROPPING_EARLY, &[&pattern, &value, &then]), body + 1));
            }
            let otherwise = self.rewrite_if_lets(item, &tokens[body + 2..end]);
            let new = made(DROPPING_LATE, &[&value, &pattern, &then, &otherwise]);
            Some((made(if before == "else" { "{ @ }" } else { "@" }, &[&new]), end))
        })
    }

    /// Whether the compiler's lint named this `if let`, which is then no longer to be reported.
    fn take_lint(&mut self, item: ItemId, origin: Option<Origin>) -> bool {
        let line = |origin: Option<Origin>| origin.map(|origin| (origin.file, origin.line));
        let is_it = |it: &Difference| {
            it.item == item && line(it.origin) == line(origin) && it.reason.starts_with("`if let`")
        };
        let found = self.output.differences.iter().find(|it| is_it(it)).cloned();
        found.is_some_and(|found| self.output.differences.remove(&found))
    }
}
