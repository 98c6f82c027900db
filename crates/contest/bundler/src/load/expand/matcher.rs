//! Matches a macro's arguments against the pattern of one rule.
//!
//! A repetition can end in several places, so the matcher follows every partial match at once. One
//! pass through a repetition's body is called a *round*.

use super::fragment::{self, MatchError};
use crate::syntax::{Binder, Name, Repetition, Token, Tokens, variable_at};
use cargo_metadata::Edition;
use itertools::Itertools;
use std::{collections::HashMap, rc::Rc};

/// What a variable has matched: a token or a fragment or, in a repetition, a value for each round.
pub enum Matched {
    One(Token),
    Many(Vec<Matched>),
}

/// A persistent linked list, so that partial matches can share what they have captured. The newest
/// entry comes first.
struct Chain<T>(Option<Rc<(T, Chain<T>)>>);

impl<T> Chain<T> {
    fn with(&self, entry: T) -> Chain<T> {
        Chain(Some(Rc::new((entry, self.clone()))))
    }

    fn iter(&self) -> impl Iterator<Item = &T> {
        let links = std::iter::successors(self.0.as_ref(), |link| link.1.0.as_ref());
        links.map(|link| &link.0)
    }
}

impl<T> Clone for Chain<T> {
    fn clone(&self) -> Chain<T> {
        Chain(self.0.clone())
    }
}

enum Capture<'a> {
    Variable(Name, Token),
    /// The repetition's pattern, and what each round captured.
    Rounds(&'a [Token], Rounds<'a>),
}

/// The captures of each round of a repetition, last round first.
type Rounds<'a> = Chain<Chain<Capture<'a>>>;

/// One way in which the pattern so far can match.
struct PartialMatch<'a> {
    /// The index of the next token of the input.
    position: usize,
    captures: Chain<Capture<'a>>,
}

pub struct Matcher {
    /// The edition of the macro's crate, which decides what `expr` and `pat` match.
    pub edition: Edition,
}

impl Matcher {
    /// The value of each variable, or `None` if the input does not match the pattern.
    pub fn run(
        &self,
        pattern: &[Token],
        input: &[Token],
    ) -> Result<Option<HashMap<Name, Matched>>, MatchError> {
        Ok(self.match_all(pattern, input, Chain(None))?.map(|captures| values(&captures)))
    }

    /// Matches the pattern against all of the input, and returns `captures` with the new ones
    /// added.
    fn match_all<'a>(
        &self,
        pattern: &'a [Token],
        input: &[Token],
        captures: Chain<Capture<'a>>,
    ) -> Result<Option<Chain<Capture<'a>>>, MatchError> {
        let start = PartialMatch { position: 0, captures };
        let mut ways = self.match_sequence(pattern, input, start)?.into_iter();
        Ok(ways.find(|way| way.position == input.len()).map(|way| way.captures))
    }

    /// Every way in which the pattern can match from `start` on. Only one is kept for each end
    /// position, since the compiler rejects a call that matches in several ways.
    fn match_sequence<'a>(
        &self,
        pattern: &'a [Token],
        input: &[Token],
        start: PartialMatch<'a>,
    ) -> Result<Vec<PartialMatch<'a>>, MatchError> {
        let mut ways = vec![start];
        let mut at = 0;
        while at < pattern.len() && !ways.is_empty() {
            let repetition = Repetition::at(pattern, at);
            let binder = Binder::at(pattern, at);
            let mut next = Vec::new();
            for PartialMatch { position, captures } in ways {
                if let Some(repetition) = repetition {
                    for (end, rounds) in self.match_repetition(repetition, input, position)? {
                        let captures = captures.with(Capture::Rounds(repetition.body, rounds));
                        next.push(PartialMatch { position: end, captures });
                    }
                } else if let Some(Binder { name, specifier }) = binder {
                    let taken = fragment::take(specifier, &input[position..], self.edition)?;
                    if let Some((token, length)) = taken {
                        let captures = captures.with(Capture::Variable(name.into(), token));
                        next.push(PartialMatch { position: position + length, captures });
                    }
                } else if input.get(position).is_some_and(|token| token.text == pattern[at].text) {
                    // If the two tokens are groups, their contents must match too.
                    let inside =
                        self.match_all(pattern.inner(at), input.inner(position), captures)?;
                    if let Some(captures) = inside {
                        next.push(PartialMatch { position: position + 1, captures });
                    }
                }
            }
            ways = next.into_iter().unique_by(|way| way.position).collect();
            at += match (repetition, binder) {
                (Some(repetition), _) => repetition.length,
                (None, Some(_)) => Binder::LENGTH,
                (None, None) => 1,
            };
        }
        Ok(ways)
    }

    /// Each position at which a repetition that begins at `start` can end, with what its rounds
    /// captured up to there. Those with the most rounds come first.
    fn match_repetition<'a>(
        &self,
        Repetition { body, separator, operator, .. }: Repetition<'a>,
        input: &[Token],
        start: usize,
    ) -> Result<Vec<(usize, Rounds<'a>)>, MatchError> {
        // A breadth-first search, in which `ends` is also the queue. Its first entry has no rounds.
        let mut ends = vec![(start, Chain(None))];
        let mut seen = vec![false; input.len() + 1];
        let mut at = 0;
        while let Some((end, rounds)) = ends.get(at).cloned() {
            let is_first_round = at == 0;
            at += 1;
            if operator == "?" && !is_first_round {
                break;
            }
            let mut position = end;
            if !is_first_round && let Some(separator) = separator {
                if *separator.text != *input.text(end) {
                    continue;
                }
                position += 1;
            }
            let round_start = PartialMatch { position, captures: Chain(None) };
            for way in self.match_sequence(body, input, round_start)? {
                if way.position > end && !seen[way.position] {
                    seen[way.position] = true;
                    ends.push((way.position, rounds.with(way.captures)));
                }
            }
        }
        // `+` needs at least one round.
        Ok(ends.into_iter().skip(usize::from(operator == "+")).rev().collect())
    }
}

/// The value of each variable in these captures.
fn values(captures: &Chain<Capture>) -> HashMap<Name, Matched> {
    let mut all = HashMap::new();
    for capture in captures.iter() {
        match capture {
            Capture::Variable(name, token) => {
                all.insert(name.clone(), Matched::One(token.clone()));
            }
            Capture::Rounds(pattern, rounds) => {
                let mut rounds = rounds.iter().map(values).collect_vec();
                pattern.visit_all(&mut |tokens, at| {
                    if let Some(name) = variable_at(tokens, at) {
                        let each = rounds.iter_mut().rev().filter_map(|round| round.remove(name));
                        all.insert(name.into(), Matched::Many(each.collect()));
                    }
                });
            }
        }
    }
    all
}
