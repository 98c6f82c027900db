//! Parses `use` and `extern crate` declarations. A `use` is flattened into one [`Leaf`] for each
//! name or glob that it imports.

use super::{Header, Name, Token, Tokens, quote_tokens, split_at_commas, word_after};
use itertools::Itertools;

/// A path's segments, as they are written. The first is [`GLOBAL`] for `::name`.
pub type Path = Vec<Name>;
pub const GLOBAL: &str = "";

/// `use path as alias`. The path's last segment may be `self` or `*`.
#[derive(Clone)]
pub struct Leaf {
    pub path: Path,
    pub alias: Option<Name>,
}

impl Leaf {
    /// The leaves of what stands between `use` and `;`.
    pub fn all_of(tree: &[Token]) -> Vec<Leaf> {
        let mut leaves = Vec::new();
        collect_leaves(tree, Path::new(), &mut leaves);
        leaves
    }

    pub fn is_glob(&self) -> bool {
        self.last() == "*"
    }

    fn last(&self) -> &str {
        self.path.last().map_or("", |last| last)
    }

    /// Whether the path ends in `*` or `self`, so that its target can only be a module or an enum.
    pub fn is_container(&self) -> bool {
        self.path.len() > 1 && matches!(self.last(), "*" | "self")
    }

    /// What it imports or, for a glob, imports from.
    pub fn target(&self) -> &[Name] {
        &self.path[..self.path.len() - usize::from(self.is_container())]
    }

    /// The name that it brings into scope, without any `r#`.
    pub fn name(&self) -> &str {
        let name = self.alias.as_ref().or(self.target().last());
        name.map_or("", |name| name.trim_start_matches("r#"))
    }

    /// All of the path but its last segment.
    pub fn prefix(&self) -> &[Name] {
        self.path.split_last().map_or(&[], |(_, prefix)| prefix)
    }

    /// One declaration for leaves that have the same prefix. `head` ends with the word `use`.
    pub fn declaration(head: &[Token], leaves: &[Leaf]) -> Vec<Token> {
        let ending = |leaf: &Leaf| match &leaf.alias {
            Some(alias) => format!("{} as {alias}", leaf.last()),
            None => leaf.last().into(),
        };
        let endings = match leaves {
            [leaf] if leaf.last() != "self" => ending(leaf),
            _ => format!("{{{}}}", leaves.iter().map(ending).join(", ")),
        };
        let prefix = leaves[0].prefix().iter().map(|name| format!("{name}::"));
        [head, &quote_tokens(&format!(" {}{endings};", prefix.format("")), &[])].concat()
    }
}

/// Adds the leaves of a `use` tree. `path` has the segments that come before this tree.
fn collect_leaves(tree: &[Token], mut path: Path, leaves: &mut Vec<Leaf>) {
    if path.is_empty() && tree.text(0) == "::" {
        path.push(GLOBAL.into());
    }
    let mut alias = None;
    for (at, token) in tree.iter().enumerate() {
        match &*token.text {
            "::" | "as" => {}
            "{" => {
                for branch in split_at_commas(token.inner()) {
                    collect_leaves(branch, path.clone(), leaves);
                }
                return;
            }
            _ if tree.before(at, 1) == "as" => alias = Some(token.text.clone()),
            _ => path.push(token.text.clone()),
        }
    }
    if !path.is_empty() {
        leaves.push(Leaf { path, alias });
    }
}

/// `extern crate real as name;`
#[derive(Clone)]
pub struct ExternCrate {
    pub real: Name,
    /// The alias, or the same as `real` if there is none.
    pub name: Name,
    pub macro_use: bool,
}

impl ExternCrate {
    /// The declaration, if that is what this item is.
    pub fn of(item: &[Token]) -> Option<ExternCrate> {
        let header = Header::of(item);
        let at = header.keyword_at;
        let real = word_after(item, at, &["extern", "crate"])?;
        let alias = word_after(item, at + 3, &["as"]);
        Some(ExternCrate {
            real: real.into(),
            name: alias.unwrap_or(real).into(),
            macro_use: header.has("macro_use"),
        })
    }

    /// Every declaration in this code, in its macros too.
    pub fn all_in(code: &[Token]) -> Vec<ExternCrate> {
        let mut all = Vec::new();
        code.visit_all(&mut |tokens, at| {
            if matches!(tokens.text(at), "#" | "extern") {
                all.extend(ExternCrate::of(&tokens[at..]));
            }
        });
        all
    }
}
