//! Rewrites a library's tokens for their new place: a module of the solution's crate.

use super::crates::CrateId;
use super::tokens::{Tokens, back, lex, regroup};
use super::tree::Tree;
use cargo_metadata::Edition;
use proc_macro2::{Delimiter, TokenStream, TokenTree};
use std::collections::BTreeMap;

/// The module that holds the libraries.
pub const HOLDER: &str = "__bundled";

/// The names that the libraries get in the bundle.
pub struct Layout<'a> {
    pub tree: &'a Tree,
    /// In the bundle's order.
    pub crates: Vec<CrateId>,
}

impl Layout<'_> {
    fn number(&self, krate: CrateId) -> Option<usize> {
        self.crates.iter().position(|&other| other == krate)
    }

    /// Its module in [`HOLDER`]. Two versions of a crate are told apart by a number.
    pub fn module(&self, krate: CrateId) -> String {
        let name = &self.tree.crates[krate].name;
        let twins = self
            .crates
            .iter()
            .filter(|&&other| self.tree.crates[other].name == *name);
        match self.number(krate).filter(|_| twins.count() > 1) {
            Some(number) => format!("{name}_{number}"),
            None => name.clone(),
        }
    }

    /// A short name for its module at the bundle's root, since macros repeat it many times.
    pub fn alias(&self, krate: CrateId) -> Option<String> {
        Some(format!("__{}", self.number(krate)?))
    }

    /// A path to it that works anywhere, if it is inlined or the judge has it.
    pub fn path(&self, krate: CrateId) -> Option<String> {
        let details = &self.tree.crates[krate];
        let provided = details.provided.then(|| format!("::{}", details.name));
        provided.or_else(|| Some(format!("crate::{}", self.alias(krate)?)))
    }

    /// `#[macro_export]` puts a macro at the bundle's root, so it gets a name of its own there.
    pub fn macro_name(&self, krate: CrateId, name: &str) -> Option<String> {
        Some(format!("{}_{name}", self.alias(krate)?))
    }
}

pub struct Relocator<'a> {
    layout: &'a Layout<'a>,
    krate: CrateId,
    own_path: String,
    /// The exported macros that the crate calls by their bare names, with their new paths.
    macros: BTreeMap<&'a str, String>,
}

/// Where the tokens stand.
#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    /// In a module this many levels below its crate's root.
    Depth(usize),
    /// Somewhere in its own crate.
    Nested,
    /// In an exported macro, where `crate` means the caller's.
    Exported,
}

impl<'a> Relocator<'a> {
    pub fn new(layout: &'a Layout<'a>, krate: CrateId) -> Relocator<'a> {
        let (tree, mut macros) = (layout.tree, BTreeMap::new());
        let root = &tree.roots[&krate];
        for &source in root.macro_use.iter().chain([&krate]) {
            for (name, item) in tree.exported_macros(source) {
                let shadowed = root
                    .macros
                    .get(name)
                    .is_some_and(|own| !own.contains(&item));
                let path = layout.macro_name(source, name).filter(|_| !shadowed);
                macros.extend(path.map(|path| (name, format!("crate::{path}"))));
            }
        }
        let own_path = layout.path(krate).unwrap_or_default();
        Relocator {
            layout,
            krate,
            own_path,
            macros,
        }
    }

    pub fn relocate(&self, stream: TokenStream, place: Place) -> TokenStream {
        let (tokens, mut out, mut at) = (Tokens::of(stream), TokenStream::new(), 0);
        while at < tokens.len() {
            if let Some((text, length)) = self.replacement(&tokens, at, place) {
                out.extend(lex(&text));
                at += length;
                continue;
            }
            out.extend([match &tokens.0[at] {
                TokenTree::Group(group) => {
                    let inner = if place == Place::Exported {
                        place
                    } else {
                        Place::Nested
                    };
                    regroup(group, self.relocate(group.stream(), inner))
                }
                other => other.clone(),
            }]);
            at += 1;
        }
        out
    }

    /// New text for the tokens that start at `at`, and how many it replaces.
    fn replacement(&self, tokens: &Tokens, at: usize, place: Place) -> Option<(String, usize)> {
        let edition = self.layout.tree.crates[self.krate].edition;
        if tokens.is_punct(at, '$') && tokens.is_word(at + 1, "crate") {
            return Some((self.own_path.clone(), 2));
        }
        if let Some(name) = tokens.global_path(at) {
            return Some((self.global(&name, edition)?, 3));
        }
        let word = tokens.ident(at)?;
        let text = match &*word {
            "pub" if place != Place::Exported => {
                return Some((self.visibility(tokens, at, place)?, 2));
            }
            "crate"
                if place != Place::Exported
                    && (tokens.is_separator(at + 1) || tokens.is_word(at + 1, "as")) =>
            {
                self.own_path.clone()
            }
            "gen" if edition < Edition::E2024 => "r#gen".into(),
            "pat"
                if edition < Edition::E2021
                    && tokens.follows(at, ':')
                    && tokens.is_punct(back(at, 3), '$') =>
            {
                "pat_param".into()
            }
            _ if tokens.macro_call(at).is_some()
                && !tokens.follows_separator(at)
                && !tokens.follows(at, '$') =>
            {
                self.macros.get(&*word)?.clone()
            }
            _ => return None,
        };
        Some((text, 1))
    }

    /// What `::name` becomes.
    fn global(&self, name: &str, edition: Edition) -> Option<String> {
        let tree = self.layout.tree;
        let real = tree.roots[&self.krate]
            .extern_crates
            .get(name)
            .map_or(name, |real| real);
        match real {
            // All that `alloc` has, `std` has too, and it needs no `extern crate`.
            "alloc" | "std" => Some("::std".into()),
            "core" => Some("::core".into()),
            "self" => Some(self.own_path.clone()),
            _ => match tree.crates[self.krate].dependencies.get(real) {
                Some(&dependency) => self.layout.path(dependency),
                None => (edition == Edition::E2015).then(|| format!("{}::{name}", self.own_path)),
            },
        }
    }

    /// `pub(crate)` must not come to include the solution, where it could change what a name means.
    fn visibility(&self, tokens: &Tokens, at: usize, place: Place) -> Option<String> {
        let scope = Tokens::of(tokens.delimited(at + 1, Delimiter::Parenthesis)?.stream());
        let below = match () {
            () if scope.is_word(0, "in") && scope.is_word(1, "crate") => {
                Tokens(scope.0[2..].to_vec()).stream()
            }
            () if scope.len() != 1 || !scope.is_word(0, "crate") => return None,
            () if place == Place::Depth(0) => return Some(String::new()),
            () if place == Place::Depth(1) => return Some("pub(super)".into()),
            () => TokenStream::new(),
        };
        Some(format!(
            "pub(in crate::{HOLDER}::{}{below})",
            self.layout.module(self.krate)
        ))
    }
}
