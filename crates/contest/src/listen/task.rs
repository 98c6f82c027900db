//! A problem as the Competitive Companion browser extension describes it in JSON, and the crate
//! that is made for it.
//!
//! New files are collected in a [`Draft`] and then written together. Throughout, `notes` collects
//! remarks for the user, which are printed after the summary of the import.

use super::samples::{self, Sample};
use crate::files::shown;
use crate::scaffold::{self, Details, Draft, Templates, check_name, slug};
use crate::workspace::address::{self, letter_and_name, on_codeforces};
use crate::workspace::{Check, DEFAULT_SITE, Fixture, Problem, Settings, Workspace};
use anyhow::{Context, Result, ensure};
use cargo_metadata::Package;
use itertools::Itertools;
use serde::Deserialize;
use std::path::Path;

const MAX_SAMPLES: usize = 1000;
const MAX_TEXT_BYTES: usize = 4096;
/// An empty Rust program takes about this many megabytes.
const EMPTY_PROGRAM_MB: u64 = 2;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ImportedProblem {
    /// The problem's title, often with its letter, such as `C1. Name`.
    name: String,
    /// The judge and the contest, such as `Codeforces - Round 1`.
    #[serde(default)]
    group: String,
    #[serde(default)]
    url: String,
    interactive: Option<bool>,
    /// Megabytes.
    memory_limit: Option<f64>,
    /// Milliseconds.
    time_limit: Option<f64>,
    tests: Vec<Sample>,
    input: Option<StreamSpec>,
    output: Option<StreamSpec>,
    batch: Option<Batch>,
}

/// Where a solution reads its input or writes its output.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct StreamSpec {
    /// Such as `stdin`, `stdout` or `file`.
    r#type: String,
    file_name: Option<String>,
    /// A pattern for the file's name, where that is not fixed.
    pattern: Option<String>,
}

/// The problems that one click on the extension sends.
#[derive(Deserialize)]
struct Batch {
    id: Option<String>,
    size: u64,
}

impl ImportedProblem {
    /// The ID that all the problems from one click share.
    pub fn batch(&self) -> Option<&str> {
        self.batch.as_ref()?.id.as_deref()
    }

    /// Creates the problem's crate or, if it exists, adds any missing samples. Returns the crate's
    /// name and a summary for the user.
    pub fn import(&self, workspace: &Workspace) -> Result<(String, String)> {
        ensure!(self.tests.len() <= MAX_SAMPLES, "it has over {MAX_SAMPLES} samples");
        let longest = self.name.len().max(self.group.len()).max(self.url.len());
        ensure!(
            longest <= MAX_TEXT_BYTES,
            "its title, contest or URL is over {MAX_TEXT_BYTES} bytes"
        );
        let existing = workspace.members.iter().find(|member| self.is_same_problem(member));
        let (name, summary) = match existing {
            Some(package) => {
                let summary = self.add_missing_samples(&workspace.problem(&package.name)?)?;
                (package.name.to_string(), summary)
            }
            None => self.create(workspace)?,
        };
        let letter = letter_and_name(&self.name).map(|(letter, _)| letter);
        workspace.register_import(&self.group, letter, &name)?;
        Ok((name, summary))
    }

    /// Creates the problem's crate. Returns its name and a summary for the user.
    fn create(&self, workspace: &Workspace) -> Result<(String, String)> {
        let name = self.free_name(workspace)?;
        let templates = Templates::of(workspace)?;
        let known_site = workspace.sites.of_url(&self.url);
        let site = known_site.map_or(workspace.sites.named(DEFAULT_SITE), Ok)?;
        let interactive = self.interactive == Some(true);
        let mut notes = Vec::new();
        let mut details = Details::new(&name, site, interactive);
        details.description = self.description();
        details.is_imported = true;
        if known_site.is_none() {
            details.settings.judge = None;
            notes.push(format!("its address is not a known judge's, so {site} is only assumed; set `judge` in its manifest"));
        }
        details.settings = self.settings(details.settings, &mut notes);
        if !interactive && let Some(tolerance) = samples::tolerance(&self.tests) {
            details.settings.check = Check::Tolerance(tolerance);
            notes.push(format!(
                "its answers have decimals, so they are checked with a tolerance of {tolerance:e}"
            ));
        }

        let mut draft = details.draft(workspace, &templates, &name)?;
        let folder = workspace.folder_for(&name);
        draft.add(folder.join("README.md"), details.readme(&templates));
        self.add_samples(&workspace.fixtures_of(&name), &[], &mut draft, &mut notes);
        if interactive {
            let has_dialogue = self.tests.iter().any(|sample| !sample.input.trim().is_empty());
            let note = if has_dialogue {
                "it is interactive, so the judge's lines of each sample are played to the solution"
            } else {
                "it is interactive and came without a dialogue, so judging it needs an interactor and an input"
            };
            notes.push(note.into());
        }
        draft.write(workspace, &name)?;
        scaffold::prepare_in_background(workspace, &name);
        notes.extend(workspace.install_hint(site));
        let notes = format_notes(&notes);
        let solution = shown(&folder.join("src/main.rs"));
        let summary = format!("{} sample(s); solve it in {solution}{notes}", self.tests.len());
        Ok((name, summary))
    }

    /// Adds the samples that an existing problem lacks. Returns a summary for the user.
    fn add_missing_samples(&self, problem: &Problem) -> Result<String> {
        let mut draft = Draft::default();
        let mut notes = Vec::new();
        let cases = problem.fixtures().unwrap_or_default().cases;
        let added = self.add_samples(&problem.fixture_folder(), &cases, &mut draft, &mut notes);
        draft.write(problem.workspace, problem.name())?;
        Ok(match added {
            0 => format!("already here, so nothing changed{}", format_notes(&notes)),
            _ => format!("already here; added {added} sample(s){}", format_notes(&notes)),
        })
    }

