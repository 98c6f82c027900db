//! Prints a bundle, and shrinks it only as far as the judge's size limit requires. The first step
//! is trimming, which drops the impls that never run. The second is minifying.

use super::compiler::Project;
use super::diagnose::system_cfg;
use super::emit::{Program, Source, emit};
use super::prune::Uses;
use super::syntax::Style;
use super::trim::trim;
use anyhow::Result;
use itertools::Itertools;
use std::cmp::Reverse;

/// Trimming makes a bundle about six times smaller at best, and is slow on large ones. So it is not
/// tried if the minified bundle is this many times the judge's limit.
const MAX_TRIM_FACTOR: usize = 8;

/// A program after any trimming, with its text and the style that this was printed in.
pub struct Fitted<'a> {
    pub program: Program<'a>,
    pub source: Source,
    pub style: Style,
    /// The error message, if the bundle is still over the judge's size limit.
    pub too_large: Option<String>,
    /// A note for the user on each step that the bundle needed in order to fit.
    pub notes: Vec<String>,
}

/// Prints the program in `style`, or minified if it would not fit otherwise. Trimming is tried if
/// the bundle is too large, and also if the caller asks for a minified one.
pub fn fit<'a>(
    mut program: Program<'a>,
    uses: &Uses,
    mut style: Style,
    project: &Project,
) -> Result<Fitted<'a>> {
    let judge = project.target;
    let limit = judge.size_limit.unwrap_or(usize::MAX);
    let mut source = emit(&program, style);
    let whole_size = source.map.size();
    let mut is_trimmed = false;
    let mut why_untrimmed = String::new();
    if !uses.is_empty() && (style == Style::Minified || whole_size > limit) {
        // Trimming goes by what runs on this machine. Code with `#[cfg(windows)]` or the like may
        // run other impls on the judge.
        if let Some(origin) = system_cfg(&program.tree, &program.kept) {
            let place = program.tree.place(origin);
            why_untrimmed = format!(
                "\nthe impls that never run were not trimmed, since {place} has a `cfg` for a system"
            );
        } else if emit(&program, Style::Minified).map.size() / MAX_TRIM_FACTOR < limit
            && let Some(trimmed) = trim(&program, uses, limit, project)?
        {
            program = trimmed;
            source = emit(&program, style);
            is_trimmed = source.map.size() < whole_size;
        }
    }
    let original_size = source.map.size();
    if original_size > limit {
        style = Style::Minified;
        source = emit(&program, style);
    }

    let size = source.map.size();
    let parts = source.crate_sizes.iter().sorted_by_key(|(_, bytes)| Reverse(*bytes));
    let parts = parts.map(|(name, bytes)| format!("{bytes:>9}  {name}")).join("\n");
    let too_large = (size > limit).then(|| {
        format!("the bundle is {size} bytes, counting a line end as two, and {judge} takes {limit}:\n{parts}{why_untrimmed}")
    });
    let mut notes = Vec::new();
    if is_trimmed && size <= limit && limit < whole_size {
        notes.push(format!("the libraries are trimmed, since the whole bundle is {whole_size} bytes, and {judge} takes {limit}: impls that never run are left out, or have `loop {{}}` for their bodies"));
    }
    if size <= limit && limit < original_size {
        notes.push(format!("the libraries are minified, since in readable form the bundle is {original_size} bytes, and {judge} takes {limit}"));
    }
    Ok(Fitted { program, source, style, too_large, notes })
}
