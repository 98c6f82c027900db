//! The author's own text. It goes into the bundle as written, but for what needs Cargo.

use super::cfg::{feature_at, holds_predicate};
use super::crates::SOLUTION;
use super::load::Folders;
use super::relocate::{HOLDER, Layout};
use super::tokens::{Tokens, back, words};
use crate::files;
use anyhow::{Result, anyhow, ensure};
use proc_macro2::{Delimiter, Group};
use std::{ops::Range, path::Path};

/// Text for a range of bytes.
type Edit = (Range<usize>, String);

/// The file's text, with the file of each `mod name;` written in.
pub fn read(file: &Path) -> Result<String> {
    read_module(file, &Folders::beside(file), 0)
}

fn read_module(file: &Path, folders: &Folders, depth: usize) -> Result<String> {
    ensure!(
        depth < 64,
        "the module in {} contains itself",
        files::shown(file)
    );
    let text = files::read_text(file)?;
    let mut edits = Vec::new();
    // What does not parse is left for the compiler to explain.
    if let Ok(syntax) = syn::parse_str::<syn::File>(&text) {
        inline_files(&syntax.items, folders, depth, &mut edits)?;
    }
    Ok(apply(&text, edits))
}

fn inline_files(
    items: &[syn::Item],
    folders: &Folders,
    depth: usize,
    edits: &mut Vec<Edit>,
) -> Result<()> {
    for item in items {
        let syn::Item::Mod(module) = item else {
            continue;
        };
        match (folders.of_child(module), &module.content, module.semi) {
            ((_, folders), Some((_, items)), _) => inline_files(items, &folders, depth, edits)?,
            ((Some(file), folders), _, Some(semicolon)) if file.exists() => {
                let text = read_module(&file, &folders, depth + 1)?;
                edits.push((semicolon.span.byte_range(), format!(" {{\n{text}\n}}")));
            }
            _ => {}
        }
    }
    Ok(())
}

/// The text with the edits that it needs in order to find the libraries below it.
pub fn adapt(text: &str, layout: &Layout, has_holder: bool) -> Result<String> {
    let tokens = text
        .parse()
        .map_err(|error| anyhow!("cannot read the solution: {error}"))?;
    let mut adapter = Adapter {
        text,
        layout,
        has_holder,
        edits: Vec::new(),
    };
    adapter.walk(&Tokens::of(tokens), false);
    let text = apply(text, adapter.edits);
    Ok(if text.ends_with('\n') {
        text
    } else {
        text + "\n"
    })
}

struct Adapter<'a> {
    text: &'a str,
    layout: &'a Layout<'a>,
    has_holder: bool,
    edits: Vec<Edit>,
}

impl Adapter<'_> {
    fn walk(&mut self, tokens: &Tokens, in_predicate: bool) {
        let solution = &self.layout.tree.crates[SOLUTION];
        let range = |first: usize, last: usize| {
            tokens.0[first].span().byte_range().start..tokens.0[last].span().byte_range().end
        };
        for at in 0..tokens.len() {
            if let Some(group) = tokens.group(at) {
                if tokens.is_word(back(at, 2), "mod") && group.delimiter() == Delimiter::Brace {
                    self.open_module(group);
                }
                self.walk(
                    &Tokens::of(group.stream()),
                    in_predicate || holds_predicate(tokens, at),
                );
            } else if feature_at(tokens, at)
                .is_some_and(|name| in_predicate && solution.features.contains(&name))
            {
                self.edits.push((range(at, at + 2), "all()".into()));
            } else if let Some(path) = tokens.global_path(at).and_then(|name| self.new_path(&name))
            {
                self.edits.push((range(at, at + 2), path));
            } else if tokens.is_word(at, "extern") && tokens.is_word(at + 1, "crate") {
                self.extern_crate(tokens, at, range);
            }
        }
    }

    /// Where a dependency is now, unless `::name` still finds it.
    fn new_path(&self, name: &str) -> Option<String> {
        let krate = self.layout.tree.crates[SOLUTION].dependencies.get(name)?;
        self.layout
            .path(*krate)
            .filter(|path| *path != format!("::{name}"))
    }

    /// `extern crate name as alias;` becomes a `use`. Its `#[macro_use]` is the prelude's job.
    fn extern_crate(
        &mut self,
        tokens: &Tokens,
        at: usize,
        range: impl Fn(usize, usize) -> Range<usize>,
    ) {
        let Some(name) = tokens.ident(at + 2) else {
            return;
        };
        let Some(path) = self.new_path(&name) else {
            return;
        };
        let alias = if tokens.is_word(at + 3, "as") {
            String::new()
        } else {
            format!(" as {name}")
        };
        let mut start = at - usize::from(tokens.is_word(back(at, 1), "pub"));
        self.edits
            .push((range(at, at + 2), format!("use {path}{alias}")));
        let position = range(start, start).start;
        self.edits
            .push((position..position, "#[allow(unused_imports)] ".into()));
        while let Some((attribute, _)) = start
            .checked_sub(2)
            .and_then(|before| tokens.attribute(before))
        {
            start -= 2;
            if attribute.is_word(0, "macro_use") {
                self.edits.push((range(start, start + 1), String::new()));
            }
        }
    }

    /// Brings the crates' names into an inner module that may need them.
    fn open_module(&mut self, body: &Group) {
        let tree = self.layout.tree;
        let root = &tree.roots[&SOLUTION];
        let is_crate = |word: &String| {
            tree.crates[SOLUTION].dependencies.contains_key(word)
                || root.extern_crates.contains_key(word)
        };
        if !self.has_holder
            || (root.macro_use.is_empty() && !words(body.stream()).iter().any(is_crate))
        {
            return;
        }
        let import = format!("#[allow(unused_imports)] use crate::{HOLDER}::prelude::*;");
        let brace = body.span_close().byte_range().start;
        let line = self.text[..brace].trim_end_matches([' ', '\t']);
        self.edits.push(if line.ends_with('\n') {
            (
                line.len()..line.len(),
                format!("{}    {import}\n", &self.text[line.len()..brace]),
            )
        } else {
            (brace..brace, format!("{import} "))
        });
    }
}

fn apply(text: &str, mut edits: Vec<Edit>) -> String {
    edits.sort_by_key(|(range, _)| (range.start, range.end));
    let (mut result, mut done) = (String::new(), 0);
    for (range, replacement) in edits {
        result.extend([&text[done..range.start], &replacement]);
        done = range.end;
    }
    result + &text[done..]
}
