//! Applies the fixes that the compiler offers, as `cargo fix` would.

use crate::probe::Draft;
use crate::report::Diagnostic;
use crate::syntax::{Spacing, Token, lex};
use crate::tree::{ItemId, SOLUTION, Tree};
use itertools::Itertools;
use std::collections::BTreeMap;
use std::ops::Range;

/// Some bytes of a draft, and the text that replaces them.
type Edit = (Range<usize>, String);

pub struct Fixes<'a> {
    draft: &'a Draft,
    /// For each item, its bytes in the draft and the edits within them.
    edits: BTreeMap<ItemId, (Range<usize>, Vec<Edit>)>,
}

impl<'a> Fixes<'a> {
    pub(super) fn new(draft: &'a Draft) -> Fixes<'a> {
        let edits = BTreeMap::new();
        Fixes { draft, edits }
    }

    /// Takes the diagnostic's fix. False if it has none that lies within one item, clear of the others.
    pub fn add(&mut self, diagnostic: &Diagnostic) -> bool {
        let first = diagnostic.edits.first();
        let Some((item, id)) = first.and_then(|edit| self.draft.item_at(edit.0.start)) else {
            return false;
        };
        let (_, known) = self.edits.entry(*id).or_insert((item.clone(), Vec::new()));
        let new = diagnostic.edits.iter().filter(|edit| !known.contains(edit));
        let new = new.cloned().collect_vec();
        let fits = new.iter().all(|(at, _)| {
            let overlaps = |(other, _): &Edit| at.start < other.end && other.start < at.end;
            item.start <= at.start && at.end <= item.end && !known.iter().any(overlaps)
        });
        known.extend(new.into_iter().filter(|_| fits));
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
fn edited(draft: &Draft, item: Range<usize>, mut edits: Vec<Edit>) -> Option<Vec<Token>> {
    let whole = &draft.printed.text;
    // From the start of its line, so that lines and columns stay what they were.
    let line_start = whole[..item.start].rfind('\n').map_or(0, |at| at + 1);
    let (mut text, mut done) = (String::new(), line_start);
    edits.sort_by_key(|(range, _)| (range.start, range.end));
    for (range, new) in edits {
        // With a bare `{}`, a panic whose message was a `&str` would carry a `String`.
        let new = if new == "\"{}\", " { "\"{0}\", " } else { &new };
        let new = new.split('\n').filter(|line| !line.trim_start().starts_with("//")).join(" ");
        let breaks = "\n".repeat(whole[range.clone()].matches('\n').count());
        text.extend([whole.get(done..range.start)?, &new, &breaks]);
        done = range.end;
    }
    text += &whole[done..item.end];
    let lines_before = whole[..line_start].matches('\n').count() as u32;
    let locate = |line, column| draft.printed.origin(lines_before + line, column);
    match draft.krate == SOLUTION {
        true => lex(&text, Spacing::Verbatim, &locate).ok(),
        false => {
            lex(&format!("\n{text}"), Spacing::Tidy, &|line, column| locate(line - 1, column)).ok()
        }
    }
}
