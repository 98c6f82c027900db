//! Every name that a piece of code might refer to. Too many cost time; too few would be wrong.
//!
//! A macro can put paths together from its arguments, so paths are not read whole. Each word is
//! noted with the kinds of place that it may stand in.

use crate::syntax::grammar::statement_length;
use crate::syntax::{
    Leaf, Name, Token, TokenKind, Tokens, attribute_at, is_standard_macro, macro_call_at,
    starts_impl, use_tree,
};
use crate::tree::{Item, Kind, Options};
use bitflags::bitflags;
use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Position {
    /// At the start of a path.
    First,
    /// After a `::` in a path.
    Later,
    /// After the `::` that starts a path.
    Global,
    /// As a method or an associated item, whose owner only the type checker knows.
    Member,
}

bitflags! {
    #[derive(Clone, Copy, Default, PartialEq)]
    pub struct Usage: u8 {
        /// As a type or a value.
        const PLAIN = 1;
        /// Before `::`.
        const PREFIX = 2;
        const MACRO = 4;
        /// As what a glob imports from.
        const GLOB = 8;
        /// Under a `cfg` that may be off here and on for the judge.
        const CONDITIONAL = 16;
        const ANY = Self::PLAIN.bits() | Self::PREFIX.bits() | Self::MACRO.bits();
    }
}

#[derive(Default)]
pub struct Mentions {
    pub words: BTreeMap<(Name, Position), Usage>,
    /// The solution's imports. One that no other word needs gets only something to point at.
    /// Each comes with what its place adds to the usage of its words.
    pub imports: Vec<(Leaf, Usage)>,
    /// The macros that are called by a bare name.
    pub bare_calls: BTreeSet<Name>,
    /// The functions and constants that it defines.
    pub defined: BTreeSet<Name>,
    /// The words in the arguments of macros.
    pub arguments: BTreeSet<Name>,
    /// Whether a macro has such a `cfg`, so that its arguments may be conditional too.
    pub hides_arguments: bool,
    /// Whether a glob imports from a path that a macro puts together.
    pub has_made_glob: bool,
    pub has_impl: bool,
}

#[derive(Clone, Copy, Default)]
struct Context {
    is_solution: bool,
    is_nested: bool,
    in_arguments: bool,
    in_rules: bool,
    /// Added to the usage of every word.
    extra: Usage,
}

impl Mentions {
    pub fn of(item: &Item, options: &Options) -> Mentions {
        let context =
            Context { is_solution: matches!(item.kind, Kind::Solution), ..Context::default() };
        let mut mentions = Mentions::default();
        mentions.scan(&item.tokens, context, options);
        mentions
    }

    pub fn note(&mut self, name: &str, position: Position, usage: Usage) {
        let name = name.trim_start_matches("r#").into();
        *self.words.entry((name, position)).or_default() |= usage;
    }

    /// Takes in a macro that this code calls.
    pub fn absorb(&mut self, rules: &Mentions, extra: Usage) {
        for (word, &usage) in &rules.words {
            *self.words.entry(word.clone()).or_default() |= usage | extra;
            self.hides_arguments |= (usage | extra).contains(Usage::CONDITIONAL);
        }
        self.bare_calls.extend(rules.bare_calls.iter().cloned());
        self.defined.extend(rules.defined.iter().cloned());
        self.arguments.extend(rules.arguments.iter().cloned());
        self.has_made_glob |= rules.has_made_glob;
        self.has_impl |= rules.has_impl;
    }

    fn scan(&mut self, tokens: &[Token], outer: Context, options: &Options) {
        let (mut at, mut conditional_to) = (0, 0);
        while let Some(token) = tokens.get(at) {
            let mut context = outer;
            if at < conditional_to {
                context.extra |= Usage::CONDITIONAL;
            }
            let mut inner = Context { is_nested: true, ..context };
            if let Some((contents, length)) = attribute_at(tokens, at) {
                let is_undecided = |tokens: &[Token], at| {
                    options.is_undecided(tokens.text(at)) || tokens.text(at) == "$"
                };
                if contents.text(0) == "cfg" && contents.anywhere(&mut { is_undecided }) {
                    // On anything but a statement, it may reach as far as the brackets around it.
                    let reach = statement_length(&tokens[at + length..]).filter(|_| length == 2);
                    conditional_to =
                        conditional_to.max(at + length + reach.unwrap_or(tokens.len()));
                } else {
                    inner.extra |= Usage::MACRO;
                    self.scan(contents, inner, options);
                }
                at += length;
                continue;
            }
            match token.kind {
                TokenKind::Group(..) => {
                    let name = tokens.before(at, 2);
                    inner.in_arguments |= at >= 2
                        && macro_call_at(tokens, at - 2).is_some()
                        && !is_standard_macro(name);
                    inner.in_rules |= tokens.before(at, 3) == "macro_rules";
                    self.scan(token.inner(), inner, options);
                }
                TokenKind::Literal => {
                    for name in token.placeholders() {
                        self.note(name, Position::First, Usage::PLAIN | context.extra);
                    }
                }
                TokenKind::Word if &*token.text == "use" => {
                    at += self.import(&tokens[at..], context)
                }
                TokenKind::Word => self.word(tokens, at, context),
                _ => {
                    self.has_made_glob |=
                        &*token.text == "*" && matches!(tokens.before(at, 1), "::")
                }
            }
            self.hides_arguments |= context.extra.contains(Usage::CONDITIONAL)
                && (context.in_rules || &*token.text == "macro_rules");

            at += 1;
        }
    }

