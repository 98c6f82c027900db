//! The compiler's diagnostics about a generated file, and the source map that translates their
//! positions back to the user's files. A [`Place`] is a position in the generated file, and an
//! `Origin` is a position in a source file.

use super::load::proconio;
use super::syntax::{File, Origin, Printed};
use cargo_metadata::Edition;
use itertools::Itertools;
use la_arena::Arena;
use std::{fmt, ops::Range};

/// The name under which a bundle is compiled, and which its panics give.
pub const BUNDLE_FILE: &str = "bundle.rs";

/// The code would not compile on the judge, or the judge would refuse it.
#[derive(Debug)]
pub struct CompileError(pub String);

impl fmt::Display for CompileError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.0.trim_end())
    }
}

impl std::error::Error for CompileError {}

/// An error or a warning.
pub struct Diagnostic {
    pub is_error: bool,
    /// The error's number, or the lint's name.
    pub code: String,
    pub message: String,
    /// Where it is in the compiled file. For code that a macro made, this is the macro's call.
    pub place: Option<Place>,
    /// For code that a macro made, the index of the macro's crate and the place in the macro's
    /// rules. The index is read from the file's name, such as `2-itertools.rs`.
    pub in_macro: Option<(u32, Place)>,
    /// For code that a macro of the compiled file made, the place in that macro's rules.
    pub in_own_macro: Option<Place>,
    /// The destructors that it names, if it is a lint about drop order.
    pub destructors: Vec<Destructor>,
    /// The code that it points at, as far as the end of its first line.
    pub excerpt: String,
    /// An error's label, notes and advice. A warning has none.
    pub notes: Vec<String>,
    /// The compiler's machine-applicable fix, if it has one, as byte ranges and their replacements.
    pub edits: Vec<(Range<usize>, String)>,
}

/// A `Drop` impl that a lint about drop order points at.
pub struct Destructor {
    /// Whether it drops a temporary. Otherwise it drops a variable.
    pub is_of_temporary: bool,
    /// The file that has the impl.
    pub file: String,
}

/// A position in a compiled file. Lines and columns count from 1.
#[derive(Clone, Copy)]
pub struct Place {
    pub byte: usize,
    pub line: u32,
    pub column: u32,
}

/// A text, and where in the user's files each part of it came from.
pub struct SourceMap {
    printed: Printed,
    files: Arena<File>,
}

impl SourceMap {
    pub fn new(printed: Printed, files: &Arena<File>) -> SourceMap {
        SourceMap { printed, files: files.clone() }
    }

    pub fn text(&self) -> &str {
        &self.printed.text
    }

    /// The text's size in bytes, with two for each line end, as a browser's form may send it.
    pub fn size(&self) -> usize {
        self.text().len() + self.text().matches('\n').count()
    }

    fn origin(&self, diagnostic: &Diagnostic) -> Option<Origin> {
        self.origin_at(diagnostic.place?)
    }

    pub fn origin_at(&self, place: Place) -> Option<Origin> {
        self.printed.origin(place.line, place.column)
    }

    /// Formats a position as `file:line:column`.
    fn format_origin(&self, Origin { file, line, column }: Origin) -> String {
        format!("{}:{line}:{column}", self.files[file].name)
    }

    /// The message for a bundle that does not compile, with each error among these diagnostics.
    pub fn errors(&self, diagnostics: &[Diagnostic], edition: Edition) -> String {
        let format_error = |diagnostic: &Diagnostic| {
            let code = &diagnostic.code;
            let code = if code.is_empty() { String::new() } else { format!("[{code}]") };
            let places = [diagnostic.in_own_macro, diagnostic.place].into_iter().flatten();
            let origins = places.filter_map(|place| self.origin_at(place));
            let places = origins.map(|origin| self.format_origin(origin));
            let place = places.dedup().map(|place| format!("\n  --> {place}")).join("");
            let notes = diagnostic.notes.iter().map(|note| format!("\n   = {note}")).join("");
            format!("error{code}: {}{place}{notes}", diagnostic.message)
        };
        let errors = diagnostics
            .iter()
            .filter(|diagnostic| diagnostic.is_error)
            .map(format_error)
            .unique()
            .join("\n");
        format!(
            "the bundle does not compile as edition {}\n{}",
            edition.as_str(),
            self.translate(&errors)
        )
    }

    /// The file, line and column that a diagnostic is about.
    pub fn place(&self, diagnostic: &Diagnostic) -> Option<String> {
        Some(self.format_origin(self.origin(diagnostic)?))
    }

    /// A line for each warning that is about the solution's own file, which is the first loaded.
    pub fn warnings(&self, diagnostics: &[Diagnostic]) -> Vec<String> {
        let first = self.files.iter().next().map(|(id, _)| id);
        let warning = |diagnostic: &Diagnostic| {
            let origin = self.origin(diagnostic).filter(|origin| Some(origin.file) == first)?;
            Some(format!("{}: {}", self.format_origin(origin), self.message(diagnostic)?))
        };
        diagnostics.iter().filter_map(warning).unique().collect()
    }

    /// A warning's message, or `None` if the warning is spurious. The bundler expands proconio's
    /// attributes such as `#[fastout]` itself, and then their imports look unused. So those names
    /// are left out of an `unused_imports` warning.
    fn message(&self, diagnostic: &Diagnostic) -> Option<String> {
        let names = diagnostic.message.split('`').skip(1).step_by(2);
        let is_used = |name: &&str| proconio::is_expanded(name, self.text());
        if diagnostic.code != "unused_imports" || !names.clone().any(|name| is_used(&name)) {
            return Some(diagnostic.message.clone());
        }
        let unused = names.filter(|name| !is_used(name)).map(|name| format!("`{name}`")).join(", ");
        (!unused.is_empty()).then(|| format!("unused import: {unused}"))
    }

    /// Replaces each `bundle.rs:LINE:COLUMN` in the text, as in a panic's message, with the
    /// position in the source file.
    pub fn translate(&self, text: &str) -> String {
        // `rest` is the text that follows one `bundle.rs`.
        let translate_position = |rest: &str| {
            let (line, rest) = rest.strip_prefix(':')?.split_once(':')?;
            let (column, rest) =
                rest.split_at(rest.find(|c: char| !c.is_ascii_digit()).unwrap_or(rest.len()));
            let origin = self.printed.origin(line.parse().ok()?, column.parse().ok()?)?;
            Some(self.format_origin(origin) + rest)
        };
        let mut pieces = text.split(BUNDLE_FILE);
        let mut translated = pieces.next().unwrap_or_default().to_owned();
        for rest in pieces {
            translated +=
                &translate_position(rest).unwrap_or_else(|| format!("{BUNDLE_FILE}{rest}"));
        }
        translated
    }
}
