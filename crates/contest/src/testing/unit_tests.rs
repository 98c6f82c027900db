//! The tests that are not of fixtures: a library's, and any that a problem has of its own.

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

const BINARIES: &str = "--bins";

/// So many failing tests are shown, and of each the last lines.
const MAX_SECTIONS: usize = 20;
const MAX_LINES: usize = 100;

/// Runs of `cargo test` with the user's arguments.
pub struct CargoTests<'a> {
    pub workspace: &'a Workspace,
    pub filter: &'a [String],
    /// Whether what passing tests print is shown.
    pub shows_output: bool,
}

impl CargoTests<'_> {
    pub fn of_library(&self, package: &Package) -> PackageReport {
        let mut report = PackageReport::new(package);
        self.take(&mut report, self.run(&[package], &[]));
        report
    }

    /// The report of each problem that has tests of its own, by its name. Problems with the same
    /// kind of tests are run together and share their count. They are run one by one if that fails.
    pub fn of_problems(&self, problems: &[&Package]) -> HashMap<String, PackageReport> {
        let mut reports = HashMap::new();
        let kinds =
            problems.iter().flat_map(|&it| selectors(it).into_iter().map(move |kind| (kind, it)));
        for (flag, problems) in kinds.into_group_map().into_iter().sorted_by(|a, b| a.0.cmp(&b.0)) {
            for together in problems.chunks(MAX_PACKAGES) {
                let together = &match &*flag {
                    BINARIES => self.with_unit_tests(together, &mut reports),
                    _ => together.to_vec(),
                };
                let may_share = together.len() > 1 && !self.shows_output;
                let shared = may_share.then(|| self.run(together, &[&flag]).ok()).flatten();
                let shared = shared.filter(|ran| ran.status.success());
                for &problem in together {
                    let ran = shared.clone().map_or_else(|| self.run(&[problem], &[&flag]), Ok);
                    let report = reports.entry(problem.name.to_string());
                    self.take(report.or_insert_with(|| PackageReport::new(problem)), ran);
                }
            }
        }
        reports
    }

    /// Those of these problems whose binaries have unit tests. Few have any, and only the compiler
    /// knows which, so their tests are built and asked for a list. Compile errors go to `reports`.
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
            let before = problems.len();
            problems.retain(|problem| {
                let needed =
                    self.workspace.resolution().map(|all| all.with_dependencies(&problem.id));
                let Some(errors) =
                    compile_errors(&build, |id| needed.as_ref().is_ok_and(|it| it.contains(id)))
                else {
                    return true;
                };
                let report = reports.entry(problem.name.to_string());
                report.or_insert_with(|| PackageReport::new(problem)).add("", Err(errors));
                false
            });
            if problems.len() == before {
                break;
            }
        }
        problems
    }

    fn cargo(&self, packages: &[&Package]) -> Result<Cargo<'_>> {
        let mut cargo = Cargo::new(self.workspace, "test", Profile::Local, packages[0])?;
        cargo.command.args(packages.iter().map(|it| format!("--package={}", it.name)));
        Ok(cargo)
    }

    fn build(&self, packages: &[&Package], selectors: &[&str]) -> Result<Artifacts> {
        // Doctests cannot be built ahead, but their library can.
        let ahead = selectors.iter().map(|&flag| if flag == "--doc" { "--lib" } else { flag });
        self.cargo(packages)?.build(&ahead.chain(["--no-run"]).collect_vec(), packages.len())
    }

    /// It is an error if the tests do not compile.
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
    fn take(&self, report: &mut PackageReport, ran: Result<Output>) {
        let ran = match ran {
            Ok(ran) => ran,
            Err(error) => return report.add("", Err(error)),
        };
        let [stdout, stderr] = [&ran.stdout, &ran.stderr].map(|it| String::from_utf8_lossy(it));
        // Before this line, Cargo repeats the compiler's warnings.
        let stderr = stderr.split_once("    Finished ").and_then(|it| it.1.split_once('\n'));
        let said = format!("{stdout}\n---- stderr ----\n{}", stderr.unwrap_or_default().1);
        if !ran.status.success() {
            let sections = said.split("\n---- ").map(section).filter(|text| !text.is_empty());
            let failure = anyhow!("`cargo test` fails\n{}", sections.take(MAX_SECTIONS).join("\n"));
            return report.add(&short_list(failed_tests(&stdout)), Err(failure));
        }
        if self.shows_output {
            said.lines().filter(is_informative).for_each(|line| say!("{line}"));
        }
        let count = |line: &str| {
            line.strip_prefix("test result: ok. ")?.split(' ').next()?.parse::<usize>().ok()
        };
        report.count += stdout.lines().filter_map(count).sum::<usize>();
    }
}

/// The compiler's errors in the packages that count, if it has any.
fn compile_errors(build: &Artifacts, counts: impl Fn(&PackageId) -> bool) -> Option<anyhow::Error> {
    let errors = build.errors.iter().filter(|(package, ..)| counts(package)).collect_vec();
    let (_, name, _) = errors.first()?;
    let texts = errors.iter().map(|(.., text)| text).unique().join("");
    Some(anyhow!("{name} does not compile\n{}", texts.trim_end()))
}

/// The packages of the test programs that do not list an empty set of tests.
fn packages_with_tests(build: &Artifacts) -> Vec<&PackageId> {
    let has_tests = |made: &&Artifact| {
        let Some(program) = made.executable.as_ref().filter(|_| made.profile.test) else {
            return false;
        };
        let list = Command::new(program).args(["--list", "--format=terse"]).output();
        !list.is_ok_and(|list| list.status.success() && list.stdout.is_empty())
    };
    build.compiled.iter().filter(has_tests).map(|made| &made.package_id).collect()
}

/// The first and the last lines of what one test printed. The first has its name.
fn section(text: &str) -> String {
    let mut lines = text.lines().filter(is_informative);
    let first = lines.next();
    first.into_iter().chain(lines.tail(MAX_LINES)).join("\n")
}

/// Whether a line says more than that the tests go on.
fn is_informative(line: &&str) -> bool {
    let starts = ["running ", "test result: ok", "     Running ", "   Doc-tests "];
    let is_pass =
        line.starts_with("test ") && (line.ends_with("... ok") || line.contains("... ignored"));
    let is_label = ["", "failures:", "stderr ----", "---- stderr ----"].contains(line);
    !(is_pass || is_label || starts.iter().any(|start| line.starts_with(start)))
}

/// The names in the list with which each program of tests ends.
fn failed_tests(stdout: &str) -> impl Iterator<Item = &str> {
    let lists = stdout.split("\nfailures:\n").skip(1);
    lists.flat_map(|list| list.lines().map_while(|line| line.strip_prefix("    ")))
}

/// A flag of `cargo test` for each kind of test that a problem has, besides its fixtures.
fn selectors(problem: &Package) -> Vec<String> {
    let of = |target: &Target| match () {
        () if target.is_lib() => vec!["--lib".into(), "--doc".into()],
        () if !target.test || runs_fixtures(target) => vec![],
        () if target.is_bin() => vec![BINARIES.into()],
        () if target.is_example() => vec![format!("--example={}", target.name)],
        () if target.is_bench() => vec![format!("--bench={}", target.name)],
        () => vec![format!("--test={}", target.name)],
    };
    problem.targets.iter().flat_map(of).unique().collect()
}
