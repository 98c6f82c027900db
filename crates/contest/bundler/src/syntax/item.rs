//! Finds where an item ends and parses its header, without building a syntax tree. The rest of the
//! file recognises other small patterns at an index `at` in a slice of tokens.

use super::grammar::{self, ParseFailure};
use super::{Attribute, Call, Definition, GLOBAL, Path, Token, Tokens};

/// The start of an item: its attributes, its visibility, qualifiers such as `unsafe`, and its
/// keyword.
pub struct Header<'a> {
    pub tokens: &'a [Token],
    /// Where the visibility is, or would be: after the attributes.
    pub visibility_at: usize,
    pub after_visibility: usize,
    /// Where `fn`, `struct` or the like is, or a macro call's path starts.
    pub keyword_at: usize,
}

impl<'a> Header<'a> {
    pub fn of(tokens: &'a [Token]) -> Header<'a> {
        let mut at = Attribute::leading(tokens).map(|attribute| attribute.tokens.len()).sum();
        let visibility_at = at;
        if tokens.text(at) == "pub" {
            at += 1 + usize::from(tokens.text(at + 1) == "(");
        }
        let after_visibility = at;
        let is_qualifier = |at| match (tokens.text(at), tokens.text(at + 1)) {
            ("const", next) => matches!(next, "fn" | "unsafe" | "async" | "extern"),
            ("unsafe" | "async", next) => next != "!",
            ("extern", next) => next != "crate",
            // An ABI, as in `extern "C"`.
            (text, _) => text.starts_with('"'),
        };
        while is_qualifier(at) {
            at += 1;
        }
        Header { tokens, visibility_at, after_visibility, keyword_at: at }
    }

    /// The item's keyword, such as `fn`. It is `{` for a block of foreign items, and `extern` for
    /// an `extern crate`.
    pub fn keyword(&self) -> &'a str {
        self.tokens.text(self.keyword_at)
    }

    /// The word after the keyword, or after `static mut` or `macro_rules!`. `_` is not a name.
    pub fn name(&self) -> Option<&'a Token> {
        let skip = matches!(self.tokens.text(self.keyword_at + 1), "mut" | "!");
        let name = self.tokens.get(self.keyword_at + 1 + usize::from(skip));
        name.filter(|name| name.word().is_some_and(|name| name != "_"))
    }

    pub fn visibility(&self) -> &'a [Token] {
        &self.tokens[self.visibility_at..self.after_visibility]
    }

    /// The `cfg` attributes.
    pub fn conditions(&self) -> Vec<Token> {
        let attributes = self.tokens[..self.visibility_at].chunks(2);
        let conditions = attributes.filter(|attribute| attribute.inner(1).text(0) == "cfg");
        conditions.flatten().cloned().collect()
    }

    /// The contents of each attribute with this name.
    pub fn attributes(&self, name: &str) -> impl Iterator<Item = &'a [Token]> {
        let contents = self.tokens[..self.visibility_at].iter().map(Token::inner);
        contents.filter(move |contents| contents.text(0) == name)
    }

    pub fn has(&self, attribute: &str) -> bool {
        self.attributes(attribute).next().is_some()
    }

    /// The path and the arguments, if the item is a macro call.
    pub fn call(&self) -> Option<(Path, &'a Token)> {
        let (path, end) = path_at(self.tokens, self.keyword_at)?;
        Some((path, Call::at(self.tokens, end - 1)?.arguments))
    }

    /// The definition, if the item is a `macro_rules!`.
    pub fn definition(&self) -> Option<Definition<'a>> {
        Definition::at(self.tokens, self.keyword_at)
    }

    /// What follows the name of a type, a trait or a function.
    pub fn after_name(&self) -> &'a [Token] {
        self.tokens.get(self.keyword_at + 2..).unwrap_or_default()
    }
}

/// The path that starts here, and where it ends.
pub(super) fn path_at(tokens: &[Token], mut at: usize) -> Option<(Path, usize)> {
    let mut path = Path::new();
    if tokens.text(at) == "::" {
        path.push(GLOBAL.into());
        at += 1;
    }
    loop {
        tokens.word(at)?;
        path.push(tokens[at].text.clone());
        if tokens.text(at + 1) != "::" || tokens.word(at + 2).is_none() {
            return Some((path, at + 1));
        }
        at += 2;
    }
}

/// How many angle brackets a token opens. The count is negative if it closes some.
fn angle_depth_change(token: &Token) -> i32 {
    match &*token.text {
        "<" | "<-" => 1,
        "<<" => 2,
        ">" | ">=" => -1,
        ">>" | ">>=" => -2,
        _ => 0,
    }
}

/// The index of the first token from `start` on that is outside angle brackets and passes the test.
pub(super) fn outside_angles(
    tokens: &[Token],
    start: usize,
    test: impl Fn(&str) -> bool,
) -> Option<usize> {
    let mut depth = 0;
    (start..tokens.len()).find(|&at| {
        let found = depth <= 0 && test(tokens.text(at));
        depth += angle_depth_change(&tokens[at]);
        found
    })
}

