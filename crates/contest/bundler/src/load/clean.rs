//! Evaluates a library's `cfg`s, and drops the attributes that only people and linters read.
//!
//! A `cfg` that only the judge's compiler can evaluate, such as `windows`, is *undecided* and
//! stays.

use crate::syntax::grammar::statement_length;
use crate::syntax::{
    Attribute, Call, Definition, Gap, Header, Rule, Token, Tokens, quote_tokens, replace,
    split_at_commas,
};
use crate::tree::{Condition, Options, is_built_by_macro, is_switched_off};

/// The attributes that do not change the compiled program.
const NO_EFFECT: [&str; 9] =
    ["doc", "warn", "deny", "forbid", "must_use", "deprecated", "rustfmt", "clippy", "diagnostic"];

/// Cleans the attributes in the tokens at every depth, and drops the statements that they switch
/// off.
pub fn clean(tokens: &[Token], options: &Options) -> Vec<Token> {
    replace(tokens, &mut |tokens: &[Token], at| {
        if let Some(old) = Attribute::at(tokens, at) {
            let kept = clean_attribute(old.contents(), options);
            let length = old.tokens.len();
            // A statement that is switched off is dropped, with two exceptions. It stays if another
            // attribute comes before this one, since that would pass to the next statement. It also
            // stays if it has a `$variable`, which may drive a macro's repetition.
            if kept.iter().any(|contents| is_switched_off(contents))
                && !old.is_inner()
                && !Attribute::ends_before(tokens, at)
                && let Some(statement) = statement_length(&tokens[at + length..])
                && !tokens[at..at + length + statement].contains_text("$")
            {
                return Some((Vec::new(), length + statement));
            }
            let kept = kept.iter().flat_map(|kept| quote_tokens(" @[@]", &[old.marks(), kept]));
            return Some((kept.collect(), length));
        }
        if Definition::has_body_at(tokens, at) {
            return Some((vec![tokens[at].around(clean_rules(tokens.inner(at), options))], 1));
        }
        // A macro's rule may match on any token. So in a call's arguments only the `cfg` predicates
        // are changed.
        Call::at(tokens, at).map(|_| (options.settle(&tokens[at..][..Call::LENGTH]), Call::LENGTH))
    })
}

/// The item with its leading attributes cleaned, or `None` if they switch it off.
pub fn clean_header(item: &[Token], options: &Options) -> Option<Vec<Token>> {
    let start = Header::of(item).visibility_at;
    let next = item.get(start)?;
    // If no attribute stays, the token after them takes over the white space that stood before
    // them. The `;` stands in for that token, to receive the white space.
    let mut cleaned = clean(&[&item[..start], &quote_tokens(";", &[])].concat(), options);
    let end = cleaned.pop()?;
    let gap = if cleaned.is_empty() { end.gap } else { Gap::Space };
    let is_on_its_line = matches!(next.gap, Gap::Line(_)) || start == 0;
    cleaned.push(if is_on_its_line { next.clone() } else { next.clone().after(gap) });
    cleaned.extend_from_slice(&item[start + 1..]);
    let mut attributes = cleaned[..Header::of(&cleaned).visibility_at].iter();
    (!attributes.any(|attribute| is_switched_off(attribute.inner()))).then_some(cleaned)
}

/// Cleans the bodies of a macro's rules. In the matchers only `cfg` predicates change, as they do
/// in a call's arguments, so that the same calls still match.
fn clean_rules(rules: &[Token], options: &Options) -> Vec<Token> {
    replace(rules, &mut |rules: &[Token], at| {
        let part = &rules[at..=at];
        let is_body = Rule::has_body_at(rules, at);
        Some((if is_body { clean(part, options) } else { options.settle(part) }, 1))
    })
}

/// The contents of the attributes that replace the one with these contents. There may be none, or
/// for a `cfg_attr` several.
fn clean_attribute(contents: &[Token], options: &Options) -> Vec<Vec<Token>> {
    let mut arguments = split_at_commas(contents.inner(1));

    match contents.text(0) {
        // An attribute with a `$variable` stays, since that may be all that tells a repetition how
        // often to repeat.
        _ if is_built_by_macro(contents) => vec![options.inline_set_options(contents)],
        "cfg" => match options.decide(arguments.next().unwrap_or_default()) {
            Condition::Known(true) => Vec::new(),
            other => vec![quote_tokens("cfg(@)", &[&other.predicate()])],
        },
        "cfg_attr" => {
            let condition = options.decide(arguments.next().unwrap_or_default());
            let kept = arguments.flat_map(|contents| clean_attribute(contents, options));
            match condition {
                Condition::Known(true) => kept.collect(),
                Condition::Known(false) => Vec::new(),
                Condition::Undecided(undecided) => {
                    kept.map(|kept| quote_tokens("cfg_attr(@, @)", &[&undecided, &kept])).collect()
                }
            }
        }
        // Some of the compiler's own lints are errors unless they are allowed, so those stay. A
        // tool's lints, such as `clippy::all`, have several tokens and are dropped.
        "allow" | "expect" => {
            let lints = arguments.filter(|lint| lint.len() == 1);
            lints.map(|lint| quote_tokens("allow(@)", &[lint])).collect()
        }
        name if NO_EFFECT.contains(&name) => Vec::new(),
        _ => vec![contents.to_vec()],
    }
}
