//! Prints the bundle: the solution as its author wrote it, and the kept items of each library as a
//! module beside it.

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
/// The start of the line after [`BANNER`], if the bundle's edition is not the solution's.
const EDITION_PREFIX: &str = "// Compile this as edition ";
/// The line after the libraries, if they come before the solution's code.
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

/// A printed bundle.
pub struct Source {
    pub map: SourceMap,
    /// The name of each crate, and the bytes that it takes.
    pub crate_sizes: Vec<(String, usize)>,
    /// The last line of each item, in order. This is exact only in readable form, where no two
    /// items share a line.
    item_ends: Vec<(u32, ItemId)>,
}

impl Source {
    /// The item that this line of the bundle belongs to.
    pub fn item_at(&self, line: u32) -> Option<ItemId> {
        let at = self.item_ends.partition_point(|&(last_line, _)| last_line < line);
        self.item_ends.get(at).map(|&(_, item)| item)
    }
}

/// Prints the bundle. `style` applies to the libraries, since the solution is never minified.
pub fn emit(program: &Program, style: Style) -> Source {
    let layout = &Layout::new(program, style);
    let tree = layout.tree;
    let solution = layout.solution();
    let (before, after) = solution.split_at(libraries_at(layout, &solution));
    let mut printer = Printer::new(layout.style);
    printer.as_written(before);
    if let Some(next) = after.first() {
        // The comments before the solution's first item may be the crate's documentation, which
        // must stay at the top.
        printer.as_written(&[next.gap_only()]);
    }
    let mut item_ends = vec![(printer.line(), tree.solution())];
    printer.lines("");
    let libraries_start = printer.len();
    printer.lines(&format!("\n{BANNER}\n"));
    if program.edition != tree.crates[SOLUTION].edition {
        printer.lines(&format!("{EDITION_PREFIX}{}\n", program.edition.as_str()));
    }
    layout.print_prelude(&solution, &mut printer);

    let mut notices = Notices::default();
    let mut crate_sizes = Vec::new();
    for &krate in &layout.libraries {
        let start = printer.len();
        let package = &tree.crates[krate].package;
        let has_code = layout.kept.code(tree, krate).next().is_some();
        let notice = match &tree.roots[&krate].licence {
            Some(texts) if has_code => notices.of(package, texts),
            _ => String::new(),
        };
        printer.lines(&notice);
        item_ends.extend(layout.print_library(krate, &mut printer));
        crate_sizes.push((package.name.to_string(), printer.len() - start));
    }
    let libraries_size = printer.len() - libraries_start;
    if let Some((next, rest)) = after.split_first() {
        printer.lines(&format!("{END_BANNER}\n\n"));
        printer.as_written(&[next.clone().after(Gap::None)]);
        printer.as_written(rest);
    }
    item_ends.push((printer.line(), tree.solution()));
    crate_sizes.push(("the solution".into(), printer.len() - libraries_size));
    Source { map: SourceMap::new(printer.finish(), &tree.files), crate_sizes, item_ends }
}

/// The index in the solution's tokens at which the libraries go, which is usually the end. But a
/// `macro_rules!` is in scope in all the text below it. So if the solution defines a macro with a
/// name that the libraries call, they go first, right after the solution's inner attributes.
fn libraries_at(layout: &Layout, solution: &[Token]) -> usize {
    let calls = &layout.kept.bare_calls;
    // A definition whose name is a macro's variable could have any name.
    let shadows_a_call = solution.anywhere(&mut |tokens, at| {
        Definition::has_name_at(tokens, at)
            && tokens.word(at).map_or(!calls.is_empty(), |name| calls.contains(name))
    });
    let start = solution.len() - Attribute::split_inner(solution).1.len();
    if shadows_a_call { start } else { solution.len() }
}
