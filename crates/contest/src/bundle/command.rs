//! `contest bundle`

use super::{Bundle, Purpose, Style};
use crate::files::{self, shown};
use crate::inputs::Inputs;
use crate::status::Status;
use crate::submit::{self, Attempt};
use crate::workspace::{Problem, Site};
use anyhow::{Result, bail, ensure};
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
    let (is_own_site, site) = (site.is_none(), site.unwrap_or(problem.site));
    let build = |inputs: &Inputs| {
        let bundle =
            Bundle::build(problem, problem.source(), site, Purpose::Submitting(style), inputs)?;
        match bundle.doubts() {
            Some(doubts) if anyway => warning!("{doubts}"),
            Some(doubts) => bail!(CompileError(format!(
                "{doubts}\nSo no file was written; `--anyway` overrides that."
            ))),
            None => {}
        }
        Ok(bundle)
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
            bundle.features.iter().for_each(|feature| note!("this is bundled {feature}"));
            bundle
        }
    };
    if let Some(path) = path {
        bundle.announce(problem, Some(site).filter(|_| !is_own_site), &path);
    }
    match bundle.errors_on(problem, site) {
        Some(errors) if anyway => warning!("{errors}"),
        Some(errors) => {
            submit::withdraw(problem);
            bail!(CompileError(errors));
        }
        None => {}
    }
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
        say!("{}: {size:.1} KiB {room}, edition {}", shown(path), self.edition.as_str());

        self.features.iter().for_each(|feature| say!("  {feature}"));
        if let Some(doubt) = problem.doubt_about_judge().filter(|_| chosen.is_none()) {
            note!("{doubt}");
        }
        if let Some(url) = problem.settings.url.as_ref().filter(|url| !url.is_empty()) {
            say!("  {}", url.escape_debug());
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
