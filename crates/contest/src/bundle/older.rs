//! Checks a bundle against a judge whose Rust is older than the one here.

use super::Bundle;
use crate::files;
use crate::workspace::{Problem, RustVersion, Site};
use contest_bundler::{Diagnostic, Product};
use itertools::Itertools;

impl Bundle {
    /// The errors of the judge's own release of rustc, if rustup has that. Otherwise Clippy warns of
    /// what it can find.
    pub fn errors_on(&self, problem: &Problem, site: &Site) -> Option<String> {
        let theirs = self.rustc.toolchain.older_on(site)?;
        let job = self.job("--emit=metadata", Product::Metadata("bundle"));
        // The judge's crates have been built by the compiler here.
        let stands_alone = !self.flags.iter().any(|flag| flag.starts_with("--extern"));
        match stands_alone.then(|| self.rustc.of_release(&job, theirs)) {
            Some(Ok(Some(compiled))) => {
                let errors = self.source.errors(&compiled.diagnostics, self.edition);
                return compiled
                    .output
                    .is_none()
                    .then(|| format!("with the Rust {theirs} of {site}, {errors}"));
            }
            Some(Err(error)) => {
                note!("this was not checked with Rust {theirs}: {error:#}")
            }
            _ => {}
        }
        self.warn_of_newer_apis(problem, site, theirs);
        None
    }

    /// Names each use of the standard library that the judge's Rust is too old for.
    fn warn_of_newer_apis(&self, problem: &Problem, site: &Site, theirs: RustVersion) {
        let ours = self.rustc.toolchain.release;
        let unchecked = format!(
            "this was not checked for APIs that are newer than the Rust {theirs} of {site}"
        );
        const LINT: &str = "clippy::incompatible_msrv";
        let flags = format!("--emit=metadata --cap-lints=allow --force-warn={LINT}");
        match self.rustc.clippy(&self.job(&flags, Product::Metadata("bundle")), theirs) {
            Ok(Some(compiled)) => {
                let warning = |diagnostic: &Diagnostic| {
                    let since = diagnostic
                        .message
                        .rsplit('`')
                        .nth(1)
                        .unwrap_or_default()
                        .trim_end_matches(".0");
                    let (place, api) =
                        (self.source.place(diagnostic).unwrap_or_default(), &diagnostic.excerpt);
                    format!("{place}: `{api}` needs Rust {since}, and {site} has {theirs}")
                };
                for warning in
                    compiled.diagnostics.iter().filter(|it| it.code == LINT).map(warning).unique()
                {
                    warning!("{warning}");
                }
            }
            Ok(None) => {
                let said = problem.workspace.target.join(format!("contest/no-clippy-{ours}"));
                if files::create(&said, b"").is_ok() {
                    note!(
                        "{unchecked}, nor will any other be until Clippy is installed: rustup component add clippy"
                    );
                }
            }
            Err(error) => note!("{unchecked}: {error:#}"),
        }
    }
}
