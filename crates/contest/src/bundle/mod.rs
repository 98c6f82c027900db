//! Turns a solution and the library code it needs into one file that bare `rustc` compiles.
//!
//! [`crates`] asks Cargo what the solution depends on, [`load`] parses that into a [`tree`],
//! [`prune`] marks what the solution can reach, [`emit`] prints that below the text from
//! [`author`], and [`rustc`] proves that the result compiles.

mod author;
mod cfg;
mod clean;
mod command;
mod crates;
mod edition;
mod emit;
mod import;
mod items;
mod load;
mod mentions;
mod minify;
mod notice;
mod outline;
mod prune;
mod relocate;
mod resolve;
mod rustc;
mod tokens;
mod tree;

pub use command::{Destination, bundle};

use crate::status::CompileError;
use crate::workspace::{Problem, Site};
use anyhow::{Result, bail};
use cargo_metadata::Edition;
use emit::Source;
use itertools::Itertools;
use prune::{Care, Kept};
use std::path::{Path, PathBuf};

/// A file that compiled and fits the judge's limit.
pub struct Bundle {
    pub text: String,
    pub edition: Edition,
    /// What rustc was given, besides the file.
    pub flags: Vec<String>,
    pub executable: PathBuf,
}

impl Bundle {
    /// Bundles `entry`, a source file, with the problem's dependencies.
    pub fn build(problem: &Problem, entry: &Path, site: Site) -> Result<Bundle> {
        let mut rustc = rustc::Rustc::new(problem, site.edition(problem.binary.edition))?;
        let crates = crates::resolve(problem, site, rustc.host())?;
        rustc.link(problem, &crates)?;
        let text = author::read(entry)?;
        if let Err(error) = syn::parse_file(&text) {
            // The compiler explains a syntax error better.
            rustc.compile(&text)?;
            bail!(
                "cannot parse line {} of the solution: {error}",
                error.span().start().line
            );
        }
        let tree = load::load(crates, &text)?;

        let attempt = |care| {
            let source = emit::emit(&tree, &Kept::find(&tree, care)?, &text)?;
            anyhow::Ok((rustc.compile(&source.text), source))
        };
        let (mut compiled, mut source) = attempt(Care::Tight)?;
        if compiled.is_err() {
            (compiled, source) = attempt(Care::Generous)?;
            if compiled.is_ok() {
                eprintln!(
                    "note: the pruned bundle did not compile, so your own crates are kept whole"
                );
            }
        }
        let executable = compiled?;
        check_size(&source, site)?;
        Ok(Bundle {
            text: source.text,
            edition: rustc.edition,
            flags: rustc.flags,
            executable,
        })
    }
}

fn check_size(source: &Source, site: Site) -> Result<()> {
    let (size, limit) = (source.text.len(), site.source_limit());
    if size > limit {
        let parts = source
            .parts
            .iter()
            .sorted_by_key(|part| std::cmp::Reverse(part.1));
        let parts = parts
            .map(|(name, bytes)| format!("{bytes:>9}  {name}"))
            .join("\n");
        bail!(CompileError(format!(
            "the bundle is {size} bytes, and {site} takes {limit}:\n{parts}"
        )));
    }
    Ok(())
}
