//! Each file in `bundler/cases/` is a program whose bundle must act as Cargo's build of it does.
//!
//! The file starts as `p/src/main.rs`, and a line `//- PATH` starts another file. If one is in
//! `toolbox/`, that is a library which the program depends on. Lines of `//@ KEY: VALUE` say more:
//!
//! - `judge`, `edition`, `toolbox-edition`: by default codeforces, 2021 and 2021;
//! - `uses`, `toolbox-uses`: a line for `[dependencies]`, or the name of a crate in [`VERSIONS`];
//! - `manifest`, `toolbox-manifest`: any other line for the manifest;
//! - `debug`: both are built with debug assertions;
//! - `warns`: what stderr must say. Without one it must say nothing;
//! - `refused`: what the error must say, where there can be no bundle;
//! - `settled`: `OLD => NEW`, an edit after which a program that is refused must act the same;
//! - `judge-has`: a crate that the judge's rustc is given too;
//! - `has`, `lacks`: text that the bundle must or must not hold;
//! - `kib`: the most that the minified bundle may take;
//! - `only`: `unix`, if the program or its crates are different on Windows.
//!
//! A case that uses a published crate has to fetch and build it, so only `just prove` runs it.

use crate::scratch::{Scratch, run};
use itertools::Itertools;
use libtest_mimic::Trial;
use std::{fs, path::Path};

/// As AtCoder has them.
pub const VERSIONS: &str = include_str!("../../src/workspace/judges.toml");

const KEYS: &str = "judge edition toolbox-edition uses toolbox-uses manifest toolbox-manifest debug warns refused settled judge-has has lacks kib only";

pub fn trials() -> impl Iterator<Item = Trial> {
    let folder = Path::new("bundler/cases");
    let files = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    files.sorted().filter_map(|file| {
        let name = file.file_stem().unwrap().to_string_lossy().into_owned();
        let case = Case { text: fs::read_to_string(&file).unwrap(), name };
        if case.all("only").any(|family| family != std::env::consts::FAMILY) {
            return None;
        }

        // Every file is read in the quick suite too, so a slip in one fails there.
        let is_long = case.mistyped_line().is_none() && case.text.contains("uses: ");
        let trial =
            Trial::test(format!("case::{}", case.name), move || match case.mistyped_line() {
                Some(line) => {
                    Err(format!("{line:?} is not `//@ KEY: VALUE` with one of: {KEYS}").into())
                }
                None => {
                    case.check();
                    Ok(())
                }
            });
        Some(trial.with_ignored_flag(is_long))
    })
}

/// A line for `[dependencies]`.
pub fn dependency(wanted: &str) -> String {
    let (name, feature) = wanted.split_once('/').unzip();
    let judges: toml::Table = VERSIONS.parse().unwrap();
    let name = name.unwrap_or(wanted);
    let features = Vec::from_iter(feature);
    match judges["atcoder"]["crates"].get(name).and_then(toml::Value::as_str) {
        Some(version) => {
            format!("{name} = {{ version = \"={version}\", features = {features:?} }}")
        }
        None => wanted.into(),
    }
}

/// Whether this line of stderr only says how the bundle was shrunk, or which features are on.
pub fn is_routine_note(line: &str) -> bool {
    line.starts_with("note: the libraries are ") || line.contains("with the feature")
}

struct Case {
    name: String,
    text: String,
}

impl Case {
    fn all(&self, key: &str) -> impl Iterator<Item = &str> {
        let lines =
            self.text.lines().filter_map(|line| line.strip_prefix("//@ ")?.split_once(": "));
        lines.filter(move |line| line.0 == key).map(|line| line.1)
    }

    fn mistyped_line(&self) -> Option<&str> {
        let is_right =
            |line: &str| KEYS.split(' ').any(|key| line.starts_with(&format!("//@ {key}: ")));
        let is_meant = |line: &str| line.replace(' ', "").starts_with("//@");
        self.text.lines().find(|line| is_meant(line) && !is_right(line))
    }

    /// All cases share one target folder, so each of their packages has a name of its own.
    fn manifest(&self, prefix: &str, head: &str, more: &str) -> String {
        let all = |key| self.all(&format!("{prefix}{key}")).collect_vec();
        let words = |line: &str| match line.contains('=') {
            true => vec![line.to_owned()],
            false => line.split(' ').map(dependency).collect(),
        };
        format!(
            "[package]\nname = \"{prefix}{}\"\nversion = \"0.1.0\"\nedition = \"{}\"\n{head}\n[dependencies]\n{more}\n{}\n{}",
            self.name,
            all("edition").first().unwrap_or(&"2021"),
            all("uses").into_iter().flat_map(words).join("\n"),
            all("manifest").join("\n"),
        )
    }

