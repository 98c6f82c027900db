//! `contest bundle`

use super::{Bundle, Purpose, Style};
use crate::files::{self, shown};
use crate::inputs::Inputs;
use crate::status::Status;
use crate::submit::Attempt;
use crate::workspace::{Problem, Site};
use anyhow::{Result, ensure};
use contest_bundler::{Diagnostic, Product};
use itertools::Itertools;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

#[derive(Clone)]
pub enum Destination {
    Stdout,
    File(PathBuf),
}

impl From<&str> for Destination {
    fn from(argument: &str) -> Destination {
        match argument {
            "-" => Destination::Stdout,
            path => Destination::File(path.into()),
        }
    }
}

/// `site` stands in for the problem's own judge.
pub fn bundle(
    problem: &Problem,
    site: Option<&Site>,
    to: Option<&Destination>,
    style: Style,
) -> Result<Status> {
    let (is_own_site, site) = (site.is_none(), site.unwrap_or(problem.site));
    let build = |inputs: &Inputs| {
        Bundle::build(problem, problem.source(), site, Purpose::Submitting(style), inputs)
    };
    let path = match to {
        Some(Destination::Stdout) => None,
        Some(Destination::File(path)) => Some(unless_precious(problem, path)?),
        None => Some(problem.submission_path()),
    };
    let bundle = match &path {
        Some(path) if path.parent() == Some(&problem.workspace.submit_folder()) => {
            Attempt::make(problem, site, path, |attempt| {
                let bundle = build(&attempt.inputs)?;
                attempt.deliver(bundle.source.text()).map(|()| bundle)
            })?
        }
        Some(path) => {
            let bundle = build(&Inputs::default())?;
            files::replace(path, bundle.source.text().as_bytes()).map(|()| bundle)?
        }
        None => {
            let bundle = build(&Inputs::default())?;
            io::stdout().write_all(bundle.source.text().as_bytes())?;
            bundle.features.iter().for_each(|feature| eprintln!("note: this is bundled {feature}"));
            bundle
        }
    };
    if let Some(path) = path {
        bundle.announce(problem, Some(site).filter(|_| !is_own_site), &path);
    }
    bundle.warn_of_newer_apis(problem, site);
    Ok(Status::Fine)
}

impl Bundle {
    /// Says where the file is and where it goes: to the problem's judge, unless another is `chosen`.
    pub fn announce(&self, problem: &Problem, chosen: Option<&Site>, path: &Path) {
        let site = chosen.unwrap_or(problem.site);
        let size = self.source.size() as f64 / 1024.0;
        let room = match site.source_limit() {
            Some(limit) => {
                format!("of the {} KiB that {site} takes", (limit as f64 / 102.4).round() / 10.0)
            }
            None => format!("for {site}, whose limit is unknown"),
        };
        println!("{}: {size:.1} KiB {room}, edition {}", shown(path), self.edition.as_str());

        self.features.iter().for_each(|feature| println!("  {feature}"));
        if let Some(doubt) = problem.doubt_about_judge().filter(|_| chosen.is_none()) {
            eprintln!("note: {doubt}");
        }
        if let Some(url) = problem.settings.url.as_ref().filter(|url| !url.is_empty()) {
            println!("  {}", url.escape_debug());
        }
    }

    /// Names each use of the standard library that the judge's Rust is too old for.
    pub fn warn_of_newer_apis(&self, problem: &Problem, site: &Site) {
        let ours = self.rustc.toolchain.release;
        let Some(theirs) = site.rust_version.filter(|&theirs| theirs < ours) else {
            return;
        };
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
                    eprintln!("warning: {warning}");
                }
            }
            Ok(None) => {
                let said = problem.workspace.target.join(format!("contest/no-clippy-{ours}"));
                if files::create(&said, b"").is_ok() {
                    eprintln!(
                        "note: {unchecked}, nor will any other be until Clippy is installed: rustup component add clippy"
                    );
                }
            }
            Err(error) => eprintln!("note: {unchecked}: {error:#}"),
        }
    }
}

/// An earlier bundle may be replaced, unless Cargo builds it; no other file may.
fn unless_precious(problem: &Problem, path: &Path) -> Result<PathBuf> {
    let Ok(real) = dunce::canonicalize(path) else {
        return Ok(std::path::absolute(path)?);
    };
    let mut targets = problem.workspace.members.iter().flat_map(|member| &member.targets);
    let is_source = targets
        .any(|target| dunce::canonicalize(&target.src_path).is_ok_and(|source| source == real));
    ensure!(!is_source, "{} is a source file of this workspace; choose another name", shown(path));
    ensure!(
        real.is_file() && (real.metadata()?.len() == 0 || is_bundle(&real)),
        "{} exists and is not a bundle, so it is not overwritten",
        shown(path)
    );
    Ok(real)
}

fn is_bundle(file: &Path) -> bool {
    files::read_text(file).is_ok_and(|text| contest_bundler::is_bundle(&text))
}
