//! Finds temporaries that are *guards*: values that hold a lock or a borrow, or that have a
//! destructor of the user's. The compiler's lints overlook a guard that is used through `Deref`, as
//! in `cell.borrow().len()`. So guards are recognised by the names of the functions that return
//! one.

use crate::prune::Kept;
use crate::syntax::{
    Call, Definition, Name, Rule, Token, Tokens, method_call_at, previous_segment, split_items,
    word_after,
};
use crate::tree::Tree;
use std::collections::HashSet;

/// The standard library's methods that return a guard.
const METHODS: &str = "borrow borrow_mut try_borrow try_borrow_mut lock try_lock read try_read write try_write peek_mut";
/// The standard library's names that show a type to be a guard.
const TYPES: &str = "Deref Ref RefMut PeekMut MutexGuard RwLockReadGuard RwLockWriteGuard";

/// The names by which a guard is recognised in one program.
pub struct Guards {
    /// The types that are guards or hold one, and the user's functions that return one.
    names: HashSet<Name>,
    /// The subset of `names` whose values have a destructor that the user wrote. A destructor that
    /// calls `flush` does not count, since it is taken only to flush a buffer.
    with_user_destructor: HashSet<Name>,
    /// The macros whose expansion leaves a guard as a temporary.
    macros: HashSet<Name>,
}

impl Guards {
    /// Collects the names from the kept code of the user's own crates.
    pub fn of(tree: &Tree, kept: &Kept) -> Guards {
        let mut names = HashSet::new();
        let mut user_destructors = HashSet::new();
        // Each type with its definition, and each function with its return type.
        let mut definitions = Vec::new();
        let mut macros = Vec::new();
        for id in kept.own_code(tree) {
            tree.items[id].tokens.visit_all(&mut |tokens, at| match tokens.text(at) {
                "Drop" => {
                    let name = word_after(tokens, at, &["Drop", "for"]).map(Name::from);
                    // In a library, the impl's members are separate items. In the solution or a
                    // macro, its body is among these tokens.
                    let members = tree.items[id].members.iter();
                    let members = members.map(|&member| &tree.items[member].tokens[..]);
                    let body =
                        tokens[at..].iter().find(|token| &*token.text == "{").map(Token::inner);
                    if !members.chain(body).any(|code| code.contains_text("flush")) {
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
                _ => {
                    if let Some(definition) = Definition::at(tokens, at) {
                        macros.push((definition.name().text.clone(), definition.body.clone()));
                    }
                }
            });
        }
        let with_user_destructor = with_dependents(user_destructors, definitions.clone());
        names.extend(TYPES.split(' ').map(Name::from));
        let mut guards = Guards {
            names: with_dependents(names, definitions),
            with_user_destructor,
            macros: HashSet::new(),
        };
        // Repeat to a fixpoint, since a macro may get its guard from another macro.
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
            self.is_guard_used_at(tokens, at)
                || Call::at(tokens, at).is_some_and(|call| self.macros.contains(call.name))
                || (tokens.text(at) != "{" && self.has_temporary_guard(tokens.inner(at)))
        })
    }

    /// Whether the name at `at` starts a call that returns a guard, which is then only borrowed or
    /// dereferenced, and so stays a temporary.
    fn is_guard_used_at(&self, tokens: &[Token], at: usize) -> bool {
        let is_standard = tokens.inner(at + 1).is_empty()
            && METHODS.split(' ').any(|name| name == tokens.text(at));
        let is_own = self.names.contains(tokens.text(at))
            || previous_segment(tokens, at).is_some_and(|owner| self.names.contains(owner));
        if tokens.text(at + 1) != "(" || !(is_standard || is_own) {
            return false;
        }
        // Skip the name, its arguments, and any calls that unwrap the guard.
        let mut end = at + 2;
        while let Some((name, length)) = method_call_at(tokens, end)
            && (name.starts_with("unwrap") || name.starts_with("expect"))
        {
            end += length;
        }
        matches!(tokens.text(end), "." | "[" | "?")
            || (0..at).any(|before| matches!(tokens.text(before), "*" | "&"))
    }

    /// Whether this expression names a type whose destructor the user wrote, or a function that
    /// returns one.
    pub fn mentions_user_destructor(&self, tokens: &[Token]) -> bool {
        tokens.anywhere(&mut |tokens, at| self.with_user_destructor.contains(tokens.text(at)))
    }
}

/// Adds the name of each definition that mentions one of these names, directly or through others.
fn with_dependents(
    mut names: HashSet<Name>,
    mut definitions: Vec<(Name, Vec<Token>)>,
) -> HashSet<Name> {
    while let Some(at) = definitions
        .iter()
        .position(|(_, value)| value.anywhere(&mut |tokens, at| names.contains(tokens.text(at))))
    {
        names.insert(definitions.swap_remove(at).0);
    }
    names
}