    fn word(&mut self, tokens: &[Token], at: usize, context: Context) {
        let (word, before, after) = (tokens.text(at), tokens.before(at, 1), tokens.text(at + 1));
        self.has_impl |= starts_impl(tokens, at);
        if before == "$" || tokens.has_at(at.saturating_sub(2), &["macro_rules", "!", word]) {
            return;
        }
        if context.in_arguments {
            self.arguments.insert(word.trim_start_matches("r#").into());
            for position in [Position::First, Position::Later, Position::Member] {
                self.note(word, position, Usage::ANY | context.extra);
            }
        }
        let is_call =
            macro_call_at(tokens, at).is_some() || (after == "!" && tokens.text(at + 2) == "$");
        let usage = context.extra
            | match after {
                "::" if matches!(tokens.text(at + 2), "<" | "<<" | "$") => {
                    Usage::PREFIX | Usage::PLAIN
                }
                "::" => Usage::PREFIX,
                _ if is_call => Usage::MACRO,
                _ if before == "crate" => Usage::PREFIX,
                _ => Usage::PLAIN,
            };
        match before {
            "." if matches!(after, "(" | "::" | "$") => self.note(word, Position::Member, usage),
            "." => {}
            // A trait must keep what a function's body or a macro implements.
            "fn" | "const" if context.is_nested && (before == "fn" || after == ":") => {
                self.note(word, Position::Member, usage);
                self.defined.insert(word.trim_start_matches("r#").into());
            }
            "fn" => {}
            "::" => {
                let is_global = tokens.starts_global_path(at - 1);
                self.note(word, if is_global { Position::Global } else { Position::Later }, usage);
                self.note(word, Position::Member, usage);
            }
            _ => {
                self.note(word, Position::First, usage);
                self.bare_calls.extend(is_call.then(|| word.into()));
                if is_call && matches!(word, "write" | "writeln") {
                    self.note("write_fmt", Position::Member, usage);
                }
            }
        }
    }

    /// Notes the `use` that the tokens start with, and says how many more tokens it has dealt with.
    fn import(&mut self, tokens: &[Token], context: Context) -> usize {
        if tokens.text(1) == "<" {
            return 0;
        }
        let tree = use_tree(tokens);
        if tree.says("$") {
            self.has_made_glob |= tree.says("*");
            tree.each(&mut |tokens, at| {
                for position in [Position::First, Position::Later] {
                    self.note(tokens.text(at), position, Usage::ANY | context.extra);
                }
            });
            return 0;
        }
        for leaf in Leaf::all_of(tree) {
            let is_lazy = context.is_solution && !context.in_arguments && !context.in_rules;
            let last = match (leaf.is_glob(), leaf.is_container()) {
                (true, _) => Usage::PREFIX | Usage::GLOB,
                (_, true) => Usage::PREFIX,
                _ if is_lazy => Usage::empty(),
                _ => Usage::ANY,
            };
            self.note_path(leaf.target(), last, context.extra);
            self.imports.extend(is_lazy.then_some((leaf, context.extra)));
        }
        tree.len()
    }

    pub fn note_path(&mut self, path: &[Name], last: Usage, extra: Usage) {
        for (at, name) in path.iter().enumerate().filter(|(_, name)| !name.is_empty()) {
            let position = match at {
                0 => Position::First,
                1 if path[0].is_empty() => Position::Global,
                _ => Position::Later,
            };
            let usage = if at + 1 == path.len() { last } else { Usage::PREFIX };
            if !usage.is_empty() {
                self.note(name, position, usage | extra);
            }
        }
    }
}
