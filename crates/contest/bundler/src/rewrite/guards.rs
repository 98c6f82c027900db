//! Temporaries that hold a lock or a borrow. The compiler's lints overlook one that is used through
//! `Deref`, as in `cell.borrow().len()`, so these are found by the names that give one.

use crate::prune::Kept;
use crate::syntax::{
    Call, Definition, Name, Rule, Token, Tokens, method_call_at, previous_segment, split_items,
    word_after,
};
use crate::tree::Tree;
use std::collections::HashSet;

/// The standard library's methods that give a guard.
const METHODS: &str = "borrow borrow_mut try_borrow try_borrow_mut lock try_lock read try_read write try_write peek_mut";
const TYPES: &str = "Deref Ref RefMut PeekMut MutexGuard RwLockReadGuard RwLockWriteGuard";

pub struct Guards {
    /// The types that are guards or hold one, and the user's functions that return one.
    names: HashSet<Name>,
    /// The names among those that lead to a destructor of the user's, unless that only flushes a
    /// buffer.
    with_user_destructor: HashSet<Name>,
    /// The macros whose expansion leaves a guard as a temporary.
    macros: HashSet<Name>,
}

impl Guards {
    pub fn of(tree: &Tree, kept: &Kept) -> Guards {
        let (mut names, mut definitions, mut macros) = (HashSet::new(), Vec::new(), Vec::new());
        let mut user_destructors = HashSet::new();
        for id in kept.own_code(tree) {
            tree.items[id].tokens.each(&mut |tokens, at| match tokens.text(at) {
                "Drop" => {
                    let name = word_after(tokens, at, &["Drop", "for"]).map(Name::from);
                    let members =
                        tree.items[id].members.iter().map(|&it| &tree.items[it].tokens[..]);
                    let body =
                        tokens[at..].iter().find(|token| &*token.text == "{").map(Token::inner);
                    if !members.chain(body).any(|code| code.says("flush")) {
                        user_destructors.extend(name.clone());
                    }
                    names.extend(name);
                }
                "fn" | "struct" | "enum" | "type" if tokens.word(at + 1).is_some() => {
                    let mut value = split_items(&tokens[at..]).next().unwrap_or_default();
                    if tokens.text(at) == "fn" {
                        let arrow = value.iter().position(|token| &*token.text == "->");
                        value = arrow.map_or(&[], |arrow| &value[arrow..value.len() - 1]);
                    }
                    definitions.push((tokens[at + 1].text.clone(), value.to_vec()));
                }
                _ => macros.extend(
                    Definition::at(tokens, at).map(|it| (it.name().text.clone(), it.body.clone())),
                ),
            });
        }
        let with_user_destructor = with_dependents(user_destructors, definitions.clone());
        names.extend(TYPES.split(' ').map(Name::from));
        let mut guards = Guards {
            names: with_dependents(names, definitions),
            with_user_destructor,
            macros: HashSet::new(),
        };
        while let Some(at) = macros.iter().position(|(_, rules)| {
            Rule::all(rules.inner()).any(|rule| guards.has_temporary_guard(rule.body()))
        }) {
            guards.macros.insert(macros.swap_remove(at).0);
        }
        guards
    }

    /// Whether this expression, outside its inner blocks, makes a guard and uses only what it
    /// guards, as `cell.borrow().len()` does.
    pub fn has_temporary_guard(&self, tokens: &[Token]) -> bool {
        (0..tokens.len()).any(|at| {
            let is_standard = tokens.inner(at + 1).is_empty()
                && METHODS.split(' ').any(|name| name == tokens.text(at));
            let is_own = self.names.contains(tokens.text(at))
                || previous_segment(tokens, at).is_some_and(|owner| self.names.contains(owner));
            let mut end = at + ["name", "()"].len();
            while let Some((name, length)) = method_call_at(tokens, end)
                && (name.starts_with("unwrap") || name.starts_with("expect"))
            {
                end += length;
            }
            let is_borrowed = || (0..at).any(|at| matches!(tokens.text(at), "*" | "&"));
            let is_call = tokens.text(at + 1) == "(" && (is_standard || is_own);
            (is_call && (matches!(tokens.text(end), "." | "[" | "?") || is_borrowed()))
                || Call::at(tokens, at).is_some_and(|call| self.macros.contains(call.name))
                || (tokens.text(at) != "{" && self.has_temporary_guard(tokens.inner(at)))
        })
    }

    /// Whether this expression names a type whose destructor the user wrote, or a function that
    /// returns one.
    pub fn mentions_user_destructor(&self, tokens: &[Token]) -> bool {
        tokens.anywhere(&mut |tokens, at| self.with_user_destructor.contains(tokens.text(at)))
    }
}

/// Adds the name of each definition that mentions one of these names.
fn with_dependents(
    mut names: HashSet<Name>,
    mut definitions: Vec<(Name, Vec<Token>)>,
) -> HashSet<Name> {
    while let Some(at) = definitions
        .iter()
        .position(|(_, value)| value.anywhere(&mut |it, at| names.contains(it.text(at))))
    {
        names.insert(definitions.swap_remove(at).0);
    }
    names
}
