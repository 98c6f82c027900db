//! Turns text into tokens. `proc_macro2` does the lexing, and this file adds each token's origin in
//! the source and its `Gap`, which is the white space before it.

use super::{Gap, Mark, Origin, Token, TokenKind, Tokens, replace};
use proc_macro2::{Delimiter, LexError, LineColumn, TokenStream, TokenTree};

/// The operators of more than one character, which a macro sees as one token.
pub(super) const OPERATORS: [&str; 25] = [
    "::", "->", "=>", "==", "!=", "<=", ">=", "&&", "||", "+=", "-=", "*=", "/=", "%=", "^=", "&=",
    "|=", "<<", ">>", "<-", "..", "...", "..=", "<<=", ">>=",
];

/// What becomes of white space and comments.
#[derive(Clone, Copy, PartialEq)]
pub enum Spacing {
    /// White space and comments are kept. The last token is an empty one, which carries whatever
    /// ends the text.
    Verbatim,
    /// Only line breaks and indentation are kept. A doc comment becomes its attribute.
    Tidy,
}

/// Splits a text into tokens. `locate` gives the origin for a line and a column of the text.
pub fn lex(
    text: &str,
    spacing: Spacing,
    locate: &dyn Fn(u32, u32) -> Option<Origin>,
) -> Result<Vec<Token>, LexError> {
    let mut lexer = Lexer {
        text,
        lines: text.split('\n').map(|line| (line, line.is_ascii())).collect(),
        spacing,
        locate,
        last_end: 0,
        indent: 0,
    };
    let mut tokens = lexer.lex_stream(text.parse()?);
    if spacing == Spacing::Verbatim {
        tokens.push(Token {
            kind: TokenKind::Symbol,
            text: "".into(),
            gap: lexer.gap(text.len(), 0),
            origin: None,
            mark: Mark::default(),
        });
    }
    Ok(tokens)
}

/// Tokens for code that the bundler writes. Each `@` in it stands for the next of `parts`.
pub fn quote_tokens(code: &str, parts: &[&[Token]]) -> Vec<Token> {
    let tokens = lex(code, Spacing::Tidy, &|_, _| None).expect("the bundler's own code is valid");
    let mut parts = parts.iter();
    replace(&tokens, &mut |tokens: &[Token], at| {
        if tokens.text(at) != "@" {
            return None;
        }
        Some((parts.next()?.to_vec(), 1))
    })
}

struct Lexer<'a> {
    text: &'a str,
    /// The text's lines, each with whether it is ASCII.
    lines: Vec<(&'a str, bool)>,
    spacing: Spacing,
    locate: &'a dyn Fn(u32, u32) -> Option<Origin>,
    /// The byte at which the last token ended.
    last_end: usize,
    /// The indentation of the current line.
    indent: i32,
}

impl Lexer<'_> {
    /// Converts the tokens of the whole text, or those inside one pair of brackets.
    fn lex_stream(&mut self, stream: TokenStream) -> Vec<Token> {
        let mut tokens = Vec::<Token>::new();
        let base = self.indent;
        for tree in stream {
            let start = tree.span().start();
            let range = self.byte(start)..self.byte(tree.span().end());
            let written = self.text.get(range.clone()).unwrap_or_default();
            // A doc comment arrives as the tokens of an attribute. If they are skipped, the comment
            // becomes part of the next token's gap.
            let is_comment = written.starts_with("//") || written.starts_with("/*");
            if is_comment && self.spacing == Spacing::Verbatim {
                continue;
            }
            let gap = self.gap(range.start, base);
            let touches_previous = range.start == self.last_end;
            let (kind, text) = match &tree {
                TokenTree::Ident(word) => (TokenKind::Word, word.to_string()),
                TokenTree::Literal(literal) => (TokenKind::Literal, literal.to_string()),
                TokenTree::Punct(symbol) => (TokenKind::Symbol, symbol.to_string()),
                TokenTree::Group(group) => {
                    self.last_end = self.last_end.max(range.start + 1);
                    let opener_indent = self.indent;
                    let inner = self.lex_stream(group.stream());
                    let closing = self.gap(range.end - 1, opener_indent);
                    let bracket = match group.delimiter() {
                        Delimiter::Brace => "{",
                        Delimiter::Bracket => "[",
                        Delimiter::Parenthesis | Delimiter::None => "(",
                    };
                    (TokenKind::Group(inner.into(), closing), bracket.into())
                }
            };
            self.last_end = range.end;
            if touches_previous
                && let Some(last) = tokens.last_mut()
                && let Some(merged) = merged_kind(last, &text)
            {
                last.kind = merged;
                last.text = format!("{}{text}", last.text).into();
            } else {
                tokens.push(Token {
                    kind,
                    text: text.into(),
                    gap,
                    origin: (self.locate)(start.line as u32, start.column as u32 + 1),
                    mark: Mark::default(),
                });
            }
        }
        tokens
    }

    /// The byte at a line and a column. This is several times as fast as `Span::byte_range`.
    fn byte(&self, LineColumn { line, column }: LineColumn) -> usize {
        let (line, is_ascii) = self.lines[line - 1];
        let start = line.as_ptr().addr() - self.text.as_ptr().addr();
        start + if is_ascii { column } else { line.chars().take(column).map(char::len_utf8).sum() }
    }

    /// The gap between the last token and the byte `end`. `base` is the indentation of the line
    /// with the enclosing bracket. In tidy spacing, a line break also updates `self.indent`.
    fn gap(&mut self, end: usize, base: i32) -> Gap {
        let between = self.text.get(self.last_end..end).unwrap_or_default();
        match (self.spacing, between.rsplit_once('\n')) {
            (Spacing::Verbatim, _) => Gap::Written(between.into()),
            (Spacing::Tidy, Some((_, line))) => {
                let width = |c| if c == '\t' { 4 } else { 1 };
                let blanks = line.chars().take_while(|c| c.is_whitespace());
                self.indent = blanks.map(width).sum();
                Gap::Line(self.indent - base)
            }
            (Spacing::Tidy, None) if between.is_empty() => Gap::None,
            (Spacing::Tidy, None) => Gap::Space,
        }
    }
}

/// The kind of the single token that two adjacent ones form, if they form one. `proc_macro2` splits
/// lifetimes, `$crate` and operators into several tokens.
fn merged_kind(first: &Token, second: &str) -> Option<TokenKind> {
    let is_pair = |operator: &&str| operator.strip_prefix(&*first.text) == Some(second);
    match (&first.kind, &*first.text, second) {
        (TokenKind::Symbol, "'", _) => Some(TokenKind::Lifetime),
        (TokenKind::Symbol, "$", "crate") => Some(TokenKind::Word),
        (TokenKind::Symbol, ..) => OPERATORS.iter().any(is_pair).then_some(TokenKind::Symbol),
        _ => None,
    }
}