/// The items of a module, a trait or an impl. An inner attribute counts as one.
pub fn split_items(mut tokens: &[Token]) -> impl Iterator<Item = &[Token]> {
    std::iter::from_fn(move || {
        let start = Header::of(tokens).after_visibility;
        // Braces end an item unless syn finds it incomplete there. Syntax that syn refuses is left
        // for the compiler to report.
        let wants_more = |end| {
            end + 1 < tokens.len()
                && grammar::length(&tokens[start..=end], grammar::any::<syn::Item>)
                    == Err(ParseFailure::Incomplete)
        };
        let is_last =
            |&at: &usize| tokens.text(at) == ";" || (tokens.text(at) == "{" && !wants_more(at));
        let is_inner_attribute = tokens.has_at(0, &["#", "!"]);
        let last = if is_inner_attribute { Some(2) } else { (start..tokens.len()).find(is_last) };
        let length = last.map_or(tokens.len(), |last| tokens.len().min(last + 1));
        tokens.split_off(..length).filter(|item| !item.is_empty())
    })
}

/// The fields of a struct, or any other list of types.
pub fn split_fields(mut tokens: &[Token]) -> impl Iterator<Item = &[Token]> {
    std::iter::from_fn(move || {
        let end = outside_angles(tokens, 0, |text| text == ",").unwrap_or(tokens.len());
        let field = tokens.split_off(..end).filter(|field| !field.is_empty());
        tokens.split_off_first();
        field
    })
}

/// The tokens between `use` and `;`, in the declaration that `tokens` starts with.
pub fn use_tree(tokens: &[Token]) -> &[Token] {
    let item = split_items(tokens).next().unwrap_or_default();
    let end = item.len() - usize::from(item.before(item.len(), 1) == ";");
    item.get(1..end).unwrap_or_default()
}

/// The non-empty runs of tokens between commas.
pub fn split_at_commas(tokens: &[Token]) -> impl Iterator<Item = &[Token]> {
    let parts = tokens.split(|token| &*token.text == ",");
    parts.filter(|part| !part.is_empty())
}

/// Whether the braces at this place are a module's, even if a variable stands for its name.
pub fn is_module_body(tokens: &[Token], at: usize) -> bool {
    let keyword = tokens.before(at, if tokens.before(at, 2) == "$" { 3 } else { 2 });
    tokens.text(at) == "{" && keyword == "mod"
}

/// Whether the braces at this place hold foreign items, as after `extern "C"`.
pub fn is_foreign_body(tokens: &[Token], at: usize) -> bool {
    tokens.before(at, 1) == "extern" || tokens.before(at, 2) == "extern"
}

/// Whether the token at this place is all of the value in `let name = value;`.
pub fn is_value_of_let(tokens: &[Token], at: usize) -> bool {
    matches!(tokens.before(at, 3), "let" | "mut")
        && tokens.before(at, 1) == "="
        && tokens.text(at + 1) == ";"
}

/// The word that follows `texts` if they stand at this place, as `T` follows `Drop for`.
pub fn word_after<'a>(tokens: &'a [Token], at: usize, texts: &[&str]) -> Option<&'a str> {
    if tokens.has_at(at, texts) { tokens.word(at + texts.len()) } else { None }
}

/// What follows the `::` after the word at this place: a word, braces, or generic arguments.
pub fn next_segment(tokens: &[Token], at: usize) -> Option<&Token> {
    if tokens.text(at + 1) == "::" { tokens.get(at + 2) } else { None }
}

/// The word before the `::` that stands before this place.
pub fn previous_segment(tokens: &[Token], at: usize) -> Option<&str> {
    (tokens.before(at, 1) == "::").then(|| tokens.before(at, 2))
}

/// The name of the method whose call starts with the `.` at this place, and the call's length.
pub fn method_call_at(tokens: &[Token], at: usize) -> Option<(&str, usize)> {
    let name = word_after(tokens, at, &["."])?;
    (tokens.text(at + 2) == "(").then_some((name, 3))
}

/// Whether an impl starts here, as opposed to an `impl Trait` type.
pub fn starts_impl(tokens: &[Token], at: usize) -> bool {
    tokens.text(at) == "impl"
        && matches!(tokens.before(at, 1), "" | ";" | "{" | "[" | "unsafe" | "*")
        && tokens[at..].iter().any(|token| &*token.text == "{")
}

#[cfg(test)]
mod tests {
    use super::super::quote_tokens;
    use super::*;

    #[test]
    fn items_end_where_the_compiler_ends_them() {
        let code = "#![a] const X: u8 = if b { 1 } else { 2 }; fn f() -> A<{ 1 }> {} m!(); m! {}
            pub(crate) struct B<T>(T) where T: Fn() -> u8; #[c] unsafe extern \"C\" {} const fn g();";
        let tokens = quote_tokens(code, &[]);
        let keywords: Vec<_> =
            split_items(&tokens).map(|item| Header::of(item).keyword()).collect();
        assert_eq!(keywords, ["", "const", "fn", "m", "m", "struct", "{", "fn"]);
    }
}
