//! A problem as Competitive Companion describes it, and the crate that it becomes.

use crate::files::shown;
use crate::scaffold::{Details, check_name, slug};
use crate::workspace::{DEFAULT_SITE, Settings, Workspace};
use anyhow::{Context, Result, ensure};
use cargo_metadata::Package;
use serde::Deserialize;

const MOST_SAMPLES: usize = 1000;
const LONGEST_TEXT: usize = 4096;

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
        ensure!(
            self.tests.len() <= MOST_SAMPLES,
            "it has over {MOST_SAMPLES} samples"
        );
        let longest = self.name.len().max(self.group.len()).max(self.url.len());
        ensure!(
            longest <= LONGEST_TEXT,
            "its title, contest or URL is over {LONGEST_TEXT} bytes"
        );
        if let Some(known) = workspace.members.iter().find(|member| self.is(member)) {
            return Ok(format!("{}: already here, so nothing changed", known.name));
        }

        let name = self.free_name(workspace)?;
        let interactive = self.interactive == Some(true);
        let mut notes = self.file_notes();
        let mut details = Details::new(&name, interactive);
        details.description = self.description();
        details.settings = self.settings(details.settings, &mut notes);

        let mut draft = details.draft(workspace, &name)?;
        let mut dialogues = Vec::new();
        for (sample, number) in self.tests.iter().zip(1..) {
            for (extension, side, text) in [
                ("in", "the judge", &sample.input),
                ("ans", "the solution", &sample.output),
            ] {
                if interactive {
                    dialogues.push((format!("Sample {number}, what {side} says"), text.as_str()));
                } else if extension == "in" || !text.trim().is_empty() {
                    draft.add(
                        workspace
                            .fixtures_of(&name)
                            .join(format!("sample-{number}.{extension}")),
                        text.clone(),
                    );
                }
            }
        }
        let folder = workspace.folder_for(&name);
        draft.add(folder.join("README.md"), details.readme(&dialogues));
        draft.write(workspace, &name)?;

        if interactive {
            notes.push("it is interactive: the samples are dialogues, so they are in its README, not in fixtures".into());
        }
        let notes: String = notes
            .iter()
            .map(|note| format!("\n  note: {note}"))
            .collect();
        Ok(format!(
            "{name}: {} sample(s); solve it in {}{notes}",
            self.tests.len(),
            shown(&folder.join("src/main.rs"))
        ))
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
        let mut settings = Settings {
            title: Some(self.name.clone()),
            url: Some(self.url.clone()),
            judge: DEFAULT_SITE.into(),
            ..defaults
        };
        let mut adopt = |what, limit: Option<f64>, field: fn(&mut Settings) -> &mut u64| {
            let mut limited = settings.clone();
            *field(&mut limited) = limit.unwrap_or(0.0).round() as u64;
            match limited.checked() {
                Ok(limited) => settings = limited,
                Err(_) => notes.push(format!(
                    "the page gave no usable {what} limit; set it in the manifest"
                )),
            }
        };
        adopt("time", self.time_limit, |s| &mut s.time_limit_ms);
        adopt("memory", self.memory_limit, |s| &mut s.memory_limit_mb);
        settings
    }

    fn file_notes(&self) -> Vec<String> {
        let note = |(stream, what, standard): (&Option<Stream>, &str, &str)| {
            let stream = stream.as_ref().filter(|stream| stream.r#type != standard)?;
            let file = stream
                .file_name
                .as_ref()
                .or(stream.pattern.as_ref())
                .map(|name| format!(" ({name:?})"));
            Some(format!(
                "it wants file {what}{}, but local tests use {standard}",
                file.unwrap_or_default()
            ))
        };
        [
            (&self.input, "input", "stdin"),
            (&self.output, "output", "stdout"),
        ]
        .into_iter()
        .filter_map(note)
        .collect()
    }
}
