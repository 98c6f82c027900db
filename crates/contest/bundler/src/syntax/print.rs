//! Prints tokens as text, readable or minified, and records where in the source each came from.

use super::lex::OPERATORS;
use super::{Gap, Origin, Token, TokenKind, Tokens, is_stringified};
use std::ops::Range;

/// A minified line ends at the first chance after this many columns, for judges' editors.
const WIDTH: u32 = 160;
const INDENT: i32 = 4;

#[derive(Clone, Copy, Default, Hash, PartialEq)]
pub enum Style {
    /// With the line breaks and indentation of the source.
    #[default]
    Readable,
    /// With no more white space than keeps tokens apart.
    Minified,
}

/// The output of a [`Printer`].
#[derive(Default)]
pub struct Printed {
    pub text: String,
    /// The line and column of each token that has an origin, in order.
    origins: Vec<((u32, u32), Origin)>,
}

impl Printed {
    /// The origin of the token at this line and column, or else of the nearest before it on that
    /// line. If there is none, the next token on the line is taken, or else the last of an earlier
    /// line.
    pub fn origin(&self, line: u32, column: u32) -> Option<Origin> {
        let after = self.origins.partition_point(|&(position, _)| position <= (line, column));
        let is_on_line = |index: &usize| {
            self.origins.get(*index).is_some_and(|&((token_line, _), _)| token_line == line)
        };
        let on_line = [after.wrapping_sub(1), after].into_iter().find(is_on_line);
        Some(self.origins[on_line.or(after.checked_sub(1))?].1)
    }
}

#[derive(Default)]
pub struct Printer {
    printed: Printed,
    style: Style,
    /// The line and the column both count from 0.
    line: u32,
    column: u32,
    /// The indentation of the current line.
    indent: i32,
    /// How far the items of the open block are indented.
    margin: i32,
    /// The margins to return to as the open blocks are closed.
    outer_margins: Vec<i32>,
    last: Last,
    /// Whether the last item took several lines, and so wants a blank one after it.
    was_long: bool,
    last_start: usize,
}

/// What was printed last, which decides whether the next token needs a space before it.
#[derive(Default)]
enum Last {
    /// White space, a bracket or nothing, which no token can merge with.
    #[default]
    Blank,
    /// An identifier, a keyword, a lifetime or a literal.
    Word,
    Symbol(super::Name),
}

impl Printer {
    pub fn new(style: Style) -> Printer {
        Printer { style, ..Printer::default() }
    }

    pub fn len(&self) -> usize {
        self.printed.text.len()
    }

    /// The byte at which the last token or group starts.
    pub fn last_start(&self) -> usize {
        self.last_start
    }

    /// The number of the current line, from 1.
    pub fn line(&self) -> u32 {
        self.line + 1
    }

    pub fn finish(mut self) -> Printed {
        self.lines("");
        self.printed
    }

    /// Prints whole lines as they are.
    pub fn lines(&mut self, text: &str) {
        if self.column > 0 {
            self.write("\n");
        }
        self.write(text);
        self.last = Last::Blank;
        self.was_long = false;
    }

    /// Prints tokens where the last left off, and returns the bytes that they take.
    pub fn tokens(&mut self, tokens: &[Token]) -> Range<usize> {
        let start = self.len();
        self.print_sequence(tokens, self.indent);
        start..self.len()
    }

    /// As [`Printer::tokens`], but never minified, so that no line is joined or broken.
    pub fn as_written(&mut self, tokens: &[Token]) {
        let style = std::mem::take(&mut self.style);
        self.tokens(tokens);
        self.style = style;
    }

    /// As [`Printer::tokens`], but on a new line of the open block.
    pub fn item(&mut self, tokens: &[Token]) -> Range<usize> {
        let Some((first, rest)) = tokens.split_first() else {
            return self.len()..self.len();
        };
        let indents = tokens.iter().filter_map(|token| match token.gap {
            Gap::Line(indent) => Some(indent),
            _ => None,
        });
        // The item's least indented line goes at the margin.
        let base = self.margin - indents.min().unwrap_or(0);
        if self.was_long && self.style == Style::Readable {
            self.write("\n");
        }
        self.gap(&Gap::Line(0), self.margin);
        let start = self.len();
        let first_line = self.line;
        self.print_sequence(&[first.clone().after(Gap::None)], base);
        self.print_sequence(rest, base);
        self.was_long = self.line > first_line + 1;
        start..self.len()
    }

    /// Starts a block after the last item, whose items follow until [`Printer::close`].
    pub fn open(&mut self) {
        self.open_module();
        self.margin += INDENT;
    }

    /// As [`Printer::open`], but the items are not indented, just as in a module's own file.
    pub fn open_module(&mut self) {
        self.gap(&Gap::Space, 0);
        self.write("{");
        self.last = Last::Blank;
        self.was_long = false;
        self.outer_margins.push(self.margin);
    }

    /// Ends the innermost open block.
    pub fn close(&mut self) {
        self.margin = self.outer_margins.pop().unwrap_or(0);
        self.was_long = !self.printed.text.ends_with('{');
        if self.was_long {
            self.gap(&Gap::Line(0), self.margin);
        }
        self.write("}");
        self.last = Last::Blank;
    }

