//! Rewrites paths and visibilities for their new place, where every crate is a module of one.

use super::layout::{CALLER, Layout};
use crate::syntax::{
    ExternCrate, Gap, Header, Token, Tokens, is_stringified, made, replace, split_items,
};
use crate::tree::{Extern, ItemId, Kind, SOLUTION};

impl Layout<'_> {
    pub(super) fn relocate(&self, id: ItemId, tokens: &[Token]) -> Vec<Token> {
        let (item, krate) = (&self.tree.items[id], self.tree.crate_of(id));
        let is_exported = item.is_exported_macro();
        // The depth of this code below its crate's root is not known if it holds a module, or is a
        // macro that may be called in one.
        let nests = matches!(item.kind, Kind::Macro { .. } | Kind::Opaque { .. })
            || (item.is_code() && tokens.says("mod"));
        let depth = (!nests).then(|| self.tree.ancestors(item.module).count() - 1);
        let own_path = self.path(Extern::Crate(krate)).unwrap_or_default();

        replace(tokens, &mut |tokens: &[Token], at| {
            let starts_item =
                matches!(tokens.text(at), "#" | "pub" | "extern") && tokens.text(at + 1) != "!";
            if let Some(new) = starts_item.then(|| self.extern_crate(id, &tokens[at..])).flatten() {
                return Some(new);
            }
            let starts_path = matches!(tokens.text(at + 1), "::" | "as");
            match tokens.text(at) {
                _ if is_stringified(tokens, at) => Some((vec![tokens[at].clone()], 1)),
                "::" if tokens.text(at + 1) == "{"
                    && matches!(tokens.before(at, 1), "use" | "," | "") =>
                {
                    Some((self.relocate(id, &[with_global_branches(&tokens[at + 1])]), 2))
                }
                "::" if tokens.starts_global_path(at) => {
                    // In an exported macro, `::name` is a dependency of whichever crate calls the
                    // macro.
                    let of_caller =
                        self.tree.global(SOLUTION, tokens.text(at + 1)).filter(|_| is_exported);
                    let named = of_caller.or(self.tree.global(krate, tokens.text(at + 1)))?;
                    let stays = named == Extern::Standard
                        && (krate == SOLUTION || tokens.text(at + 1) == "core");
                    Some((self.path(named).filter(|_| !stays)?, 2))
                }
                _ if krate == SOLUTION => None,
                "$crate" => Some((own_path.clone(), 1)),
                "crate" if starts_path && !is_exported => Some((own_path.clone(), 1)),
                "crate" if starts_path && self.is_called_by_a_library(id) => {
                    Some((made(CALLER, &[]), 1))
                }
                "pub" if !is_exported => {
                    Some((visibility(tokens.inner(at + 1), &own_path, depth)?, 2))
                }
                _ => None,
            }
        })
    }

    /// Turns an `extern crate` into a `use`, unless rustc still finds that crate by that name. The
    /// prelude imports what its `#[macro_use]` brought in.
    fn extern_crate(&self, id: ItemId, tokens: &[Token]) -> Option<(Vec<Token>, usize)> {
        if tokens.has_at(0, &["extern", "crate", "$"]) && !self.libraries.is_empty() {
            // In `extern crate $name`, the prelude has already put that crate's name in scope.
            return Some((made("#[allow(unused_imports)] use", &[]), 2));
        }
        let (declaration, header) = (ExternCrate::of(tokens)?, Header::of(tokens));
        let (item, at) = (split_items(tokens).next()?, header.keyword_at);
        // In an exported macro, the declared crate is a dependency of whichever crate calls the
        // macro.
        let (krate, is_exported) =
            (self.tree.crate_of(id), self.tree.items[id].is_exported_macro());
        let callers = is_exported.then_some(SOLUTION).into_iter();
        let target = callers
            .chain([krate])
            .find_map(|krate| self.tree.declared_crate(krate, &declaration.real))?;
        let name = item.get(item.len() - 2..item.len() - 1)?;
        let new = match target {
            Extern::Standard if krate == SOLUTION || is_exported => return None,
            Extern::Crate(id) if id == SOLUTION && krate == SOLUTION => return None,
            Extern::Crate(id) if krate == SOLUTION && self.is_provided(id) => {
                let real = &self.tree.crates[id].name;
                let code = format!("@ extern crate {real} as @;");
                (*real != *declaration.real).then(|| made(&code, &[&item[..at], name]))?
            }
            _ => {
                let parts = [&header.conditions(), header.visibility(), &self.path(target)?, name];
                // The line breaks among its attributes stay, so that no later line moves.
                let gaps = item[1..at + 1]
                    .iter()
                    .filter(|token| token.breaks_line())
                    .map(Token::gap_alone);
                let gaps: Vec<_> = gaps.filter(|_| krate == SOLUTION).collect();
                // `{self as name}` imports only the module. A plain import would also look for a
                // macro of that name, which can stall the compiler's name resolution.
                let code = match target {
                    Extern::Crate(id) if id != SOLUTION => {
                        "#[allow(unused_imports)] @ @ use @::{self as @};"
                    }
                    _ => "#[allow(unused_imports)] @ @ use @ as @;",
                };
                let new = made(code, &parts);
                [&new[..2], &gaps, &new[2..]].concat()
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
            branches.extend(made("::", &[]).into_iter().map(|it| it.after(token.gap.clone())));
            branches.push(token.clone().after(Gap::None));
        } else {
            branches.push(token.clone());
        }
    }
    group.around(branches)
}

/// What replaces a library's `pub(crate)` or `pub(in crate::…)`. Left as it is, it would show the
/// item to the solution, where that could change what a name means.
fn visibility(scope: &[Token], own_path: &[Token], depth: Option<usize>) -> Option<Vec<Token>> {
    match (scope.len(), scope.text(0), scope.text(1), depth) {
        (1, "crate", _, Some(0)) => Some(Vec::new()),
        (1, "crate", _, Some(1)) => Some(made("pub(super)", &[])),
        (1, "crate", ..) => Some(made("pub(in @)", &[own_path])),
        (_, "in", "crate" | "$crate", _) => Some(made("pub(in @ @)", &[own_path, &scope[2..]])),
        _ => None,
    }
}
