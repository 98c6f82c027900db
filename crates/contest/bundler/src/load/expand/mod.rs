//! Expands one call of a `macro_rules!` macro by one step: it matches the arguments against each
//! rule, and transcribes the body of the first that matches. Calls in the result are not expanded.

mod fragment;
mod hygiene;
mod matcher;
mod plain;

pub use hygiene::needs_hygiene;
pub use plain::flatten;

use crate::syntax::{
    Gap, Mark, Name, Repetition, Rule, Token, Tokens, quote_tokens, replace, variable_at,
};
use cargo_metadata::Edition;
use fragment::MatchError;
use matcher::{Matched, Matcher};
use std::collections::HashMap;

/// The expansion of a call with these arguments. Returns `None` if no rule matches, or if a rule
/// uses something that is not supported here.
///
/// `crate_path` replaces `$crate`. `mark` is put on the tokens that come from the rule's body, for
/// hygiene. `edition` is that of the macro's crate.
pub fn expand(
    rules: &[Token],
    arguments: &[Token],
    crate_path: &[Token],
    mark: Mark,
    edition: Edition,
) -> Option<Vec<Token>> {
    for rule in Rule::all(rules) {
        if !rule.is_well_formed() {
            return None;
        }
        let values = match (Matcher { edition }).run(rule.matcher(), arguments) {
            Ok(Some(values)) => values,
            Ok(None) => continue,
            Err(MatchError::Unsupported) => return None,
            Err(MatchError::MustSplit(origin)) => {
                // Split that `>>` in two, as the compiler does, and start again.
                let split = replace(arguments, &mut |tokens: &[Token], at| {
                    (tokens[at].origin == Some(origin) && tokens.text(at) == ">>")
                        .then(|| (quote_tokens("> >", &[]), 1))
                });
                return expand(rules, &split, crate_path, mark, edition);
            }
        };
        let transcriber = Transcriber { values, crate_path, mark };
        return transcriber.write(rule.body(), &[]);
    }
    None
}

/// Writes a rule's body, with each variable replaced by what it matched.
struct Transcriber<'a> {
    values: HashMap<Name, Matched>,
    crate_path: &'a [Token],
    mark: Mark,
}

impl Transcriber<'_> {
    /// The value of the `$variable` at `at`. `rounds` has the current index in each enclosing
    /// repetition, outermost first.
    fn value(&self, tokens: &[Token], at: usize, rounds: &[usize]) -> Option<&Matched> {
        let name = variable_at(tokens, at)?;
        rounds.iter().try_fold(self.values.get(name)?, |value, &round| match value {
            Matched::Many(values) => values.get(round),
            Matched::One(_) => Some(value),
        })
    }

    /// Transcribes `body`. Returns `None` if its repetitions do not fit those of its variables.
    fn write(&self, body: &[Token], rounds: &[usize]) -> Option<Vec<Token>> {
        let mut is_valid = true;
        let written = replace(body, &mut |tokens: &[Token], at| {
            if let Some(Repetition { body, separator, length, .. }) = Repetition::at(tokens, at) {
                let repeated = self.repeat(body, separator, rounds);
                is_valid &= repeated.is_some();
                return Some((repeated.unwrap_or_default(), length));
            }
            let token = &tokens[at];
            match self.value(tokens, at, rounds) {
                // A dollar that was passed in makes `$crate` of `$d crate`.
                Some(Matched::One(value))
                    if &*value.text == "$" && tokens.text(at + 2) == "crate" =>
                {
                    Some((self.crate_path.to_vec(), 3))
                }
                Some(Matched::One(value)) => Some((vec![value.clone()], 2)),
                Some(Matched::Many(_)) => {
                    is_valid = false;
                    None
                }
                None if &*token.text == "$crate" => Some((self.crate_path.to_vec(), 1)),
                None if token.is_group() => None,
                None => Some((vec![token.clone().marked(self.mark)], 1)),
            }
        });
        is_valid.then_some(written)
    }

    /// Transcribes a repetition's body once for each value of the variables that repeat in it.
    fn repeat(
        &self,
        body: &[Token],
        separator: Option<&Token>,
        rounds: &[usize],
    ) -> Option<Vec<Token>> {
        let mut count = None;
        body.visit_all(&mut |tokens, at| {
            if let Some(Matched::Many(values)) = self.value(tokens, at, rounds) {
                count = Some(values.len());
            }
        });
        let mut written = Vec::new();
        for round in 0..count? {
            let mut next = self.write(body, &[rounds, &[round]].concat())?;
            if round > 0
                && let Some(separator) = separator
            {
                written.push(separator.clone());
                if let Some(first) = next.first_mut()
                    && first.gap == Gap::None
                {
                    first.gap = Gap::Space;
                }
            }
            written.append(&mut next);
        }
        Some(written)
    }
}
