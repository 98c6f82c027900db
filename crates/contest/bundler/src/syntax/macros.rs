//! Recognises macro calls, `macro_rules!` definitions and the parts of their rules, at an index
//! `at` in a slice of tokens. A "variable" here is a macro's `$name`.

use super::token::is_prefix_keyword;
use super::{Token, Tokens};

/// `name!(arguments)`
#[derive(Clone, Copy)]
pub struct Call<'a> {
    pub name: &'a str,
    /// The brackets, with what is in them.
    pub arguments: &'a Token,
}

impl<'a> Call<'a> {
    /// The number of tokens in a call: the name, the `!` and the brackets.
    pub const LENGTH: usize = 3;

    /// The call whose name is at this place.
    pub fn at(tokens: &'a [Token], at: usize) -> Option<Call<'a>> {
        // In `if !(a)`, the `!` is a negation.
        if tokens.text(at + 1) != "!" || is_prefix_keyword(tokens.word(at)?) {
            return None;
        }
        let arguments = tokens.get(at + 2).filter(|next| next.is_group())?;
        Some(Call { name: tokens.text(at), arguments })
    }

    /// The call whose arguments are at this place.
    pub fn with_arguments_at(tokens: &'a [Token], at: usize) -> Option<Call<'a>> {
        Call::at(tokens, at.checked_sub(2)?)
    }

    /// The call that starts here, also as `std::name!`, and how many tokens it takes.
    pub fn from_std_at(tokens: &'a [Token], at: usize) -> Option<(Call<'a>, usize)> {
        let mut name = at + usize::from(tokens.starts_global_path(at));
        if matches!(tokens.text(name), "std" | "core") && tokens.text(name + 1) == "::" {
            name += 2;
        }
        let call = Call::at(tokens, name)?;
        is_bare(tokens, at).then_some((call, name + Call::LENGTH - at))
    }

    /// The call that starts here as `$crate::name!`.
    pub fn from_dollar_crate_at(tokens: &'a [Token], at: usize) -> Option<Call<'a>> {
        if tokens.has_at(at, &["$crate", "::"]) { Call::at(tokens, at + 2) } else { None }
    }

    /// Whether it calls a macro of the standard library, whose arguments are ordinary code.
    pub fn is_standard(self) -> bool {
        is_standard_macro(self.name)
    }
}

/// Whether a call's name is at this place, even if a variable stands for its arguments.
pub fn is_called(tokens: &[Token], at: usize) -> bool {
    Call::at(tokens, at).is_some() || tokens.has_at(at + 1, &["!", "$"])
}

/// Whether the word at this place is neither a later part of a path nor a variable's name.
pub fn is_bare(tokens: &[Token], at: usize) -> bool {
    !matches!(tokens.before(at, 1), "::" | "$")
}

/// Whether the group at this place is the argument of a `stringify!`.
pub fn is_stringified(tokens: &[Token], at: usize) -> bool {
    Call::with_arguments_at(tokens, at).is_some_and(|call| call.name == "stringify")
}

/// Whether this is one of the standard library's macros.
pub fn is_standard_macro(name: &str) -> bool {
    const NAMES: &str = "assert assert_eq assert_ne cfg column compile_error concat dbg \
        debug_assert debug_assert_eq debug_assert_ne env eprint eprintln file format format_args \
        include include_bytes include_str line matches module_path option_env panic print println \
        stringify thread_local todo try unimplemented unreachable vec write writeln";
    NAMES.split(' ').any(|known| known == name)
}

/// `macro_rules! name { rules }`
#[derive(Clone, Copy)]
pub struct Definition<'a> {
    /// The tokens `macro_rules! name`.
    pub head: &'a [Token],
    /// The brackets, with the rules in them.
    pub body: &'a Token,
}

impl<'a> Definition<'a> {
    /// Whether a definition starts here, even if a variable stands for its name.
    pub fn starts_at(tokens: &[Token], at: usize) -> bool {
        tokens.has_at(at, &["macro_rules", "!"])
    }

    /// Whether this code defines a macro, at any depth.
    pub fn is_in(code: &[Token]) -> bool {
        code.anywhere(&mut Definition::starts_at)
    }

    /// The definition whose `macro_rules` is at this place.
    pub fn at(tokens: &'a [Token], at: usize) -> Option<Definition<'a>> {
        let body = tokens.get(at + 3)?;
        if !body.is_group() || !Self::starts_at(tokens, at) {
            return None;
        }
        Some(Definition { head: &tokens[at..at + 3], body })
    }

    /// Whether the token at this place is the name in a definition.
    pub fn has_name_at(tokens: &[Token], at: usize) -> bool {
        at >= 2 && Definition::starts_at(tokens, at - 2)
    }

    /// Whether the group at this place holds a definition's rules.
    pub fn has_body_at(tokens: &[Token], at: usize) -> bool {
        at >= 3 && Definition::at(tokens, at - 3).is_some()
    }

    pub fn name(self) -> &'a Token {
        &self.head[2]
    }
}

/// `(matcher) => { body };`
#[derive(Clone, Copy)]
pub struct Rule<'a> {
    pub tokens: &'a [Token],
}

impl<'a> Rule<'a> {
    /// The rules in a definition's body.
    pub fn all(rules: &'a [Token]) -> impl Iterator<Item = Rule<'a>> {
        rules.chunks(4).map(|tokens| Rule { tokens })
    }

    /// Whether the group at this place is the left side of a rule.
    pub fn has_matcher_at(tokens: &[Token], at: usize) -> bool {
        Rule { tokens: &tokens[at..] }.is_well_formed()
    }

    /// Whether the group at this place is the right side of a rule.
    pub fn has_body_at(rules: &[Token], at: usize) -> bool {
        rules[at].is_group() && rules.before(at, 1) == "=>"
    }

    /// Whether the tokens have the shape `(…) => {…}`. They may not if the rules are still to be
    /// generated by an outer macro's repetition.
    pub fn is_well_formed(self) -> bool {
        matches!(self.tokens, [matcher, arrow, body, ..]
            if matcher.is_group() && &*arrow.text == "=>" && body.is_group())
    }

    /// Whether these arguments may match, as far as their first tokens show. They may hold the
    /// variables of an enclosing macro, which could stand for anything.
    pub fn may_match(self, arguments: &[Token]) -> bool {
        let matcher = self.matcher();
        for (at, (expected, given)) in matcher.iter().zip(arguments).enumerate() {
            if given.text.starts_with('$') {
                return true;
            }
            if &*expected.text == "$" {
                let binder = Binder::at(matcher, at);
                return given.word().is_some() || binder.is_none_or(|it| it.specifier != "ident");
            }
            if expected.text != given.text {
                return false;
            }
        }
        true
    }

    pub fn matcher(self) -> &'a [Token] {
        self.tokens.inner(0)
    }

