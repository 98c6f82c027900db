//! The [`Token`] type, the [`Tokens`] trait for looking into a slice of them, and [`replace`] for
//! rewriting one. A pair of brackets with its contents is one token, called a group.

use la_arena::Idx;
use std::{path::PathBuf, rc::Rc};

pub type FileId = Idx<File>;
pub type Name = Rc<str>;

#[derive(Clone)]
pub struct File {
    pub path: PathBuf,
    /// The file's name as messages show it.
    pub name: String,
}

/// A place in a user's file. Lines and columns count from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Origin {
    pub file: FileId,
    pub line: u32,
    pub column: u32,
}

/// Identifies the macro expansion that wrote a token, for hygiene. Two variables with the same name
/// but different marks are different variables.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Mark(pub u32);

/// The white space before a token.
#[derive(Clone, Default, PartialEq)]
pub enum Gap {
    #[default]
    None,
    Space,
    /// A new line, indented this much more than the line of the enclosing bracket.
    Line(i32),
    /// White space and comments that are printed verbatim, even in a minified bundle.
    Written(Rc<str>),
}

#[derive(Clone)]
pub struct Token {
    pub kind: TokenKind,
    /// For a group, its opening bracket; for a macro's fragment, a specifier such as `$expr`.
    pub text: Name,
    pub gap: Gap,
    /// Where the token is in the source, or `None` if the bundler generated it.
    pub origin: Option<Origin>,
    pub mark: Mark,
}

#[derive(Clone)]
pub enum TokenKind {
    /// An identifier, a keyword or `$crate`.
    Word,
    Lifetime,
    Literal,
    /// A whole operator, such as `::` or `>>=`.
    Symbol,
    /// The contents, and the gap before the closing bracket.
    Group(Rc<[Token]>, Gap),
}

impl Token {
    /// The identifier, without any `r#`.
    pub fn word(&self) -> Option<&str> {
        matches!(self.kind, TokenKind::Word)
            .then(|| self.text.strip_prefix("r#").unwrap_or(&self.text))
    }

    /// The contents of a group; for any other token, nothing.
    pub fn inner(&self) -> &[Token] {
        match &self.kind {
            TokenKind::Group(inner, _) => inner,
            _ => &[],
        }
    }

    pub fn is_group(&self) -> bool {
        matches!(self.kind, TokenKind::Group(..))
    }

    /// Whether this is what a macro's variable matched, such as an `$expr`. Other macros can only
    /// take that whole.
    pub fn is_fragment(&self) -> bool {
        self.is_group() && self.text.starts_with('$')
    }

    /// The same brackets around other contents.
    pub fn around(&self, inner: impl Into<Rc<[Token]>>) -> Token {
        let closing = match &self.kind {
            TokenKind::Group(_, closing) => closing.clone(),
            _ => Gap::None,
        };
        Token { kind: TokenKind::Group(inner.into(), closing), ..self.clone() }
    }

    /// The same token with another gap before it.
    pub fn after(self, gap: Gap) -> Token {
        Token { gap, ..self }
    }

    /// The same token, with the mark of the expansion that writes it hashed into its own mark.
    pub fn marked(self, by: Mark) -> Token {
        let mark = Mark(self.mark.0.wrapping_mul(1 << 16 | 1).wrapping_add(by.0));
        Token { mark, ..self }
    }

    /// A token that prints as nothing but this one's gap.
    pub fn gap_only(&self) -> Token {
        Token { kind: TokenKind::Symbol, text: "".into(), origin: None, ..self.clone() }
    }

    /// Whether the token has a verbatim gap with a line break in it.
    pub fn breaks_line(&self) -> bool {
        matches!(&self.gap, Gap::Written(gap) if gap.contains('\n'))
    }

    /// The names that this may capture, if it is a format string such as `"{limit:width$}"`.
    pub fn placeholders(&self) -> impl Iterator<Item = &str> {
        let text = if matches!(self.kind, TokenKind::Literal) { &self.text } else { "" };
        let inside = text.split('{').skip(1).filter_map(|rest| Some(rest.split_once('}')?.0));
        let words = inside.flat_map(|spec| spec.split(|c: char| !c.is_alphanumeric() && c != '_'));
        let names = words.map(|word| word.trim_start_matches(|c: char| c.is_ascii_digit()));
        names.filter(|name| !name.is_empty())
    }

    /// The value of a string literal.
    pub fn string(&self) -> Option<String> {
        if !matches!(self.kind, TokenKind::Literal) {
            return None;
        }
        match syn::Lit::new(self.text.parse().ok()?) {
            syn::Lit::Str(text) => Some(text.value()),
            _ => None,
        }
    }
}

