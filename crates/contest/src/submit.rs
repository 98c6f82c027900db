//! The files in `target/submit/`.
//!
//! Each has a record of how it was made. Every command first asks Cargo and reads the files again,
//! and removes each file of which it cannot confirm that the same would go into it now. So a doubt
//! of any kind removes a file, as does a rejection of its solution.

use crate::cache::Cache;
use crate::files::{self, shown};
use crate::inputs::{self, Digests, Inputs};
use crate::workspace::{Problem, Site, Workspace, short_list};
use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};
use std::fs;
use std::path::{Path, PathBuf};

/// The latest attempt at one file to submit, whether or not it gave one.
#[derive(Deserialize, Serialize)]
pub struct Attempt {
    pub package: String,
    pub inputs: Inputs,
    pub file: PathBuf,
    source: PathBuf,
    site: String,
    /// `None` if Cargo gave none.
    recipe: Option<String>,
    /// A digest of the file as it was written.
    written: Option<String>,
}

impl Attempt {
    /// Takes a file away, and has `make` deliver it anew if it can.
    pub fn make<T>(
        problem: &Problem,
        site: &Site,
        file: &Path,
        make: impl FnOnce(&mut Attempt) -> Result<T>,
    ) -> Result<T> {
        take_away(file)?;
        let mut attempt = Attempt {
            package: problem.name().into(),
            inputs: Inputs::default(),
            file: file.into(),
            source: problem.source().into(),
            site: site.name.clone(),
            recipe: problem.recipe(site).ok(),
            written: None,
        };
        let made = make(&mut attempt);
        if attempt.written.is_none() {
            _ = attempt.remember();
        }
        made
    }

    /// Writes the file, unless it is out of date already.
    pub fn deliver(&mut self, text: &str) -> Result<()> {
        if let Some(input) = self.inputs.first_changed(&mut Digests::new()) {
            bail!("{} has changed meanwhile, so there is no file to submit", shown(&input));
        }
        self.written = Some(Cache::key(Some(text.as_bytes())));
        self.remember()?;
        files::replace_read_only(&self.file, text.as_bytes())
    }

    fn remember(&self) -> Result<()> {
        files::replace(&record_of(&self.file), &serde_json::to_vec(self)?)
    }

    /// The attempt that wrote this file, if nobody has changed it since.
    fn that_wrote(file: &Path) -> Option<Attempt> {
        read(&record_of(file)).filter(|attempt| attempt.written == Some(inputs::digest(file)))
    }

    fn holds(&self, workspace: &Workspace, now: &mut Digests) -> bool {
        let recipe = || {
            let problem = workspace.program(&self.package, &self.source)?;
            problem.recipe(workspace.sites.named(&self.site).ok()?).ok()
        };
        self.inputs.first_changed(now).is_none() && self.recipe.is_some() && self.recipe == recipe()
    }
}

pub fn attempts(workspace: &Workspace) -> impl Iterator<Item = Attempt> + use<> {
    listed(&workspace.target.join(RECORDS)).filter_map(|record| read(&record))
}

/// Removes each file that is out of date, and names it unless its problem is about to be `remade`.
pub fn sweep(workspace: &Workspace, remade: &[&str]) {
    let mut now = Digests::new();
    let mut removed = remove(&workspace.target, |attempt| !attempt.holds(workspace, &mut now));
    removed.retain(|it| !remade.contains(&&*it.package) && it.source.starts_with(&workspace.root));
    note_removed(&removed, "out of date");
}

/// Removes every file, for a workspace that Cargo cannot read.
pub fn clear(folder: &Path) {
    for target in Workspace::possible_targets(folder) {
        note_removed(&remove(&target, |_| true), "perhaps out of date");
    }
}

/// Removes the files of a solution that has been rejected.
pub fn withdraw(problem: &Problem) {
    let removed = remove(&problem.workspace.target, |attempt| attempt.source == problem.source());
    note_removed(&removed, "rejected");
}

/// Whether this file is the problem's solution under another name, or is a bundle of it.
pub fn is_solution(problem: &Problem, file: &Path) -> bool {
    let digest = inputs::digest(file);
    let is_bundle =
        |it: Attempt| it.source == problem.source() && it.written.as_ref() == Some(&digest);
    digest == inputs::digest(problem.source()) || attempts(problem.workspace).any(is_bundle)
}

fn remove(target: &Path, mut is_due: impl FnMut(&Attempt) -> bool) -> Vec<Attempt> {
    // In a copy of the workspace, a record has the original's path.
    let own = |file: PathBuf| Attempt::that_wrote(&file).map(|attempt| Attempt { file, ..attempt });
    let due = listed(&target.join("submit")).filter_map(own).filter(|attempt| is_due(attempt));
    due.filter(|attempt| files::remove(&attempt.file).is_ok()).collect()
}

fn note_removed(removed: &[Attempt], why: &str) {
    let names = short_list(removed.iter().map(|attempt| shown(&attempt.file)));
    match removed.len() {
        0 => {}
        1 => note!("{names} is {why}, so it was removed"),
        _ => note!("{names} are {why}, so they were removed"),
    }
}

/// Frees the name. A file that is not as we wrote it is the user's, and is only renamed.
fn take_away(file: &Path) -> Result<()> {
    if file.symlink_metadata().is_err() {
        return Ok(());
    }
    if Attempt::that_wrote(file).is_some() {
        return files::remove(file).with_context(|| format!("cannot remove {}", shown(file)));
    }
    let mut names = (1..).map(|number| file.with_extension(format!("edited-{number}.rs")));
    let free = names.find(|name| !name.exists()).context("no name is free")?;
    fs::rename(file, &free).with_context(|| format!("cannot rename {}", shown(file)))?;
    note!("{} was edited, so it is kept as {}", shown(file), shown(&free));
    Ok(())
}

/// In the target folder.
const RECORDS: &str = "contest/attempts";

fn record_of(file: &Path) -> PathBuf {
    let target = file.ancestors().nth(2).unwrap_or(file);
    target.join(RECORDS).join(file.file_name().unwrap_or_default())
}

fn listed(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    files::entries(folder).map(|entry| entry.path())
}

fn read(record: &Path) -> Option<Attempt> {
    serde_json::from_slice(&fs::read(record).ok()?).ok()
}