    pub fn body(self) -> &'a [Token] {
        self.tokens.inner(2)
    }
}

/// The name of the `$name` that starts here.
pub fn variable_at(tokens: &[Token], at: usize) -> Option<&str> {
    if tokens.text(at) == "$" { tokens.word(at + 1) } else { None }
}

/// The name of the variable in `$name crate`, if the `crate` is at this place.
pub fn variable_before_crate(tokens: &[Token], at: usize) -> Option<&str> {
    variable_at(tokens, at.checked_sub(2)?).filter(|_| tokens.text(at) == "crate")
}

/// Whether this variable of these rules may stand for `$`. A macro that defines macros takes the
/// dollar as a `tt`, since it cannot write their repetitions otherwise.
pub fn may_be_dollar(variable: &str, rules: &[Token]) -> bool {
    Definition::is_in(rules)
        && rules.anywhere(&mut |tokens, at| {
            Binder::at(tokens, at).is_some_and(|it| it.name == variable && it.specifier == "tt")
        })
}

/// `$name:specifier`, in a matcher.
pub struct Binder<'a> {
    pub name: &'a str,
    pub specifier: &'a str,
}

impl<'a> Binder<'a> {
    /// The number of tokens in a binder.
    pub const LENGTH: usize = 4;

    pub fn at(tokens: &'a [Token], at: usize) -> Option<Binder<'a>> {
        let name = variable_at(tokens, at)?;
        (tokens.text(at + 2) == ":").then(|| Binder { name, specifier: tokens.text(at + 3) })
    }

    /// Whether the token at this place is a binder's specifier, such as the `expr` of `$x:expr`.
    pub fn has_specifier_at(tokens: &[Token], at: usize) -> bool {
        at >= 3 && Binder::at(tokens, at - 3).is_some()
    }
}

/// `$(body) separator operator`
#[derive(Clone, Copy)]
pub struct Repetition<'a> {
    pub body: &'a [Token],
    pub separator: Option<&'a Token>,
    /// `*`, `+` or `?`
    pub operator: &'a str,
    /// The number of tokens from the `$` to the operator, inclusive.
    pub length: usize,
}

impl<'a> Repetition<'a> {
    pub fn at(tokens: &'a [Token], at: usize) -> Option<Repetition<'a>> {
        if !tokens.has_at(at, &["$", "("]) {
            return None;
        }
        let body = tokens.inner(at + 1);
        let separator = tokens.get(at + 2).filter(|next| !matches!(&*next.text, "*" | "+" | "?"));
        let length = 3 + usize::from(separator.is_some());
        Some(Repetition { body, separator, operator: tokens.text(at + length - 1), length })
    }
}
