//! A problem as Competitive Companion describes it, and the crate that it becomes.

use super::identity::{letter, on_codeforces};
use crate::files::{self, shown};
use crate::scaffold::{Details, Draft, Templates, blocks, check_name, slug};
use crate::workspace::{DEFAULT_SITE, Problem, Settings, Workspace};
use anyhow::{Context, Result, ensure};
use cargo_metadata::Package;
use serde::Deserialize;

const MOST_SAMPLES: usize = 1000;
const LONGEST_TEXT: usize = 4096;
/// An empty Rust program takes about this many megabytes.
const EMPTY_PROGRAM: u64 = 2;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Task {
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
    tests: Vec<Sample>,
    input: Option<Stream>,
    output: Option<Stream>,
    batch: Option<Batch>,
}

#[derive(Deserialize)]
struct Sample {
    input: String,
    output: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Stream {
    r#type: String,
    file_name: Option<String>,
    pattern: Option<String>,
}

#[derive(Deserialize)]
struct Batch {
    size: u64,
}

impl Task {
    /// Makes the crate, unless it is there already, and says what it did.
    pub fn start(&self, workspace: &Workspace) -> Result<String> {
        ensure!(self.tests.len() <= MOST_SAMPLES, "it has over {MOST_SAMPLES} samples");
        let longest = self.name.len().max(self.group.len()).max(self.url.len());
        ensure!(longest <= LONGEST_TEXT, "its title, contest or URL is over {LONGEST_TEXT} bytes");
        let (name, news) = match workspace.members.iter().find(|member| self.is(member)) {
            Some(known) => {
                (known.name.to_string(), self.complete(&workspace.problem(&known.name)?)?)
            }
            None => self.create(workspace)?,
        };
        workspace.note_import(&self.group, letter(&self.name), &name)?;
        Ok(format!("{name}: {news}"))
    }

    /// The new problem's name, and what to say of it.
    fn create(&self, workspace: &Workspace) -> Result<(String, String)> {
        let (name, templates) = (self.free_name(workspace)?, Templates::of(workspace)?);
        let known = workspace.sites.of_url(&self.url);
        let site = known.map_or(workspace.sites.named(DEFAULT_SITE), Ok)?;
        let (interactive, mut notes) = (self.interactive == Some(true), Vec::new());
        let mut details = Details::new(&name, site, interactive);
        details.description = self.description();
        if known.is_none() {
            details.settings.judge = None;
            notes.push(format!("its address is not a known judge's, so {site} is only assumed; set `judge` in its manifest"));
        }
        details.settings = self.settings(details.settings, &mut notes);

        let (mut draft, folder) =
            (details.draft(workspace, &templates, &name)?, workspace.folder_for(&name));
        let dialogues = if interactive { self.dialogues() } else { String::new() };
        draft.add(folder.join("README.md"), details.readme(&templates, &dialogues));
        match interactive {
            true => notes.push("it is interactive: the samples are dialogues, so they are in its README, not in fixtures".into()),
            false => self.add_samples(&mut draft, &workspace.fixtures_of(&name)),
        }
        draft.write(workspace, &name)?;
        let notes: String = notes.iter().map(|note| format!("\n  note: {note}")).collect();
        Ok((
            name,
            format!(
                "{} sample(s); solve it in {}{notes}",
                self.tests.len(),
                shown(&folder.join("src/main.rs"))
            ),
        ))
    }

    /// Gives a problem that is already here its samples, if it has none.
    fn complete(&self, problem: &Problem) -> Result<String> {
        let (mut draft, readme) = (Draft::default(), problem.folder().join("README.md"));
        let text =
            if readme.exists() { String::from_utf8(files::read(&readme)?)? } else { String::new() };
        let has_samples = text.contains("Sample 1, what")
            || problem.fixtures()?.cases.iter().any(|case| case.name.starts_with("sample"));
        match self.interactive == Some(true) {
            _ if has_samples || self.tests.is_empty() => {
                return Ok("already here, so nothing changed".into());
            }
            true => draft.change(readme, text + &self.dialogues()),
            false => self.add_samples(&mut draft, &problem.fixture_folder()),
        }
        draft.write(problem.workspace, problem.name())?;
        Ok(format!("already here; added its {} sample(s)", self.tests.len()))
    }

    fn add_samples(&self, draft: &mut Draft, folder: &std::path::Path) {
        for (sample, number) in self.tests.iter().zip(1..) {
            draft.add(folder.join(format!("sample-{number}.in")), sample.input.clone());
            draft.add(folder.join(format!("sample-{number}.ans")), sample.output.clone());
        }
    }

    fn dialogues(&self) -> String {
        blocks(self.tests.iter().zip(1..).flat_map(|(sample, number)| {
            let sides = [("the judge", &*sample.input), ("the solution", &*sample.output)];
            sides.map(|(side, text)| (format!("Sample {number}, what {side} says"), text))
        }))
    }

    fn description(&self) -> String {
        match self.group.trim() {
            "" => self.name.clone(),
            group => format!("{} ({group})", self.name),
        }
    }

    /// A URL tells problems apart, unless there is none or one page holds a whole contest.
    fn is(&self, package: &Package) -> bool {
        let known = |key| package.metadata["problem"][key].as_str();
        if let Some(own) = on_codeforces(&self.url, &self.name) {
            return known("url")
                .and_then(|url| on_codeforces(url, known("title").unwrap_or_default()))
                == Some(own);
        }
        let alone = self.batch.as_ref().is_some_and(|batch| batch.size == 1);
        known("url") == Some(&self.url)
            && match self.url.as_str() {
                "" => package.description == Some(self.description()),
                _ => alone || known("title") == Some(&self.name),
            }
    }

    /// From the title, then with the contest, then with a number.
    fn free_name(&self, workspace: &Workspace) -> Result<String> {
        let mut title = slug(&self.name, 32);
        if !title.starts_with(|c: char| c.is_ascii_alphabetic()) {
            title = slug(&format!("problem {title}"), 32);
        }
        let contest = self.group.rsplit(" - ").next().unwrap_or_default();
        let long = slug(&format!("{title} {}", slug(contest, 24)), 57);
        let numbered = (2..1000).map(|number| format!("{long}-{number}"));
        let is_free = |name: &String| {
            check_name(workspace, name).is_ok() && !workspace.fixtures_of(name).exists()
        };
        [title, long.clone()]
            .into_iter()
            .chain(numbered)
            .find(is_free)
            .context("no name is free for it")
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

    /// A pattern, as Hacker Cup has, names no file: the contestant runs the program on a download.
    fn with_files(&self, mut settings: Settings, notes: &mut Vec<String>) -> Settings {
        let mut adopt = |stream: &Option<Stream>,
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
