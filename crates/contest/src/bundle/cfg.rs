//! Deciding `cfg` conditions. Features are settled here; the platform is left to the judge.

use super::tokens::{Tokens, back};
use proc_macro2::{Delimiter, TokenStream};
use quote::quote;
use std::collections::BTreeSet;

pub enum Condition {
    Known(bool),
    Open(TokenStream),
}

impl Condition {
    pub fn of(predicate: &Tokens, features: &BTreeSet<String>) -> Condition {
        let name = predicate.ident(0).unwrap_or_default();
        if let Some(feature) = feature_at(predicate, 0) {
            return Condition::Known(features.contains(&feature));
        }
        let Some(group) = predicate.delimited(1, Delimiter::Parenthesis) else {
            return match &*name {
                "test" | "doc" | "doctest" | "docsrs" | "clippy" | "miri" => {
                    Condition::Known(false)
                }
                _ => Condition::Open(predicate.stream()),
            };
        };
        let parts = Tokens::of(group.stream()).split_at_commas();
        let (mut known, mut open) = (Vec::new(), Vec::new());
        for part in &parts {
            match Condition::of(part, features) {
                Condition::Known(value) => known.push(value),
                Condition::Open(tokens) => open.push(tokens),
            }
        }
        let operator = &predicate.0[0];
        match &*name {
            "not" if known.len() == 1 => Condition::Known(!known[0]),
            "all" if known.contains(&false) => Condition::Known(false),
            "any" if known.contains(&true) => Condition::Known(true),
            "all" | "any" if open.is_empty() => Condition::Known(name == "all"),
            _ => Condition::Open(quote!(#operator(#(#open),*))),
        }
    }

    /// A predicate that means the same without Cargo.
    pub fn predicate(self) -> TokenStream {
        match self {
            Condition::Known(true) => quote!(all()),
            Condition::Known(false) => quote!(any()),
            Condition::Open(tokens) => tokens,
        }
    }
}

/// The name, if `feature = "name"` starts here.
pub fn feature_at(tokens: &Tokens, at: usize) -> Option<String> {
    let value = tokens
        .0
        .get(at + 2)
        .filter(|_| tokens.is_word(at, "feature") && tokens.is_punct(at + 1, '='))?;
    Some(
        syn::parse_str::<syn::LitStr>(&value.to_string())
            .ok()?
            .value(),
    )
}

/// Whether the group at `at` holds a predicate: that of `cfg(…)`, `cfg!(…)` or `cfg_attr(…)`.
pub fn holds_predicate(tokens: &Tokens, at: usize) -> bool {
    let name = back(at, if tokens.follows(at, '!') { 2 } else { 1 });
    tokens.is_word(name, "cfg") || tokens.is_word(name, "cfg_attr")
}

/// Whether cleaned tokens start with attributes that switch them off.
pub fn is_off(item: TokenStream) -> bool {
    let (tokens, mut at) = (Tokens::of(item), 0);
    while let Some((attribute, length)) = tokens.attribute(at) {
        if attribute.stream().to_string() == quote!(cfg(any())).to_string() {
            return true;
        }
        at += length;
    }
    false
}
