//! Checks a bundle for an online judge whose Rust is older than the local one. The judge's release
//! of rustc is used if rustup has it. Otherwise Clippy looks for APIs that are too new.

use super::Bundle;
use crate::output::Remark;
use anyhow::{Context, Result};
use contest_bundler::{Compiled, Diagnostic, Product};
use itertools::Itertools;

impl Bundle {
    /// The errors from the judge's release of rustc. `None` if the bundle compiles, or if that
    /// release cannot be tried.
    pub fn errors_on_older_rust(&self) -> Option<String> {
        let compiled =
            self.compile_on_older_rust().ok()?.filter(|compiled| compiled.output.is_none())?;
        let errors = self.source.errors(&compiled.diagnostics, self.edition);
        Some(format!("with the Rust {} of {}, {errors}", self.site.rust_version?, self.site))
    }

    /// Type-checks the bundle with the judge's release of rustc. `None` if that release is not
    /// older, is not installed, or cannot be used for this bundle.
    fn compile_on_older_rust(&self) -> Result<Option<Compiled>> {
        let Some(version) = self.rustc.toolchain.older_release_on(&self.site) else {
            return Ok(None);
        };
        // The crates that the judge provides were built by the local rustc, so no other release
        // can read them.
        if self.flags.iter().any(|flag| flag.starts_with("--extern")) {
            return Ok(None);
        }
        let compilation = self.compilation("--emit=metadata", Product::Metadata("bundle"));
        self.rustc.of_release(&compilation, version)
    }

    /// A warning for each use of the standard library that is too new for the judge's Rust. If
    /// Clippy could not check that, a note says why.
    pub fn newer_apis(&self) -> Vec<Remark> {
        match self.clippy_msrv_warnings() {
            Ok(lines) => lines.into_iter().map(Remark::Warning).collect(),
            Err(error) => vec![Remark::Note(format!("{error:#}"))],
        }
    }

    fn clippy_msrv_warnings(&self) -> Result<Vec<String>> {
        const LINT: &str = "clippy::incompatible_msrv";
        let site = &self.site;
        let Some(version) = self.rustc.toolchain.older_release_on(site) else {
            return Ok(Vec::new());
        };
        // Clippy is not needed if the judge's own release has checked the bundle.
        if matches!(self.compile_on_older_rust(), Ok(Some(_))) {
            return Ok(Vec::new());
        }
        let flags = format!("--emit=metadata --cap-lints=allow --force-warn={LINT}");
        let compiled =
            self.rustc.clippy(&self.compilation(&flags, Product::Metadata("bundle")), version);
        let compiled = compiled.with_context(|| {
            format!(
                "this was not checked for APIs that are newer than the Rust {version} of {site}"
            )
        })?;
        let warning = |found: &Diagnostic| {
            // Clippy's message ends with the release that stabilised the API, in backticks.
            let since = found.message.rsplit('`').nth(1).unwrap_or_default().trim_end_matches(".0");
            let place = self.source.place(found).unwrap_or_default();
            let api = &found.excerpt;
            format!("{place}: `{api}` needs Rust {since}, and {site} has {version}")
        };
        let found = compiled.diagnostics.iter().filter(|it| it.code == LINT);
        Ok(found.map(warning).unique().collect())
    }
}
