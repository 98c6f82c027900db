//! Asks syn where an item, a statement or an expression ends.

use super::{Token, TokenKind, Tokens};
use proc_macro2::{Delimiter, Group, Ident, Literal, Punct, Spacing, Span, TokenStream, TokenTree};
use syn::parse::{Parse, ParseStream, Parser};

/// Parses one kind of syntax, such as a pattern, and discards the result.
pub type Production = fn(ParseStream) -> syn::Result<()>;

pub const PATTERN: Production = |input| syn::Pat::parse_multi_with_leading_vert(input).map(drop);
/// An expression before a block, as in `if` and `match`.
pub const SCRUTINEE: Production = |input| syn::Expr::parse_without_eager_brace(input).map(drop);

/// The [`Production`] for a type of syn's, as in `any::<syn::Expr>`.
pub fn any<T: Parse>(input: ParseStream) -> syn::Result<()> {
    input.parse::<T>().map(drop)
}

/// Why [`length`] has no answer.
#[derive(PartialEq)]
pub enum ParseFailure {
    /// The tokens ran out.
    Incomplete,
    /// The tokens have a syntax error.
    Invalid,
    /// The syntax ends in the middle of the token at this place, as a type may in `>>`.
    Inside(usize),
}

/// How many tokens the production consumes from the start of `tokens`.
pub fn length(tokens: &[Token], production: Production) -> Result<usize, ParseFailure> {
    // No production reads past a `;`, so the tokens after it need not be converted.
    let end = tokens.iter().position(|token| &*token.text == ";");
    let tokens = &tokens[..end.map_or(tokens.len(), |end| end + 1)];
    let trees: Vec<_> = (0..tokens.len()).map(|at| token_trees(tokens, at)).collect();
    let mut is_match = false;
    let mut trees_left = 0;
    let parser = |input: ParseStream| {
        is_match = production(input).is_ok();
        trees_left = input.parse::<TokenStream>()?.into_iter().count();
        Ok(())
    };
    let parsed = parser.parse2(trees.iter().flatten().cloned().collect());
    if !is_match || parsed.is_err() {
        return Err(if trees_left == 0 { ParseFailure::Incomplete } else { ParseFailure::Invalid });
    }
    // One token may be several trees, so count back from the end over those that were not consumed.
    let mut length = tokens.len();
    while trees_left > 0 {
        length -= 1;
        trees_left =
            trees_left.checked_sub(trees[length].len()).ok_or(ParseFailure::Inside(length))?;
    }
    // The `$` of a `$name` has no tree, and belongs with the name that follows.
    Ok(length - usize::from(tokens.before(length, 1) == "$"))
}

/// The length of the statement that starts here, unless it could also be the start of an
/// expression in a list, or of a match arm.
pub fn statement_length(tokens: &[Token]) -> Option<usize> {
    let statement = length(tokens, any::<syn::Stmt>).ok()?;
    let has_longer_expression =
        length(tokens, any::<syn::Expr>).is_ok_and(|expression| expression > statement);
    (!has_longer_expression && !matches!(tokens.text(statement), "," | "=>")).then_some(statement)
}

/// Converts the token at this place to syn's input. The contents of brackets cannot change where
/// the code around them ends, so they are left out, except in `pub(…)` and in a macro's fragment. A
/// macro's `$name` is given as a plain name.
fn token_trees(tokens: &[Token], at: usize) -> Vec<TokenTree> {
    let word = |text: &str| match text.strip_prefix("r#") {
        Some(raw) => Ident::new_raw(raw, Span::call_site()).into(),
        None => Ident::new(text.trim_start_matches('$'), Span::call_site()).into(),
    };
    let text = tokens.text(at);
    match &tokens[at].kind {
        TokenKind::Word if tokens.before(at, 1) == "$" => vec![word("name")],
        TokenKind::Word => vec![word(text)],
        TokenKind::Lifetime => vec![Punct::new('\'', Spacing::Joint).into(), word(&text[1..])],
        TokenKind::Literal if text.starts_with('"') => vec![Literal::string("").into()],
        TokenKind::Literal => vec![Literal::u8_unsuffixed(0).into()],
        TokenKind::Symbol if text == "$" && tokens.word(at + 1).is_some() => Vec::new(),
        TokenKind::Symbol => {
            let spacing = |at| {
                if at + 1 < text.len() { Spacing::Joint } else { Spacing::Alone }
            };
            text.char_indices().map(|(at, c)| Punct::new(c, spacing(at)).into()).collect()
        }
        TokenKind::Group(inner, _) => {
            let whole = || (0..inner.len()).flat_map(|at| token_trees(inner, at)).collect();
            let (delimiter, inner) = match text {
                "(" if tokens.before(at, 1) == "pub" => (Delimiter::Parenthesis, whole()),
                "(" => (Delimiter::Parenthesis, Vec::new()),
                "[" => (Delimiter::Bracket, vec![word("name")]),
                "{" => (Delimiter::Brace, Vec::new()),
                _ => (Delimiter::None, whole()),
            };
            vec![Group::new(delimiter, inner.into_iter().collect()).into()]
        }
    }
}
