//! Collects every name that an item's code might refer to.
//!
//! Collecting too many names only costs time, but missing one would break the bundle. A macro can
//! build paths from its arguments, so paths are not parsed whole. Instead each word is noted with
//! its possible [`Position`]s in a path, and with its [`Usage`].
//!
//! Code is *conditional* if it is under an *undecided* `cfg`: one that only the judge's compiler
//! can evaluate, such as `windows`.

use crate::syntax::{
    Attribute, Call, Definition, Leaf, Name, Token, TokenKind, Tokens, is_called, next_segment,
    starts_impl, use_tree, variable_before_crate,
};
use crate::tree::{Item, Kind, Options};
use bitflags::bitflags;
use std::collections::{BTreeMap, BTreeSet};

/// Where a word stands in a path.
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
    /// The ways in which a word is used.
    #[derive(Clone, Copy, Default, PartialEq)]
    pub struct Usage: u8 {
        /// As a type or a value.
        const PLAIN = 1;
        /// Before `::`.
        const PREFIX = 2;
        /// As a macro's name, in a call or an attribute.
        const MACRO = 4;
        /// As what a glob imports from.
        const GLOB = 8;
        /// Under a `cfg` that may be off here and on for the judge.
        const CONDITIONAL = 16;
        const ANY = Self::PLAIN.bits() | Self::PREFIX.bits() | Self::MACRO.bits();
    }
}

/// The words of one item, and what else pruning needs to know about its code.
#[derive(Default)]
pub struct Mentions {
    pub words: BTreeMap<(Name, Position), Usage>,
    /// The solution's imports, each with `Usage::CONDITIONAL` if it is conditional. They are listed
    /// apart because an unused import needs only a stub: an empty item of that name.
    pub imports: Vec<(Leaf, Usage)>,
    /// The macros that are called by a bare name.
    pub bare_calls: BTreeSet<Name>,
    /// The functions and constants that are defined inside the item.
    pub defined: BTreeSet<Name>,
    /// The words in the arguments of macro calls, except those of the standard library's macros.
    pub arguments: BTreeSet<Name>,
    /// Whether a macro has an undecided `cfg` in its rules, which may make its arguments
    /// conditional too.
    pub has_conditional_arguments: bool,
    /// Whether a glob imports from a path that a macro builds, and so from any module.
    pub has_macro_built_glob: bool,
    /// Whether the code contains an impl.
    pub has_impl: bool,
}

/// What surrounds the tokens that are being scanned.
#[derive(Clone, Copy, Default)]
struct ScanContext {
    is_solution: bool,
    /// Inside any brackets.
    is_nested: bool,
    /// Inside the arguments of a macro that is not from the standard library.
    in_arguments: bool,
    /// Inside the body of a `macro_rules!`.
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

    /// Adds the mentions in the rules of a macro that this code calls. `extra` is added to the
    /// usage of each of those words.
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
        let mut at = 0;
        // The tokens before this index are under an undecided `cfg`.
        let mut conditional_end = 0;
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
                    // Any word of an attribute may name a derive or an attribute macro.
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

    /// Notes the word at `at`, with the positions and the usage that its neighbours allow.
    fn scan_word(&mut self, tokens: &[Token], at: usize, context: ScanContext) {
        let word = tokens.text(at);
        let before = tokens.before(at, 1);
        let after = tokens.text(at + 1);
        self.has_impl |= starts_impl(tokens, at);
        if before == "$" || Definition::has_name_at(tokens, at) {
            return;
        }
        // The macro may put its argument anywhere.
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
                // In `name::<T>`, the name may be a function as well as a type.
                "::" if matches!(next, "<" | "<<" | "$") => Usage::PREFIX | Usage::PLAIN,
                "::" => Usage::PREFIX,
                _ if is_call => Usage::MACRO,
                _ if before == "crate" => Usage::PREFIX,
                _ => Usage::PLAIN,
            };
        // In `$d crate`, the variable may stand for a dollar.
        if variable_before_crate(tokens, at).is_some() {
            self.note("$crate", Position::First, usage);
        }
        match before {
            "." if matches!(after, "(" | "::" | "$") => self.note(word, Position::Member, usage),
            // A field is not an item.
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
                if is_call {
                    self.bare_calls.insert(word.into());
                }
                // These macros expand to a call of the method `write_fmt`.
                if is_call && matches!(word, "write" | "writeln") {
                    self.note("write_fmt", Position::Member, usage);
                }
            }
        }
    }

    /// Notes the `use` that the tokens start with. Returns how many tokens after the keyword the
    /// caller should skip.
    fn scan_import(&mut self, tokens: &[Token], context: ScanContext) -> usize {
        // `use<'a, T>` is a bound, not an import.
        if tokens.text(1) == "<" {
            return 0;
        }
        let tree = use_tree(tokens);
        // A macro builds this import, so its words may stand anywhere in a path.
        if tree.contains_text("$") {
            self.has_macro_built_glob |= tree.contains_text("*");
            tree.visit_all(&mut |tokens, at| {
                for position in [Position::First, Position::Later] {
                    self.note(tokens.text(at), position, Usage::ANY | context.extra);
                }
            });
            return 0;
        }
        for leaf in Leaf::all_of(tree) {
            let may_be_stub = context.is_solution && !context.in_arguments && !context.in_rules;
            let last = if leaf.is_glob() {
                Usage::PREFIX | Usage::GLOB
            } else if leaf.is_container() {
                Usage::PREFIX
            } else if may_be_stub {
                // The imported item counts as mentioned only if other code uses its name.
                Usage::empty()
            } else {
                Usage::ANY
            };
            self.note_path(leaf.target(), last, context.extra);
            if may_be_stub {
                self.imports.push((leaf, context.extra));
            }
        }
        tree.len()
    }

    /// Notes each segment of a path. The last segment gets the usage `last`, and is skipped if that
    /// is empty. The others are prefixes. `extra` is added to every usage.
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
