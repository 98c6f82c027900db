//! Every name that a piece of code might refer to. Too many cost time; too few would be wrong.
//!
//! A macro can put paths together from its arguments, so paths are not read whole. Each word is
//! noted with the kinds of place that it may stand in.

use crate::syntax::{
    Attribute, Call, Definition, Leaf, Name, Token, TokenKind, Tokens, is_called, next_segment,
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
    /// The solution's imports, each with whether it is conditional. An import that nothing uses
    /// gets only a stub to point at.
    pub imports: Vec<(Leaf, Usage)>,
    /// The macros that are called by a bare name.
    pub bare_calls: BTreeSet<Name>,
    /// The functions and constants that it defines.
    pub defined: BTreeSet<Name>,
    /// The words in the arguments of macros.
    pub arguments: BTreeSet<Name>,
    /// Whether a macro has an undecided `cfg` in its rules, which may make its arguments
    /// conditional too.
    pub has_conditional_arguments: bool,
    /// Whether a glob imports from a path that a macro puts together.
    pub has_macro_built_glob: bool,
    pub has_impl: bool,
}

#[derive(Clone, Copy, Default)]
struct ScanContext {
    is_solution: bool,
    is_nested: bool,
    in_arguments: bool,
    in_rules: bool,
    /// What the surrounding code adds to the usage of every word, such as being conditional.
    extra: Usage,
}

impl Mentions {
    pub fn of(item: &Item, options: &Options) -> Mentions {
        let context = ScanContext {
            is_solution: matches!(item.kind, Kind::Solution),
            ..ScanContext::default()
        };
        let mut mentions = Mentions::default();
        mentions.scan(&item.tokens, context, options);
        mentions
    }

    pub fn note(&mut self, name: &str, position: Position, usage: Usage) {
        let name = name.trim_start_matches("r#").into();
        *self.words.entry((name, position)).or_default() |= usage;
    }

    /// Adds the mentions in the rules of a macro that this code calls.
    pub fn absorb(&mut self, rules: &Mentions, extra: Usage) {
        for (word, &usage) in &rules.words {
            *self.words.entry(word.clone()).or_default() |= usage | extra;
            self.has_conditional_arguments |= (usage | extra).contains(Usage::CONDITIONAL);
        }
        self.bare_calls.extend(rules.bare_calls.iter().cloned());
        self.defined.extend(rules.defined.iter().cloned());
        self.arguments.extend(rules.arguments.iter().cloned());
        self.has_macro_built_glob |= rules.has_macro_built_glob;
        self.has_impl |= rules.has_impl;
    }

    fn scan(&mut self, tokens: &[Token], outer: ScanContext, options: &Options) {
        let (mut at, mut conditional_end) = (0, 0);
        while let Some(token) = tokens.get(at) {
            let mut context = outer;
            if at < conditional_end {
                context.extra |= Usage::CONDITIONAL;
            }
            let mut inner = ScanContext { is_nested: true, ..context };
            if let Some(attribute) = Attribute::at(tokens, at) {
                at += attribute.tokens.len();
                if let Some(length) = options.conditional_length(attribute, &tokens[at..]) {
                    conditional_end = conditional_end.max(at + length);
                } else {
                    inner.extra |= Usage::MACRO;
                    self.scan(attribute.contents(), inner, options);
                }
                continue;
            }
            match token.kind {
                TokenKind::Group(..) => {
                    let call = Call::with_arguments_at(tokens, at);
                    inner.in_arguments |= call.is_some_and(|call| !call.is_standard());
                    inner.in_rules |= Definition::has_body_at(tokens, at);
                    self.scan(token.inner(), inner, options);
                }
                TokenKind::Literal => {
                    for name in token.placeholders() {
                        self.note(name, Position::First, Usage::PLAIN | context.extra);
                    }
                }
                TokenKind::Word if &*token.text == "use" => {
                    at += self.scan_import(&tokens[at..], context)
                }
                TokenKind::Word => self.scan_word(tokens, at, context),
                _ => {
                    self.has_macro_built_glob |=
                        &*token.text == "*" && matches!(tokens.before(at, 1), "::")
                }
            }
            self.has_conditional_arguments |= context.extra.contains(Usage::CONDITIONAL)
                && (context.in_rules || Definition::starts_at(tokens, at));

            at += 1;
        }
    }

    fn scan_word(&mut self, tokens: &[Token], at: usize, context: ScanContext) {
        let (word, before, after) = (tokens.text(at), tokens.before(at, 1), tokens.text(at + 1));
        self.has_impl |= starts_impl(tokens, at);
        if before == "$" || Definition::has_name_at(tokens, at) {
            return;
        }
        if context.in_arguments {
            self.arguments.insert(word.trim_start_matches("r#").into());
            for position in [Position::First, Position::Later, Position::Member] {
                self.note(word, position, Usage::ANY | context.extra);
            }
        }
        let is_call = is_called(tokens, at);
        let next = next_segment(tokens, at).map_or("", |next| &next.text);
        let usage = context.extra
            | match after {
                "::" if matches!(next, "<" | "<<" | "$") => Usage::PREFIX | Usage::PLAIN,
                "::" => Usage::PREFIX,
                _ if is_call => Usage::MACRO,
                _ if before == "crate" => Usage::PREFIX,
                _ => Usage::PLAIN,
            };
        match before {
            "." if matches!(after, "(" | "::" | "$") => self.note(word, Position::Member, usage),
            "." => {}
            // An impl inside a function or a macro may define this member, so the trait must keep
            // it.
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

    /// Notes the `use` that the tokens start with, and returns how many tokens after that word have
    /// been dealt with.
    fn scan_import(&mut self, tokens: &[Token], context: ScanContext) -> usize {
        if tokens.text(1) == "<" {
            return 0;
        }
        let tree = use_tree(tokens);
        if tree.says("$") {
            self.has_macro_built_glob |= tree.says("*");
            tree.each(&mut |tokens, at| {
                for position in [Position::First, Position::Later] {
                    self.note(tokens.text(at), position, Usage::ANY | context.extra);
                }
            });
            return 0;
        }
        for leaf in Leaf::all_of(tree) {
            let may_be_stub = context.is_solution && !context.in_arguments && !context.in_rules;
            let last = match (leaf.is_glob(), leaf.is_container()) {
                (true, _) => Usage::PREFIX | Usage::GLOB,
                (_, true) => Usage::PREFIX,
                _ if may_be_stub => Usage::empty(),
                _ => Usage::ANY,
            };
            self.note_path(leaf.target(), last, context.extra);
            self.imports.extend(may_be_stub.then_some((leaf, context.extra)));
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
