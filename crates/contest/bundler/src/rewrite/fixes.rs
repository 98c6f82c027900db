//! Applies the fixes that the compiler offers, as `cargo fix` would. A fix refers to bytes of a
//! `Draft`, which is the text of a crate as the compiler checked it. So each item's text is edited,
//! and then lexed again.

use crate::probe::Draft;
use crate::report::Diagnostic;
use crate::syntax::{Spacing, Token, lex};
use crate::tree::{ItemId, SOLUTION, Tree};
use itertools::Itertools;
use std::collections::BTreeMap;
use std::ops::Range;

/// Some bytes of a draft, and the text that replaces them.
type Edit = (Range<usize>, String);

/// The fixes that have been accepted for one crate.
pub struct Fixes<'a> {
    draft: &'a Draft,
    /// For each item, its bytes in the draft and the edits within them.
    edits: BTreeMap<ItemId, (Range<usize>, Vec<Edit>)>,
}

impl<'a> Fixes<'a> {
    pub(super) fn new(draft: &'a Draft) -> Fixes<'a> {
        Fixes { draft, edits: BTreeMap::new() }
    }

    /// Accepts the diagnostic's fix. Returns false if it has none, or if the fix reaches outside
    /// one item or overlaps another fix.
    pub fn add(&mut self, diagnostic: &Diagnostic) -> bool {
        let first = diagnostic.edits.first();
        let Some((item, id)) = first.and_then(|(bytes, _)| self.draft.item_at(bytes.start)) else {
            return false;
        };
        let (_, accepted) = self.edits.entry(*id).or_insert((item.clone(), Vec::new()));
        let new = diagnostic.edits.iter().filter(|edit| !accepted.contains(edit));
        let new = new.cloned().collect_vec();
        let fits = new.iter().all(|(bytes, _)| {
            let overlaps = |(other, _): &Edit| bytes.start < other.end && other.start < bytes.end;
            item.start <= bytes.start && bytes.end <= item.end && !accepted.iter().any(overlaps)
        });
        if fits {
            accepted.extend(new);
        }
        fits
    }

    /// Changes the items, and returns those that could not be changed.
    pub fn apply(self, tree: &mut Tree) -> Vec<ItemId> {
        let mut failed = Vec::new();
        for (id, (bytes, edits)) in self.edits {
            match edited(self.draft, bytes, edits) {
                Some(tokens) => tree.items[id].tokens = tokens.into(),
                None => failed.push(id),
            }
        }
        failed
    }
}

/// An item's tokens after the compiler's fixes have been applied to its text. No line moves.
/// Returns `None` if the edits overlap, or if the result does not lex.
fn edited(draft: &Draft, item: Range<usize>, mut edits: Vec<Edit>) -> Option<Vec<Token>> {
    let whole = &draft.printed.text;
    // Copy from the start of the item's line, so that columns stay the same.
    let line_start = whole[..item.start].rfind('\n').map_or(0, |at| at + 1);
    let mut text = String::new();
    let mut copied_to = line_start;
    edits.sort_by_key(|(range, _)| (range.start, range.end));
    for (range, new) in edits {
        // With a bare `{}`, a panic whose message was a `&str` would carry a `String`.
        let new = if new == "\"{}\", " { "\"{0}\", " } else { &new };
        // The replacement is put on one line, followed by as many line breaks as it replaces.
        let new = new.split('\n').filter(|line| !line.trim_start().starts_with("//")).join(" ");
        let breaks = "\n".repeat(whole[range.clone()].matches('\n').count());
        text.extend([whole.get(copied_to..range.start)?, &new, &breaks]);
        copied_to = range.end;
    }
    text += &whole[copied_to..item.end];
    let lines_before = whole[..line_start].matches('\n').count() as u32;
    let locate = |line, column| draft.printed.origin(lines_before + line, column);
    if draft.krate == SOLUTION {
        lex(&text, Spacing::Verbatim, &locate).ok()
    } else {
        // The lexer measures indentation only after a line break, so the first line gets one.
        lex(&format!("\n{text}"), Spacing::Tidy, &|line, column| locate(line - 1, column)).ok()
    }
}
