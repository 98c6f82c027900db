//! Prints the bundle: the author's text, and what is kept of each library as a module beside it.

mod layout;
mod library;
mod notice;
mod relocate;
mod solution;
mod spacing;

use super::prune::Kept;
use super::report::SourceMap;
use super::syntax::{Attribute, Definition, Gap, Printer, Style, Token, Tokens};
use super::tree::{CrateId, ItemId, SOLUTION, Tree};
use cargo_metadata::Edition;
use layout::Layout;
use notice::Notices;
use std::collections::BTreeSet;

/// The line before the libraries. A file that has it is taken for a bundle.
const BANNER: &str = "// ---- Bundled by `contest`. Any code below is from libraries. ----";
const EDITION_PREFIX: &str = "// Compile this as edition ";
const END_BANNER: &str = "// ---- The libraries end here. ----";

pub fn is_bundle(text: &str) -> bool {
    text.lines().any(|line| line == BANNER)
}

/// A bundle's edition, if that is not its solution's.
pub fn edition_of(bundle: &str) -> Option<Edition> {
    let edition =
        bundle.lines().skip_while(|line| *line != BANNER).nth(1)?.strip_prefix(EDITION_PREFIX)?;
    serde_json::from_value(edition.into()).ok()
}

/// All that a bundle is printed from.
#[derive(Clone)]
pub struct Program<'a> {
    pub tree: Tree<'a>,
    pub kept: Kept,
    pub edition: Edition,
    /// The lints that the bundle allows, each with the crate that it is allowed in.
    pub allowed: BTreeSet<(CrateId, String)>,
}

pub struct Source {
    pub map: SourceMap,
    /// The bytes that each crate takes.
    pub parts: Vec<(String, usize)>,
    /// The last line of each item, in order. This is exact only in readable form, where no two
    /// items share a line.
    ends: Vec<(u32, ItemId)>,
}

impl Source {
    pub fn item_at(&self, line: u32) -> Option<ItemId> {
        let at = self.ends.partition_point(|end| end.0 < line);
        self.ends.get(at).map(|end| end.1)
    }
}

pub fn emit(program: &Program, style: Style) -> Source {
    let layout = &Layout::new(program, style);
    let (tree, solution) = (layout.tree, layout.solution());
    let (before, after) = solution.split_at(libraries_at(layout, &solution));
    let mut printer = Printer::new(layout.style);
    printer.as_written(before);
    if let Some(next) = after.first() {
        // The comments before the solution's first item may be the crate's documentation, which
        // must stay at the top.
        printer.as_written(&[next.gap_alone()]);
    }
    let mut ends = vec![(printer.line(), tree.solution())];
    printer.lines("");
    let start = printer.len();
    printer.lines(&format!("\n{BANNER}\n"));
    if program.edition != tree.crates[SOLUTION].edition {
        printer.lines(&format!("{EDITION_PREFIX}{}\n", program.edition.as_str()));
    }
    layout.print_prelude(&solution, &mut printer);

    let (mut notices, mut parts) = (Notices::default(), Vec::new());
    for &krate in &layout.libraries {
        let (start, package) = (printer.len(), &tree.crates[krate].package);
        let has_code = layout.kept.code(tree, krate).next().is_some();
        let notice = tree.roots[&krate]
            .licence
            .as_ref()
            .filter(|_| has_code)
            .map(|texts| notices.of(package, texts));
        printer.lines(&notice.unwrap_or_default());
        ends.extend(layout.print_library(krate, &mut printer));
        parts.push((package.name.to_string(), printer.len() - start));
    }
    let libraries = printer.len() - start;
    if let Some((next, rest)) = after.split_first() {
        printer.lines(&format!("{END_BANNER}\n\n"));
        printer.as_written(&[next.clone().after(Gap::None)]);
        printer.as_written(rest);
    }
    ends.push((printer.line(), tree.solution()));
    parts.push(("the solution".into(), printer.len() - libraries));
    Source { map: SourceMap::new(printer.finish(), &tree.files), parts, ends }
}

/// The place in the solution at which the libraries go, which is usually its end. A `macro_rules!`
/// is in scope in all the text below it, so the libraries go first if the solution defines a macro
/// by a name that they call.
fn libraries_at(layout: &Layout, solution: &[Token]) -> usize {
    let calls = &layout.kept.bare_calls;
    let leaks = solution.anywhere(&mut |tokens, at| {
        Definition::has_name_at(tokens, at)
            && tokens.word(at).map_or(!calls.is_empty(), |name| calls.contains(name))
    });
    let start = solution.len() - Attribute::split_inner(solution).1.len();
    if leaks { start } else { solution.len() }
}
