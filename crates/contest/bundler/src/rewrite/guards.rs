//! Temporaries that hold a lock or a borrow. The compiler's lints overlook one that is used through
//! `Deref`, as in `cell.borrow().len()`, so these are found by the names that give one.

use crate::prune::Kept;
use crate::syntax::{
    Name, Origin, Token, Tokens, is_value_of_let, leads_on, method_call_at, previous_segment,
    split_items, word_after,
};
use crate::tree::Tree;
use std::collections::HashSet;

/// The standard library's methods that give a guard.
const METHODS: &str = "borrow borrow_mut try_borrow try_borrow_mut lock try_lock read try_read write try_write peek_mut";
const TYPES: &str = "Deref Ref RefMut PeekMut MutexGuard RwLockReadGuard RwLockWriteGuard";

/// The types that are guards or hold one, and the user's functions that return one.
pub struct Guards(HashSet<Name>);

impl Guards {
    pub fn of(tree: &Tree, kept: &Kept) -> Guards {
        let mut names: HashSet<_> = TYPES.split(' ').map(Name::from).collect();
        let mut definitions = Vec::new();
        for id in kept.own_code(tree) {
            tree.items[id].tokens.each(&mut |tokens, at| match tokens.text(at) {
                "Drop" => names.extend(word_after(tokens, at, &["Drop", "for"]).map(Name::from)),
                "fn" | "struct" | "enum" | "type" if tokens.word(at + 1).is_some() => {
                    let mut value = split_items(&tokens[at..]).next().unwrap_or_default();
                    if tokens.text(at) == "fn" {
                        let arrow = value.iter().position(|token| &*token.text == "->");
                        value = arrow.map_or(&[], |arrow| &value[arrow..value.len() - 1]);
                    }
                    definitions.push((tokens[at + 1].text.clone(), value.to_vec()));
                }
                _ => {}
            });
        }
        while let Some(at) = definitions
            .iter()
            .position(|(_, value)| value.anywhere(&mut |it, at| names.contains(it.text(at))))
        {
            names.insert(definitions.swap_remove(at).0);
        }
        Guards(names)
    }

    /// Whether this expression, outside its inner blocks, makes a guard and then only looks through it.
    pub fn is_temporary_in(&self, tokens: &[Token]) -> bool {
        (0..tokens.len()).any(|at| {
            let is_standard = tokens.inner(at + 1).is_empty()
                && METHODS.split(' ').any(|name| name == tokens.text(at));
            let is_own = self.0.contains(tokens.text(at))
                || previous_segment(tokens, at).is_some_and(|owner| self.0.contains(owner));
            let mut end = at + ["name", "()"].len();
            while let Some((name, length)) = method_call_at(tokens, end)
                && (name.starts_with("unwrap") || name.starts_with("expect"))
            {
                end += length;
            }
            let is_borrowed = || (0..at).any(|at| matches!(tokens.text(at), "*" | "&"));
            let is_call = tokens.text(at + 1) == "(" && (is_standard || is_own);
            (is_call && (matches!(tokens.text(end), "." | "[" | "?") || is_borrowed()))
                || (tokens.text(at) != "{" && self.is_temporary_in(tokens.inner(at)))
        })
    }

    /// The blocks that are operands and end in such an expression. The body of a function, a loop, a
    /// branch or a `let` drops its temporaries at its end in every edition.
    pub fn in_last_expressions(&self, code: &[Token]) -> Vec<Option<Origin>> {
        let mut found = Vec::new();
        code.each(&mut |tokens, at| {
            let before = tokens.before(at, 1);
            let is_operand = match before {
                "=" => !is_value_of_let(tokens, at),
                "else" | "=>" | "|" | "||" | ">" | ">>" | ";" | "?" | "!" | "(" | "[" | "{" => {
                    false
                }
                _ => {
                    before == "unsafe"
                        || leads_on(before)
                        || !before.starts_with(|c: char| c.is_alphanumeric() || "_'\"".contains(c))
                }
            };
            let last = tokens.inner(at).rsplit(|token| &*token.text == ";").next();
            if let Some(last) = last
                .filter(|last| tokens.text(at) == "{" && is_operand && self.is_temporary_in(last))
            {
                found.push(last[0].origin);
            }
        });
        found
    }
}