/// Lookups in a slice of tokens. An index past either end gives an empty result, and never panics.
pub trait Tokens {
    /// The text of the token at `at`. For a group, that is its opening bracket.
    fn text(&self, at: usize) -> &str;
    /// The text of the token that is `count` places before `at`.
    fn before(&self, at: usize, count: usize) -> &str;
    /// The identifier or keyword at `at`, without any `r#`.
    fn word(&self, at: usize) -> Option<&str>;
    /// The contents of the group at `at`.
    fn inner(&self, at: usize) -> &[Token];
    /// Whether the tokens from `at` on start with these texts.
    fn has_at(&self, at: usize, texts: &[&str]) -> bool;
    /// Whether any token passes the test, at any depth. The test gets a slice and an index into it.
    fn anywhere(&self, test: &mut dyn FnMut(&[Token], usize) -> bool) -> bool;
    /// Whether any token has this text, at any depth.
    fn contains_text(&self, text: &str) -> bool;
    /// Visits every token, at any depth. The visitor gets a slice and an index into it.
    fn visit_all(&self, visit: &mut dyn FnMut(&[Token], usize));
    /// Whether a path such as `::std::mem` starts here, as opposed to the rest of a longer path.
    fn starts_global_path(&self, at: usize) -> bool;
}

impl Tokens for [Token] {
    fn text(&self, at: usize) -> &str {
        self.get(at).map_or("", |token| &token.text)
    }

    fn before(&self, at: usize, count: usize) -> &str {
        at.checked_sub(count).map_or("", |at| self.text(at))
    }

    fn word(&self, at: usize) -> Option<&str> {
        self.get(at)?.word()
    }

    fn inner(&self, at: usize) -> &[Token] {
        self.get(at).map_or(&[], Token::inner)
    }

    fn has_at(&self, at: usize, texts: &[&str]) -> bool {
        (at..).zip(texts).all(|(at, text)| self.text(at) == *text)
    }

    fn anywhere(&self, test: &mut dyn FnMut(&[Token], usize) -> bool) -> bool {
        (0..self.len()).any(|at| test(self, at) || self[at].inner().anywhere(test))
    }

    fn contains_text(&self, text: &str) -> bool {
        self.iter().any(|token| &*token.text == text || token.inner().contains_text(text))
    }

    fn visit_all(&self, visit: &mut dyn FnMut(&[Token], usize)) {
        for at in 0..self.len() {
            visit(self, at);
            self[at].inner().visit_all(visit);
        }
    }

    fn starts_global_path(&self, at: usize) -> bool {
        if self.text(at) != "::" || self.word(at + 1).is_none() {
            return false;
        }
        let previous = self.before(at, 1);
        let after_segment = at > 0 && self.word(at - 1).is_some() && !is_prefix_keyword(previous);
        // `<T>::name` is a member, and `impl<T> ::name::Trait` is not.
        let has_more_segments = self.text(at + 2) == "::" && self.text(at + 3) != "<";
        !after_segment && (has_more_segments || !matches!(previous, ">" | ">>"))
    }
}

/// Whether this is a keyword that can stand before an expression, a pattern or a type.
pub fn is_prefix_keyword(word: &str) -> bool {
    const KEYWORDS: [&str; 18] = [
        "as", "break", "const", "dyn", "else", "for", "if", "impl", "in", "let", "match", "move",
        "mut", "pub", "return", "use", "where", "while",
    ];
    KEYWORDS.contains(&word)
}

/// Copies tokens, replacing some, at any depth. `change` is called with a slice and an index into
/// it. It may return new tokens and the number of old ones that they replace. The new tokens are
/// not searched again. The first of them takes the gap of the first old token, and also its origin
/// if it has none.
pub fn replace<F>(tokens: &[Token], change: &mut F) -> Vec<Token>
where
    F: FnMut(&[Token], usize) -> Option<(Vec<Token>, usize)> + ?Sized,
{
    let mut out = Vec::with_capacity(tokens.len());
    let mut at = 0;
    let mut carried_gap = None;
    while let Some(token) = tokens.get(at) {
        let start = out.len();
        let length = match change(tokens, at) {
            Some((new, length)) => {
                out.extend(new);
                length
            }
            None if token.is_group() => {
                out.push(token.around(replace(token.inner(), change)));
                1
            }
            None => {
                out.push(token.clone());
                1
            }
        };
        // The gap before a deleted token is carried to the next token, so that lines stay in place.
        let gap = match (carried_gap.take(), &token.gap) {
            (Some(Gap::Written(first)), Gap::Written(second)) => {
                Gap::Written(format!("{first}{second}").into())
            }
            (Some(first), Gap::None | Gap::Space) => first,
            _ => token.gap.clone(),
        };
        match out.get_mut(start) {
            Some(first) => {
                first.gap = gap;
                first.origin = first.origin.or(token.origin);
            }
            None => carried_gap = Some(gap),
        }
        at += length;
    }
    out
}
