//! The short ways to name a problem.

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
    /// The one package that a name stands for.
    pub fn package(&self, name: &str) -> Result<&Package> {
        match self.packages(name)?[..] {
            [only] => Ok(only),
            ref several => {
                bail!("{name:?} could be any of: {}", short_list(several.iter().map(|it| &it.name)))
            }
        }
    }

    /// As [`Workspace::packages_quietly`], with a note if a letter names a problem that the user may
    /// not expect.
    pub fn packages(&self, name: &str) -> Result<Vec<&Package>> {
        if let Some(package) = self.by_name_or_letter(name).filter(|it| *it.name != name) {
            let lower = name.to_lowercase();
            let is_rival =
                |other: &&str| *other != *package.name && other.starts_with(&format!("{lower}-"));
            if self.problem_names().iter().any(is_rival)
                || !package.name.split('-').contains(&&*lower)
            {
                note!("{name} is {}, of the contest that was imported last", package.name);
            }
        }
        self.packages_quietly(name)
    }

    /// A package by its whole name, by `.` inside its folder or its fixtures, or by its letter in
    /// the contest imported last; or else every problem whose name starts with `name`.
    pub fn packages_quietly(&self, name: &str) -> Result<Vec<&Package>> {
        if name == "." {
            // A folder has many spellings on Windows, so the current one is respelt from Cargo's
            // root.
            let (here, root) = (env::current_dir()?.canonicalize()?, self.root.canonicalize()?);
            let here = self.root.join(here.strip_prefix(root).unwrap_or(&here));
            return Ok(vec![
                self.owner_of(&here).context("`.` names a problem only inside its folder")?,
            ]);
        }
        if let Some(package) = self.by_name_or_letter(name) {
            return Ok(vec![package]);
        }
        let (names, lower) = (self.problem_names(), name.to_lowercase());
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
        let holding = folders.filter(|(folder, _)| path.starts_with(folder));
        holding.max_by_key(|(folder, _)| folder.components().count()).map(|(_, package)| package)
    }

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

    /// The problems of the contest that was imported last, as (letter, name), in the order of their letters.
    pub fn lettered_problems(&self) -> Vec<(String, String)> {
        self.last_contest().problems.into_iter().filter(|it| self.member(&it.1).is_some()).collect()
    }

    /// Notes that a problem of this contest was imported. Without a letter it gets the next free one.
    pub fn note_import(&self, contest: &str, letter: Option<&str>, problem: &str) -> Result<()> {
        let mut last = self.last_contest();
        if last.name != contest {
            last = Contest { name: contest.into(), ..Contest::default() };
        }
        if !last.problems.values().contains(&problem.to_owned()) {
            let free =
                ('a'..='z').map(String::from).find(|letter| !last.problems.contains_key(letter));
            if let Some(letter) = letter.map(str::to_lowercase).or(free) {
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
