//! Reads a problem package in the ICPC format, legacy or current: its location, its limits and its
//! validator.
//!
//! In this folder, a *package* is such a folder of test data, and not a Cargo package. A *validator*
//! is the format's word for a checker or an interactor. The *manifest* is the problem's `Cargo.toml`,
//! whose settings override the package's.

mod rules;

use super::{Call, Check, Settings};
use crate::files::{self, extension, shown};
use anyhow::{Context, Result, bail};
use itertools::Itertools;
use std::path::{Path, PathBuf};
use walkdir::WalkDir;
use yaml_rust2::{Yaml, YamlLoader};

pub const FILE: &str = "problem.yaml";
/// The file that configures a group of cases, in the legacy and in the current format.
pub const GROUP_FILES: [&str; 2] = ["testdata.yaml", "test_group.yaml"];
const TIME_FILE: &str = ".timelimit";
const DOMJUDGE_FILE: &str = "domjudge-problem.ini";
/// What the format suggests for a package that gives no memory limit.
const DEFAULT_MEMORY_MB: u64 = 2048;

#[derive(Clone, Debug)]
pub struct IcpcPackage {
    pub root: PathBuf,
    /// The content of `problem.yaml`, or null if there is no such file.
    yaml: Yaml,
    /// Whether the manifest has a `check`, which overrides the package's rules.
    is_overridden: bool,
    /// Whether neither the package nor the manifest gives a time limit.
    pub lacks_time_limit: bool,
}

impl IcpcPackage {
    /// The package whose root is this folder of fixtures or one of its direct subfolders, if any.
    pub fn within(folder: &Path) -> Result<Option<IcpcPackage>> {
        let is_root = |root: &PathBuf| {
            [FILE, TIME_FILE, DOMJUDGE_FILE].iter().any(|name| root.join(name).is_file())
        };
        let candidates = files::entries(folder).map(|entry| entry.path()).chain([folder.into()]);
        let root = candidates.filter(is_root).at_most_one().ok();
        let root = root.with_context(|| format!("{} has more than one package", shown(folder)))?;
        let Some(root) = root else { return Ok(None) };
        let yaml = if root.join(FILE).exists() { read_yaml(&root.join(FILE))? } else { Yaml::Null };
        Ok(Some(IcpcPackage { root, yaml, is_overridden: false, lacks_time_limit: false }))
    }

    /// Fills in the settings that the manifest leaves out, and stores the package in `settings`.
    /// `stated` says whether the manifest has a key.
    pub fn complete(
        mut self,
        settings: &mut Settings,
        stated: &dyn Fn(&str) -> bool,
    ) -> Result<()> {
        if !stated("time-limit-ms") {
            let time = self.time_limit_ms()?;
            self.lacks_time_limit = time.is_none();
            settings.time_limit_ms = time.unwrap_or(settings.time_limit_ms);
        }
        if !stated("memory-limit-mb") {
            settings.memory_limit_mb = self.limit("memory", 1.0)?.unwrap_or(DEFAULT_MEMORY_MB);
        }
        settings.output_limit = self.limit("output", f64::from(1 << 20))?;
        self.is_overridden = stated("check");
        if !self.is_overridden {
            settings.check = self.check()?;
        }
        settings.package = Some(self);
        Ok(())
    }

    /// Whether a path lies in the package, but outside of `data/sample` and `data/secret`. A file
    /// at the top of the package does not count, since `add` and `stress` save cases there.
    pub fn is_outside_data(&self, path: &Path) -> bool {
        let Ok(inner) = path.strip_prefix(&self.root) else { return false };
        let is_data = inner.starts_with("data/sample") || inner.starts_with("data/secret");
        !is_data && inner.iter().count() > 1 && self.root.join("data").is_dir()
    }

    /// The legacy format has no time limit in `problem.yaml`, so two other files may hold it.
    fn time_limit_ms(&self) -> Result<Option<u64>> {
        let file = self.root.join(TIME_FILE);
        match self.limit("time_limit", 1e3)? {
            Some(time) => Ok(Some(time)),
            None if file.exists() => parse_scaled(&files::read_text(&file)?, 1e3, &shown(&file)),
            None => {
                let place = format!("`timelimit` in {}", shown(&self.root.join(DOMJUDGE_FILE)));
                parse_scaled(&self.domjudge_value("timelimit")?, 1e3, &place)
            }
        }
    }

