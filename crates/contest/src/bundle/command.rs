//! `contest bundle`

use super::Bundle;
use crate::files::{self, shown};
use crate::status::Status;
use crate::workspace::{Problem, Site};
use anyhow::{Result, ensure};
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

pub fn bundle(problem: &Problem, site: Option<Site>, to: Option<&Destination>) -> Result<Status> {
    let site = site.unwrap_or(problem.settings.judge);
    let path = match to {
        Some(Destination::Stdout) => None,
        Some(Destination::File(path)) => Some(unless_precious(problem, path)?),
        None => Some(
            problem
                .workspace
                .target
                .join(format!("submit/{}.rs", problem.name())),
        ),
    };
    let bundle = Bundle::build(problem, problem.source(), site)?;
    let Some(path) = path else {
        io::stdout().write_all(bundle.text.as_bytes())?;
        return Ok(Status::Fine);
    };
    files::replace(&path, bundle.text.as_bytes())?;
    println!(
        "{}: {:.1} KiB of the {} KiB that {site} takes, edition {}",
        shown(&path),
        bundle.text.len() as f64 / 1024.0,
        site.source_limit() / 1024,
        bundle.edition.as_str(),
    );
    if let Some(url) = problem.settings.url.as_ref().filter(|url| !url.is_empty()) {
        println!("  {}", url.escape_debug());
    }
    Ok(Status::Fine)
}

/// An earlier bundle may be replaced, unless Cargo builds it; no other file may.
fn unless_precious(problem: &Problem, path: &Path) -> Result<PathBuf> {
    let Ok(real) = path.canonicalize() else {
        return Ok(path.into());
    };
    let mut targets = problem
        .workspace
        .members
        .iter()
        .flat_map(|member| &member.targets);
    let is_source = targets.any(|target| {
        target
            .src_path
            .canonicalize()
            .is_ok_and(|source| source == real)
    });
    ensure!(
        !is_source,
        "{} is a source file of this workspace; choose another name",
        shown(path)
    );
    let is_bundle =
        |text: String| text.is_empty() || text.lines().any(|line| line == super::emit::BANNER);
    ensure!(
        real.is_file() && files::read_text(&real).is_ok_and(is_bundle),
        "{} exists and is not a bundle, so it is not overwritten",
        shown(path)
    );
    Ok(real)
}
