//! Respells two words whose meaning changed between editions. `gen` is a keyword in 2024, so it
//! becomes `r#gen`. Since 2021 a macro's `$x:pat` takes `A | B` whole, so it becomes `pat_param`.

use super::{Policy, Rewriter};
use crate::syntax::{
    Binder, Call, Definition, Origin, Rule, Token, Tokens, is_stringified, made, replace,
};
use crate::tree::{ItemId, Kind};
use cargo_metadata::Edition::{E2021, E2024};
use itertools::Itertools;
use std::cell::LazyCell;

/// What the bundle's macros may do with a word that they are given.
#[derive(Default)]
struct MacroBehaviour {
    may_stringify: bool,
    may_match_gen: bool,
}

impl Rewriter<'_> {
    /// Writes `r#gen` and `pat_param` where the bundle's edition needs them.
    pub(super) fn respell(&mut self) {
        let tree = &self.output.tree;
        let ids = tree.items.iter().map(|(id, _)| id);
        let older = ids.filter(|&id| {
            (self.kept.has(id) || self.kept.is_stub(id)) && tree.edition_of(id) < self.target
        });
        let older = older.map(|id| (id, tree.edition_of(id))).collect_vec();
        let code = self.kept.all_code(tree).map(|id| tree.items[id].tokens.clone()).collect_vec();
        let macros = LazyCell::new(|| {
            code.iter().fold(MacroBehaviour::default(), |macros, tokens| macros.and(tokens))
        });
        for (id, written) in older {
            let mut tokens = self.output.tree.items[id].tokens.clone();
            if written < E2021 && self.target >= E2021 && tokens.says("pat") {
                tokens = with_pat_param(&tokens).into();
            }
            if self.target >= E2024 && tokens.says("gen") {
                tokens = self.with_raw_gen(id, &tokens, &macros).into();
            }
            let item = &mut self.output.tree.items[id];
            item.tokens = tokens;
            if let (Kind::Import(leaf), E2024) = (&mut item.kind, self.target) {
                let names = leaf.path.iter_mut().chain(&mut leaf.alias);
                names.filter(|name| &***name == "gen").for_each(|name| *name = "r#gen".into());
            }
        }
    }

    fn with_raw_gen(
        &mut self,
        item: ItemId,
        tokens: &[Token],
        macros: &MacroBehaviour,
    ) -> Vec<Token> {
        replace(tokens, &mut |tokens: &[Token], at| {
            let (token, call) = (&tokens[at], Call::with_arguments_at(tokens, at));
            let passes_gen =
                call.is_some_and(|call| !call.is_standard()) && token.inner().says("gen");
            let is_matcher = Rule::has_matcher_at(tokens, at);
            let may_matter = (passes_gen && (macros.may_stringify || macros.may_match_gen))
                || (is_matcher && macros.may_match_gen);
            if is_stringified(tokens, at) {
                return Some((vec![token.clone()], 1));
            } else if may_matter && self.policy == Policy::Certain {
                self.output.fallbacks.insert(Policy::AllKeywords);
                return Some((vec![token.clone()], 1));
            } else if passes_gen && macros.may_stringify {
                self.report_difference(
                    item,
                    token.origin,
                    "`gen` has become `r#gen`, which a macro may print",
                );
            }
            (tokens.text(at) == "gen" && tokens.before(at, 1) != "$")
                .then(|| (made("r#gen", &[]), 1))
        })
    }
}

impl MacroBehaviour {
    fn and(mut self, code: &[Token]) -> MacroBehaviour {
        code.each(&mut |tokens, at| {
            if let Some(definition) = Definition::at(tokens, at) {
                let rules = definition.body.inner();
                self.may_stringify |= rules.says("stringify");
                self.may_match_gen |= Rule::all(rules).any(|rule| rule.matcher().says("gen"));
            }
        });
        self
    }
}

fn with_pat_param(tokens: &[Token]) -> Vec<Token> {
    replace(tokens, &mut |tokens: &[Token], at| {
        (Binder::has_specifier_at(tokens, at) && tokens.text(at) == "pat")
            .then(|| (made("pat_param", &[]), 1))
    })
}

/// Whether the token from this place is only text for `stringify!`.
pub fn is_only_stringified(code: &[Token], origin: Option<Origin>) -> bool {
    code.anywhere(&mut |tokens, at| {
        let is_it = &mut |tokens: &[Token], at: usize| tokens[at].origin == origin;
        is_stringified(tokens, at) && tokens.inner(at).anywhere(is_it)
    })
}