    /// Prints tokens with their gaps. `base` is the indentation that a [`Gap::Line`] is relative
    /// to.
    fn print_sequence(&mut self, tokens: &[Token], base: i32) {
        for (at, token) in tokens.iter().enumerate() {
            self.gap(&token.gap, base);
            if self.would_merge(token)
                || makes_a_float(tokens, at)
                    && self.printed.text.ends_with(|c: char| !c.is_whitespace())
            {
                let wraps = self.style == Style::Minified && self.column > WIDTH;
                self.write(if wraps { "\n" } else { " " });
            }
            if let Some(origin) = token.origin {
                self.printed.origins.push(((self.line + 1, self.column + 1), origin));
            }
            let start = self.len();
            self.write(&token.text);
            self.last = match &token.kind {
                TokenKind::Symbol => Last::Symbol(token.text.clone()),
                TokenKind::Group(inner, closing) => {
                    let base = self.indent;
                    self.last = Last::Blank;
                    // The spaces in this group are part of the text that `stringify!` makes, so
                    // they are not minified.
                    let style = self.style;
                    if is_stringified(tokens, at) {
                        self.style = Style::Readable;
                    }
                    self.print_sequence(inner, base);
                    self.style = style;
                    self.gap(closing, base);
                    self.write(match &*token.text {
                        "{" => "}",
                        "[" => "]",
                        _ => ")",
                    });
                    Last::Blank
                }
                _ => Last::Word,
            };
            self.last_start = start;
        }
    }

    /// Prints the white space before a token. The minified style prints only a [`Gap::Written`].
    fn gap(&mut self, gap: &Gap, base: i32) {
        match (gap, self.style) {
            (Gap::Written(text), _) if !text.is_empty() => self.write(text),
            (Gap::Space, Style::Readable) => self.write(" "),
            (Gap::Line(indent), Style::Readable) => {
                self.indent = (base + indent).max(0);
                let start = if self.column > 0 { "\n" } else { "" };
                // Tabs save bytes, which count towards the judge's size limit.
                let tabs = (self.indent / INDENT) as usize;
                let spaces = (self.indent % INDENT) as usize;
                self.write(&[start, &"\t".repeat(tabs), &" ".repeat(spaces)].concat());
            }
            _ => return,
        }
        self.last = Last::Blank;
    }

    /// Whether the token, put right after the last one, would be read as part of it.
    fn would_merge(&self, token: &Token) -> bool {
        let Some(first) = token.text.chars().next() else {
            return false;
        };
        let is_wordy = !matches!(token.kind, TokenKind::Symbol | TokenKind::Group(..));
        match &self.last {
            Last::Blank => false,
            Last::Word => {
                is_wordy || first == '#' || (first == '.' && self.printed.text.ends_with('.'))
            }
            Last::Symbol(last) if &**last == "#" => matches!(first, '#' | '"'),
            Last::Symbol(last) => {
                let mut longer = OPERATORS.iter().chain(&["//", "/*"]);
                longer.any(|symbol| {
                    symbol.strip_prefix(&**last).is_some_and(|rest| rest.starts_with(first))
                })
            }
        }
    }

    fn write(&mut self, text: &str) {
        self.printed.text.push_str(text);
        for c in text.chars() {
            (self.line, self.column) = match c {
                '\n' => (self.line + 1, 0),
                _ => (self.line, self.column + 1),
            };
        }
    }
}

/// Whether this is a dot that would be read as the decimal point of the number before it.
fn makes_a_float(tokens: &[Token], at: usize) -> bool {
    let is_number = tokens.before(at, 1).starts_with(|c: char| c.is_ascii_digit());
    is_number
        && tokens.text(at) == "."
        && tokens.word(at + 1).is_none()
        && !matches!(tokens[at].gap, Gap::Written(_))
}

#[cfg(test)]
mod tests {
    use super::super::{Spacing, lex};
    use super::{Printer, Style};

    fn printed(source: &str, spacing: Spacing, style: Style) -> String {
        let mut printer = Printer::new(style);
        printer.tokens(&lex(source, spacing, &|_, _| None).unwrap());
        printer.printed.text
    }

    #[test]
    fn minified_tokens_that_would_merge_stay_apart() {
        for (source, expected) in [
            ("let x : Vec < u8 > = f ( 1 ) ;", "let x:Vec<u8> =f(1);"),
            ("a < - b & & c / * d", "a< -b& &c/ *d"),
            ("x : :: std :: y", "x: ::std::y"),
            ("1 . 0 + 1 . max(t . 0 . 1)", "1 .0+1.max(t.0 .1)"),
            ("1. .. 2. as f32", "1. ..2. as f32"),
            ("& 'a mut b \"  \" r # x", "&'a mut b \"  \" r #x"),
        ] {
            assert_eq!(printed(source, Spacing::Tidy, Style::Minified), expected);
        }
    }

    #[test]
    fn the_authors_text_comes_back_byte_for_byte() {
        let source = "//! é\n/** a */ fn f<'a>(x:&'a u8){ // b\n\tx.0.1>>=1;/* c */ $crate::m!{\n/// d\n} }\n// e";
        assert_eq!(printed(source, Spacing::Verbatim, Style::Minified), source);
    }

    #[test]
    fn a_library_keeps_its_layout_and_loses_its_comments() {
        let source = "fn f(\n    x: u8, // a\n) {\n\n    x /* b */\n        .g()\n}";
        let expected = "fn f(\n\tx: u8,\n) {\n\tx\n\t\t.g()\n}";
        assert_eq!(printed(source, Spacing::Tidy, Style::Readable), expected);
    }
}
