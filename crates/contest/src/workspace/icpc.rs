//! What the YAML files of a package in the ICPC format say. The keys of its older and its newer
//! version both count.

use super::{Call, Check, Settings};
use crate::files::{self, extension, shown};
use anyhow::{Context, Result, bail, ensure};
use contest_text::{Comparison, Spacing, Tolerance};
use itertools::Itertools;
use std::path::{Path, PathBuf};
use walkdir::WalkDir;
use yaml_rust2::{Yaml, YamlLoader};

pub const FILE: &str = "problem.yaml";
pub const GROUP_FILES: [&str; 2] = ["testdata.yaml", "test_group.yaml"];
const FLAG_KEYS: [&str; 3] = ["validator_flags", "output_validator_flags", "output_validator_args"];

#[derive(Clone, Debug)]
pub struct IcpcPackage {
    pub file: PathBuf,
    yaml: Yaml,
}

impl IcpcPackage {
    /// The one in a folder of fixtures, or in a folder just inside it.
    pub fn within(folder: &Path) -> Result<Option<IcpcPackage>> {
        let entries = WalkDir::new(folder).max_depth(2).follow_links(true).into_iter().flatten();
        let Some(file) = entries
            .filter(|it| it.file_name() == FILE)
            .at_most_one()
            .ok()
            .with_context(|| format!("{} has more than one {FILE}", shown(folder)))?
        else {
            return Ok(None);
        };
        let package = IcpcPackage { yaml: read(file.path())?, file: file.into_path() };
        let name = shown(&package.file);
        ensure!(
            !package.is("multi-pass"),
            "{name} describes a multi-pass problem, which cannot be judged here"
        );
        Ok(Some(package))
    }

    fn is(&self, kind: &str) -> bool {
        ["type", "validation"]
            .iter()
            .flat_map(|&key| words(&self.yaml[key]))
            .any(|word| word == kind)
    }

    /// Fills in each setting that the manifest has not `stated`.
    pub fn complete(self, settings: &mut Settings, stated: &dyn Fn(&str) -> bool) -> Result<()> {
        let limit = |key: &str, unit: f64| match &words(&self.yaml["limits"][key])[..] {
            [] => Ok(None),
            [word] if word.parse::<f64>().is_ok() => {
                Ok(word.parse().ok().map(|it: f64| (it * unit).round() as u64))
            }
            _ => bail!("`{key}` in {} is not a number", shown(&self.file)),
        };
        if let Some(time) = limit("time_limit", 1e3)?.filter(|_| !stated("time-limit-ms")) {
            settings.time_limit_ms = time;
        }
        if let Some(memory) = limit("memory", 1.0)?.filter(|_| !stated("memory-limit-mb")) {
            settings.memory_limit_mb = memory;
        }
        settings.output_limit = limit("output", f64::from(1 << 20))?;
        if !stated("check") {
            settings.check = self.check()?;
        }
        settings.package = Some(self);
        Ok(())
    }

    fn check(&self) -> Result<Check> {
        let folders =
            ["output_validator", "output_validators"].map(|name| self.file.with_file_name(name));
        if !(self.is("custom") || self.is("interactive") || folders[0].exists()) {
            return Ok(Check::OfPackage);
        }
        let files = folders.iter().flat_map(WalkDir::new).flatten().map(|entry| entry.into_path());
        let sources =
            files.filter(|file| ["c", "cc", "cpp", "cxx", "py"].contains(&&*extension(file)));
        let role = if self.is("interactive") { "interactor" } else { "checker" };
        let source = sources.exactly_one().ok().with_context(|| {
            format!(
                "{} asks for its own validator, and has not exactly one C, C++ or Python file for it; name it with `check = {{ {role} = \"FILE\" }}`",
                shown(&self.file)
            )
        })?;
        let call = Call::Plain(source.to_string_lossy().into());
        Ok(if self.is("interactive") { Check::Interactor(call) } else { Check::Checker(call) })
    }

