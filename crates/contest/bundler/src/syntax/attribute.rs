//! Recognises attributes in a slice of tokens, and the predicates of `cfg`, `cfg_attr` and `cfg!`.

use super::{Call, Token, Tokens};

/// `#[contents]` or `#![contents]`
#[derive(Clone, Copy)]
pub struct Attribute<'a> {
    pub tokens: &'a [Token],
}

impl<'a> Attribute<'a> {
    /// The attribute whose `#` is at this place.
    pub fn at(tokens: &'a [Token], at: usize) -> Option<Attribute<'a>> {
        let last = at + if tokens.text(at + 1) == "!" { 2 } else { 1 };
        let is_attribute = tokens.text(at) == "#" && tokens.text(last) == "[";
        is_attribute.then(|| Attribute { tokens: &tokens[at..=last] })
    }

    /// The attributes that the tokens start with.
    pub fn leading(mut tokens: &'a [Token]) -> impl Iterator<Item = Attribute<'a>> {
        std::iter::from_fn(move || {
            let attribute = Attribute::at(tokens, 0)?;
            tokens = &tokens[attribute.tokens.len()..];
            Some(attribute)
        })
    }

    /// The inner attributes that a body starts with, and the rest of it.
    pub fn split_inner(body: &'a [Token]) -> (Vec<Attribute<'a>>, &'a [Token]) {
        let inner: Vec<_> = Attribute::leading(body).take_while(|it| it.is_inner()).collect();
        let length: usize = inner.iter().map(|attribute| attribute.tokens.len()).sum();
        (inner, &body[length..])
    }

    /// Whether an outer attribute ends right before this place.
    pub fn ends_before(tokens: &[Token], at: usize) -> bool {
        tokens.before(at, 2) == "#"
    }

    pub fn is_inner(self) -> bool {
        self.tokens.len() == 3
    }

    /// The `#` or the `#!`.
    pub fn marks(self) -> &'a [Token] {
        &self.tokens[..self.tokens.len() - 1]
    }

    pub fn brackets(self) -> &'a Token {
        &self.tokens[self.tokens.len() - 1]
    }

    pub fn contents(self) -> &'a [Token] {
        self.brackets().inner()
    }

    pub fn name(self) -> &'a str {
        self.contents().text(0)
    }

    /// The attribute as `#[contents]`, without any `!`.
    pub fn as_outer(self) -> [Token; 2] {
        [self.tokens[0].clone(), self.brackets().clone()]
    }
}

/// The text in an attribute's contents of the form `name = "text"`.
pub fn attribute_value(contents: &[Token]) -> Option<String> {
    contents.get(2)?.string()
}

/// What is in the brackets of the `cfg(…)`, `cfg_attr(…)` or `cfg!(…)` whose word is at this place.
pub fn predicate_at(tokens: &[Token], at: usize) -> Option<&[Token]> {
    let arguments = match Call::at(tokens, at) {
        Some(call) => call.arguments.inner(),
        None => tokens.inner(at + 1),
    };
    matches!(tokens.text(at), "cfg" | "cfg_attr").then_some(arguments)
}

/// The `name` or the `name = value` that starts here, in a predicate.
pub fn option_at(predicate: &[Token], at: usize) -> Option<&[Token]> {
    predicate.get(at..at + if predicate.text(at + 1) == "=" { 3 } else { 1 })
}
