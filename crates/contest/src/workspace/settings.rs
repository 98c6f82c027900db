//! The `[package.metadata.problem]` table of a manifest.

use super::{IcpcPackage, config};
use crate::process::NamedFiles;
use anyhow::{Context, Result, ensure};
use cargo_metadata::Package;
use serde::{Deserialize, Deserializer, Serialize};
use std::{fmt, path::Path};

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Settings {
    pub title: Option<String>,
    pub url: Option<String>,
    /// The online judge. Without one, the default is assumed.
    pub judge: Option<String>,
    pub time_limit_ms: u64,
    pub memory_limit_mb: u64,
    #[serde(deserialize_with = "check")]
    pub check: Check,
    /// The generator, as an example's name or a path. The default is `<problem>-generator`.
    pub generator: Option<String>,
    /// The reference solution, as an example's name or a path. The default is `<problem>-reference`.
    pub reference: Option<String>,
    /// The file that the solution reads, in place of stdin.
    pub input_file: Option<String>,
    /// The file that the solution writes, in place of stdout.
    pub output_file: Option<String>,
    /// Whether the problem is still unsolved, so that tests skip it.
    pub unsolved: bool,
    /// The ICPC package in the problem's folder of fixtures, if there is one.
    #[serde(skip)]
    pub package: Option<IcpcPackage>,
    /// The limit on output in bytes, if the ICPC package sets one.
    #[serde(skip)]
    pub output_limit: Option<u64>,
}

/// A checker or an interactor: an example's name or a path from the crate, and then any arguments.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(untagged, expecting = "a program's name, or a list of its name and its arguments")]
pub enum Call {
    Plain(String),
    WithArguments(Vec<String>),
}

impl Call {
    pub fn name_and_arguments(&self) -> Result<(&String, &[String])> {
        match self {
            Call::Plain(name) => Ok((name, &[])),
            Call::WithArguments(words) => words.split_first().context("`check` names no program"),
        }
    }
}

/// How output is checked.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Check {
    None,
    Tokens,
    TokensAnyCase,
    Lines,
    Tolerance(f64),
    Checker(Call),
    Interactor(Call),
    TestlibChecker(Call),
    TestlibInteractor(Call),
    /// An interactor, and the checker of what it writes. The manifest has it as a table with both
    /// `testlib-interactor` and `testlib-checker`.
    #[serde(skip)]
    TestlibPair(Call, Call),
    /// The ICPC format's default validator, with the flags that the problem's package gives it.
    #[serde(skip)]
    OfPackage,
}

impl Check {
    pub fn is_interactive(&self) -> bool {
        matches!(self, Check::Interactor(_) | Check::TestlibInteractor(_) | Check::TestlibPair(..))
    }

    /// The checker and the interactor that it names.
    pub fn calls(&self) -> Vec<&Call> {
        use Check::{Checker, Interactor, TestlibChecker, TestlibInteractor, TestlibPair};
        match self {
            Checker(call) | Interactor(call) | TestlibChecker(call) | TestlibInteractor(call) => {
                vec![call]
            }
            TestlibPair(first, second) => vec![first, second],
            _ => Vec::new(),
        }
    }

    /// Whether this check can accept or reject an output, given whether the case has an answer file.
    pub fn can_judge(&self, has_answer: bool) -> bool {
        match self {
            Check::None => false,
            Check::TestlibChecker(_) => has_answer,
            _ => has_answer || !self.calls().is_empty(),
        }
    }
}

/// Writes the TOML value, as it would stand in a manifest.
impl fmt::Display for Check {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Check::Tolerance(tolerance) => write!(f, "{{ tolerance = {tolerance:e} }}"),
            other => toml::Value::try_from(other).map_err(|_| fmt::Error)?.fmt(f),
        }
    }
}

/// Deserialises a [`Check`]. The derived code cannot read the two keys of [`Check::TestlibPair`].
fn check<'a, D: Deserializer<'a>>(from: D) -> Result<Check, D::Error> {
    let value = toml::Value::deserialize(from)?;
    let pair = value.as_table().filter(|table| table.len() == 2);
    let call = |key| pair?.get(key)?.clone().try_into().ok();
    match call("testlib-interactor").zip(call("testlib-checker")) {
        Some((interactor, checker)) => Ok(Check::TestlibPair(interactor, checker)),
        None => value.try_into().map_err(serde::de::Error::custom),
    }
}

impl Default for Settings {
    fn default() -> Settings {
        Settings {
            title: None,
            url: None,
            judge: None,
            time_limit_ms: 2000,
            memory_limit_mb: 256,
            check: Check::Tokens,
            generator: None,
            reference: None,
            input_file: None,
            output_file: None,
            unsolved: false,
            package: None,
            output_limit: None,
        }
    }
}

impl Settings {
    /// The package's settings, if it has any.
    pub fn of(package: &Package) -> Result<Option<Settings>> {
        let settings = config::table(&package.metadata, "package", "problem");
        let manifest = crate::files::shown(package.manifest_path.as_ref());
        settings
            .and_then(|settings| settings.map(Settings::checked).transpose())
            .with_context(|| format!("bad [package.metadata.problem] in {manifest}"))
    }

    /// Refuses values that can only be mistakes, such as a limit in the wrong unit.
    pub fn checked(self) -> Result<Settings> {
        let time = self.time_limit_ms;
        let memory = self.memory_limit_mb;
        ensure!(
            (20..=3_600_000).contains(&time),
            "time-limit-ms is {time}; it must be 20 to 3600000"
        );
        ensure!(
            (1..=65_536).contains(&memory),
            "memory-limit-mb is {memory}; it must be 1 to 65536"
        );
        if let Check::Tolerance(tolerance) = self.check {
            ensure!(
                tolerance > 0.0 && tolerance <= 0.1,
                "tolerance is {tolerance}; it must be above 0 and at most 0.1, such as 1e-6"
            );
        }
        for name in self.input_file.iter().chain(&self.output_file) {
            ensure!(
                crate::files::is_plain_name(name),
                "{name:?} must be a file's name, without a folder"
            );
            ensure!(
                !self.check.is_interactive(),
                "an interactive problem cannot use the file {name}"
            );
            ensure!(
                self.input_file != self.output_file,
                "input-file and output-file are both {name}"
            );
        }
        Ok(self)
    }

    /// The files that replace stdin and stdout in a run on this input, if the problem uses any.
    pub fn named_files(&self, input: &Path) -> NamedFiles {
        NamedFiles {
            input: self.input_file.clone().map(|name| (name, input.into())),
            output: self.output_file.clone(),
        }
    }
}