    /// The files that speak of a case, each with its folder, from the nearest. An input from outside
    /// the package counts as a secret one.
    fn groups(&self, input: &Path) -> Result<Vec<(PathBuf, Yaml)>> {
        let root = self.file.with_file_name("");
        let is_inside = input.starts_with(&root) && input.parent() != Some(&root);
        let input = if is_inside { input.into() } else { root.join("data/secret/any") };
        let folders = input.ancestors().skip(1).take_while(|folder| folder.starts_with(&root));
        let of_groups = folders.flat_map(|folder| GROUP_FILES.map(|name| folder.join(name)));
        let files =
            [input.with_extension("yaml")].into_iter().chain(of_groups).filter(|it| it.is_file());
        files.map(|file| Ok((file.with_file_name(""), read(&file)?))).collect()
    }

    /// The validator's arguments for a case: the problem's, and then those of the nearest group.
    pub fn flags(&self, input: &Path) -> Result<Vec<String>> {
        let of = |yaml: &Yaml| {
            FLAG_KEYS.iter().map(|&key| &yaml[key]).find(|it| !it.is_badvalue()).map(words)
        };
        let nearest = self.groups(input)?.iter().find_map(|(_, yaml)| of(yaml));
        Ok(of(&self.yaml).into_iter().chain(nearest).flatten().collect())
    }

    /// What the default validator does on a case.
    pub fn comparison(&self, input: &Path) -> Result<Comparison> {
        let mut comparison = Comparison { any_case: true, ..Comparison::default() };
        let mut flags = self.flags(input)?.into_iter();
        while let Some(flag) = flags.next() {
            let wrong = || {
                format!(
                    "the default validator cannot take `{flag}` as the package of {} has it",
                    shown(&self.file)
                )
            };
            let (is_absolute, is_relative) = match &*flag {
                "case_sensitive" => {
                    comparison.any_case = false;
                    continue;
                }
                "space_change_sensitive" => {
                    comparison.spacing = Spacing::Exact;
                    continue;
                }
                "float_absolute_tolerance" => (true, false),
                "float_relative_tolerance" => (false, true),
                "float_tolerance" => (true, true),
                _ => bail!(wrong()),
            };
            let value = flags.next().and_then(|word| word.parse().ok());
            let value =
                value.filter(|it: &f64| it.is_finite() && *it >= 0.0).with_context(wrong)?;
            let tolerance = comparison
                .tolerance
                .get_or_insert(Tolerance { of_integers: true, ..Default::default() });
            tolerance.absolute = if is_absolute { value } else { tolerance.absolute };
            tolerance.relative = if is_relative { value } else { tolerance.relative };
        }
        Ok(comparison)
    }

    /// The most that a validator can give a case in `score.txt`, if the package says so.
    pub fn full_score(&self, input: &Path) -> Option<f64> {
        let groups = self
            .groups(input)
            .ok()
            .filter(|_| !words(&self.yaml["grading"]["objective"]).contains(&"min".into()))?;
        groups.iter().find_map(|(folder, yaml)| {
            let values = [&yaml["max_score"], &yaml["scoring"]["score"], &yaml["range"]];
            let most =
                values.into_iter().find_map(|value| words(value).last()?.parse::<f64>().ok());
            let rules = [
                &yaml["score_aggregation"],
                &yaml["scoring"]["aggregation"],
                &yaml["grader_flags"],
            ];
            let is_sum = !rules
                .into_iter()
                .flat_map(words)
                .any(|rule| ["min", "max", "avg", "pass-fail"].contains(&&*rule));
            let cases = WalkDir::new(folder)
                .into_iter()
                .flatten()
                .filter(|it| extension(it.path()) == "in");
            Some(
                most.filter(|most| most.is_finite())?
                    / if is_sum { cases.count().max(1) as f64 } else { 1.0 },
            )
        })
    }
}

fn read(file: &Path) -> Result<Yaml> {
    let documents = YamlLoader::load_from_str(&files::read_text(file)?);
    let documents = documents.with_context(|| format!("{} is not YAML", shown(file)))?;
    Ok(documents.into_iter().next().unwrap_or(Yaml::Null))
}

/// The words of a value, or of a list of values.
fn words(yaml: &Yaml) -> Vec<String> {
    match yaml {
        Yaml::String(text) | Yaml::Real(text) => {
            text.split_whitespace().map(String::from).collect()
        }
        Yaml::Integer(number) => vec![number.to_string()],
        Yaml::Array(list) => list.iter().flat_map(words).collect(),
        _ => Vec::new(),
    }
}
