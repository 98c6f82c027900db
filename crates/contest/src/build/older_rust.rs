//! Checks a bundle against a judge whose Rust is older than the one here.

use super::Bundle;
use crate::output::Remark;
use anyhow::{Context, Result};
use contest_bundler::{Compiled, Diagnostic, Product};
use itertools::Itertools;

impl Bundle {
    /// The errors of the judge's own release of rustc, if that is older and rustup has it.
    pub fn errors_on_older_rust(&self) -> Option<String> {
        let compiled =
            self.compile_on_older_rust().ok()?.filter(|compiled| compiled.output.is_none())?;
        let errors = self.source.errors(&compiled.diagnostics, self.edition);
        Some(format!("with the Rust {} of {}, {errors}", self.site.rust_version?, self.site))
    }

    fn compile_on_older_rust(&self) -> Result<Option<Compiled>> {
        // The judge's crates have been built by the compiler here, so no other can read them.
        let stands_alone = !self.flags.iter().any(|flag| flag.starts_with("--extern"));
        let compilation = self.compilation("--emit=metadata", Product::Metadata("bundle"));
        match self.rustc.toolchain.older_on(&self.site).filter(|_| stands_alone) {
            Some(theirs) => self.rustc.of_release(&compilation, theirs),
            None => Ok(None),
        }
    }

    /// If the judge's Rust is older and is not at hand, a line from Clippy for each use of the standard
    /// library that is too new, or else a note of why this could not be checked.
    pub fn newer_apis(&self) -> Vec<Remark> {
        match self.clippy_msrv_warnings() {
            Ok(lines) => lines.into_iter().map(Remark::Warning).collect(),
            Err(error) => vec![Remark::Note(format!("{error:#}"))],
        }
    }

    fn clippy_msrv_warnings(&self) -> Result<Vec<String>> {
        const LINT: &str = "clippy::incompatible_msrv";
        let (site, theirs) = (&self.site, self.rustc.toolchain.older_on(&self.site));
        let Some(theirs) = theirs.filter(|_| !matches!(self.compile_on_older_rust(), Ok(Some(_))))
        else {
            return Ok(Vec::new());
        };
        let flags = format!("--emit=metadata --cap-lints=allow --force-warn={LINT}");
        let compiled =
            self.rustc.clippy(&self.compilation(&flags, Product::Metadata("bundle")), theirs);
        let compiled = compiled.with_context(|| {
            format!("this was not checked for APIs that are newer than the Rust {theirs} of {site}")
        })?;
        let warning = |found: &Diagnostic| {
            let since = found.message.rsplit('`').nth(1).unwrap_or_default().trim_end_matches(".0");
            let (place, api) = (self.source.place(found).unwrap_or_default(), &found.excerpt);
            format!("{place}: `{api}` needs Rust {since}, and {site} has {theirs}")
        };
        let found = compiled.diagnostics.iter().filter(|it| it.code == LINT);
        Ok(found.map(warning).unique().collect())
    }
}
