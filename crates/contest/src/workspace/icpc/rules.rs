//! The rules of an ICPC package that affect the verdict of a case.
//!
//! A rule is either applied exactly, or refused with an error that names it. A *validator* is the
//! format's word for a checker or an interactor. A *group* is a folder of cases, which may have its
//! own configuration file.

use super::{DOMJUDGE_FILE, FILE, GROUP_FILES, IcpcPackage, read_yaml, yaml_words};
use crate::files::{extension, shown};
use anyhow::{Context, Result, bail};
use contest_text::{Comparison, Spacing, Tolerance};
use std::path::{Path, PathBuf};
use walkdir::WalkDir;
use yaml_rust2::Yaml;

/// The supported values of `type` and `validation` in `problem.yaml`.
const KINDS: [&str; 6] = ["pass-fail", "scoring", "interactive", "default", "custom", "score"];
/// The keys that can give the validator's arguments.
const FLAG_KEYS: [&str; 3] = ["validator_flags", "output_validator_flags", "output_validator_args"];
/// Unsupported keys that could change any verdict.
const REFUSED_KEYS: [&str; 5] =
    ["args", "grading", "validator", "static_validator_args", "static_validation_score"];
const REFUSED_DOMJUDGE_KEYS: [&str; 3] = ["special_run", "special_compare", "special_compare_args"];
/// Keys that affect a verdict only if the validator gives a score.
const SCORE_KEYS: [&str; 5] =
    ["grader_flags", "range", "scoring", "score_aggregation", "max_score"];

impl IcpcPackage {
    /// Fails if the package has a rule for this case that is not applied here.
    pub fn ensure_can_judge(&self, input: &Path) -> Result<()> {
        let file = self.root.join(FILE);
        if let Some(kind) = self.kinds().iter().find(|kind| !KINDS.contains(&kind.as_str())) {
            self.refuse(kind, &file)?;
        }
        // The format fills constants into the source of a package's own validator.
        let has_validator = self.root.join("output_validator").exists();
        let constants = self.yaml["constants"].as_hash();
        if has_validator && constants.is_some_and(|constants| !constants.is_empty()) {
            self.refuse("constants", &file)?;
        }
        for key in REFUSED_DOMJUDGE_KEYS {
            if !self.domjudge_value(key)?.is_empty() {
                self.refuse(key, &self.root.join(DOMJUDGE_FILE))?;
            }
        }
        if input.with_extension("files").is_dir() {
            self.refuse(".files", &input.with_extension("files"))?;
        }
        for (file, yaml) in self.config_files(input)?.iter().chain([&(file, self.yaml.clone())]) {
            let is_set = |key: &&str| yaml_words(&yaml[*key]).iter().any(|word| word != "default");
            for key in REFUSED_KEYS.into_iter().filter(is_set) {
                self.refuse(key, file)?;
            }
        }
        Ok(())
    }

    /// Fails because `key` in `file` is not supported, unless the problem's `Cargo.toml` overrides the
    /// package's rules with a `check`.
    fn refuse(&self, key: &str, file: &Path) -> Result<()> {
        if self.is_overridden {
            return Ok(());
        }
        bail!(
            "`{key}` in {} affects the verdict, and is not supported; to judge without it, set `check` in the manifest",
            shown(file)
        )
    }

    /// The YAML files that configure a case, nearest first: its own, and then those of its groups. An
    /// input from outside the package, or from its top folder, counts as one in `data/secret`.
    fn config_files(&self, input: &Path) -> Result<Vec<(PathBuf, Yaml)>> {
        let is_inside = input.starts_with(&self.root) && input.parent() != Some(&self.root);
        let input = if is_inside { input.into() } else { self.root.join("data/secret/any") };
        let folders = input.ancestors().skip(1).take_while(|folder| folder.starts_with(&self.root));
        let group_files = folders.flat_map(|folder| GROUP_FILES.map(|name| folder.join(name)));
        let candidates = [input.with_extension("yaml")].into_iter().chain(group_files);
        let files = candidates.filter(|file| file.is_file());
        files.map(|file| read_yaml(&file).map(|yaml| (file, yaml))).collect()
    }

    /// The validator's arguments for a case: the problem's, and then those of the nearest group.
    pub fn flags(&self, input: &Path) -> Result<Vec<String>> {
        let mut flags = self.flags_in(&self.root.join(FILE), &self.yaml)?.unwrap_or_default();
        for (file, yaml) in self.config_files(input)? {
            if let Some(nearest) = self.flags_in(&file, &yaml)? {
                flags.extend(nearest);
                break;
            }
        }
        Ok(flags)
    }

    /// The validator's arguments in one file, whose content is `yaml`. `None` if it has no such key.
    fn flags_in(&self, file: &Path, yaml: &Yaml) -> Result<Option<Vec<String>>> {
        // A missing key gives a "bad value".
        let Some(key) = FLAG_KEYS.into_iter().find(|&key| !yaml[key].is_badvalue()) else {
            return Ok(None);
        };
        let as_argument =
            |item: &Yaml| item.as_str().map_or(yaml_words(item).join(" "), String::from);
        Ok(Some(match &yaml[key] {
            Yaml::Hash(_) => {
                self.refuse(key, file)?;
                Vec::new()
            }
            Yaml::Array(list) => list.iter().map(as_argument).collect(),
            flags => yaml_words(flags),
        }))
    }

    /// How the default validator compares the output of a case with its answer.
    pub fn comparison(&self, input: &Path) -> Result<Comparison> {
        let mut comparison = Comparison { any_case: true, ..Comparison::default() };
        let mut flags = self.flags(input)?.into_iter();
        while let Some(flag) = flags.next() {
            let bad_flag = || {
                format!(
                    "the default validator cannot take `{flag}` as the package in {} has it; to judge without it, set `check` in the manifest",
                    shown(&self.root)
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
                _ => bail!(bad_flag()),
            };
            let value = flags.next().and_then(|word| word.parse().ok());
            let is_valid = |value: &f64| value.is_finite() && *value >= 0.0;
            let value = value.filter(is_valid).with_context(bad_flag)?;
            let tolerance = comparison
                .tolerance
                .get_or_insert(Tolerance { applies_to_integers: true, ..Default::default() });
            if is_absolute {
                tolerance.absolute = value;
            }
            if is_relative {
                tolerance.relative = value;
            }
        }
        Ok(comparison)
    }

    /// The top score that a validator can give a case in `score.txt`. Only the current format states
    /// that: it is the `max_score` of the case's group, shared among its cases if they are summed.
    pub fn full_score(&self, input: &Path) -> Result<Option<f64>> {
        let groups = self.config_files(input)?;
        if let Some((file, yaml)) = groups.iter().find(|(file, _)| file.ends_with(GROUP_FILES[1]))
            && let Some(max_score) = yaml["max_score"].as_i64()
        {
            let folder = file.with_file_name("");
            let is_secret = folder == self.root.join("data/secret");
            match yaml["score_aggregation"].as_str().or(is_secret.then_some("sum")) {
                Some("min") => return Ok(Some(max_score as f64)),
                Some("sum") => {
                    let entries = WalkDir::new(folder).follow_links(true).into_iter().flatten();
                    let cases = entries.filter(|entry| extension(entry.path()) == "in").count();
                    return Ok(Some(max_score as f64 / cases.max(1) as f64));
                }
                _ => {}
            }
        }
        for (file, yaml) in &groups {
            for key in SCORE_KEYS.into_iter().filter(|&key| !yaml[key].is_badvalue()) {
                self.refuse(key, file)?;
            }
        }
        Ok(None)
    }
}
