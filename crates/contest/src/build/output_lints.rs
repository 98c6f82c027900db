//! Finds the calls that bypass a buffer of the output, which the compiler cannot detect.

use crate::files::{self, shown};
use proc_macro2::{Delimiter, TokenStream, TokenTree};
use std::{collections::HashSet, path::Path};

/// Each warning starts with `file:line`.
pub struct OutputLints {
    /// A call of `process::exit`, which drops no buffer and so flushes none.
    pub unflushed_exit: Option<String>,
    /// Calls that print ahead of the `Output` of grid-utils.
    pub prints: Vec<String>,
}

/// A word, a literal, a punctuation mark or a bracket.
struct Token {
    text: String,
    line: usize,
}

/// The tokens of a source file in order, with those inside brackets.
struct Code(Vec<Token>);

pub fn of_file(solution: &Path) -> OutputLints {
    of_source(&shown(solution), &files::read_text(solution).unwrap_or_default())
}

fn of_source(file: &str, source: &str) -> OutputLints {
    let mut code = Code(Vec::new());
    code.add(source.parse().unwrap_or_default());
    let has_output = code.has(&["Output", ":", ":", "stdout"]);
    let exit = |line: usize, buffer: &str, fix: &str| {
        format!("{file}:{line}: `process::exit` loses the output that {buffer} has buffered; {fix}")
    };
    let unflushed_exit = if !code.has(&["process"]) {
        None
    } else if code.has(&["fastout", "]"]) {
        // Its buffer has no name, so nothing can flush it.
        code.calls("exit", "(").next().map(|line| exit(line, "`#[fastout]`", "use `return`"))
    } else if has_output || code.has(&["BufWriter", ":", ":"]) {
        let buffer = if has_output { "the `Output`" } else { "the `BufWriter`" };
        let fix = "use `return`, or call `flush` first";
        code.unflushed_call("exit", "(").map(|line| exit(line, buffer, fix))
    } else {
        None
    };
    let print = |(name, instead): (&str, &str)| {
        let line = code.unflushed_call(name, "!").filter(|_| has_output)?;
        Some(format!(
            "{file}:{line}: `{name}!` prints ahead of what is buffered in the `Output`; use `{instead}!`"
        ))
    };
    let prints = [("println", "outln"), ("print", "write")].into_iter().filter_map(print).collect();
    OutputLints { unflushed_exit, prints }
}

impl Code {
    fn add(&mut self, stream: TokenStream) {
        for tree in stream {
            let line = tree.span().start().line;
            let TokenTree::Group(group) = tree else {
                self.0.push(Token { text: tree.to_string(), line });
                continue;
            };
            let (open, close) = match group.delimiter() {
                Delimiter::Parenthesis => ("(", ")"),
                Delimiter::Bracket => ("[", "]"),
                _ => ("{", "}"),
            };
            self.0.push(Token { text: open.into(), line });
            self.add(group.stream());
            self.0.push(Token { text: close.into(), line: group.span().end().line });
        }
    }

    fn has(&self, texts: &[&str]) -> bool {
        self.0.windows(texts.len()).any(|tokens| tokens.iter().map(|token| &token.text).eq(texts))
    }

    /// The lines on which a function or a macro is called. `next` is the token after its name.
    fn calls(&self, name: &str, next: &str) -> impl Iterator<Item = usize> {
        let is_call = move |tokens: &&[Token]| {
            let is_method_or_definition = [".", "fn"].contains(&&*tokens[0].text);
            !is_method_or_definition && tokens[1].text == name && tokens[2].text == next
        };
        self.0.windows(3).filter(is_call).map(|tokens| tokens[1].line)
    }

    /// The line of the first call that has no `flush` on it or on the line before.
    fn unflushed_call(&self, name: &str, next: &str) -> Option<usize> {
        let flushes = self.0.iter().filter(|token| token.text == "flush");
        let flushed =
            flushes.flat_map(|token| [token.line, token.line + 1]).collect::<HashSet<_>>();
        self.calls(name, next).find(|line| !flushed.contains(line))
    }
}

#[test]
fn only_what_bypasses_a_buffer_is_named() {
    let places = |source: &str| {
        let OutputLints { unflushed_exit, prints } = of_source("", source);
        let line = |warning: String| warning.split(':').nth(1).unwrap().to_owned();
        unflushed_exit.into_iter().chain(prints).map(line).collect::<Vec<_>>()
    };
    let output = "let mut out = Output::stdout();\n";
    let pitfalls = "println!('\"');\nstd::process::exit (0);";
    assert_eq!(places(&format!("{output}{pitfalls}")), ["3", "2"]);
    for buffer in ["#[fastout]", "#[proconio::fastout]", "BufWriter::new(stdout());"] {
        assert_eq!(places(&format!("{buffer}\n{pitfalls}")), ["3"]);
    }
    assert!(places(&format!("use proconio::fastout; // #[fastout]\n{pitfalls}")).is_empty());
    let harmless =
        "eprintln!(\"print!\"); /* println! */ a.exit(1);\n\nout.flush();\nprocess::exit(0);";
    assert!(places(&format!("{output}{harmless}")).is_empty());
    assert_eq!(places(&format!("#[fastout] {harmless}")), ["4"]);
}