    fn workspace(&self) -> Scratch {
        let scratch = Scratch::lasting(&self.name);
        let code = self.text.lines().filter(|line| !line.starts_with("//@ ")).join("\n");
        for file in format!("p/src/main.rs\n{code}").split("\n//- ") {
            let (path, text) = file.split_once('\n').unwrap();
            scratch.write(&format!("crates/{path}"), format!("{text}\n"));
        }
        let mut toolbox = String::new();
        if self.text.contains("//- toolbox/") {
            scratch.write(
                "crates/toolbox/Cargo.toml",
                self.manifest("toolbox-", "[lib]\nname = \"toolbox\"", ""),
            );
            toolbox = format!(
                "toolbox = {{ package = \"toolbox-{}\", path = \"../toolbox\" }}",
                self.name
            );
        }
        let judge = format!(
            "[package.metadata.problem]\njudge = \"{}\"",
            self.all("judge").next().unwrap_or("codeforces")
        );
        scratch.write("crates/p/Cargo.toml", self.manifest("", &judge, &toolbox));
        scratch.write(&format!("fixtures/{}/a.in", self.name), "");
        scratch
    }

    fn check(&self) {
        let scratch = self.workspace();
        let name = &self.name;
        // The workspace lasts, and a file from an earlier build of the tool would bring a note.
        _ = std::fs::remove_file(scratch.with_file_name(format!("target/submit/{name}.rs")));
        let (profile, debug) = match self.all("debug").next() {
            Some(_) => ("dev", "--debug"),
            None => ("release", ""),
        };
        let mut cargo =
            scratch.command("cargo", &format!("run --quiet --profile {profile} --package {name}"));
        // Optimising changes nothing that a case prints, and takes most of the time.
        let expected = run(cargo.env("CARGO_PROFILE_RELEASE_OPT_LEVEL", "0"));
        let expected = expected.exits(0).stdout;
        assert!(!expected.is_empty(), "the case prints nothing, so it shows nothing");
        if self.all("refused").next().is_some() {
            let refusal = scratch.contest(&format!("bundle {name}"));
            let status = if refusal.stderr.contains("error: cannot inline") { 2 } else { 1 };
            refusal.exits(status).stderr_has(&self.all("refused").collect_vec());
            for (old, new) in self.all("settled").filter_map(|edit| edit.split_once(" => ")) {
                let mut lines = self
                    .text
                    .lines()
                    .filter(|it| !it.starts_with("//@ refused") && !it.starts_with("//@ settled"));
                Case { name: format!("{name}-settled"), text: lines.join("\n").replace(old, new) }
                    .check();
            }
            return;
        }

        let warnings = self.all("warns").collect_vec();
        let bundled =
            scratch.contest(&format!("bundle {name} -o -")).exits(0).stderr_has(&warnings);
        assert!(
            !warnings.is_empty() || bundled.stderr.lines().all(is_routine_note),
            "{}",
            bundled.stderr
        );
        for (key, wanted) in [("has", true), ("lacks", false)] {
            for text in self.all(key) {
                assert_eq!(
                    bundled.stdout.contains(text),
                    wanted,
                    "{text:?} in\n{}",
                    bundled.stdout
                );
            }
        }
        for kib in self.all("kib") {
            self.check_minified(&scratch, kib.parse().unwrap(), &expected);
        }
        scratch.write(&format!("fixtures/{name}/a.ans"), &expected);
        scratch.contest(&format!("judge {name} {debug}")).exits(0).stdout_has(&["1 AC"]);
        for krate in self.all("judge-has") {
            scratch.write("theirs.rs", "");
            scratch.write("ours.rs", &bundled.stdout);
            run(&mut scratch.command("rustc", "--crate-type=lib theirs.rs")).exits(0);
            let flags =
                format!("--edition=2021 --emit=metadata --extern={krate}=libtheirs.rlib ours.rs");
            run(&mut scratch.command("rustc", &flags)).exits(0);
            scratch
                .contest(&format!("judge {name} --solution ours.rs"))
                .exits(0)
                .stdout_has(&["1 AC"]);
        }
    }

    fn check_minified(&self, scratch: &Scratch, kib: usize, expected: &str) {
        let small = scratch.contest(&format!("bundle {} --minify -o small.rs", self.name)).exits(0);
        assert!(scratch.read("small.rs").len() <= kib << 10, "{}", small.stdout);
        run(&mut scratch.command("rustc", "--edition 2021 small.rs")).exits(0);
        let ran = run(&mut scratch.command(scratch.join("small"), ""));
        assert_eq!(ran.exits(0).stdout, expected);
    }
}
