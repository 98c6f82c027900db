//! The first pass over a source file: settles features, and drops what only people and linters read.

use super::cfg::{self, Condition};
use super::tokens::{Tokens, regroup};
use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::quote;
use std::collections::BTreeSet;

const NO_EFFECT: [&str; 11] = [
    "doc",
    "allow",
    "warn",
    "deny",
    "forbid",
    "expect",
    "must_use",
    "deprecated",
    "rustfmt",
    "clippy",
    "diagnostic",
];

pub fn clean(stream: TokenStream, features: &BTreeSet<String>) -> TokenStream {
    Cleaner { features }.level(stream, false).stream()
}

struct Cleaner<'a> {
    features: &'a BTreeSet<String>,
}

impl Cleaner<'_> {
    /// Inside a macro, a rule may match on any token, so only predicates change there.
    fn level(&self, stream: TokenStream, in_macro: bool) -> Tokens {
        let (tokens, mut out, mut at) = (Tokens::of(stream), Vec::new(), 0);
        while at < tokens.len() {
            if let Some((contents, length)) = tokens.attribute(at).filter(|_| !in_macro) {
                let marks = &tokens.0[at..at + length - 1];
                for kept in self.attribute(&contents) {
                    out.extend(quote!(#(#marks)* [#kept]));
                }
                at += length;
                continue;
            }
            out.push(match &tokens.0[at] {
                TokenTree::Group(group) if cfg::holds_predicate(&tokens, at) => {
                    regroup(group, self.features_in(group.stream()))
                }
                TokenTree::Group(group) => {
                    let in_macro = in_macro || tokens.is_macro_body(at);
                    let mut inner = self.level(group.stream(), in_macro);
                    if !in_macro
                        && group.delimiter() == Delimiter::Brace
                        && inner.follows(inner.len(), ',')
                    {
                        inner.0.pop();
                    }
                    regroup(group, inner.stream())
                }
                other => other.clone(),
            });
            at += 1;
        }
        Tokens(out)
    }

    /// The attributes that remain of this one.
    fn attribute(&self, contents: &Tokens) -> Vec<TokenStream> {
        let name = contents.ident(0).unwrap_or_default();
        let arguments = contents
            .group(1)
            .map(|group| Tokens::of(group.stream()).split_at_commas());
        match (&*name, arguments.as_deref()) {
            ("cfg", Some([predicate])) => match Condition::of(predicate, self.features) {
                Condition::Known(true) => Vec::new(),
                other => {
                    let predicate = other.predicate();
                    vec![quote!(cfg(#predicate))]
                }
            },
            ("cfg_attr", Some([predicate, attributes @ ..])) => {
                let kept = attributes
                    .iter()
                    .flat_map(|attribute| self.attribute(attribute));
                match Condition::of(predicate, self.features) {
                    Condition::Known(true) => kept.collect(),
                    Condition::Known(false) => Vec::new(),
                    Condition::Open(open) => {
                        kept.map(|kept| quote!(cfg_attr(#open, #kept))).collect()
                    }
                }
            }
            _ if NO_EFFECT.contains(&&*name) => Vec::new(),
            _ => vec![contents.stream()],
        }
    }

    /// Settles each `feature = "…"` of a predicate, and leaves the rest as it is.
    fn features_in(&self, predicate: TokenStream) -> TokenStream {
        let (tokens, mut out, mut at) = (Tokens::of(predicate), TokenStream::new(), 0);
        while at < tokens.len() {
            if let Some(feature) = cfg::feature_at(&tokens, at) {
                out.extend(Condition::Known(self.features.contains(&feature)).predicate());
                at += 2;
            } else if let Some(group) = tokens.group(at) {
                out.extend([regroup(group, self.features_in(group.stream()))]);
            } else {
                out.extend([tokens.0[at].clone()]);
            }
            at += 1;
        }
        out
    }
}
