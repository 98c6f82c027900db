//! The files in `target/submit`, which are build output.
//!
//! `target/submit/P.rs` is the bundle of problem P, made from its current sources. Each bundle has
//! a [`Receipt`] in `target/contest/receipts`, with the fingerprint of its build: the inputs and
//! their digests. The bundle is deleted once that fingerprint is stale. A file that differs from
//! what the tool wrote may be the user's work, so it is renamed and never deleted.
//!
//! In this file, `target` is always the workspace's `target` folder.

use crate::build::{CurrentDigests, Fingerprint};
use crate::examine::Submission;
use crate::files::{self, shown};
use crate::workspace::{Workspace, short_list};
use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};
use std::fs;
use std::path::{Path, PathBuf};

/// What the tool stores about a bundle that it has written.
#[derive(Deserialize, Serialize)]
pub struct Receipt {
    pub package: String,
    pub fingerprint: Fingerprint,
    /// A digest of the file as it was written.
    written: String,
}

/// Writes a bundle and its receipt, in place of the old ones. If an input has changed since the
/// build read it, this removes the old bundle and fails.
pub fn write(target: &Path, submission: &Submission) -> Result<()> {
    let Submission { package, text, fingerprint, file, .. } = submission;
    remove(target, file)?;
    if let Some(input) = fingerprint.first_change(&mut CurrentDigests::of_files(target)) {
        bail!("{input} changed during the build, so there is no file to submit");
    }
    let written = files::digest_of(Some(text.as_bytes()));
    let receipt = Receipt { package: package.clone(), fingerprint: fingerprint.clone(), written };
    files::replace(&receipt_path(target, file), &serde_json::to_vec(&receipt)?)?;
    files::replace_read_only(file, text.as_bytes())
}

/// Deletes a bundle, if it exists. If the user may have edited it, renames it to `P.edited-N.rs`
/// instead.
pub fn remove(target: &Path, file: &Path) -> Result<()> {
    if file.symlink_metadata().is_err() {
        return Ok(());
    }
    if is_as_written(target, file) {
        return files::remove(file).with_context(|| format!("cannot remove {}", shown(file)));
    }
    let mut names = (1..).map(|number| file.with_extension(format!("edited-{number}.rs")));
    let free = names.find(|name| !name.exists()).context("no name is free")?;
    fs::rename(file, &free).with_context(|| format!("cannot rename {}", shown(file)))?;
    note!("{} may have been edited, so it is kept as {}", shown(file), shown(&free));
    Ok(())
}

/// Removes each bundle whose fingerprint is stale or whose receipt is missing. `is_chosen` selects
/// the packages to check, by name.
pub fn remove_stale(workspace: &Workspace, is_chosen: &dyn Fn(&str) -> bool) -> Result<()> {
    let mut current = CurrentDigests::of(workspace);
    let mut removed = Vec::new();
    for file in files::entries(&workspace.submit_folder()).map(|entry| entry.path()) {
        let is_stale = match receipt(&workspace.target, &file) {
            Some(receipt) => {
                is_chosen(&receipt.package) && !receipt.fingerprint.is_fresh(&mut current)
            }
            None => {
                let name = file.file_name().and_then(|name| name.to_str()?.strip_suffix(".rs"));
                name.is_some_and(|name| workspace.member(name).is_some() && is_chosen(name))
            }
        };
        if is_stale {
            // An edited file is only renamed, and `remove` prints its own note about that.
            if is_as_written(&workspace.target, &file) {
                removed.push(shown(&file));
            }
            remove(&workspace.target, &file)?;
        }
    }
    match removed.len() {
        0 => {}
        1 => note!("{} is out of date, so it was removed", removed[0]),
        _ => note!("{} are out of date, so they were removed", short_list(removed)),
    }
    Ok(())
}

/// Whether a file has exactly the content that the tool wrote, according to its receipt.
fn is_as_written(target: &Path, file: &Path) -> bool {
    receipt(target, file).is_some_and(|receipt| receipt.written == files::digest(file))
}

/// The receipt of the bundle with this file name, if there is a readable one.
pub fn receipt(target: &Path, file: &Path) -> Option<Receipt> {
    serde_json::from_slice(&fs::read(receipt_path(target, file)).ok()?).ok()
}

fn receipt_path(target: &Path, file: &Path) -> PathBuf {
    target.join("contest/receipts").join(file.file_name().unwrap_or_default())
}
