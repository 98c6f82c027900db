//! The author's text, with the few changes that it needs in order to find its libraries.

use super::layout::Layout;
use crate::prune::Prelude;
use crate::syntax::{
    Gap, Printer, Token, TokenKind, Tokens, attribute_at, is_standard_macro, macro_call_at, made,
    rewrite, split_at_commas,
};
use crate::tree::{Extern, SOLUTION};
use std::collections::BTreeSet;

impl Layout<'_> {
    pub(super) fn solution(&self) -> Vec<Token> {
        let id = self.tree.solution();
        let mut tokens = self.open_modules(&self.relocate(id, &self.tree.items[id].tokens));
        // A lint that is forbidden could not be allowed again for the libraries.
        let mut at = 0;
        while let Some((contents, 3)) = attribute_at(&tokens, at) {
            if contents.text(0) == "forbid" && !self.libraries.is_empty() {
                tokens[at + 2] = tokens[at + 2].around(made("deny@", &[&contents[1..]]));
            }
            at += 3;
        }
        // Of several limits the first counts, so the greatest goes there.
        let own = (0..at).filter_map(|at| recursion_limit(tokens.inner(at))).max();
        let roots = self.libraries.iter().map(|&id| self.tree.root(id).item);
        let attributes = roots.flat_map(|id| self.tree.items[id].tokens.iter());
        let greatest = attributes.filter_map(|it| recursion_limit(it.inner())).max();
        if let Some(limit) = greatest.filter(|_| greatest > own) {
            tokens.splice(0..0, made(&format!("#![recursion_limit = \"{limit}\"]"), &[]));
        }
        for lint in self.allowed_in(SOLUTION) {
            tokens.splice(0..0, made("#![allow(@)]", &[&lint]));
        }
        tokens
    }

    /// The lints that the solution denies for its whole crate, each after a comma.
    pub(super) fn denied_lints(&self) -> Vec<Token> {
        let tokens = &self.tree.items[self.tree.solution()].tokens;
        let attributes =
            (0..).step_by(3).map_while(|at| attribute_at(tokens, at).filter(|it| it.1 == 3));
        let lists =
            attributes.filter(|(contents, _)| matches!(contents.text(0), "deny" | "forbid"));
        let lints = lists.flat_map(|(contents, _)| split_at_commas(contents.inner(1)));
        lints.filter(|lint| lint.len() == 1).flat_map(|lint| made(", @", &[lint])).collect()
    }

    /// What Cargo would have put in scope in all of the solution's modules.
    fn solution_prelude(&self) -> Vec<(Prelude, Vec<Token>)> {
        let mut prelude = self.prelude(self.tree.roots[&SOLUTION].module);
        prelude.retain(|(meaning, _)| *meaning != Prelude::Crate(Extern::Standard));
        prelude
    }

    /// Each module imports the prelude by a glob, so that the author's own names win, as they do
    /// over a crate's. A glob cannot win over the standard macros, so their namesakes are named.
    fn prelude_import(&self) -> Vec<Token> {
        let mut names = made("*", &[]);
        for (meaning, import) in self.solution_prelude() {
            let name = &import[import.len() - 1..];
            if matches!(meaning, Prelude::Macro(_)) && is_standard_macro(name.text(0)) {
                names = made("{@, @}", &[&names, name]);
            }
        }
        made("#[allow(unused_imports)] use crate::__prelude::@;", &[&names])
    }

    pub(super) fn print_prelude(&self, printer: &mut Printer) {
        let provided = self.libraries.iter().flat_map(|&krate| self.tree.macro_crates(krate));
        let provided =
            provided.filter(|&id| self.is_provided(id) && self.kept.outside.contains(&id));
        for name in provided.map(|id| &self.tree.crates[id].name).collect::<BTreeSet<_>>() {
            printer.item(&made(
                &format!("#[allow(unused_imports)] #[macro_use] extern crate {name} as _;"),
                &[],
            ));
        }
        let prelude = self.solution_prelude();
        if prelude.is_empty() {
            return;
        }
        printer.item(&self.prelude_import());
        printer.item(&made("#[allow(unused_imports)]\nmod __prelude", &[]));
        printer.open();
        for (meaning, import) in prelude {
            let is_own = meaning == Prelude::Crate(Extern::Crate(SOLUTION));
            printer.item(&made(
                if is_own { "@ pub(crate) use @;" } else { "@ pub use @;" },
                &[&self.conditions(meaning), &import],
            ));
        }
        printer.close();
    }

    /// Imports the prelude at the end of each inner module that may need it.
    fn open_modules(&self, tokens: &[Token]) -> Vec<Token> {
        let prelude = self.solution_prelude();
        let mut may_need = |tokens: &[Token], at| {
            let is_call =
                macro_call_at(tokens, at).is_some() && !is_standard_macro(tokens.text(at));
            let is_named =
                |(_, import): &(_, Vec<Token>)| import.text(import.len() - 1) == tokens.text(at);
            !prelude.is_empty() && (is_call || prelude.iter().any(is_named))
        };
        rewrite(tokens, &mut |tokens: &[Token], at| {
            let is_body =
                tokens.before(at, 2) == "mod" || tokens.has_at(at.checked_sub(3)?, &["mod", "$"]);
            let TokenKind::Group(inner, closing) = &tokens[at].kind else {
                return None;
            };
            if !is_body || tokens.text(at) != "{" || !inner.anywhere(&mut may_need) {
                return None;
            }
            // On a line of its own if the brace has one, so that no line of the author's changes.
            let (before, after) = match closing {
                Gap::Written(gap) if gap.contains('\n') => {
                    let indent = gap.rsplit('\n').next().unwrap_or_default();
                    (
                        Gap::Written(format!("{gap}    ").into()),
                        Gap::Written(format!("\n{indent}").into()),
                    )
                }
                other => (other.clone(), Gap::Space),
            };
            let mut import = self.prelude_import();
            import[0].gap = before;
            let kind = TokenKind::Group([self.open_modules(inner), import].concat().into(), after);
            Some((vec![Token { kind, ..tokens[at].clone() }], 1))
        })
    }
}

/// The limit, if these are the contents of the attribute that sets it.
fn recursion_limit(attribute: &[Token]) -> Option<u32> {
    let limit = attribute.get(2)?.string()?.parse().ok();
    limit.filter(|_| attribute.text(0) == "recursion_limit")
}
