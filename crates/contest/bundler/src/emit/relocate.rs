//! Rewrites paths, visibilities and `extern crate`s for the bundle, in which each library is a
//! module of the solution's crate.

use super::layout::{CALLER, Layout};
use crate::syntax::{
    ExternCrate, Gap, Header, Token, Tokens, is_stringified, may_be_dollar, quote_tokens, replace,
    split_items, variable_before_crate,
};
use crate::tree::{Extern, ItemId, Kind, SOLUTION};

impl Layout<'_> {
    /// Rewrites these tokens, which are all or part of the item `id`, for their place in the
    /// bundle.
    pub(super) fn relocate(&self, id: ItemId, tokens: &[Token]) -> Vec<Token> {
        let item = &self.tree.items[id];
        let krate = self.tree.crate_of(id);
        let is_exported = item.is_exported_macro();
        // The depth of this code below its crate's root is not known if it holds a module, or is a
        // macro that may be called in one.
        let nests = matches!(item.kind, Kind::Macro { .. } | Kind::Opaque { .. })
            || (item.is_code() && tokens.contains_text("mod"));
        let depth = (!nests).then(|| self.tree.ancestors(item.module).count() - 1);
        let own_path = self.path(Extern::Crate(krate)).unwrap_or_default();

        // The closure returns new tokens, and the number of old ones that they replace.
        replace(tokens, &mut |tokens: &[Token], at| {
            let starts_item =
                matches!(tokens.text(at), "#" | "pub" | "extern") && tokens.text(at + 1) != "!";
            if starts_item && let Some(new) = self.extern_crate(id, &tokens[at..]) {
                return Some(new);
            }
            if is_stringified(tokens, at) {
                // Replacing the group with itself keeps `replace` from looking inside it.
                return Some((vec![tokens[at].clone()], 1));
            }
            let starts_path = matches!(tokens.text(at + 1), "::" | "as");
            let follows_dollar = variable_before_crate(tokens, at)
                .is_some_and(|name| may_be_dollar(name, item.rules().unwrap_or_default()));
            match tokens.text(at) {
                "::" if tokens.text(at + 1) == "{"
                    && matches!(tokens.before(at, 1), "use" | "," | "") =>
                {
                    Some((self.relocate(id, &[with_global_branches(&tokens[at + 1])]), 2))
                }
                "::" if tokens.starts_global_path(at) => {
                    Some((self.global_path(id, tokens.text(at + 1))?, 2))
                }
                // The solution is still the crate's root, so its own paths stay as they are.
                _ if krate == SOLUTION => None,
                "$crate" => Some((own_path.clone(), 1)),
                // `$d crate::name` becomes `$d crate::library::name`, as `$crate` is now the bundle.
                "crate" if follows_dollar => Some((own_path.clone(), 1)),
                "crate" if starts_path && !is_exported => Some((own_path.clone(), 1)),
                // In an exported macro, a bare `crate` is the crate that calls the macro.
                "crate" if starts_path && self.is_called_by_a_library(id) => {
                    Some((quote_tokens(CALLER, &[]), 1))
                }
                "pub" if !is_exported => {
                    Some((visibility(tokens.inner(at + 1), &own_path, depth)?, 2))
                }
                _ => None,
            }
        })
    }

    /// What replaces `::name` in the item `id`, or `None` if it stays as it is.
    fn global_path(&self, id: ItemId, name: &str) -> Option<Vec<Token>> {
        let krate = self.tree.crate_of(id);
        // In an exported macro, `::name` is a dependency of whichever crate calls the macro.
        let is_exported = self.tree.items[id].is_exported_macro();
        let of_caller = if is_exported { self.tree.global(SOLUTION, name) } else { None };
        let target = of_caller.or(self.tree.global(krate, name))?;
        if target == Extern::Standard && (krate == SOLUTION || name == "core") {
            return None;
        }
        self.path(target)
    }

    /// Turns the `extern crate` that `tokens` starts with into a `use`. Returns the new tokens and
    /// the number that they replace. Returns `None` if there is no such declaration, or if rustc
    /// still finds the crate by that name. A `#[macro_use]` is dropped, since each module imports
    /// the macros that it needs.
    fn extern_crate(&self, id: ItemId, tokens: &[Token]) -> Option<(Vec<Token>, usize)> {
        if tokens.has_at(0, &["extern", "crate", "$"]) && !self.libraries.is_empty() {
            // In `extern crate $name`, the prelude has already put that crate's name in scope.
            return Some((quote_tokens("#[allow(unused_imports)] use", &[]), 2));
        }
        let declaration = ExternCrate::of(tokens)?;
        let header = Header::of(tokens);
        let item = split_items(tokens).next()?;
        let krate = self.tree.crate_of(id);
        // In an exported macro, the declared crate is a dependency of whichever crate calls the
        // macro.
        let is_exported = self.tree.items[id].is_exported_macro();
        let declared_in = |krate| self.tree.declared_crate(krate, &declaration.real);
        let of_caller = if is_exported { declared_in(SOLUTION) } else { None };
        let target = of_caller.or_else(|| declared_in(krate))?;
        // The name that is declared is the token before the `;`.
        let name = item.get(item.len() - 2..item.len() - 1)?;
        let new = match target {
            Extern::Standard if krate == SOLUTION || is_exported => return None,
            Extern::Crate(id) if id == SOLUTION && krate == SOLUTION => return None,
            // The judge has the crate, but not under a name that the manifest gave it.
            Extern::Crate(id) if krate == SOLUTION && self.is_provided(id) => {
                let real = &self.tree.crates[id].name;
                if *real == *declaration.real {
                    return None;
                }
                quote_tokens(
                    &format!("@ extern crate {real} as @;"),
                    &[&item[..header.keyword_at], name],
                )
            }
            _ => {
                let parts = [&header.conditions(), header.visibility(), &self.path(target)?, name];
                // In the solution, the line breaks among the attributes stay, so that no later line
                // moves.
                let mut gaps = Vec::new();
                if krate == SOLUTION {
                    let breaks = item[1..=header.keyword_at].iter().filter(|it| it.breaks_line());
                    gaps.extend(breaks.map(Token::gap_only));
                }
                // `{self as name}` imports only the module. A plain import would also look for a
                // macro of that name, which can stall the compiler's name resolution.
                let code = match target {
                    Extern::Crate(id) if id != SOLUTION => {
                        "#[allow(unused_imports)] @ @ use @::{self as @};"
                    }
                    _ => "#[allow(unused_imports)] @ @ use @ as @;",
                };
                let new = quote_tokens(code, &parts);
                let (allow, import) = new.split_at(2);
                [allow, &gaps, import].concat()
            }
        };
        Some((new, item.len()))
    }
}