    /// The value of `limits.KEY` in `problem.yaml`, multiplied by `unit`.
    fn limit(&self, key: &str, unit: f64) -> Result<Option<u64>> {
        let place = format!("`{key}` in {}", shown(&self.root.join(FILE)));
        parse_scaled(&yaml_words(&self.yaml["limits"][key]).join(" "), unit, &place)
    }

    /// The value of a line such as `timelimit='8'` in DOMjudge's file. It is empty if there is no
    /// such line.
    fn domjudge_value(&self, key: &str) -> Result<String> {
        let file = self.root.join(DOMJUDGE_FILE);
        let text = if file.exists() { files::read_text(&file)? } else { String::new() };
        let mut pairs =
            text.split(['\r', '\n']).filter_map(|line| line.split(';').next()?.split_once('='));
        let pair = pairs.rfind(|(name, _)| name.trim().eq_ignore_ascii_case(key));
        Ok(pair.unwrap_or_default().1.trim().trim_matches(['\'', '"']).into())
    }

    /// The words of `type` and `validation`, such as `interactive`.
    fn kinds(&self) -> Vec<String> {
        ["type", "validation"].iter().flat_map(|&key| yaml_words(&self.yaml[key])).collect()
    }

    /// How output is checked: by the package's own validator if it has one, or else by the default.
    fn check(&self) -> Result<Check> {
        let has_kind = |kind: &str| self.kinds().iter().any(|word| word == kind);
        let is_interactive = has_kind("interactive");
        let folders = ["output_validator", "output_validators"].map(|name| self.root.join(name));
        // Only the legacy format may hold a validator that it does not use.
        let version = yaml_words(&self.yaml["problem_format_version"]);
        let is_legacy = version.iter().all(|version| version.starts_with("legacy"));
        let has_validator = folders[0].exists() || (folders[1].exists() && !is_legacy);
        if !(has_kind("custom") || is_interactive || has_validator) {
            return Ok(Check::OfPackage);
        }
        let entries = folders.iter().flat_map(WalkDir::new).flatten();
        let files = entries.filter(|entry| !entry.file_type().is_dir());
        let files = files.map(|entry| entry.into_path()).collect_vec();
        let role = if is_interactive { "interactor" } else { "checker" };
        if let Some(script) =
            files.iter().find(|file| file.ends_with("build") || file.ends_with("run"))
        {
            bail!(
                "{} decides how the validator is built or called, and is not supported; build it yourself, and name it with `check = {{ {role} = \"FILE\" }}`",
                shown(script)
            );
        }
        let sources = files
            .iter()
            .filter(|file| ["c", "cc", "cpp", "cxx", "py"].contains(&&*extension(file)));
        let source = sources.exactly_one().ok().with_context(|| {
            format!(
                "{} asks for its own validator, but does not have exactly one C, C++ or Python file for it; name it with `check = {{ {role} = \"FILE\" }}`",
                shown(&self.root.join(FILE))
            )
        })?;
        let call = Call::Plain(source.to_string_lossy().into());
        Ok(if is_interactive { Check::Interactor(call) } else { Check::Checker(call) })
    }
}

/// Parses a number and multiplies it by `unit`. A blank text gives `None`. `place` says where the text
/// is from, for the error message.
fn parse_scaled(text: &str, unit: f64, place: &str) -> Result<Option<u64>> {
    let text = text.trim();
    if text.is_empty() {
        return Ok(None);
    }
    let number: f64 = text.parse().ok().with_context(|| format!("{place} is not a number"))?;
    Ok(Some((number * unit).round() as u64))
}

fn read_yaml(file: &Path) -> Result<Yaml> {
    let documents = YamlLoader::load_from_str(&files::read_text(file)?);
    let documents = documents.with_context(|| format!("{} is not YAML", shown(file)))?;
    Ok(documents.into_iter().next().unwrap_or(Yaml::Null))
}

/// The words of a value, or of a list of values.
fn yaml_words(yaml: &Yaml) -> Vec<String> {
    match yaml {
        Yaml::String(text) | Yaml::Real(text) => {
            text.split_whitespace().map(String::from).collect()
        }
        Yaml::Integer(number) => vec![number.to_string()],
        Yaml::Boolean(value) => vec![value.to_string()],
        Yaml::Array(list) => list.iter().flat_map(yaml_words).collect(),
        _ => Vec::new(),
    }
}
