//! Calls `cargo test` for all tests other than fixtures: a library's, and a problem's own.
//!
//! A *selector* is a flag that chooses targets for `cargo test`, such as `--lib` or `--test=NAME`.

use super::batch::PackageReport;
use crate::progress;
use crate::workspace::{
    Artifacts, Cargo, MAX_PACKAGES, Profile, Workspace, output_of, runs_fixtures, short_list,
};
use anyhow::{Result, anyhow};
use cargo_metadata::{Artifact, Package, PackageId, Target};
use itertools::Itertools;
use std::collections::HashMap;
use std::process::{Command, Output};

/// The selector for the unit tests of binaries.
const BINARIES: &str = "--bins";

/// How many sections of a failed run's output are shown. Each failing test has one.
const MAX_SECTIONS: usize = 20;
/// How many lines are shown from the end of each section.
const MAX_LINES: usize = 100;

/// Runs of `cargo test` with the user's arguments.
pub struct CargoTests<'a> {
    pub workspace: &'a Workspace,
    /// The arguments that `cargo test` gets after `--`.
    pub filter: &'a [String],
    /// Whether what passing tests print is shown.
    pub shows_output: bool,
}

impl CargoTests<'_> {
    pub fn test_library(&self, package: &Package) -> PackageReport {
        let mut report = PackageReport::new(package);
        self.add_run(&mut report, self.run(&[package], &[]));
        report
    }

    /// Runs the problems' own tests. Returns a report for each problem that has any, by its name.
    pub fn test_problems(&self, problems: &[&Package]) -> HashMap<String, PackageReport> {
        let by_selector = problems
            .iter()
            .flat_map(|&problem| selectors(problem).into_iter().map(move |flag| (flag, problem)))
            .into_group_map();
        let mut reports = HashMap::new();
        for (selector, problems) in by_selector.into_iter().sorted_by(|a, b| a.0.cmp(&b.0)) {
            for batch in problems.chunks(MAX_PACKAGES) {
                let batch = match &*selector {
                    BINARIES => self.with_unit_tests(batch, &mut reports),
                    _ => batch.to_vec(),
                };
                self.test_batch(&batch, &selector, &mut reports);
            }
        }
        reports
    }

    /// Tests the problems with one `cargo test`, whose total count goes into each one's report. If
    /// that run fails, or its output is to be shown, each problem is run separately instead.
    fn test_batch(
        &self,
        problems: &[&Package],
        selector: &str,
        reports: &mut HashMap<String, PackageReport>,
    ) {
        let shared_run = if problems.len() > 1 && !self.shows_output {
            self.run(problems, &[selector]).ok().filter(|output| output.status.success())
        } else {
            None
        };
        for &problem in problems {
            let output = match &shared_run {
                Some(output) => Ok(output.clone()),
                None => self.run(&[problem], &[selector]),
            };
            self.add_run(report_for(reports, problem), output);
        }
    }

    /// The problems whose binaries have unit tests. Few have any, and only the compiler knows which,
    /// so their tests are built and asked for a list. Compile errors go to `reports`. If the build
    /// fails for another reason, all remaining problems are returned.
    fn with_unit_tests<'p>(
        &self,
        problems: &[&'p Package],
        reports: &mut HashMap<String, PackageReport>,
    ) -> Vec<&'p Package> {
        let mut problems = problems.to_vec();
        // `cargo test` stops at the first errors, so it runs again without the problems that had them.
        while !problems.is_empty() {
            let Ok(build) = self.build(&problems, &[BINARIES]) else { break };
            if build.failure.is_none() {
                let with_tests = packages_with_tests(&build);
                problems.retain(|problem| with_tests.contains(&&problem.id));
                break;
            }
            let count_before = problems.len();
            problems.retain(|problem| match self.errors_affecting(problem, &build) {
                Some(errors) => {
                    report_for(reports, problem).add("", Err(errors));
                    false
                }
                None => true,
            });
            if problems.len() == count_before {
                break;
            }
        }
        problems
    }

    /// The build's compile errors in this problem or in its dependencies, if there are any.
    fn errors_affecting(&self, problem: &Package, build: &Artifacts) -> Option<anyhow::Error> {
        let needed = self.workspace.resolution().ok()?.with_dependencies(&problem.id);
        compile_errors(build, |package| needed.contains(package))
    }

    /// A `cargo test` command for these packages, of which there must be at least one.
    fn cargo(&self, packages: &[&Package]) -> Result<Cargo<'_>> {
        let mut cargo = Cargo::new(self.workspace, "test", Profile::Local, packages[0])?;
        cargo.command.args(packages.iter().map(|package| format!("--package={}", package.name)));
        Ok(cargo)
    }

    /// Compiles the tests without running them.
    fn build(&self, packages: &[&Package], selectors: &[&str]) -> Result<Artifacts> {
        // Doctests cannot be built ahead, but their library can.
        let ahead = selectors.iter().map(|&flag| if flag == "--doc" { "--lib" } else { flag });
        self.cargo(packages)?.build(&ahead.chain(["--no-run"]).collect_vec(), packages.len())
    }

    /// Builds and runs the tests. A compile error is an `Err`, but a failing test is not.
    fn run(&self, packages: &[&Package], selectors: &[&str]) -> Result<Output> {
        let build = self.build(packages, selectors)?;
        if let Some(failure) = &build.failure {
            return Err(compile_errors(&build, |_| true).unwrap_or_else(|| anyhow!("{failure}")));
        }
        let mut command = self.cargo(packages)?.command;
        command.args(selectors).args(["--no-fail-fast", "--"]).args(self.filter);
        progress::shown("Cargo is testing", 1, |_| output_of(&mut command))
    }

    /// Adds a run to a report: how many tests passed, or else which failed and what they printed.
    fn add_run(&self, report: &mut PackageReport, output: Result<Output>) {
        let output = match output {
            Ok(output) => output,
            Err(error) => return report.add("", Err(error)),
        };
        let stdout = String::from_utf8_lossy(&output.stdout);
        let stderr = String::from_utf8_lossy(&output.stderr);
        // libtest starts each failing test's output with `---- NAME`, and stderr gets the same form.
        let printed = format!("{stdout}\n---- stderr ----\n{}", after_build_messages(&stderr));
        if !output.status.success() {
            let sections =
                printed.split("\n---- ").map(shorten_section).filter(|text| !text.is_empty());
            let failure = anyhow!("`cargo test` fails\n{}", sections.take(MAX_SECTIONS).join("\n"));
            return report.add(&short_list(failed_tests(&stdout)), Err(failure));
        }
        if self.shows_output {
            for line in printed.lines().filter(is_informative) {
                say!("{line}");
            }
        }
        let passed_count = |line: &str| {
            line.strip_prefix("test result: ok. ")?.split(' ').next()?.parse::<usize>().ok()
        };
        report.count += stdout.lines().filter_map(passed_count).sum::<usize>();
    }
}

