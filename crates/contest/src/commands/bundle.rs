//! `contest bundle`: writes a solution and its libraries as one file, without judging it.

use crate::build::{Build, BuildRequest, Purpose, Style, build};
use crate::examine::{Submission, objection_to};
use crate::files::{self, shown};
use crate::status::Status;
use crate::workspace::{Problem, Site};
use crate::{report, submit_folder};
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

/// Bundles a problem. `site` overrides the problem's online judge, and `to` overrides its file in
/// `target/submit`. With `anyway`, the bundle is written even if there is an objection to it.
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
        Some(Destination::File(path)) => Some(writable_path(problem, path)?),
        None => Some(problem.submission_path()),
    };
    let is_in_submit_folder = |path: &&Path| path.parent() == Some(&workspace.submit_folder());
    // Remove the old bundle first, so that a failed build leaves no stale file to submit.
    if let Some(path) = path.as_deref().filter(is_in_submit_folder) {
        submit_folder::remove(&workspace.target, path)?;
    }

    let is_judge_chosen = site.is_some();
    let site = site.unwrap_or(problem.site);
    let purpose = Purpose::Submitting(style);
    let Build { solution, fingerprint } =
        build(problem, BuildRequest { site, purpose, ..BuildRequest::of(problem) });
    let bundle = solution?.bundle.context("only Rust can be bundled")?;
    for remark in bundle.remarks() {
        remark.print();
    }
    if let Some(objection) = objection_to(&bundle) {
        let details = objection.details().unwrap_or_default();
        if !anyway {
            bail!(CompileError(format!(
                "{details}\nSo no file was written; `--anyway` overrides that."
            )));
        }
        warning!("{details}");
    }

    let mut submission = Submission::new(problem, &bundle, fingerprint);
    if is_judge_chosen {
        submission.recipient.doubt = None;
    }
    if let Some(path) = path {
        submission.file.clone_from(&path);
        if is_in_submit_folder(&path.as_path()) {
            submit_folder::write(&workspace.target, &submission)?;
        } else {
            files::replace(&path, submission.text.as_bytes())?;
        }
        report::print_file(&submission);
    } else {
        io::stdout().write_all(submission.text.as_bytes())?;
        for feature in &bundle.features {
            note!("this is bundled {feature}");
        }
    }
    for remark in bundle.newer_apis() {
        remark.print();
    }
    Ok(Status::Fine)
}

/// The absolute form of `path`, or an error if writing there would destroy the user's work. An
/// existing file may be replaced only if it is empty or an earlier bundle, and is not the root file
/// of a Cargo target.
fn writable_path(problem: &Problem, path: &Path) -> Result<PathBuf> {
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
