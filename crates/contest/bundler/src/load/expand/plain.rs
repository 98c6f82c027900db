//! Writing an expansion as plain code, which has no invisible brackets.

use crate::syntax::{Call, Token, Tokens, made, replace};

/// Writes out each fragment, in brackets where it would otherwise bind differently. Those in the
/// arguments of macro calls stay whole, unless `everywhere`.
pub fn flatten(tokens: &[Token], everywhere: bool) -> Vec<Token> {
    replace(tokens, &mut |tokens: &[Token], at| {
        if !everywhere && Call::at(tokens, at).is_some() {
            return Some((tokens[at..][..Call::LENGTH].to_vec(), Call::LENGTH));
        }
        let token = Some(&tokens[at]).filter(|token| token.is_fragment())?;
        let inner = flatten(token.inner(), everywhere);
        let (before, after) = (tokens.before(at, 1), tokens.text(at + 1));
        let stands_alone =
            matches!(before, "" | "," | ";" | "=" | "=>" | ":") && matches!(after, "" | "," | ";");
        let is_simple = inner.len() == 1 && inner.text(0) != "{";
        let has = |text| (0..inner.len()).any(|at| inner.text(at) == text);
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
        Some((made(code, &[&inner]), 1))
    })
}
