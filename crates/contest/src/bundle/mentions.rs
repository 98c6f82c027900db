//! Finds every name that a piece of code might refer to. Too many costs bytes; too few is wrong.

use super::import::{GLOBAL, HOME, Leaf, Path};
use super::tokens::{Tokens, back, lex, plain};
use itertools::Itertools;
use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use std::collections::BTreeSet;

#[derive(Default)]
pub struct Mentions {
    pub paths: BTreeSet<(Path, Usage)>,
    /// Methods and associated items, whose owner only the type checker knows.
    pub members: BTreeSet<String>,
    pub calls: Vec<MacroCall>,
    /// Whether there is a call like `$name!(…)`.
    pub calls_variable: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Usage {
    /// A type or a value.
    Plain,
    Macro,
    /// In a `use`: whatever has this name.
    Import,
    /// Before `::`, so a module or a type. On its own, it is the source of a glob.
    Prefix,
}

impl Usage {
    /// How an import uses its path.
    pub fn of(leaf: &Leaf) -> Usage {
        if leaf.is_glob() {
            Usage::Prefix
        } else {
            Usage::Import
        }
    }
}

#[derive(Clone)]
pub struct MacroCall {
    pub path: Path,
    /// The first token of the arguments, if it could be a word of the macro's own syntax.
    pub opening: Option<String>,
    /// The macro may put these anywhere: after a dot, or before a `!`.
    pub words: Vec<String>,
}

impl Mentions {
    pub fn of(code: TokenStream) -> Mentions {
        let (mut mentions, mut imports) = (Mentions::default(), Vec::new());
        mentions.scan(&Tokens::of(code), 0, &mut imports);
        // An import inside a body is taken to hold for all of it. One may build on another.
        for import in imports.iter().chain(&imports) {
            let through = |path: &Path| {
                let skip = usize::from(!import.is_glob());
                (import.is_glob() || path[0] == import.name())
                    .then(|| [&import.path(), &path[skip..]].concat())
                    .filter(|_| !path.starts_with(&import.path()))
            };
            let paths = mentions
                .paths
                .iter()
                .filter_map(|(path, usage)| Some((through(path)?, *usage)));
            let calls = mentions.calls.iter().filter_map(|call| {
                Some(MacroCall {
                    path: through(&call.path)?,
                    ..call.clone()
                })
            });
            let (paths, calls) = (paths.collect_vec(), calls.collect_vec());
            mentions.paths.extend(paths);
            mentions.calls.extend(calls);
        }
        mentions
    }

    fn scan(&mut self, tokens: &Tokens, depth: usize, imports: &mut Vec<Leaf>) {
        let mut at = 0;
        while at < tokens.len() {
            at = match &tokens.0[at] {
                TokenTree::Group(group) => {
                    self.scan(&Tokens::of(group.stream()), depth + 1, imports);
                    at + 1
                }
                TokenTree::Literal(literal) => {
                    self.format_arguments(&literal.to_string());
                    at + 1
                }
                TokenTree::Punct(_) => at + 1,
                TokenTree::Ident(word) if word == "use" => {
                    self.import(tokens, at, imports).unwrap_or(at + 1)
                }
                TokenTree::Ident(word) => self.word(tokens, at, depth, plain(&word.to_string())),
            };
        }
    }

