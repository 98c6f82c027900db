//! Small questions about token streams. Macro bodies have no syntax tree, so whatever must also
//! hold inside a macro is done on tokens.

use proc_macro2::{Delimiter, Group, Spacing, TokenStream, TokenTree};

/// One level of a token stream. Asking past either end finds nothing.
pub struct Tokens(pub Vec<TokenTree>);

impl Tokens {
    pub fn of(stream: TokenStream) -> Tokens {
        Tokens(stream.into_iter().collect())
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn ident(&self, at: usize) -> Option<String> {
        match self.0.get(at) {
            Some(TokenTree::Ident(ident)) => Some(ident.to_string()),
            _ => None,
        }
    }

    pub fn is_word(&self, at: usize, word: &str) -> bool {
        matches!(self.0.get(at), Some(TokenTree::Ident(ident)) if ident == word)
    }

    pub fn is_punct(&self, at: usize, symbol: char) -> bool {
        matches!(self.0.get(at), Some(TokenTree::Punct(punct)) if punct.as_char() == symbol)
    }

    /// Whether the token before `at` is this symbol.
    pub fn follows(&self, at: usize, symbol: char) -> bool {
        self.is_punct(back(at, 1), symbol)
    }

    pub fn group(&self, at: usize) -> Option<&Group> {
        match self.0.get(at) {
            Some(TokenTree::Group(group)) => Some(group),
            _ => None,
        }
    }

    pub fn delimited(&self, at: usize, delimiter: Delimiter) -> Option<&Group> {
        self.group(at)
            .filter(|group| group.delimiter() == delimiter)
    }

    /// Whether `::` starts here.
    pub fn is_separator(&self, at: usize) -> bool {
        matches!(self.0.get(at), Some(TokenTree::Punct(p)) if p.as_char() == ':' && p.spacing() == Spacing::Joint)
            && self.is_punct(at + 1, ':')
    }

    pub fn follows_separator(&self, at: usize) -> bool {
        self.is_separator(back(at, 2))
    }

    /// The `name` of a path `::name` that starts here, as opposed to the rest of a longer path.
    pub fn global_path(&self, at: usize) -> Option<String> {
        let name = self.ident(at + 2).filter(|_| self.is_separator(at))?;
        let before = back(at, 1);
        let after_segment = self.ident(before).is_some_and(|word| !is_keyword(&word));
        // `<T>::name` is a member, and `-> ::name::Type` is not.
        let goes_on = self.is_separator(at + 3) && !self.is_punct(at + 5, '<');
        (!after_segment && (goes_on || !self.follows(at, '>'))).then_some(name)
    }

    /// The arguments, if the word at `at` is the name in a macro call.
    pub fn macro_call(&self, at: usize) -> Option<&Group> {
        let named = self.is_punct(at + 1, '!') && !is_keyword(&self.ident(at)?);
        self.group(at + 2).filter(|_| named)
    }

    /// Whether the group at `at` is a macro's arguments or rules.
    pub fn is_macro_body(&self, at: usize) -> bool {
        self.macro_call(back(at, 2)).is_some() || self.is_word(back(at, 3), "macro_rules")
    }

    /// The contents, if an attribute starts here, and how many tokens it takes.
    pub fn attribute(&self, at: usize) -> Option<(Tokens, usize)> {
        let length = if self.is_punct(at + 1, '!') { 3 } else { 2 };
        let brackets = self.delimited(at + length - 1, Delimiter::Bracket);
        let brackets = brackets.filter(|_| self.is_punct(at, '#'))?;
        Some((Tokens::of(brackets.stream()), length))
    }

    /// The stretches between commas.
    pub fn split_at_commas(&self) -> Vec<Tokens> {
        let is_comma =
            |token: &TokenTree| matches!(token, TokenTree::Punct(p) if p.as_char() == ',');
        let parts = self.0.split(is_comma).filter(|part| !part.is_empty());
        parts.map(|part| Tokens(part.to_vec())).collect()
    }

    pub fn stream(&self) -> TokenStream {
        self.0.iter().cloned().collect()
    }
}

/// Keywords that can stand before an expression, pattern or type, and are never a path's segment.
fn is_keyword(word: &str) -> bool {
    const KEYWORDS: [&str; 18] = [
        "as", "box", "break", "const", "dyn", "else", "for", "if", "impl", "in", "let", "match",
        "move", "mut", "return", "use", "where", "while",
    ];
    KEYWORDS.contains(&word)
}

/// The same brackets around other contents.
pub fn regroup(group: &Group, contents: TokenStream) -> TokenTree {
    Group::new(group.delimiter(), contents).into()
}

/// Every identifier, at any depth.
pub fn words(stream: TokenStream) -> Vec<String> {
    let of = |token| match token {
        TokenTree::Ident(ident) => vec![ident.to_string()],
        TokenTree::Group(group) => words(group.stream()),
        _ => Vec::new(),
    };
    stream.into_iter().flat_map(of).collect()
}

/// Tokens for text that this tool wrote.
pub fn lex(text: &str) -> TokenStream {
    text.parse().expect("generated code has balanced brackets")
}

/// A name without its `r#`.
pub fn plain(name: &str) -> &str {
    name.trim_start_matches("r#")
}

/// The place `count` tokens before `at`; before the start, a place where nothing is found.
pub fn back(at: usize, count: usize) -> usize {
    at.checked_sub(count).unwrap_or(usize::MAX / 2)
}
