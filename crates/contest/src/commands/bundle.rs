//! `contest bundle`

use crate::build::{Build, Purpose, Request, Style, build};
use crate::files::{self, shown};
use crate::outbox::{self, Submission};
use crate::report;
use crate::status::Status;
use crate::workspace::{Problem, Site};
use anyhow::{Context, Result, bail, ensure};
use contest_bundler::CompileError;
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
    anyway: bool,
) -> Result<Status> {
    let workspace = problem.workspace;
    let path = match to {
        Some(Destination::Stdout) => None,
        Some(Destination::File(path)) => Some(unless_precious(problem, path)?),
        None => Some(problem.submission_path()),
    };
    let is_in_outbox = |path: &&Path| path.parent() == Some(&workspace.submit_folder());
    if let Some(path) = path.as_deref().filter(is_in_outbox) {
        outbox::take_away(workspace, path)?;
    }

    let (site, purpose) = (site.unwrap_or(problem.site), Purpose::Submitting(style));
    let Build { solution, record } =
        build(problem, Request { site, purpose, ..Request::of(problem) });
    let bundle = solution?.bundle.context("only Rust can be bundled")?;
    report::remarks(&bundle);
    for objection in bundle.doubts().into_iter().chain(bundle.errors_on_older_rust()) {
        if !anyway {
            bail!(CompileError(format!(
                "{objection}\nSo no file was written; `--anyway` overrides that."
            )));
        }
        warning!("{objection}");
    }

    let text = bundle.source.text().as_bytes();
    match path.as_deref() {
        Some(path) if is_in_outbox(&path) => {
            Submission::new(problem, &bundle, record).write(workspace, path)?
        }
        Some(path) => files::replace(path, text)?,
        None => io::stdout().write_all(text)?,
    }
    match &path {
        Some(path) => report::file(problem, &bundle, path),
        None => bundle.features.iter().for_each(|feature| note!("this is bundled {feature}")),
    }
    report::warnings(bundle.newer_apis());
    Ok(Status::Fine)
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
