//! Reads rustc's JSON messages.

use crate::report::{Destructor, Diagnostic, Place};
use cargo_metadata::diagnostic::{
    Applicability, Diagnostic as Message, DiagnosticLevel, DiagnosticSpan,
};
use std::{iter, path::Path};

/// Parses rustc's stderr. `file` is the name of the compiled file, which for a checked crate starts
/// with the crate's number, as in `2-itertools.rs`.
pub fn parse(stderr: &str, file: &str) -> Vec<Diagnostic> {
    let diagnostics = stderr.lines().filter_map(|line| serde_json::from_str::<Message>(line).ok());
    let is_summary = |message: &Message| {
        message.message.starts_with("aborting due to")
            || message.level == DiagnosticLevel::FailureNote
    };
    diagnostics
        .filter(|message| !is_summary(message))
        .map(|message| diagnostic(message, file))
        .collect()
}

/// Converts one of rustc's messages about the compiled `file`.
fn diagnostic(message: Message, file: &str) -> Diagnostic {
    let primary = message.spans.iter().find(|span| span.is_primary);
    // From the primary span, go outwards through the macro calls that produced it.
    let calls = iter::successors(primary, |span| Some(&span.expansion.as_ref()?.span));
    let place = calls.filter(|span| span.file_name == file).last().map(place_of);
    let in_macro = primary.filter(|span| span.expansion.is_some()).and_then(|span| {
        let name = Path::new(&span.file_name).file_name()?.to_str()?;
        Some((name.split_once('-')?.0.parse().ok()?, place_of(span)))
    });
    let in_own_macro =
        primary.filter(|span| span.expansion.is_some() && span.file_name == file).map(place_of);
    let is_applicable = |span: &DiagnosticSpan| {
        span.suggestion_applicability == Some(Applicability::MachineApplicable)
            && span.file_name == file
    };
    let mut fixes = message.children.iter().map(|child| &child.spans);
    let fix = fixes.find(|spans| !spans.is_empty() && spans.iter().all(is_applicable));
    let edit = |span: &DiagnosticSpan| {
        Some((
            span.byte_start as usize..span.byte_end as usize,
            span.suggested_replacement.clone()?,
        ))
    };
    let is_error = matches!(message.level, DiagnosticLevel::Error | DiagnosticLevel::Ice);
    let mut notes = Vec::new();
    if is_error {
        notes.extend(primary.and_then(|span| span.label.clone()));
        notes.extend(message.children.iter().map(|child| child.message.clone()));
    }
    Diagnostic {
        is_error,
        place,
        in_macro,
        in_own_macro,
        destructors: message.children.iter().filter_map(destructor).collect(),
        excerpt: primary.and_then(excerpt).unwrap_or_default(),
        edits: fix.into_iter().flatten().filter_map(edit).collect(),
        notes,
        code: message.code.map(|code| code.code).unwrap_or_default(),
        message: message.message,
    }
}

/// The destructor that a note of the drop order lint points at. The lint calls temporaries `#1`,
/// `#2` and so on, and calls variables by their names.
fn destructor(note: &Message) -> Option<Destructor> {
    if !note.message.ends_with("invokes this custom destructor") {
        return None;
    }
    let span = note.spans.first()?;
    Some(Destructor {
        is_of_temporary: note.message.starts_with("`#"),
        file: span.file_name.clone(),
    })
}

/// The highlighted part of the span's first line.
fn excerpt(span: &DiagnosticSpan) -> Option<String> {
    let line = span.text.first()?;
    let marked = line.text.chars().take(line.highlight_end.saturating_sub(1));
    Some(marked.skip(line.highlight_start.saturating_sub(1)).collect())
}

fn place_of(span: &DiagnosticSpan) -> Place {
    Place {
        byte: span.byte_start as usize,
        line: span.line_start as u32,
        column: span.column_start as u32,
    }
}
