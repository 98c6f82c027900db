//! Matching a macro's arguments against a rule.

use super::fragment::{self, MatchError};
use crate::syntax::{Binder, Name, Repetition, Token, Tokens, variable_at};
use cargo_metadata::Edition;
use itertools::Itertools;
use std::{collections::HashMap, rc::Rc};

pub enum Matched {
    One(Token),
    Many(Vec<Matched>),
}

/// A list that shares its start with the lists that it grew from. The last entry comes first.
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

type Rounds<'a> = Chain<Chain<Capture<'a>>>;

/// One way of matching so far: where it has got to in the arguments, and what it has captured.
type PartialMatch<'a> = (usize, Chain<Capture<'a>>);

pub struct Matcher {
    pub edition: Edition,
}

impl Matcher {
    pub fn run(
        &self,
        pattern: &[Token],
        input: &[Token],
    ) -> Result<Option<HashMap<Name, Matched>>, MatchError> {
        Ok(self.match_all(pattern, input, Chain(None))?.map(|captures| values(&captures)))
    }

    fn match_all<'a>(
        &self,
        pattern: &'a [Token],
        input: &[Token],
        captures: Chain<Capture<'a>>,
    ) -> Result<Option<Chain<Capture<'a>>>, MatchError> {
        let mut ways = self.match_sequence(pattern, input, (0, captures))?.into_iter();
        Ok(ways.find(|way| way.0 == input.len()).map(|way| way.1))
    }

    /// Every way in which the pattern can match from `start` on. The compiler accepts a call only
    /// if a single way reaches its end.
    fn match_sequence<'a>(
        &self,
        pattern: &'a [Token],
        input: &[Token],
        start: PartialMatch<'a>,
    ) -> Result<Vec<PartialMatch<'a>>, MatchError> {
        let (mut ways, mut at) = (vec![start], 0);
        while at < pattern.len() && !ways.is_empty() {
            let (mut next, repetition) = (Vec::new(), Repetition::at(pattern, at));
            let binder = Binder::at(pattern, at);
            for (place, captures) in ways {
                if let Some(repetition @ Repetition { body, .. }) = repetition {
                    let ends = self.match_repetition(repetition, input, place)?.into_iter();
                    next.extend(
                        ends.map(|(end, rounds)| {
                            (end, captures.with(Capture::Rounds(body, rounds)))
                        }),
                    );
                } else if let Some(Binder { name, specifier }) = binder {
                    let taken = fragment::take(specifier, &input[place..], self.edition)?;
                    let capture = |token| captures.with(Capture::Variable(name.into(), token));
                    next.extend(taken.map(|(token, length)| (place + length, capture(token))));
                } else if input.get(place).is_some_and(|token| token.text == pattern[at].text) {
                    let inside = self.match_all(pattern.inner(at), input.inner(place), captures)?;
                    next.extend(inside.map(|captures| (place + 1, captures)));
                }
            }
            ways = next.into_iter().unique_by(|way| way.0).collect();
            at += repetition
                .map_or(if binder.is_some() { Binder::LENGTH } else { 1 }, |it| it.length);
        }
        Ok(ways)
    }

    /// Where a repetition can end, and what its rounds captured up to there.
    fn match_repetition<'a>(
        &self,
        Repetition { body, separator, operator, .. }: Repetition<'a>,
        input: &[Token],
        start: usize,
    ) -> Result<Vec<(usize, Rounds<'a>)>, MatchError> {
        let (mut ends, mut seen, mut at) =
            (vec![(start, Chain(None))], vec![false; input.len() + 1], 0);
        while let Some((end, rounds)) = ends.get(at).cloned().filter(|_| at == 0 || operator != "?")
        {
            let separator = separator.filter(|_| at > 0);
            at += 1;
            if separator.is_some_and(|separator| *separator.text != *input.text(end)) {
                continue;
            }
            let from = end + usize::from(separator.is_some());
            for (next, captures) in self.match_sequence(body, input, (from, Chain(None)))? {
                if next > end && !std::mem::replace(&mut seen[next], true) {
                    ends.push((next, rounds.with(captures)));
                }
            }
        }
        Ok(ends.into_iter().skip(usize::from(operator == "+")).rev().collect())
    }
}

fn values(captures: &Chain<Capture>) -> HashMap<Name, Matched> {
    let mut all = HashMap::new();
    for capture in captures.iter() {
        match capture {
            Capture::Variable(name, token) => {
                _ = all.insert(name.clone(), Matched::One(token.clone()))
            }
            Capture::Rounds(pattern, rounds) => {
                let mut rounds = rounds.iter().map(values).collect_vec();
                pattern.each(&mut |tokens, at| {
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
