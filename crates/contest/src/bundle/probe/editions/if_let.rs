//! Edition 2024 drops the temporaries of an `if let` before its `else`, and earlier ones after it.
//! Either meaning can be written so that it holds in every edition.

use crate::bundle::syntax::{Origin, Token, Tokens, made, rewrite};
use std::ops::Range;

/// The compiler's lint overlooks a guard that is used through `Deref`, as in `cell.borrow().get(k)`.
/// These are the standard library's ways to one.
const GUARDING: [&str; 11] = [
    "borrow",
    "borrow_mut",
    "try_borrow",
    "try_borrow_mut",
    "lock",
    "try_lock",
    "read",
    "try_read",
    "write",
    "try_write",
    "peek_mut",
];

/// Whether code may define a guard or hand one out, so that any call could give one.
pub fn has_guards(tokens: &[Token]) -> bool {
    tokens.anywhere(&mut |tokens, at| {
        let word = tokens.text(at);
        matches!(word, "Deref" | "Ref" | "RefMut") || word.ends_with("Guard")
    })
}

pub struct Rewriter<'a> {
    /// Whether the code was written for edition 2024.
    pub drops_early: bool,
    /// Where the lint saw a difference.
    pub flagged: &'a [Origin],
    pub any_call_may_guard: bool,
}

impl Rewriter<'_> {
    pub fn apply(&self, tokens: &[Token]) -> Vec<Token> {
        rewrite(tokens, &mut |tokens: &[Token], at| {
            let equals = (at..tokens.len())
                .take_while(|_| tokens.has_at(at, &["if", "let"]))
                .find(|&at| tokens.text(at) == "=")?;
            let body =
                block_after(tokens, equals + 2).filter(|body| tokens.text(body + 1) == "else")?;
            let part = |range: Range<usize>| self.apply(&tokens[range]);
            let (pattern, value) = (part(at + 2..equals), part(equals + 1..body));
            if !self.matters(&tokens[at], &value) {
                return None;
            }
            let then = part(body..body + 1);
            if self.drops_early {
                let code = "if let Some(__value) = { let __value = if let @ = @ { Some(@) } else { None }; __value } { __value }";
                return Some((made(code, &[&pattern, &value, &then]), body + 1 - at));
            }
            let end = end_of_else(tokens, body + 1)?;
            let new = made(
                "match @ { @ => @, _ => @ }",
                &[&value, &pattern, &then, &part(body + 2..end)],
            );
            let is_chained = tokens.before(at, 1) == "else";
            Some((
                if is_chained {
                    made("{ @ }", &[&new])
                } else {
                    new
                },
                end - at,
            ))
        })
    }

    fn matters(&self, start: &Token, value: &[Token]) -> bool {
        let line = |origin: &Origin| (origin.file, origin.line);
        let is_flagged = self
            .flagged
            .iter()
            .any(|place| Some(line(place)) == start.origin.as_ref().map(line));
        is_flagged
            || value.anywhere(&mut |tokens, at| {
                let is_used_on = matches!(tokens.text(at + 2), "." | "[" | "?")
                    || tokens.text(0) == "*"
                    || tokens.text(0) == "&";
                tokens.text(at + 1) == "("
                    && is_used_on
                    && (self.any_call_may_guard || GUARDING.contains(&tokens.text(at)))
            })
    }
}

/// The block that ends a condition.
fn block_after(tokens: &[Token], start: usize) -> Option<usize> {
    let goes_on = |at| matches!(tokens.text(at), "{" | "." | "?" | "=");
    (start..tokens.len()).find(|&at| tokens.text(at) == "{" && !goes_on(at + 1))
}

/// Where the chain that follows this `else` ends.
fn end_of_else(tokens: &[Token], at: usize) -> Option<usize> {
    let block = if tokens.text(at + 1) == "{" {
        return Some(at + 2);
    } else {
        block_after(tokens, at + 2)?
    };
    if tokens.text(block + 1) == "else" {
        end_of_else(tokens, block + 1)
    } else {
        Some(block + 1)
    }
}
