//! Resolves what the user types for a problem: its name, a prefix of that, `.`, or its letter in the
//! contest that was imported last.

use super::Workspace;
use crate::files;
use anyhow::{Context, Result, bail};
use cargo_metadata::Package;
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use std::{collections::BTreeMap, env, path::PathBuf};

/// The contest that was imported last.
#[derive(Default, Deserialize, Serialize)]
struct Contest {
    name: String,
    /// The problems' names by their letters in lower case. A letter that two problems share has an
    /// empty name.
    problems: BTreeMap<String, String>,
}

impl Workspace {
    /// As [`Workspace::packages`], but fails if the name stands for more than one.
    pub fn package(&self, name: &str) -> Result<&Package> {
        match self.packages(name)?[..] {
            [only] => Ok(only),
            ref several => {
                let names = short_list(several.iter().map(|package| &package.name));
                bail!("{name:?} could be any of: {names}")
            }
        }
    }

    /// As [`Workspace::packages_quietly`], with a note if a letter names a problem that the user may
    /// not expect.
    pub fn packages(&self, name: &str) -> Result<Vec<&Package>> {
        if let Some(package) = self.by_name_or_letter(name)
            && *package.name != name
        {
            // The letter may surprise if another problem starts with it, or this one's name lacks it.
            let letter = name.to_lowercase();
            let starts_with_letter =
                |other: &&str| *other != *package.name && other.starts_with(&format!("{letter}-"));
            if self.problem_names().iter().any(starts_with_letter)
                || !package.name.split('-').contains(&&*letter)
            {
                note!("{name} is {}, of the contest that was imported last", package.name);
            }
        }
        self.packages_quietly(name)
    }

    /// The packages that `name` stands for. A whole name, or a letter of the contest imported last,
    /// gives one package. So does `.`, inside a package's folder or its fixtures. Any other name gives
    /// every problem that starts with it.
    pub fn packages_quietly(&self, name: &str) -> Result<Vec<&Package>> {
        if name == "." {
            // A folder has many spellings on Windows, so spell the current one as Cargo would.
            let here = env::current_dir()?.canonicalize()?;
            let root = self.root.canonicalize()?;
            let here = self.root.join(here.strip_prefix(root).unwrap_or(&here));
            return Ok(vec![
                self.owner_of(&here).context("`.` names a problem only inside its folder")?,
            ]);
        }
        if let Some(package) = self.by_name_or_letter(name) {
            return Ok(vec![package]);
        }
        let names = self.problem_names();
        let lower = name.to_lowercase();
        let starting = names.iter().filter(|other| other.to_lowercase().starts_with(&lower));
        let starting = starting.collect_vec();
        let is_in_folder =
            |package: &&Package| package.manifest_path.with_file_name("").ends_with(name);
        match (&starting[..], self.members.iter().find(is_in_folder)) {
            ([], Some(package)) => bail!(
                "the package in that folder is still named {}; rename it in {}",
                package.name,
                files::shown(package.manifest_path.as_ref())
            ),
            ([], None) => {
                bail!(
                    "there is no problem named {name:?}; this workspace has: {}",
                    short_list(&names)
                )
            }
            (starting, _) => Ok(starting.iter().filter_map(|name| self.member(name)).collect()),
        }
    }

    /// The package with exactly this name, or else with this letter in the contest imported last.
    pub fn by_name_or_letter(&self, name: &str) -> Option<&Package> {
        let by_letter = || self.member(self.last_contest().problems.get(&name.to_lowercase())?);
        self.member(name).or_else(by_letter)
    }

    /// The package that a file or a folder is part of, or is a fixture of.
    fn owner_of(&self, path: &std::path::Path) -> Option<&Package> {
        let folders = self.members.iter().flat_map(|package| {
            [package.manifest_path.with_file_name("").into(), self.fixtures_of(&package.name)]
                .map(|folder: PathBuf| (folder, package))
        });
        let containing = folders.filter(|(folder, _)| path.starts_with(folder));
        containing.max_by_key(|(folder, _)| folder.components().count()).map(|(_, package)| package)
    }

    /// The file that describes the contest imported last.
    pub fn contest_file(&self) -> PathBuf {
        self.target.join("contest/last-contest.json")
    }

    fn last_contest(&self) -> Contest {
        let text = files::read(&self.contest_file()).unwrap_or_default();
        serde_json::from_slice(&text).unwrap_or_default()
    }

    pub fn last_contest_name(&self) -> String {
        self.last_contest().name
    }

    /// The (letter, name) of each problem of the contest imported last, in the order of the letters.
    pub fn lettered_problems(&self) -> Vec<(String, String)> {
        let problems = self.last_contest().problems.into_iter();
        problems.filter(|(_, name)| self.member(name).is_some()).collect()
    }

    /// Makes `contest` the one imported last, and adds the problem to it. Without a `letter`, the
    /// problem gets the first free one.
    pub fn register_import(
        &self,
        contest: &str,
        letter: Option<&str>,
        problem: &str,
    ) -> Result<()> {
        let mut last = self.last_contest();
        if last.name != contest {
            last = Contest { name: contest.into(), ..Contest::default() };
        }
        if !last.problems.values().contains(&problem.to_owned()) {
            let free =
                ('a'..='z').map(String::from).find(|letter| !last.problems.contains_key(letter));
            if let Some(letter) = letter.map(str::to_lowercase).or(free) {
                // A letter that two existing problems share names neither of them.
                let is_taken = |other: &String| other.is_empty() || self.member(other).is_some();
                let owner =
                    if last.problems.get(&letter).is_some_and(is_taken) { "" } else { problem };
                last.problems.insert(letter, owner.into());
            }
        }
        files::replace(&self.contest_file(), &serde_json::to_vec(&last)?)
    }
}

/// The first twenty names with commas between them, and then how many more there are.
pub fn short_list(names: impl IntoIterator<Item: std::fmt::Display>) -> String {
    let mut names = names.into_iter();
    let first = names.by_ref().take(20).join(", ");
    match names.count() {
        0 => first,
        more => format!("{first} and {more} more"),
    }
}
