//! Evaluates `cfg` predicates.
//!
//! An option that Cargo knows, such as a feature, is *settled*: its value is written into the code,
//! since bare rustc would take it as unset. True is written as `all()`, and false as `any()`.
//!
//! An option that depends on the judge, such as `windows`, is *undecided* and is left to the
//! judge's compiler. Code under an undecided `cfg` is *conditional*, and `prune/conditional.rs` has
//! the rules for pruning it.

use crate::syntax::grammar::statement_length;
use crate::syntax::{
    Attribute, Call, Gap, Token, Tokens, option_at, quote_tokens, replace, split_at_commas,
};
use std::collections::BTreeSet;

/// The options that a crate is built with.
#[derive(Clone, Default)]
pub struct Options {
    /// The options that are set, such as `feature="std"` and those from a build script.
    set: BTreeSet<String>,
    /// The names of the options that the judge's flags set, such as `ONLINE_JUDGE`.
    judge_names: Vec<String>,
}

/// The result of evaluating a predicate.
pub enum Condition {
    Known(bool),
    /// The part of the predicate that is left for the judge's compiler.
    Undecided(Vec<Token>),
}

impl Options {
    /// Options in which nothing is set, and the names that the judge's flags set are undecided.
    pub fn of_judge<'a>(names: impl Iterator<Item = &'a str>) -> Options {
        Options { set: BTreeSet::new(), judge_names: names.map(String::from).collect() }
    }

    /// The options for the same judge, and for a crate that has these features and other options.
    pub fn with(&self, features: &BTreeSet<String>, others: &[String]) -> Options {
        let features = features.iter().map(|name| format!("feature={name:?}"));
        Options { set: features.chain(others.iter().cloned()).collect(), ..self.clone() }
    }

    /// Whether this option depends on where and how the bundle is compiled.
    fn is_undecided(&self, name: &str) -> bool {
        const SET_BY_THE_COMPILER: [&str; 4] = ["unix", "windows", "debug_assertions", "panic"];
        let is_set = self.set.iter().any(|option| option.split('=').next() == Some(name));
        (name.starts_with("target_") && !is_set)
            || SET_BY_THE_COMPILER.contains(&name)
            || self.judge_names.iter().any(|known| known == name)
    }

    /// Whether an option, written as `name` or `name = "value"`, is set.
    fn has(&self, option: &[Token]) -> bool {
        let text: String = option.iter().map(|token| &*token.text).collect();
        text == "true" || self.set.contains(&text)
    }

    /// Evaluates a predicate as far as is possible without the judge.
    pub fn decide(&self, predicate: &[Token]) -> Condition {
        if is_built_by_macro(predicate) || self.is_undecided(predicate.text(0)) {
            return Condition::Undecided(self.inline_set_options(predicate));
        }
        if predicate.text(1) != "(" {
            return Condition::Known(self.has(predicate));
        }
        // The predicate is `not`, `all` or `any`. Its undecided operands are joined by commas.
        let mut known = Vec::new();
        let mut undecided = Vec::<Token>::new();
        for part in split_at_commas(predicate.inner(1)) {
            match self.decide(part) {
                Condition::Known(value) => known.push(value),
                Condition::Undecided(part) if undecided.is_empty() => undecided = part,
                Condition::Undecided(part) => {
                    undecided = quote_tokens("@, @", &[&undecided, &part])
                }
            }
        }
        match predicate.text(0) {
            "not" if undecided.is_empty() => Condition::Known(!known.contains(&true)),
            "all" if known.contains(&false) => Condition::Known(false),
            "any" if known.contains(&true) => Condition::Known(true),
            operator if undecided.is_empty() => Condition::Known(operator == "all"),
            _ => Condition::Undecided(quote_tokens("@(@)", &[&predicate[..1], &undecided])),
        }
    }

    /// Replaces each option that is set by `all()`. The others can stay, since bare rustc takes
    /// them as unset.
    pub fn inline_set_options(&self, predicate: &[Token]) -> Vec<Token> {
        replace(predicate, &mut |tokens: &[Token], at| {
            if tokens.before(at, 1) == "$" {
                return None;
            }
            let option = option_at(tokens, at)?;
            let is_set = option.text(0) != "true" && self.has(option);
            is_set.then(|| (quote_tokens("all()", &[]), option.len()))
        })
    }

    /// Evaluates each predicate in the tokens as far as possible, and changes nothing else.
    pub fn settle(&self, tokens: &[Token]) -> Vec<Token> {
        map_predicates(tokens, &|predicate| self.decide(predicate).predicate())
    }

    /// Like [`Options::settle`], but each predicate keeps its structure. This is for the solution,
    /// which its author will read.
    pub fn settle_in_place(&self, tokens: &[Token]) -> Vec<Token> {
        map_predicates(tokens, &|predicate| self.inline_set_options(predicate))
    }

    /// If the attribute is an undecided `cfg`, how many of the tokens after it are conditional.
    pub fn conditional_length(&self, attribute: Attribute, after: &[Token]) -> Option<usize> {
        let contents = attribute.contents();
        let is_undecided = attribute.name() == "cfg"
            && (is_built_by_macro(contents)
                || contents.anywhere(&mut |tokens, at| self.is_undecided(tokens.text(at))));
        if !is_undecided {
            return None;
        }
        // An inner attribute reaches to the closing bracket. An outer one is taken to do so too, if
        // what follows it is not a statement.
        if attribute.is_inner() {
            return Some(after.len());
        }
        Some(statement_length(after).unwrap_or(after.len()))
    }
}

