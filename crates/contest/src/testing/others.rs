//! The tests that are not of fixtures: a library's, and any that a problem has of its own.

use super::survey::Report;
use crate::files;
use crate::progress;
use crate::workspace::{Cargo, MOST_PACKAGES, Profile, Workspace, output_of};
use anyhow::{Result, bail};
use cargo_metadata::{Package, Target};
use itertools::Itertools;
use std::collections::HashMap;

const MOST_LINES: usize = 200;

pub fn of_library(workspace: &Workspace, package: &Package, filter: &[String]) -> Report {
    let mut report = Report::new(package);
    match cargo_test(workspace, &[package], &[], filter) {
        Ok(passed) => report.count = passed,
        Err(error) => report.add("", Err(error)),
    }
    report
}

/// By the problem's name, how its own tests failed. Problems with the same kinds of tests are run
/// together, and one by one only if that fails.
pub fn of_problems(
    workspace: &Workspace,
    problems: &[&Package],
    filter: &[String],
) -> (usize, HashMap<String, anyhow::Error>) {
    let (mut passed, mut failures) = (0, HashMap::new());
    let kinds =
        problems.iter().flat_map(|&it| selectors(it).into_iter().map(move |kind| (kind, it)));
    for (selector, problems) in kinds.into_group_map().into_iter().sorted_by(|a, b| a.0.cmp(&b.0)) {
        let run = |packages: &[&Package]| cargo_test(workspace, packages, &[&selector], filter);
        for together in problems.chunks(MOST_PACKAGES) {
            if let Some(Ok(count)) = (together.len() > 1).then(|| run(together)) {
                passed += count;
                continue;
            }
            for &problem in together {
                match run(&[problem]) {
                    Ok(count) => passed += count,
                    Err(error) => _ = failures.insert(problem.name.to_string(), error),
                }
            }
        }
    }
    (passed, failures)
}

/// A flag of `cargo test` for each kind of test that a problem has, besides its fixtures.
fn selectors(problem: &Package) -> Vec<String> {
    let mentions_tests = |binary: &Target| {
        let mut files =
            walkdir::WalkDir::new(binary.src_path.with_file_name("")).into_iter().flatten();
        files.any(|file| files::read_text(file.path()).is_ok_and(|text| text.contains("test]")))
    };
    let of = |target: &Target| match () {
        () if target.is_lib() => vec!["--lib".into(), "--doc".into()],
        () if !target.test => vec![],
        () if target.is_test() && target.name != "fixtures" => {
            vec![format!("--test={}", target.name)]
        }
        () if target.is_bin() && mentions_tests(target) => vec!["--bins".into()],
        () => vec![],
    };
    problem.targets.iter().flat_map(of).unique().collect()
}

/// How many tests passed. If one fails, the error is what they printed.
fn cargo_test(
    workspace: &Workspace,
    packages: &[&Package],
    selectors: &[&str],
    filter: &[String],
) -> Result<usize> {
    let names = packages.iter().map(|package| format!("--package={}", package.name)).collect_vec();
    let cargo = || {
        let mut cargo = Cargo::new(workspace, "test")?;
        cargo.command.args(&names).args(Profile::Debug.flags());
        anyhow::Ok(cargo)
    };
    // Doctests cannot be built ahead, but their library can.
    let ahead = selectors.iter().map(|&flag| if flag == "--doc" { "--lib" } else { flag });
    let build = cargo()?.build(&ahead.chain(["--no-run"]).collect_vec(), 1)?;
    match (build.errors.first(), &build.failure) {
        (Some((_, name, _)), _) => {
            let errors = build.errors.iter().map(|error| &error.2).unique().join("");
            bail!("{name} does not compile\n{}", errors.trim_end())
        }
        (None, Some(failure)) => bail!("{failure}"),
        (None, None) => {}
    }
    let mut command = cargo()?.command;
    command.args(selectors).args(["--no-fail-fast", "--", "--quiet"]).args(filter);
    let ran = progress::shown("Cargo is testing", 1, |_| output_of(&mut command))?;
    let said = String::from_utf8_lossy(&ran.stdout) + String::from_utf8_lossy(&ran.stderr);
    if !ran.status.success() {
        let is_news = |line: &&str| {
            !["running ", "test result: ok", "    Finished ", "     Running ", "   Doc-tests "]
                .iter()
                .any(|start| line.starts_with(start))
                && !line.chars().all(|c| ".i".contains(c))
        };
        bail!("`cargo test` fails\n{}", said.lines().filter(is_news).tail(MOST_LINES).join("\n"));
    }
    let count = |line: &str| {
        line.strip_prefix("test result: ok. ")?.split(' ').next()?.parse::<usize>().ok()
    };
    Ok(said.lines().filter_map(count).sum())
}
