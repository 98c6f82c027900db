//! What an `impl` is about, and what a macro call in item position defines, read off the tokens.

use super::import::Path;
use super::mentions::Mentions;
use super::tokens::{Tokens, words};
use proc_macro2::{Delimiter, TokenStream, TokenTree};
use std::collections::BTreeSet;

/// The paths in the trait and the self type of `impl<…> Trait for Type where …`, given the tokens
/// after `impl`. No code can use the impl unless it also uses all of these.
pub fn subjects(header: &[TokenTree]) -> Vec<Path> {
    let tokens = Tokens(header.to_vec());
    let (mut start, mut depth, mut parameters) = (0, 0, Vec::new());
    while start < tokens.len() && (depth > 0 || (start == 0 && tokens.is_punct(0, '<'))) {
        depth += i32::from(tokens.is_punct(start, '<'));
        depth -= i32::from(tokens.is_punct(start, '>') && !tokens.follows(start, '-'));
        parameters.extend(words(tokens.0[start].clone().into()));
        start += 1;
    }
    let end = (start..tokens.len()).find(|&at| tokens.is_word(at, "where"));
    let mut paths = type_paths(
        header[start..end.unwrap_or(header.len())]
            .iter()
            .cloned()
            .collect(),
    );
    paths.retain(|path| !parameters.contains(&path[0]));
    paths
}

/// The paths in a type; none if a projection or a macro means that it may be another type.
pub fn type_paths(tokens: TokenStream) -> Vec<Path> {
    if words(tokens.clone()).iter().any(|word| word == "as") {
        return Vec::new();
    }
    let Mentions { paths, calls, .. } = Mentions::of(tokens);
    let in_macro = |path: &Path| calls.iter().any(|call| call.words.contains(&path[0]));
    paths
        .into_iter()
        .map(|(path, _)| path)
        .filter(|path| !in_macro(path))
        .collect()
}

/// The (matcher, transcriber) pairs in the body of a `macro_rules!`.
pub fn rules(body: TokenStream) -> Vec<[TokenStream; 2]> {
    let groups: Vec<_> = body
        .into_iter()
        .filter_map(|token| match token {
            TokenTree::Group(group) => Some(group.stream()),
            _ => None,
        })
        .collect();
    groups.as_chunks().0.to_vec()
}

/// What any rule of a macro could define.
#[derive(Default)]
pub struct Outline {
    pub names: BTreeSet<String>,
    pub impls: Vec<Vec<Path>>,
    /// The macro's variables that become names.
    variables: BTreeSet<String>,
    visited: BTreeSet<String>,
    arguments: Vec<String>,
}

/// The bodies of the `macro_rules!` with this name.
pub type Definitions<'a> = &'a dyn Fn(&str) -> Vec<TokenStream>;

impl Outline {
    /// `None` if the call may expand to more than impls and plainly named items.
    pub fn of(call: TokenStream, definitions: Definitions) -> Option<Outline> {
        let mut outline = Outline::default();
        outline.items(&Tokens::of(call), definitions)?;
        Some(outline)
    }

    fn items(&mut self, tokens: &Tokens, definitions: Definitions) -> Option<()> {
        let mut at = 0;
        while at < tokens.len() {
            if let Some((_, length)) = tokens.attribute(at) {
                at += length;
            } else if let Some(repeated) = tokens.group(at + 1).filter(|_| tokens.is_punct(at, '$'))
            {
                self.items(&Tokens::of(repeated.stream()), definitions)?;
                at += if tokens.is_punct(at + 2, ';') { 4 } else { 3 };
            } else if tokens.is_word(at, "pub") {
                at += 1 + usize::from(tokens.delimited(at + 1, Delimiter::Parenthesis).is_some());
            } else if tokens.is_word(at, "unsafe") || tokens.is_punct(at, ';') {
                at += 1;
            } else {
                let ends = |&end: &usize| {
                    tokens.is_punct(end, ';') || tokens.delimited(end, Delimiter::Brace).is_some()
                };
                let end = (at..tokens.len()).find(ends).unwrap_or(tokens.len() - 1);
                self.item(&Tokens(tokens.0[at..=end].to_vec()), definitions)?;
                at = end + 1;
            }
        }
        Some(())
    }

    fn item(&mut self, tokens: &Tokens, definitions: Definitions) -> Option<()> {
        let keyword = tokens.ident(0)?;
        if let Some(arguments) = tokens.macro_call(0) {
            self.arguments.extend(words(arguments.stream()));
            let bodies = Some(definitions(&keyword)).filter(|bodies| !bodies.is_empty())?;
            if self.visited.insert(keyword) {
                for [_, transcriber] in bodies.into_iter().flat_map(rules) {
                    self.items(&Tokens::of(transcriber), definitions)?;
                }
            }
            return Some(());
        }
        match &*keyword {
            "impl" => {
                let header = tokens.0.get(1..tokens.len() - 1)?;
                // An impl for a type that this call defines is needed only if that type is.
                let variable = |at| tokens.ident(at).filter(|_| tokens.follows(at, '$'));
                if !(0..tokens.len())
                    .filter_map(variable)
                    .any(|name| self.variables.contains(&name))
                {
                    self.impls.push(subjects(header));
                }
            }
            "struct" | "enum" | "type" | "fn" if tokens.is_punct(1, '$') => {
                self.variables.insert(tokens.ident(2)?);
                let fits =
                    |word: &&String| word.starts_with(char::is_uppercase) != (keyword == "fn");
                self.names
                    .extend(self.arguments.iter().filter(fits).cloned());
            }
            "struct" | "enum" | "type" | "fn" => _ = self.names.insert(tokens.ident(1)?),
            _ => return None,
        }
        Some(())
    }
}
