//! Matches one macro variable, such as `$t:ty`, against the start of the arguments.
//!
//! What such a variable matches becomes a *fragment*: a group with invisible brackets, whose text
//! is its kind, such as `$ty`. A fragment may be passed on to another macro, so the arguments can
//! contain fragments too.

use crate::syntax::grammar::{self, ParseFailure, Production, any};
use crate::syntax::{Gap, Origin, Token, TokenKind, Tokens, split_items};
use MatchError::{MustSplit, Unsupported};
use cargo_metadata::Edition;

/// Why matching cannot go on.
pub enum MatchError {
    /// The rule uses something that is not understood here.
    Unsupported,
    /// A type ends in the middle of this `>>`, which must be split in two.
    MustSplit(Origin),
}

/// Matches a variable with this specifier, such as `ty`, at the start of `input`. Returns its value
/// and the number of tokens that it takes, or `None` if it does not match.
pub fn take(
    specifier: &str,
    input: &[Token],
    edition: Edition,
) -> Result<Option<(Token, usize)>, MatchError> {
    let specifier = match specifier {
        "expr" if edition < Edition::E2024 => "expr_2021",
        "pat" if edition < Edition::E2021 => "pat_param",
        other => other,
    };
    // `expr_2021` gives an `$expr` fragment, and `pat_param` a `$pat`.
    let kind = format!("${}", specifier.split('_').next().unwrap_or_default());
    let Some(first) = input.first() else {
        return Ok(None);
    };

    let length = match (specifier, &*first.text) {
        ("tt", _) => return Ok(Some((first.clone(), 1))),
        ("ident", text) => {
            let is_identifier = first.word().is_some() && text != "_";
            return Ok(is_identifier.then(|| (first.clone(), 1)));
        }
        ("lifetime", _) => {
            return Ok(matches!(first.kind, TokenKind::Lifetime).then(|| (first.clone(), 1)));
        }
        (_, "$") if specifier != "vis" => None,
        ("stmt", _) => return Err(Unsupported),
        ("vis", "pub") => {
            let is_scope = matches!(input.inner(1).text(0), "crate" | "self" | "super" | "in");
            Some(1 + usize::from(input.text(1) == "(" && is_scope))
        }
        ("vis", text) => Some(usize::from(text == "$vis")),
        ("block", text) => matches!(text, "{" | "$block").then_some(1),
        ("literal", "$literal" | "$expr") => {
            (literal_length(first.inner()) == Some(first.inner().len())).then_some(1)
        }
        ("literal", _) => literal_length(input),
        ("item", "$item") => Some(1),
        ("item", _) => item_length(input),
        ("expr_2021", "_" | "const") | ("expr" | "expr_2021", "let") => None,
        _ if first.is_fragment() && !can_start(&kind, &first.text) => None,
        _ => parsed_length(specifier, input)?,
    };
    Ok(length.map(|length| match &input[..length] {
        // A fragment of the right kind is not wrapped again.
        [only] if *only.text == kind => (only.clone(), 1),
        tokens => {
            let fragment = Token {
                kind: TokenKind::Group(tokens.into(), Gap::None),
                text: kind.into(),
                ..first.clone()
            };
            (fragment, length)
        }
    }))
}

/// The length of the literal that the tokens start with, including any minus sign.
fn literal_length(tokens: &[Token]) -> Option<usize> {
    let at = usize::from(tokens.text(0) == "-");
    let is_plain = tokens.get(at).is_some_and(|token| matches!(token.kind, TokenKind::Literal));
    (is_plain || matches!(tokens.text(0), "true" | "false")).then_some(at + 1)
}

/// Whether a fragment of one kind can start with a fragment of another.
fn can_start(kind: &str, other: &str) -> bool {
    kind == other
        || matches!(
            (kind, other),
            ("$expr", "$literal" | "$path" | "$block")
                | ("$ty" | "$meta", "$path")
                | ("$path" | "$meta", "$ty")
                | ("$pat", "$literal" | "$expr" | "$path" | "$ty")
        )
}

/// The length of the item that the input starts with. An `$item` fragment ends it, and any other
/// item has at least three tokens.
fn item_length(input: &[Token]) -> Option<usize> {
    let length = split_items(input).next()?.len();
    match (0..length).find(|&at| input.text(at) == "$item") {
        Some(at) => Some(at + 1),
        None => (length > 2).then_some(length),
    }
}

/// The length of the type, path, expression, pattern or attribute that the input starts with, as
/// syn parses it. Returns `None` if it certainly does not start with one.
fn parsed_length(specifier: &str, input: &[Token]) -> Result<Option<usize>, MatchError> {
    let production: Production = match specifier {
        "ty" => any::<syn::Type>,
        "path" => any::<syn::TypePath>,
        "expr" | "expr_2021" => any::<syn::Expr>,
        "pat" => grammar::PATTERN,
        "pat_param" => |input| syn::Pat::parse_single(input).map(drop),
        "meta" => any::<syn::Meta>,
        _ => return Err(Unsupported),
    };
    let ends = |at: &usize| matches!(input.text(*at), "" | ";" | "=>");
    // Fast path: a lone fragment or type name needs no parsing.
    let is_alone = ends(&1) || input.text(1) == ",";
    let is_a_type_name = specifier == "ty" && input.text(0).starts_with(char::is_uppercase);
    if is_alone && (input[0].is_fragment() || is_a_type_name) {
        return Ok(Some(1));
    }
    let end = (0..input.len()).find(ends).unwrap_or(input.len());
    match grammar::length(&input[..end], production) {
        Ok(length) => Ok(Some(length)),
        Err(ParseFailure::Inside(at)) if input.text(at) == ">>" => {
            Err(input[at].origin.map_or(Unsupported, MustSplit))
        }
        // rustc accepts some code that syn refuses. So this rule may match after all, and no later
        // rule can be chosen with certainty.
        Err(_) if may_start_fragment(&input[0]) => Err(Unsupported),
        Err(_) => Ok(None),
    }
}

/// Whether some type, expression or pattern starts with this token.
fn may_start_fragment(token: &Token) -> bool {
    !matches!(
        &*token.text,
        "," | ";" | "=>" | "@" | "=" | ":" | ">" | "+" | "{" | "#" | "as" | "where" | "pub"
    )
}
