//! Detects the expansions in which two variables may share a name, so that only macro hygiene tells
//! them apart.
//!
//! Each token has a [`Mark`], which identifies the expansion that wrote it. The marks are lost when
//! code is printed, so two variables with one name and different marks would become one.

use crate::syntax::{Call, Header, Mark, Token, TokenKind, Tokens};
use std::collections::{BTreeSet, HashMap};

/// The marks with which a name occurs, and whether any occurrence may declare a variable or a
/// label.
#[derive(Default)]
struct NameUses {
    marks: BTreeSet<Mark>,
    may_be_bound: bool,
}

/// Whether writing this item out as plain text may merge two variables that the compiler keeps
/// apart.
pub fn needs_hygiene(item: &[Token]) -> bool {
    if matches!(Header::of(item).keyword(), "impl" | "trait" | "struct" | "type") {
        return false;
    }
    let mut names = HashMap::new();
    collect_names(item, "", false, &mut names);
    let is_keyword =
        |word: &str| !word.starts_with('\'') && syn::parse_str::<syn::Ident>(word).is_err();
    names.iter().any(|(word, name)| name.marks.len() > 1 && name.may_be_bound && !is_keyword(word))
}

/// Adds each word and label in the tokens to `names`, unless it is part of a path, a field or a
/// method. `bracket` is the opening bracket around the tokens. `in_macro` says whether they are
/// arguments of a non-standard macro, which may declare any of them as a variable.
fn collect_names<'a>(
    tokens: &'a [Token],
    bracket: &str,
    in_macro: bool,
    names: &mut HashMap<&'a str, NameUses>,
) {
    for (at, token) in tokens.iter().enumerate() {
        let is_in_path = matches!(tokens.before(at, 1), "." | "::" | "fn")
            || matches!(tokens.text(at + 1), "::" | "!");
        let label = matches!(token.kind, TokenKind::Lifetime).then_some(&*token.text);
        let word = if is_in_path { label } else { token.word().or(label) };
        for word in word.into_iter().chain(token.placeholders()) {
            let name = names.entry(word).or_default();
            name.marks.insert(token.mark);
            name.may_be_bound |= in_macro || may_bind(tokens, at, bracket);
        }
        let is_custom_macro =
            Call::with_arguments_at(tokens, at).is_some_and(|call| !call.is_standard());
        collect_names(token.inner(), &token.text, in_macro || is_custom_macro, names);
    }
}

/// Whether the word at `at` may declare a variable or a label. When in doubt, the answer is yes.
fn may_bind(tokens: &[Token], at: usize, bracket: &str) -> bool {
    let mut before = (1..).map(|count| tokens.before(at, count));
    let before = before.find(|text| !matches!(*text, "&" | "mut") && !text.starts_with('\''));
    match (before.unwrap_or_default(), tokens.text(at + 1)) {
        ("->" | "as" | "<", _) => false,
        // A variable is declared after a colon only in a struct's pattern, as in
        // `Point { x: name }`.
        (":", after) => bracket == "{" && matches!(after, "" | "," | "@"),
        (_, after) => {
            matches!(after, "" | "," | ";" | ":" | "=" | "=>" | "|" | "@" | "if" | "in" | "$")
        }
    }
}
