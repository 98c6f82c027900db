//! Flattens an expansion into plain code.
//!
//! What a variable such as `$e:expr` has matched is a *fragment*: a group with invisible brackets.
//! Plain code has no such brackets, so real ones are added wherever precedence needs them.

use crate::syntax::{Call, Token, Tokens, quote_tokens, replace};

/// Replaces each fragment by its tokens, in brackets if they would otherwise bind differently.
/// Fragments in the arguments of macro calls stay whole, unless `everywhere` is set.
pub fn flatten(tokens: &[Token], everywhere: bool) -> Vec<Token> {
    replace(tokens, &mut |tokens: &[Token], at| {
        if !everywhere && Call::at(tokens, at).is_some() {
            return Some((tokens[at..][..Call::LENGTH].to_vec(), Call::LENGTH));
        }
        let token = &tokens[at];
        if !token.is_fragment() {
            return None;
        }
        let inner = flatten(token.inner(), everywhere);
        let before = tokens.before(at, 1);
        let after = tokens.text(at + 1);
        let stands_alone =
            matches!(before, "" | "," | ";" | "=" | "=>" | ":") && matches!(after, "" | "," | ";");
        let is_simple = inner.len() == 1 && inner.text(0) != "{";
        let has = |text| (0..inner.len()).any(|at| inner.text(at) == text);
        // In each template, `@` stands for the fragment's tokens.
        let code = match &*token.text {
            "$ty" if before == "as" && after.starts_with('<') => "(@)",
            _ if is_simple || stands_alone => "@",
            "$literal" if after != "." => "@",
            "$expr" if before == "<" && matches!(after, "," | ">" | ">>") => "{ @ }",
            "$expr" if matches!(before, ".." | "..=") && after == "=>" => "@",
            "$expr" | "$literal" => "(@)",
            "$pat" if has("|") || has("..=") => "(@)",
            "$ty" if after == "::" => "<@>",
            "$ty" if has("+") && before != "for" => "(@)",
            _ => "@",
        };
        Some((quote_tokens(code, &[&inner]), 1))
    })
}