/// The problem's report, which is created if there is none yet.
fn report_for<'r>(
    reports: &'r mut HashMap<String, PackageReport>,
    problem: &Package,
) -> &'r mut PackageReport {
    reports.entry(problem.name.to_string()).or_insert_with(|| PackageReport::new(problem))
}

/// Cargo's stderr after its `Finished` line. Before that line, it repeats the compiler's warnings.
fn after_build_messages(stderr: &str) -> &str {
    let Some((_, rest)) = stderr.split_once("    Finished ") else { return "" };
    rest.split_once('\n').map_or("", |(_, later_lines)| later_lines)
}

/// The build's compile errors in the packages that are relevant, as one error. `None` if it has none.
fn compile_errors(
    build: &Artifacts,
    is_relevant: impl Fn(&PackageId) -> bool,
) -> Option<anyhow::Error> {
    let errors = build.errors.iter().filter(|error| is_relevant(&error.package)).collect_vec();
    let name = &errors.first()?.target;
    let texts = errors.iter().map(|error| &error.text).unique().join("");
    Some(anyhow!("{name} does not compile\n{}", texts.trim_end()))
}

/// The packages whose test executables have tests. One that cannot list its tests counts as well.
fn packages_with_tests(build: &Artifacts) -> Vec<&PackageId> {
    let has_tests = |artifact: &&Artifact| {
        let Some(program) = &artifact.executable else { return false };
        if !artifact.profile.test {
            return false;
        }
        let list = Command::new(program).args(["--list", "--format=terse"]).output();
        !list.is_ok_and(|list| list.status.success() && list.stdout.is_empty())
    };
    build.compiled.iter().filter(has_tests).map(|artifact| &artifact.package_id).collect()
}

/// Shortens what one test printed to its first line, which names the test, and its last lines.
fn shorten_section(text: &str) -> String {
    let mut lines = text.lines().filter(is_informative);
    let first = lines.next();
    first.into_iter().chain(lines.tail(MAX_LINES)).join("\n")
}

/// Whether a line from `cargo test` is worth showing, unlike progress, passes and bare headings.
fn is_informative(line: &&str) -> bool {
    let starts = ["running ", "test result: ok", "     Running ", "   Doc-tests "];
    let is_pass =
        line.starts_with("test ") && (line.ends_with("... ok") || line.contains("... ignored"));
    let is_label = ["", "failures:", "stderr ----", "---- stderr ----"].contains(line);
    !(is_pass || is_label || starts.iter().any(|start| line.starts_with(start)))
}

/// The names of the failed tests, from the `failures:` list that each test executable prints last.
fn failed_tests(stdout: &str) -> impl Iterator<Item = &str> {
    let lists = stdout.split("\nfailures:\n").skip(1);
    lists.flat_map(|list| list.lines().map_while(|line| line.strip_prefix("    ")))
}

/// A selector for each of the problem's targets that may have tests, except the fixtures' target.
fn selectors(problem: &Package) -> Vec<String> {
    let selectors_of = |target: &Target| {
        if target.is_lib() {
            vec!["--lib".into(), "--doc".into()]
        } else if !target.test || runs_fixtures(target) {
            vec![]
        } else if target.is_bin() {
            vec![BINARIES.into()]
        } else if target.is_example() {
            vec![format!("--example={}", target.name)]
        } else if target.is_bench() {
            vec![format!("--bench={}", target.name)]
        } else {
            vec![format!("--test={}", target.name)]
        }
    };
    problem.targets.iter().flat_map(selectors_of).unique().collect()
}
