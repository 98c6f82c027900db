//! Prints the solution, with the few changes that it needs in order to find its libraries.
//!
//! The *prelude* is the crates and macros that Cargo would have put in every module's scope. The
//! bundle re-exports them from a module `__prelude`, which the solution's modules import.

use super::layout::Layout;
use crate::prune::Prelude;
use crate::syntax::{
    Attribute, Call, Definition, Gap, Leaf, Printer, Rule, Token, TokenKind, Tokens,
    attribute_value, is_module_body, is_standard_macro, quote_tokens, replace, split_at_commas,
    use_tree,
};
use crate::tree::{Extern, SOLUTION};
use std::collections::BTreeSet;

impl Layout<'_> {
    /// The solution's tokens as they go into the bundle.
    pub(super) fn solution(&self) -> Vec<Token> {
        let id = self.tree.solution();
        let relocated = self.relocate(id, &self.tree.items[id].tokens);
        let with_imports = self.import_prelude_in_modules(&self.anchor_imports(&relocated));
        let (attributes, rest) = Attribute::split_inner(&with_imports);
        // `forbid` becomes `deny`, since a forbidden lint could not be allowed again for the
        // libraries.
        let soften = |attribute: &Attribute| {
            let mut brackets = attribute.brackets().clone();
            if attribute.name() == "forbid" && !self.libraries.is_empty() {
                brackets = brackets.around(quote_tokens("deny@", &[&attribute.contents()[1..]]));
            }
            [attribute.marks(), &[brackets]].concat()
        };
        let mut tokens: Vec<_> = attributes.iter().flat_map(soften).chain(rest.to_vec()).collect();
        // rustc obeys the first `recursion_limit`, so the greatest of all crates goes first.
        let own =
            attributes.iter().filter_map(|attribute| recursion_limit(attribute.contents())).max();
        let roots = self.libraries.iter().map(|&id| self.tree.root(id).item);
        let root_tokens = roots.flat_map(|id| self.tree.items[id].tokens.iter());
        let greatest = root_tokens.filter_map(|token| recursion_limit(token.inner())).max();
        if greatest > own
            && let Some(limit) = greatest
        {
            tokens.splice(0..0, quote_tokens(&format!("#![recursion_limit = \"{limit}\"]"), &[]));
        }
        for lint in self.allowed_in(SOLUTION) {
            tokens.splice(0..0, quote_tokens("#![allow(@)]", &[&lint]));
        }
        tokens
    }

    /// The lints that the solution denies for its whole crate, each after a comma.
    pub(super) fn denied_lints(&self) -> Vec<Token> {
        let tokens = &self.tree.items[self.tree.solution()].tokens;
        let attributes = Attribute::split_inner(tokens).0.into_iter();
        let lists = attributes.filter(|attribute| matches!(attribute.name(), "deny" | "forbid"));
        let lints = lists.flat_map(|attribute| split_at_commas(attribute.contents().inner(1)));
        lints.filter(|lint| lint.len() == 1).flat_map(|lint| quote_tokens(", @", &[lint])).collect()
    }

    /// The solution's prelude, without the standard library. Each entry has the tokens
    /// `PATH as NAME`, whose last is the name.
    fn solution_prelude(&self) -> Vec<(Prelude, Vec<Token>)> {
        let mut prelude = self.prelude(self.tree.roots[&SOLUTION].module);
        prelude.retain(|(meaning, _)| *meaning != Prelude::Crate(Extern::Standard));
        prelude
    }

    /// The import of the prelude for a module that has these `items`. It is a glob, so that the
    /// author's own names win over it, as they do over a crate's name. But a glob loses to a
    /// standard macro and to a crate that the judge has too. So those names are also imported one
    /// by one, unless the module declares them itself.
    fn prelude_import(&self, items: &[Token]) -> Vec<Token> {
        let mut names = Vec::new();
        for (meaning, import) in self.solution_prelude() {
            let name = &import[import.len() - 1..];
            let needs_own_import = match meaning {
                Prelude::Macro(_) => is_standard_macro(name.text(0)),
                Prelude::Crate(_) => {
                    !declares(items, name.text(0)) && !self.macro_may_declare(items, name.text(0))
                }
            };
            if needs_own_import && !names.contains_text(name.text(0)) {
                names.extend(quote_tokens(", @", &[name]));
            }
        }
        let names =
            if names.is_empty() { quote_tokens("*", &[]) } else { quote_tokens("{*@}", &[&names]) };
        quote_tokens("#[allow(unused_imports)] use crate::__prelude::@;", &[&names])
    }

    /// Whether a macro call among these items may declare this name. It may if the name is among
    /// its arguments, or if the rules of any kept macro declare the name.
    fn macro_may_declare(&self, items: &[Token], name: &str) -> bool {
        let calls = (0..items.len())
            .filter_map(|at| Call::at(items, at))
            .filter(|call| !call.is_standard());
        let mut is_argument =
            |tokens: &[Token], at| tokens.text(at) == name && tokens.text(at + 1) != "::";
        let mut is_in_rules = |tokens: &[Token], at| {
            Definition::at(tokens, at).is_some_and(|definition| {
                Rule::all(definition.body.inner()).any(|rule| declares(rule.body(), name))
            })
        };
        let mut code = self.kept.all_code(self.tree).map(|id| &self.tree.items[id].tokens);
        calls.clone().any(|call| call.arguments.inner().anywhere(&mut is_argument))
            || (calls.count() > 0 && code.any(|tokens| tokens.anywhere(&mut is_in_rules)))
    }

    /// Makes imports start at `crate::__prelude` where the module imports a crate's own name, as in
    /// `use name::{self, item}`. There the name cannot be imported from the prelude a second time.
    fn anchor_imports(&self, items: &[Token]) -> Vec<Token> {
        let prelude = self.solution_prelude();
        let crates = prelude.iter().filter(|(meaning, _)| matches!(meaning, Prelude::Crate(_)));
        let mut names = crates.map(|(_, import)| import.text(import.len() - 1)).collect::<Vec<_>>();
        names.retain(|&name| {
            imports(items)
                .any(|leaf| *leaf.path[0] == *name && leaf.name() == name && !leaf.is_glob())
        });
        // Every token is replaced, if only by itself, so that `replace` does not enter inner
        // modules.
        replace(items, &mut |tokens: &[Token], at| {
            let needs_anchor = tokens.before(at, 1) == "use" && names.contains(&tokens.text(at));
            let token = [tokens[at].clone().after(Gap::None)];
            let new = if needs_anchor {
                quote_tokens("crate::__prelude::@", &[&token])
            } else {
                token.into()
            };
            Some((new, 1))
        })
    }

    /// Prints the module `__prelude` and the root's import of it. Before them come the
    /// `#[macro_use]` declarations that libraries need for the judge's crates, which only work at
    /// the crate's root.
    pub(super) fn print_prelude(&self, solution: &[Token], printer: &mut Printer) {
        let provided = self.libraries.iter().flat_map(|&krate| self.tree.macro_crates(krate));
        let provided =
            provided.filter(|&id| self.is_provided(id) && self.kept.outside.contains(&id));
        for name in provided.map(|id| &self.tree.crates[id].name).collect::<BTreeSet<_>>() {
            let code = format!("#[allow(unused_imports)] #[macro_use] extern crate {name} as _;");
            printer.item(&quote_tokens(&code, &[]));
        }
        let prelude = self.solution_prelude();
        if prelude.is_empty() {
            return;
        }
        printer.item(&self.prelude_import(solution));
        printer.item(&quote_tokens("#[allow(unused_imports)]\nmod __prelude", &[]));
        printer.open();
        for (meaning, import) in prelude {
            let is_own = meaning == Prelude::Crate(Extern::Crate(SOLUTION));
            let code = if is_own { "@ pub(crate) use @;" } else { "@ pub use @;" };
            printer.item(&quote_tokens(code, &[&self.conditions(meaning), &import]));
        }
        printer.close();
    }

    /// Imports the prelude at the end of each inner module that may need it.
    fn import_prelude_in_modules(&self, tokens: &[Token]) -> Vec<Token> {
        let prelude = self.solution_prelude();
        let mut may_need_prelude = |tokens: &[Token], at| {
            let is_call = Call::at(tokens, at).is_some_and(|call| !call.is_standard());
            let is_named =
                |(_, import): &(_, Vec<Token>)| import.text(import.len() - 1) == tokens.text(at);
            !prelude.is_empty() && (is_call || prelude.iter().any(is_named))
        };
        replace(tokens, &mut |tokens: &[Token], at| {
            let TokenKind::Group(inner, closing) = &tokens[at].kind else {
                return None;
            };
            if !is_module_body(tokens, at) || !inner.anywhere(&mut may_need_prelude) {
                return None;
            }
            // The import gets a line of its own if the closing brace has one, so that no line of
            // the author's changes.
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
            let inner = &self.anchor_imports(inner);
            let mut import = self.prelude_import(inner);
            import[0].gap = before;
            let kind = TokenKind::Group(
                [self.import_prelude_in_modules(inner), import].concat().into(),
                after,
            );
            Some((vec![Token { kind, ..tokens[at].clone() }], 1))
        })
    }
}

/// Every name that the `use` declarations among these items import.
fn imports(items: &[Token]) -> impl Iterator<Item = Leaf> {
    let starts =
        (0..items.len()).filter(|&at| items.text(at) == "use" && items.text(at + 1) != "<");
    starts.flat_map(|at| Leaf::all_of(use_tree(&items[at..]))).filter(|leaf| !leaf.path.is_empty())
}

/// Whether one of these items may give this name to a module or a type.
fn declares(items: &[Token], name: &str) -> bool {
    const KEYWORDS: [&str; 8] = ["mod", "struct", "enum", "union", "trait", "type", "crate", "as"];
    let is_declared = |at| items.text(at) == name && KEYWORDS.contains(&items.before(at, 1));
    let plain = name.trim_start_matches("r#");
    (0..items.len()).any(is_declared)
        || imports(items).any(|leaf| !leaf.is_glob() && leaf.name() == plain)
}

/// The limit, if these are the contents of the attribute that sets it.
fn recursion_limit(attribute: &[Token]) -> Option<u32> {
    if attribute.text(0) != "recursion_limit" {
        return None;
    }
    attribute_value(attribute)?.parse().ok()
}