    /// Adds the samples that the fixture `folder` lacks to `draft`, and returns how many those are.
    /// `cases` are the problem's existing cases.
    fn add_samples(
        &self,
        folder: &Path,
        cases: &[Fixture],
        draft: &mut Draft,
        notes: &mut Vec<String>,
    ) -> usize {
        match self.interactive {
            Some(true) => samples::add_dialogues(&self.tests, folder, draft),
            _ => samples::add(&self.tests, folder, cases, draft, notes),
        }
    }

    fn description(&self) -> String {
        match self.group.trim() {
            "" => self.name.clone(),
            group => format!("{} ({group})", self.name),
        }
    }

    /// Whether a package was made for this problem.
    ///
    /// The URL and the title must both match, because one page may hold a whole contest. If this
    /// problem was sent alone, the URL is enough. Without a URL, the descriptions are compared.
    fn is_same_problem(&self, package: &Package) -> bool {
        let setting = |key| package.metadata["problem"][key].as_str();
        // A Codeforces problem has several addresses, so compare the contest and the letter.
        if let Some(id) = on_codeforces(&self.url, &self.name) {
            let title = setting("title").unwrap_or_default();
            return setting("url").and_then(|url| on_codeforces(url, title)) == Some(id);
        }
        if setting("url").map(address::parts_without_language)
            != Some(address::parts_without_language(&self.url))
        {
            return false;
        }
        if self.url.is_empty() {
            return package.description == Some(self.description());
        }
        let was_sent_alone = self.batch.as_ref().is_some_and(|batch| batch.size == 1);
        was_sent_alone || setting("title") == Some(&self.name)
    }

    /// A name made of the contest and the title, with a number after it if that name is taken.
    fn free_name(&self, workspace: &Workspace) -> Result<String> {
        let contest = address::contest(&self.url, &self.name);
        let contest = contest.as_deref().or(self.group.rsplit(" - ").next()).unwrap_or_default();
        let (letter, title) = letter_and_name(&self.name).unwrap_or(("", &self.name));
        let title = slug(&format!("{letter} {title}"), 28);
        let title = if title.is_empty() { "problem" } else { &title };
        let mut name = slug(&format!("{} {title}", slug(contest, 24)), 53);
        if !name.starts_with(|c: char| c.is_ascii_alphabetic()) {
            name.insert(0, 'p');
        }
        let numbered = (2..1000).map(|number| format!("{name}-{number}"));
        let is_free = |name: &String| {
            check_name(workspace, name).is_ok() && !workspace.fixtures_of(name).exists()
        };
        [name.clone()].into_iter().chain(numbered).find(is_free).context("no name is free for it")
    }

    /// The settings for the manifest: `defaults`, with the page's title, URL, limits and file
    /// names. A value that is not valid keeps its default, with a note.
    fn settings(&self, defaults: Settings, notes: &mut Vec<String>) -> Settings {
        let mut settings =
            Settings { title: Some(self.name.clone()), url: Some(self.url.clone()), ..defaults };
        let mut set_limit = |what, limit: Option<f64>, field: fn(&mut Settings) -> &mut u64| {
            let mut with_limit = settings.clone();
            *field(&mut with_limit) = limit.unwrap_or(0.0).round() as u64;
            match with_limit.checked() {
                Ok(with_limit) => settings = with_limit,
                Err(_) => notes
                    .push(format!("the page gave no usable {what} limit; set it in the manifest")),
            }
        };
        set_limit("time", self.time_limit, |settings| &mut settings.time_limit_ms);
        set_limit("memory", self.memory_limit, |settings| &mut settings.memory_limit_mb);
        if settings.memory_limit_mb <= EMPTY_PROGRAM_MB {
            notes.push(format!(
                "an empty Rust program takes about {EMPTY_PROGRAM_MB} MB, so the memory limit of {} MB gives MLE here; raise it in the manifest",
                settings.memory_limit_mb
            ));
        }
        self.with_files(settings, notes)
    }

    /// Adds the names of the files that the solution must read and write, if it does not use stdin
    /// and stdout. An input with a pattern, as on Hacker Cup, names no file: there the contestant
    /// runs the program on a download, and redirects both streams.
    fn with_files(&self, mut settings: Settings, notes: &mut Vec<String>) -> Settings {
        if self.input.as_ref().is_some_and(|input| input.pattern.is_some()) {
            notes.push(
                "its input is a file to download; use stdin and stdout, and redirect them".into(),
            );
            return settings;
        }
        let mut set_file =
            |stream: &Option<StreamSpec>, what, field: fn(&mut Settings) -> &mut Option<String>| {
                let Some(stream) = stream else { return };
                if stream.r#type.starts_with("std") {
                    return;
                }
                let mut with_file = settings.clone();
                *field(&mut with_file) = stream.file_name.clone();
                match (with_file.checked(), stream.file_name.as_ref().or(stream.pattern.as_ref())) {
                    (Ok(with_file), Some(name))
                        if stream.r#type == "file" && stream.file_name.is_some() =>
                    {
                        notes.push(format!("its {what} is the file {name}"));
                        settings = with_file;
                    }
                    (_, name) => notes.push(format!(
                        "it wants file {what} ({:?}), but local tests use the standard {what}",
                        name.map_or("", |name| name)
                    )),
                }
            };
        set_file(&self.input, "input", |settings| &mut settings.input_file);
        set_file(&self.output, "output", |settings| &mut settings.output_file);
        settings
    }
}

fn format_notes(notes: &[String]) -> String {
    notes.iter().map(|note| format!("\n  note: {note}")).join("")
}
