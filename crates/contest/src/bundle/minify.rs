//! Prints tokens with no more spaces than keep them apart.

use proc_macro2::{Delimiter, Spacing, TokenStream, TokenTree};

/// A line ends at the first chance after this many bytes, for the sake of judges' editors.
const WIDTH: usize = 160;

/// Two symbols that would be read as one token, or as a comment.
const MERGING: [&str; 23] = [
    "::", "->", "=>", "==", "!=", "<=", ">=", "&&", "||", "+=", "-=", "*=", "/=", "%=", "^=", "&=",
    "|=", "<<", "<-", "..", ".=", "//", "/*",
];

pub fn minify(tokens: TokenStream) -> String {
    let mut printer = Printer::default();
    printer.print(tokens);
    printer.text
}

#[derive(Default)]
struct Printer {
    text: String,
    line_start: usize,
    last: Last,
}

#[derive(Clone, Copy, Default)]
enum Last {
    /// A bracket, or a symbol that the next one belongs to.
    #[default]
    Nothing,
    Word,
    Literal,
    Symbol(char),
}

impl Printer {
    fn print(&mut self, tokens: TokenStream) {
        for token in tokens {
            match token {
                TokenTree::Ident(word) => self.put(&word.to_string(), Last::Word),
                TokenTree::Literal(literal) => self.put(&literal.to_string(), Last::Literal),
                TokenTree::Punct(symbol) => {
                    let alone = symbol.spacing() == Spacing::Alone;
                    self.put(
                        &symbol.to_string(),
                        if alone {
                            Last::Symbol(symbol.as_char())
                        } else {
                            Last::Nothing
                        },
                    );
                }
                TokenTree::Group(group) => {
                    let (open, close) = match group.delimiter() {
                        Delimiter::Parenthesis | Delimiter::None => ("(", ")"),
                        Delimiter::Bracket => ("[", "]"),
                        Delimiter::Brace => ("{", "}"),
                    };
                    self.put(open, Last::Nothing);
                    self.print(group.stream());
                    self.put(close, Last::Nothing);
                }
            }
        }
    }

    fn put(&mut self, token: &str, kind: Last) {
        let first = token.chars().next().unwrap_or(' ');
        let wordy = matches!(kind, Last::Word | Last::Literal) || matches!(first, '#' | '\'');
        let apart = match self.last {
            Last::Nothing => false,
            Last::Word => wordy,
            Last::Literal => wordy || (first == '.' && self.text.ends_with('.')),
            Last::Symbol('#') => matches!(first, '#' | '"'),
            Last::Symbol(symbol) => MERGING.contains(&&*format!("{symbol}{first}")),
        };
        if apart && self.text.len() - self.line_start > WIDTH {
            self.text.push('\n');
            self.line_start = self.text.len();
        } else if apart {
            self.text.push(' ');
        }
        self.text.push_str(token);
        self.last = kind;
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn tokens_that_would_merge_stay_apart() {
        for (source, expected) in [
            (
                "let x : Vec < Vec < u8 > > = f ( 1 , 2 ) ;",
                "let x:Vec<Vec<u8>> =f(1,2);",
            ),
            ("a < - b & & c / * d", "a< -b& &c/ *d"),
            ("x : :: std :: y", "x: ::std::y"),
            ("1. .. 2. as f32", "1. ..2. as f32"),
            (
                "& 'a mut b \"two  spaces\" r # x",
                "&'a mut b \"two  spaces\" r #x",
            ),
        ] {
            assert_eq!(super::minify(source.parse().unwrap()), expected);
        }
    }
}
