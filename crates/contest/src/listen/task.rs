//! A problem as Competitive Companion describes it, and the crate that it becomes.

use super::samples::{self, SampleCase};
use crate::files::shown;
use crate::scaffold::{self, Details, Draft, Templates, check_name, slug};
use crate::workspace::address::{self, letter_and_name, on_codeforces};
use crate::workspace::{Check, DEFAULT_SITE, Fixture, Problem, Settings, Workspace};
use anyhow::{Context, Result, ensure};
use cargo_metadata::Package;
use itertools::Itertools;
use serde::Deserialize;
use std::path::Path;

const MOST_SAMPLES: usize = 1000;
const LONGEST_TEXT: usize = 4096;
/// An empty Rust program takes about this many megabytes.
const EMPTY_PROGRAM: u64 = 2;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ImportedProblem {
    name: String,
    #[serde(default)]
    group: String,
    #[serde(default)]
    url: String,
    interactive: Option<bool>,
    /// Megabytes.
    memory_limit: Option<f64>,
    /// Milliseconds.
    time_limit: Option<f64>,
    tests: Vec<SampleCase>,
    input: Option<StreamSpec>,
    output: Option<StreamSpec>,
    batch: Option<ImportBatch>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct StreamSpec {
    r#type: String,
    file_name: Option<String>,
    pattern: Option<String>,
}

#[derive(Deserialize)]
struct ImportBatch {
    id: Option<String>,
    size: u64,
}

impl ImportedProblem {
    /// What all the problems from one click have in common.
    pub fn batch(&self) -> Option<&str> {
        self.batch.as_ref()?.id.as_deref()
    }

    /// Makes the crate, unless it is there already. Returns its name, and what to say of it.
    pub fn start(&self, workspace: &Workspace) -> Result<(String, String)> {
        ensure!(self.tests.len() <= MOST_SAMPLES, "it has over {MOST_SAMPLES} samples");
        let longest = self.name.len().max(self.group.len()).max(self.url.len());
        ensure!(longest <= LONGEST_TEXT, "its title, contest or URL is over {LONGEST_TEXT} bytes");
        let (name, news) =
            match workspace.members.iter().find(|member| self.is_same_problem(member)) {
                Some(known) => (
                    known.name.to_string(),
                    self.add_missing_samples(&workspace.problem(&known.name)?)?,
                ),
                None => self.create(workspace)?,
            };
        workspace.note_import(&self.group, letter_and_name(&self.name).unzip().0, &name)?;
        Ok((name, news))
    }

    /// The new problem's name, and what to say of it.
    fn create(&self, workspace: &Workspace) -> Result<(String, String)> {
        let (name, templates) = (self.free_name(workspace)?, Templates::of(workspace)?);
        let known = workspace.sites.of_url(&self.url);
        let site = known.map_or(workspace.sites.named(DEFAULT_SITE), Ok)?;
        let (interactive, mut notes) = (self.interactive == Some(true), Vec::new());
        let mut details = Details::new(&name, site, interactive);
        (details.description, details.is_imported) = (self.description(), true);
        if known.is_none() {
            details.settings.judge = None;
            notes.push(format!("its address is not a known judge's, so {site} is only assumed; set `judge` in its manifest"));
        }
        details.settings = self.settings(details.settings, &mut notes);
        if let Some(tolerance) = samples::tolerance(&self.tests).filter(|_| !interactive) {
            details.settings.check = Check::Tolerance(tolerance);
            notes.push(format!(
                "its answers have decimals, so they are checked with a tolerance of {tolerance:e}"
            ));
        }

        let (mut draft, folder) =
            (details.draft(workspace, &templates, &name)?, workspace.folder_for(&name));
        draft.add(folder.join("README.md"), details.readme(&templates));
        self.add_samples(&workspace.fixtures_of(&name), &[], &mut draft, &mut notes);
        if interactive {
            notes.push(match self.tests.iter().any(|sample| !sample.input.trim().is_empty()) {
                true => "it is interactive, so the judge's lines of each sample are played to the solution".into(),
                false => "it is interactive and came without a dialogue, so judging it needs an interactor and an input".into(),
            });
        }
        draft.write(workspace, &name)?;
        scaffold::prepare_in_background(workspace, &name);
        notes.extend(workspace.install_hint(site));
        let notes = format_notes(&notes);
        Ok((
            name,
            format!(
                "{} sample(s); solve it in {}{notes}",
                self.tests.len(),
                shown(&folder.join("src/main.rs"))
            ),
        ))
    }

    /// Gives a problem that is already here the samples that it lacks.
    fn add_missing_samples(&self, problem: &Problem) -> Result<String> {
        let (mut draft, mut notes) = (Draft::default(), Vec::new());
        let cases = problem.fixtures().unwrap_or_default().cases;
        let added = self.add_samples(&problem.fixture_folder(), &cases, &mut draft, &mut notes);
        draft.write(problem.workspace, problem.name())?;
        Ok(match added {
            0 => format!("already here, so nothing changed{}", format_notes(&notes)),
            _ => format!("already here; added {added} sample(s){}", format_notes(&notes)),
        })
    }

    /// Returns how many samples were missing.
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

    /// Whether this package is the same problem. The URL decides, unless there is none or one page
    /// holds a whole contest.
    fn is_same_problem(&self, package: &Package) -> bool {
        let known = |key| package.metadata["problem"][key].as_str();
        if let Some(own) = on_codeforces(&self.url, &self.name) {
            return known("url")
                .and_then(|url| on_codeforces(url, known("title").unwrap_or_default()))
                == Some(own);
        }
        let alone = self.batch.as_ref().is_some_and(|batch| batch.size == 1);
        known("url").map(address::in_any_language) == Some(address::in_any_language(&self.url))
            && match self.url.as_str() {
                "" => package.description == Some(self.description()),
                _ => alone || known("title") == Some(&self.name),
            }
    }

    /// A name made of the contest and the title, with a number after it if that name is taken.
    fn free_name(&self, workspace: &Workspace) -> Result<String> {
        let contest = address::contest(&self.url, &self.name);
        let contest = contest.as_deref().or(self.group.rsplit(" - ").next()).unwrap_or_default();
        let (letter, title) = letter_and_name(&self.name).unwrap_or(("", &self.name));
        let title = Some(slug(&format!("{letter} {title}"), 28)).filter(|title| !title.is_empty());
        let mut name =
            slug(&format!("{} {}", slug(contest, 24), title.unwrap_or("problem".into())), 53);
        if !name.starts_with(|c: char| c.is_ascii_alphabetic()) {
            name.insert(0, 'p');
        }
        let numbered = (2..1000).map(|number| format!("{name}-{number}"));
        let is_free = |name: &String| {
            check_name(workspace, name).is_ok() && !workspace.fixtures_of(name).exists()
        };
        [name.clone()].into_iter().chain(numbered).find(is_free).context("no name is free for it")
    }

    fn settings(&self, defaults: Settings, notes: &mut Vec<String>) -> Settings {
        let mut settings =
            Settings { title: Some(self.name.clone()), url: Some(self.url.clone()), ..defaults };
        let mut adopt = |what, limit: Option<f64>, field: fn(&mut Settings) -> &mut u64| {
            let mut limited = settings.clone();
            *field(&mut limited) = limit.unwrap_or(0.0).round() as u64;
            match limited.checked() {
                Ok(limited) => settings = limited,
                Err(_) => notes
                    .push(format!("the page gave no usable {what} limit; set it in the manifest")),
            }
        };
        adopt("time", self.time_limit, |s| &mut s.time_limit_ms);
        adopt("memory", self.memory_limit, |s| &mut s.memory_limit_mb);
        if settings.memory_limit_mb <= EMPTY_PROGRAM {
            notes.push(format!(
                "an empty Rust program takes about {EMPTY_PROGRAM} MB, so the memory limit of {} MB gives MLE here; raise it in the manifest",
                settings.memory_limit_mb
            ));
        }
        self.with_files(settings, notes)
    }

    /// Adds the files that the solution must read and write. A pattern, as Hacker Cup has, names no
    /// file: there the contestant runs the program on a download, and redirects both streams.
    fn with_files(&self, mut settings: Settings, notes: &mut Vec<String>) -> Settings {
        if self.input.as_ref().is_some_and(|input| input.pattern.is_some()) {
            notes.push(
                "its input is a file to download; use stdin and stdout, and redirect them".into(),
            );
            return settings;
        }
        let mut adopt = |stream: &Option<StreamSpec>,
                         what,
                         field: fn(&mut Settings) -> &mut Option<String>| {
            let Some(stream) = stream.as_ref().filter(|it| !it.r#type.starts_with("std")) else {
                return;
            };
            let mut named = settings.clone();
            *field(&mut named) = stream.file_name.clone();
            match (named.checked(), stream.file_name.as_ref().or(stream.pattern.as_ref())) {
                (Ok(named), Some(name))
                    if stream.r#type == "file" && stream.file_name.is_some() =>
                {
                    notes.push(format!("its {what} is the file {name}"));
                    settings = named;
                }
                (_, name) => notes.push(format!(
                    "it wants file {what} ({:?}), but local tests use the standard {what}",
                    name.map_or("", |name| name)
                )),
            }
        };
        adopt(&self.input, "input", |s| &mut s.input_file);
        adopt(&self.output, "output", |s| &mut s.output_file);
        settings
    }
}

fn format_notes(notes: &[String]) -> String {
    notes.iter().map(|note| format!("\n  note: {note}")).join("")
}