/// Turns the group of `::{a, b}` into `{::a, ::b}`, since each crate has a place of its own.
fn with_global_branches(group: &Token) -> Token {
    let mut branches = Vec::new();
    for (at, token) in group.inner().iter().enumerate() {
        if matches!(group.inner().before(at, 1), "" | ",") {
            branches.extend(
                quote_tokens("::", &[]).into_iter().map(|colons| colons.after(token.gap.clone())),
            );
            branches.push(token.clone().after(Gap::None));
        } else {
            branches.push(token.clone());
        }
    }
    group.around(branches)
}

/// What replaces a library's `pub(crate)` or `pub(in crate::…)`. Left as it is, it would show the
/// item to the solution, where that could change what a name means.
///
/// `scope` is what is in the brackets, and `own_path` is the path of the library's module. `depth`
/// is how many modules the item is below the library's root, if that is known.
fn visibility(scope: &[Token], own_path: &[Token], depth: Option<usize>) -> Option<Vec<Token>> {
    match (scope.len(), scope.text(0), scope.text(1), depth) {
        (1, "crate", _, Some(0)) => Some(Vec::new()),
        (1, "crate", _, Some(1)) => Some(quote_tokens("pub(super)", &[])),
        (1, "crate", ..) => Some(quote_tokens("pub(in @)", &[own_path])),
        (_, "in", "crate" | "$crate", _) => {
            Some(quote_tokens("pub(in @ @)", &[own_path, &scope[2..]]))
        }
        _ => None,
    }
}
