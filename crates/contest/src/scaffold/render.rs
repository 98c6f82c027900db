//! Fills in the files of `templates/`. Each `{{key}}` is escaped for the file that it is in.

use super::{Draft, name};
use crate::files;
use crate::workspace::{Check, Role, Settings, Workspace};
use anyhow::Result;
use itertools::Itertools;
use toml::{Table, Value};

macro_rules! template {
    ($name:literal) => {
        include_str!(concat!("../../templates/", $name))
    };
}

/// What is known of a new problem.
pub struct Details {
    pub description: String,
    pub settings: Settings,
}

impl Details {
    pub fn new(name: &str, interactive: bool) -> Details {
        let check = if interactive {
            Check::Interactor(format!("{name}-interactor"))
        } else {
            Check::Tokens
        };
        Details {
            description: name.into(),
            settings: Settings {
                title: Some(name.into()),
                check,
                ..Settings::default()
            },
        }
    }

    /// The least that a problem needs.
    pub fn draft(&self, workspace: &Workspace, name: &str) -> Result<Draft> {
        name::check(workspace, name)?;
        let root: Table = files::read_text(&workspace.root.join("Cargo.toml"))?.parse()?;
        let dependency = |name| dependency(workspace, &root, name);
        let (has_utils, has_tests) = (
            dependency("grid-utils").is_some(),
            dependency("contest").is_some(),
        );

        let settings = &self.settings;
        let [title, url] =
            [&settings.title, &settings.url].map(|text| text.clone().unwrap_or_default());
        let quoted = |text: &str| Value::from(text).to_string();
        let manifest = fill(
            template!("manifest.toml"),
            &[
                ("name", name),
                ("description", &quoted(&self.description)),
                ("title", &quoted(&title)),
                ("url", &quoted(&url)),
                ("judge", &settings.judge.to_string()),
                ("time", &settings.time_limit_ms.to_string()),
                ("memory", &settings.memory_limit_mb.to_string()),
                ("check", &Value::try_from(&settings.check)?.to_string()),
                (
                    "dependencies",
                    &["grid-utils", "itertools", "proconio"]
                        .into_iter()
                        .flat_map(dependency)
                        .join("\n"),
                ),
                (
                    "dev-dependencies",
                    &["contest", "fastrand"]
                        .into_iter()
                        .flat_map(dependency)
                        .join("\n"),
                ),
                (
                    "test",
                    if has_tests {
                        template!("test.toml")
                    } else {
                        ""
                    },
                ),
            ],
        );
        let interactive = matches!(settings.check, Check::Interactor(_));
        let main = match (has_utils, interactive) {
            (true, false) => template!("main.rs"),
            (true, true) => template!("main-interactive.rs"),
            (false, _) => template!("main-plain.rs"),
        };

        let (mut draft, folder) = (Draft::default(), workspace.folder_for(name));
        draft.add(
            folder.join("src/main.rs"),
            fill(main, &[("heading", &one_line(&format!("{title} {url}")))]),
        );
        draft.add(
            folder.join("Cargo.toml"),
            manifest.trim_end().to_owned() + "\n",
        );
        if has_tests {
            draft.add(
                folder.join("tests/fixtures.rs"),
                template!("fixtures.rs").into(),
            );
        }
        if interactive {
            let interactor = fill(template!("interactor.rs"), &[("name", name)]);
            draft.add(
                folder.join(format!("examples/{name}-interactor.rs")),
                interactor,
            );
        }
        draft.add_folder(workspace.fixtures_of(name));
        Ok(draft)
    }

    /// A README that holds these (heading, text) blocks verbatim.
    pub fn readme(&self, blocks: &[(String, &str)]) -> String {
        let block = |(heading, text): &(String, &str)| {
            let lines = text.lines().flat_map(|line| line.split('\r'));
            format!(
                "\n{heading}:\n\n{}\n",
                lines.map(|line| format!("    {line}")).join("\n")
            )
        };
        let source = self
            .settings
            .url
            .as_deref()
            .map(one_line)
            .filter(|url| !url.is_empty());
        let source = source.iter().map(|url| block(&("Source".into(), url)));
        fill(
            template!("README.md"),
            &[
                ("title", &markdown(&self.description)),
                ("blocks", &source.chain(blocks.iter().map(block)).join("")),
            ],
        )
    }
}

pub fn helper(role: Role, name: &str) -> String {
    let template = match role {
        Role::Generator => template!("generator.rs"),
        Role::Reference => template!("reference.rs"),
    };
    fill(template, &[("name", name)])
}

/// The manifest line for a crate, if this workspace can have it.
fn dependency(workspace: &Workspace, root: &Table, name: &str) -> Option<String> {
    if root
        .get("workspace")
        .and_then(|table| table.get("dependencies")?.get(name))
        .is_some()
    {
        return Some(format!("{name}.workspace = true"));
    }
    let published: Table = template!("versions.toml").parse().ok()?;
    let member = workspace.member(name).and_then(|member| {
        member
            .manifest_path
            .parent()?
            .strip_prefix(&workspace.root)
            .ok()
    });
    let path =
        member.map(|folder| format!("{{ path = {} }}", Value::from(format!("../../{folder}"))));
    Some(format!(
        "{name} = {}",
        path.or(published.get(name).map(Value::to_string))?
    ))
}

/// In one pass, so that a value which looks like a key stays as it is.
fn fill(template: &str, values: &[(&str, &str)]) -> String {
    let mut pieces = template.split("{{");
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let known = |&(key, value)| Some([value, piece.strip_prefix(key)?.strip_prefix("}}")?]);
        text.extend(values.iter().find_map(known).unwrap_or(["{{", piece]));
    }
    text
}

/// Without line breaks, or the marks that reorder text, which rustc refuses in a comment.
fn one_line(text: &str) -> String {
    let is_gap = |c: char| {
        c.is_whitespace()
            || c.is_control()
            || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    text.split(is_gap).filter(|word| !word.is_empty()).join(" ")
}

fn markdown(text: &str) -> String {
    let escape = |c: char| {
        "\\`*_[]<>&#|~$!"
            .contains(c)
            .then_some('\\')
            .into_iter()
            .chain([c])
    };
    one_line(text).chars().flat_map(escape).collect()
}
