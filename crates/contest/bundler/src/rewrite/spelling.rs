//! Respells two words whose meaning changed between editions. `gen` is a keyword in 2024, so it
//! becomes `r#gen`. Since 2021 a macro's `$x:pat` takes `A | B` whole, so it becomes `pat_param`.

use super::{Policy, Rewriter};
use crate::syntax::{
    Binder, Call, Definition, Origin, Rule, Token, Tokens, is_stringified, quote_tokens, replace,
};
use crate::tree::{ItemId, Kind};
use cargo_metadata::Edition::{E2021, E2024};
use itertools::Itertools;
use std::{cell::LazyCell, rc::Rc};

/// What the bundle's macros may do with a word that they are given.
#[derive(Default)]
struct MacroBehaviour {
    /// Some macro uses `stringify!`, which would print the `r#` too.
    may_stringify: bool,
    /// Some rule's matcher has the word `gen`, which `r#gen` would not match.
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
        let macros = LazyCell::new(|| MacroBehaviour::of(&code));
        for (id, written) in older {
            let mut tokens = self.output.tree.items[id].tokens.clone();
            if written < E2021 && self.target >= E2021 && tokens.contains_text("pat") {
                tokens = with_pat_param(&tokens).into();
            }
            if self.target >= E2024 && tokens.contains_text("gen") {
                tokens = self.with_raw_gen(id, &tokens, &macros).into();
            }
            let item = &mut self.output.tree.items[id];
            item.tokens = tokens;
            // An import's path is not among its tokens.
            if self.target == E2024
                && let Kind::Import(leaf) = &mut item.kind
            {
                for name in leaf.path.iter_mut().chain(&mut leaf.alias) {
                    if &**name == "gen" {
                        *name = "r#gen".into();
                    }
                }
            }
        }
    }

    /// Replaces `gen` with `r#gen`, except inside `stringify!`. Under [`Policy::Certain`], it also
    /// stays wherever a macro could tell the two apart.
    fn with_raw_gen(
        &mut self,
        item: ItemId,
        tokens: &[Token],
        macros: &MacroBehaviour,
    ) -> Vec<Token> {
        replace(tokens, &mut |tokens: &[Token], at| {
            let token = &tokens[at];
            let call = Call::with_arguments_at(tokens, at);
            let passes_gen =
                call.is_some_and(|call| !call.is_standard()) && token.inner().contains_text("gen");
            let is_matcher = Rule::has_matcher_at(tokens, at);
            let may_matter = (passes_gen && (macros.may_stringify || macros.may_match_gen))
                || (is_matcher && macros.may_match_gen);
            // Replacing a group with itself keeps `replace` from looking inside it.
            if is_stringified(tokens, at) {
                return Some((vec![token.clone()], 1));
            }
            if may_matter && self.policy == Policy::Certain {
                self.output.fallbacks.insert(Policy::AllKeywords);
                return Some((vec![token.clone()], 1));
            }
            if passes_gen && macros.may_stringify {
                let reason = "`gen` has become `r#gen`, which a macro may print";
                self.report_difference(item, token.origin, reason);
            }
            (tokens.text(at) == "gen" && tokens.before(at, 1) != "$")
                .then(|| (quote_tokens("r#gen", &[]), 1))
        })
    }
}

impl MacroBehaviour {
    /// Looks at every macro definition in the tokens of these items.
    fn of(items: &[Rc<[Token]>]) -> MacroBehaviour {
        let mut macros = MacroBehaviour::default();
        for code in items {
            code.visit_all(&mut |tokens, at| {
                if let Some(definition) = Definition::at(tokens, at) {
                    let rules = definition.body.inner();
                    macros.may_stringify |= rules.contains_text("stringify");
                    macros.may_match_gen |=
                        Rule::all(rules).any(|rule| rule.matcher().contains_text("gen"));
                }
            });
        }
        macros
    }
}

fn with_pat_param(tokens: &[Token]) -> Vec<Token> {
    replace(tokens, &mut |tokens: &[Token], at| {
        (Binder::has_specifier_at(tokens, at) && tokens.text(at) == "pat")
            .then(|| (quote_tokens("pat_param", &[]), 1))
    })
}

/// Whether the token with this origin is inside a `stringify!`, where it is only text.
pub fn is_only_stringified(code: &[Token], origin: Option<Origin>) -> bool {
    code.anywhere(&mut |tokens, at| {
        let has_origin = &mut |tokens: &[Token], at: usize| tokens[at].origin == origin;
        is_stringified(tokens, at) && tokens.inner(at).anywhere(has_origin)
    })
}