    /// Notes the name or path that starts at `at`, and returns where it ends.
    fn word(&mut self, tokens: &Tokens, at: usize, depth: usize, word: &str) -> usize {
        let after = |keyword| tokens.is_word(back(at, 1), keyword);
        let is_variable = tokens.follows(at, '$') && word != "crate";
        self.calls_variable |= is_variable && tokens.macro_call(at).is_some();
        if is_variable || tokens.follows(at, '\'') {
            return at + 1;
        }
        if after("fn")
            || (after("const") && tokens.is_punct(at + 1, ':') && !tokens.is_separator(at + 1))
        {
            // A trait must keep what a macro or a function body implements.
            self.members.extend((depth > 0).then(|| word.into()));
            return at + 1;
        }
        if tokens.follows(at, '.') && !tokens.follows(back(at, 1), '.') {
            let called = tokens.delimited(at + 1, Delimiter::Parenthesis).is_some()
                || tokens.is_separator(at + 1)
                || tokens.is_punct(at + 1, '$');
            self.members.extend(called.then(|| word.into()));
            return at + 1;
        }
        if matches!(word, "as" | "impl" | "for" | "dyn" | "in" | "mut")
            || tokens.global_path(at + 1).is_some()
        {
            return at + 1;
        }

        let mut path = vec![if tokens.follows(at, '$') { HOME } else { word }.to_string()];
        let mut last = at;
        while let Some(next) = tokens
            .ident(last + 3)
            .filter(|_| tokens.is_separator(last + 1))
        {
            path.push(plain(&next).into());
            last += 3;
        }
        if tokens.follows_separator(at) {
            // Either `::name`, or the tail of `<T>::name` or `$T::name`.
            if tokens.global_path(at - 2).is_none() || path.len() == 1 {
                self.members.extend(path);
                return last + 1;
            }
            path.insert(0, GLOBAL.into());
        }
        match tokens.macro_call(last) {
            Some(arguments) => self.calls.push(MacroCall::new(path, arguments)),
            None => _ = self.paths.insert((path, Usage::Plain)),
        }
        last + 1
    }

    /// Notes a `use` inside a body. `None` if a macro's variables make it unreadable.
    fn import(&mut self, tokens: &Tokens, at: usize, imports: &mut Vec<Leaf>) -> Option<usize> {
        let end = (at..tokens.len()).find(|&end| tokens.is_punct(end, ';'))? + 1;
        let text = Tokens(tokens.0[at..end].to_vec()).stream().to_string();
        let home = "__home";
        let text = text.replace("$ crate", home).replace(HOME, home);
        for mut leaf in Leaf::all_of(&syn::parse2(lex(&text)).ok()?) {
            if let Some(first) = leaf.prefix.first_mut().filter(|first| *first == home) {
                *first = HOME.into();
            }
            if !leaf.path().is_empty() {
                self.paths.insert((leaf.path(), Usage::of(&leaf)));
                imports.push(leaf);
            }
        }
        Some(end)
    }

    /// A format string may name a constant: `"{LIMIT:WIDTH$}"`.
    fn format_arguments(&mut self, literal: &str) {
        for placeholder in literal
            .split('{')
            .skip(1)
            .filter_map(|rest| Some(rest.split_once('}')?.0))
        {
            for name in placeholder.split(|c: char| !c.is_alphanumeric() && c != '_') {
                let name = name.trim_start_matches(|c: char| c.is_ascii_digit());
                self.paths
                    .extend((!name.is_empty()).then(|| (vec![name.into()], Usage::Plain)));
            }
        }
    }
}

impl MacroCall {
    fn new(path: Path, arguments: &Group) -> MacroCall {
        let tokens = Tokens::of(arguments.stream());
        // In `from: usize`, the first word is the caller's own.
        let leads_on = tokens.len() > 1 && ![':', ',', ';'].iter().any(|&c| tokens.is_punct(1, c));
        MacroCall {
            path,
            opening: leads_on.then(|| tokens.0[0].to_string()),
            words: loose_words(&tokens).into_iter().unique().collect(),
        }
    }
}

/// The words that are not already a macro's variable or the name in a call.
fn loose_words(tokens: &Tokens) -> Vec<String> {
    let of = |at| match tokens.group(at) {
        Some(group) => loose_words(&Tokens::of(group.stream())),
        None if tokens.follows(at, '$') || tokens.macro_call(at).is_some() => Vec::new(),
        None => tokens
            .ident(at)
            .iter()
            .map(|word| plain(word).into())
            .collect(),
    };
    (0..tokens.len()).flat_map(of).collect()
}