/// Whether a macro builds this predicate from its arguments, as in `cfg!(feature = $name)`. Such a
/// predicate cannot be evaluated while the crate is loaded.
pub fn is_built_by_macro(predicate: &[Token]) -> bool {
    predicate.contains_text("$")
}

/// Whether this predicate tests the operating system or the machine.
pub fn tests_platform(predicate: &[Token]) -> bool {
    predicate.anywhere(&mut |tokens, at| {
        matches!(tokens.text(at), "unix" | "windows") || tokens.text(at).starts_with("target_")
    })
}

/// Whether a settled attribute with these contents keeps its code out of every bundle. That is so
/// for `test`, `bench` and `cfg(any())`.
pub fn is_switched_off(contents: &[Token]) -> bool {
    let predicate = contents.inner(1);
    matches!(contents.text(0), "test" | "bench")
        || (contents.text(0) == "cfg"
            && predicate.text(0) == "any"
            && predicate.inner(1).is_empty())
}

impl Condition {
    /// A predicate that means the same without Cargo.
    pub fn predicate(self) -> Vec<Token> {
        match self {
            Condition::Known(value) => quote_tokens(if value { "all()" } else { "any()" }, &[]),
            Condition::Undecided(tokens) => tokens,
        }
    }
}

/// Copies the tokens, and applies `change` to the predicate of each `#[cfg]`, `#[cfg_attr]` and
/// `cfg!`.
fn map_predicates(tokens: &[Token], change: &dyn Fn(&[Token]) -> Vec<Token>) -> Vec<Token> {
    let changed = |arguments: &Token| {
        let inner = arguments.inner();
        let end = (0..inner.len()).find(|&at| inner.text(at) == ",");
        let (predicate, rest) = inner.split_at(end.unwrap_or(inner.len()));
        let mut predicate = change(predicate);
        if let Some(first) = predicate.first_mut() {
            first.gap = inner.first().map_or(Gap::None, |old| old.gap.clone());
        }
        arguments.around([&predicate, rest].concat())
    };
    replace(tokens, &mut |tokens: &[Token], at| {
        let token = &tokens[at];
        let inner = token.inner();
        let is_attribute = tokens.text(at) == "[" && matches!(tokens.before(at, 1), "#" | "!");
        if is_attribute && matches!(inner.text(0), "cfg" | "cfg_attr") && inner.len() == 2 {
            return Some((vec![token.around([inner[0].clone(), changed(&inner[1])])], 1));
        }
        let is_call = Call::with_arguments_at(tokens, at).is_some_and(|call| call.name == "cfg");
        is_call.then(|| (vec![changed(token)], 1))
    })
}
