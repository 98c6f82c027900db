//! Fills in the templates for a new problem. Each value is escaped for the file that it goes into.

use super::dependencies::Dependencies;
use super::{Draft, Templates, name};
use crate::workspace::{Call, Check, Settings, Site, Workspace};
use anyhow::{Context, Result};
use itertools::Itertools;
use toml::Value;
use toml_edit::{DocumentMut, Item};

/// What is known of a new problem.
pub struct Details<'a> {
    pub description: String,
    pub settings: Settings,
    /// Whether it came from the browser. If not, its limits are only the defaults.
    pub is_imported: bool,
    /// Whether the online judge is only the default. If so, that judge's own template is not used.
    pub is_judge_assumed: bool,
    site: &'a Site,
}

impl<'a> Details<'a> {
    pub fn new(name: &str, site: &'a Site, interactive: bool) -> Details<'a> {
        let check = if interactive {
            Check::Interactor(Call::Plain(format!("{name}-interactor")))
        } else if site.ignores_case {
            Check::TokensAnyCase
        } else {
            Check::Tokens
        };
        let title = Some(name.into());
        let judge = Some(site.name.clone());
        Details {
            description: name.into(),
            settings: Settings { title, judge, check, ..Settings::default() },
            is_imported: false,
            is_judge_assumed: false,
            site,
        }
    }

    /// The files that every new problem has.
    pub fn draft(&self, workspace: &Workspace, templates: &Templates, name: &str) -> Result<Draft> {
        name::check(workspace, name)?;
        let settings = &self.settings;
        let dependencies = Dependencies::new(workspace, self.site, templates)?;
        let judge = if self.is_judge_assumed { None } else { settings.judge.as_deref() };
        let has_proconio =
            dependencies.of_solution()?.parse::<toml::Table>()?.contains_key("proconio");
        let main = templates.for_solution(judge, settings.check.is_interactive(), has_proconio);

        let mut draft = Draft::default();
        let folder = workspace.folder_for(name);
        let [title, url] = self.title_and_url();
        let heading = one_line(&format!("{title} {url}"));
        draft.add(
            folder.join("src/main.rs"),
            templates.fill(&main, &[("heading", &heading), ("name", name)]),
        );
        let manifest = self.manifest(workspace, templates, name)?;
        draft.add(folder.join("Cargo.toml"), manifest);
        if has_harness(&dependencies) {
            draft.add(folder.join("tests/fixtures.rs"), templates.fill("fixtures.rs", &[]));
        }
        if settings.check.is_interactive() {
            draft.add_helper(&folder, templates, name, "interactor");
        }
        draft.add_folder(workspace.fixtures_of(name));
        Ok(draft)
    }

    fn title_and_url(&self) -> [&str; 2] {
        [&self.settings.title, &self.settings.url].map(|text| text.as_deref().unwrap_or_default())
    }

    /// The text of the problem's `Cargo.toml`.
    pub(super) fn manifest(
        &self,
        workspace: &Workspace,
        templates: &Templates,
        name: &str,
    ) -> Result<String> {
        let dependencies = &Dependencies::new(workspace, self.site, templates)?;
        let settings = &self.settings;
        let [title, url] = self.title_and_url();
        let quoted = |text: &str| Value::from(text).to_string();
        // Cargo refuses a package that asks for a newer Rust than its own.
        let installed = workspace.toolchain()?.release;
        let version = self
            .site
            .rust_version
            .map(|version| format!("rust-version = \"{}\"\n", version.min(installed)));
        let test = if has_harness(dependencies) {
            templates.fill("test.toml", &[])
        } else {
            String::new()
        };
        let check = settings.check.to_string();
        let time = settings.time_limit_ms.to_string();
        let memory = settings.memory_limit_mb.to_string();
        let values = [
            ("name", name),
            ("description", &quoted(&self.description)),
            ("edition", self.site.edition().as_str()),
            ("rust-version", &version.unwrap_or_default()),
            ("title", &quoted(title)),
            ("url", &quoted(url)),
            ("judge", &quoted(&self.site.name)),
            ("time", &time),
            ("memory", &memory),
            ("check", &check),
            ("dependencies", &dependencies.of_solution()?),
            ("dev-dependencies", &dependencies.available(&["contest", "fastrand"])),
            ("test", &test),
        ];
        let mut manifest =
            self.with_optional_settings(&templates.fill("manifest.toml", &values))?;
        if self.is_imported {
            return Ok(manifest);
        }
        // A default is written as a comment, because a setting in the manifest would override an
        // ICPC package's.
        let mut defaults = vec![("time-limit-ms", &time), ("memory-limit-mb", &memory)];
        if settings.check.calls().is_empty() {
            defaults.push(("check", &check));
        }
        for (key, value) in defaults {
            let line = format!("\n{key} = {value}\n");
            manifest = manifest.replacen(&line, &format!("\n# {key} = {value}\n"), 1);
        }
        Ok(manifest)
    }

    /// Adds the settings that only some problems have to a manifest from the template, and removes
    /// `judge` if the judge is not known.
    fn with_optional_settings(&self, manifest: &str) -> Result<String> {
        let mut manifest: DocumentMut = manifest.parse().context("bad template manifest.toml")?;
        let table = ["package", "metadata", "problem"]
            .into_iter()
            .try_fold(manifest.as_item_mut(), |item, key| item.as_table_like_mut()?.get_mut(key));
        if let Some(table) = table.and_then(Item::as_table_like_mut) {
            let Settings { judge, input_file, output_file, .. } = &self.settings;
            if judge.is_none() {
                table.remove("judge");
            }
            for (key, name) in [("input-file", input_file), ("output-file", output_file)] {
                if let Some(name) = name {
                    table.insert(key, toml_edit::value(name));
                }
            }
        }
        Ok(manifest.to_string().trim_end().to_owned() + "\n")
    }

    /// A README with the problem's title and source.
    pub fn readme(&self, templates: &Templates) -> String {
        let url = self.settings.url.as_deref().map(one_line).filter(|url| !url.is_empty());
        let source = url.map(|url| format!("\nSource:\n\n    {url}\n")).unwrap_or_default();
        templates.fill(
            "README.md",
            &[("title", &escape_markdown(&self.description)), ("blocks", &source)],
        )
    }
}

/// The text without line breaks, and without the marks that reorder text, which rustc refuses in a
/// comment.
fn one_line(text: &str) -> String {
    let is_gap = |c: char| {
        c.is_whitespace()
            || c.is_control()
            || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    text.split(is_gap).filter(|word| !word.is_empty()).join(" ")
}

/// The text on one line, with Markdown's special characters escaped.
fn escape_markdown(text: &str) -> String {
    let mut escaped = String::new();
    for c in one_line(text).chars() {
        if "\\`*_[]<>&#|~$!".contains(c) {
            escaped.push('\\');
        }
        escaped.push(c);
    }
    escaped
}

/// Whether the crate `contest` is available, through which `cargo test` runs a problem's fixtures.
fn has_harness(dependencies: &Dependencies) -> bool {
    !dependencies.available(&["contest"]).is_empty()
}
