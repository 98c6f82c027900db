//! Variables that share a name, and that only the macro which wrote them tells apart.

use crate::bundle::syntax::{Header, Mark, Name, Token, TokenKind, Tokens, rewrite};
use std::collections::BTreeMap;

const NEVER_BOUND: &str = "as async await bool break char const continue crate dyn else enum extern \
    f32 f64 false fn for i128 i16 i32 i64 i8 if impl in isize let loop match mod move mut pub ref \
    return self static str struct super trait true type u128 u16 u32 u64 u8 unsafe use usize where \
    while _ $crate";

/// By name and mark, whether every use is one that can be renamed.
type Variables = BTreeMap<Name, BTreeMap<Mark, bool>>;

/// The item with such variables renamed. `None` if that cannot be done for certain.
pub fn tell_apart(item: &[Token]) -> Option<Vec<Token>> {
    let keyword = Header::of(item).keyword();
    if matches!(
        keyword,
        "struct" | "enum" | "union" | "type" | "impl" | "trait"
    ) {
        return Some(item.to_vec());
    }
    let mut variables = Variables::new();
    collect(item, keyword == "fn", false, &mut variables);
    variables.retain(|name, marks| {
        marks.len() > 1 && !NEVER_BOUND.split(' ').any(|word| word == &**name)
    });
    for marks in variables.values_mut() {
        // One of them keeps the name.
        let (&keeper, _) = marks
            .iter()
            .min_by_key(|(_, can_be_renamed)| **can_be_renamed)?;
        marks.remove(&keeper);
        marks
            .values()
            .all(|&can_be_renamed| can_be_renamed)
            .then_some(())?;
    }
    Some(rewrite(item, &mut |tokens: &[Token], at| {
        let token = &tokens[at];
        variables
            .get(&token.text)?
            .get(&token.mark)
            .filter(|_| is_variable(tokens, at))?;
        let text = format!("{}_{}_", token.text, token.mark.0).into();
        Some((
            vec![Token {
                text,
                ..token.clone()
            }],
            1,
        ))
    }))
}

fn collect(tokens: &[Token], can_rename: bool, may_be_fields: bool, variables: &mut Variables) {
    for (at, token) in tokens.iter().enumerate() {
        let mut note = |name: &str, can: bool| {
            *variables
                .entry(name.into())
                .or_default()
                .entry(token.mark)
                .or_insert(true) &= can;
        };
        let (before, after) = (tokens.before(at, 1), tokens.text(at + 1));
        if is_variable(tokens, at) {
            let is_field = may_be_fields && matches!(after, "" | "," | ":");
            note(&token.text, can_rename && !is_field && after != "(");
        } else if matches!(token.kind, TokenKind::Literal) {
            // A format string names variables too.
            let names = token
                .text
                .split('{')
                .skip(1)
                .filter_map(|rest| rest.split([':', '}']).next());
            names
                .filter(|name| name.starts_with(char::is_alphabetic))
                .for_each(|name| note(name, false));
        } else if before != "#" {
            let may_be_fields =
                &*token.text == "{" && (before.starts_with(char::is_uppercase) || before == ">");
            let is_code = tokens.before(at, 2) != "stringify";
            collect(
                token.inner(),
                can_rename && is_code,
                may_be_fields,
                variables,
            );
        }
    }
}

/// Whether this may be a local variable or a label.
fn is_variable(tokens: &[Token], at: usize) -> bool {
    let (before, after) = (tokens.before(at, 1), tokens.text(at + 1));
    match tokens[at].kind {
        TokenKind::Lifetime => {
            matches!(before, "break" | "continue")
                || (after == ":" && matches!(tokens.text(at + 2), "loop" | "while" | "for" | "{"))
        }
        TokenKind::Word => {
            (before == "let" || !tokens.text(at).starts_with(char::is_uppercase))
                && !matches!(before, "." | "::" | "fn" | "$")
                && !matches!(after, "::" | "!")
        }
        _ => false,
    }
}
