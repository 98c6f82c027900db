//! What an ICPC package's YAML files ask for, and a problem's own settings do not give.

use super::{Check, Settings};
use crate::files::{self, shown};
use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use std::path::Path;
use yaml_rust2::{Yaml, YamlLoader};

/// The problem's, and a group of tests' under its older and its newer name.
pub const NAMES: [&str; 3] = ["problem.yaml", "testdata.yaml", "test_group.yaml"];

/// A line for each setting that is to be changed. The keys of both versions of the format count.
pub fn unmet(file: &Path, settings: &Settings) -> Result<Vec<String>> {
    let documents = YamlLoader::load_from_str(&files::read_text(file)?);
    let documents = documents.with_context(|| format!("{} is not YAML", shown(file)))?;
    let yaml = documents.first().unwrap_or(&Yaml::Null);
    let of = |keys: &[&str]| keys.iter().flat_map(|&key| words(&yaml[key])).collect_vec();
    let kind = of(&["type", "validation"]);
    let flags = of(&["validator_flags", "output_validator_flags", "output_validator_args"]);
    let has = |words: &[String], word: &str| words.iter().any(|it| it == word);
    ensure!(
        !has(&kind, "multi-pass"),
        "{} describes a multi-pass problem, which cannot be judged here",
        shown(file)
    );

    let has_validator = has(&kind, "custom") || file.with_file_name("output_validator").exists();
    let program = match &flags[..] {
        [] => "\"FILE\"".into(),
        _ => format!("[\"FILE\", {}]", flags.iter().map(|flag| format!("{flag:?}")).join(", ")),
    };
    let mut pairs = flags.iter().tuple_windows();
    let tolerance = pairs.find_map(|(flag, value)| flag.ends_with("_tolerance").then_some(value));
    let check = match (&settings.check, tolerance) {
        (check, _) if has(&kind, "interactive") && !check.is_interactive() => {
            Some(format!("{{ interactor = {program} }}"))
        }
        (check, _) if !check.calls().is_empty() => None,
        _ if has_validator => Some(format!("{{ checker = {program} }}")),
        (Check::Tolerance(own), Some(theirs)) if theirs.parse() == Ok(*own) => None,
        (_, Some(tolerance)) => Some(format!("{{ tolerance = {tolerance} }}")),
        (Check::TokensAnyCase, _) if has(&flags, "case_sensitive") => Some("\"tokens\"".into()),
        _ => None,
    };
    let limit = |key, unit: f64, setting: &str, own: u64| {
        let theirs: f64 = words(&yaml["limits"][key]).first()?.parse().ok()?;
        let theirs = (theirs * unit).round() as u64;
        (theirs != own).then(|| format!("{setting} = {theirs}"))
    };
    let wanted = [
        check.map(|check| format!("check = {check}")),
        limit("time_limit", 1e3, "time-limit-ms", settings.time_limit_ms),
        limit("memory", 1.0, "memory-limit-mb", settings.memory_limit_mb),
    ];
    let advice = |line| format!("to judge as {} says, set `{line}` in the manifest", shown(file));
    Ok(wanted.into_iter().flatten().map(advice).collect())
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
