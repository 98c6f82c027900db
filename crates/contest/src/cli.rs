//! The command line: parses the arguments, and calls the command.

use crate::build::{BuildKind, Style};
use crate::cache::Cache;
use crate::commands::bundle::{self, Destination};
use crate::commands::{add, judge, run, submit};
use crate::examine::Options;
use crate::status::Status;
use crate::workspace::{Problem, Workspace};
use crate::{bench, delivery, listen, process, scaffold, stress, submit_folder, testing, watch};
use anyhow::{Context, Result, ensure};
use clap::Parser;
use itertools::Itertools;
use std::{env, path::PathBuf, process::ExitCode};

/// A port that Competitive Companion tries by default.
const PORT: u16 = 10043;

/// Bundles, judges and stress-tests contest solutions in a Cargo workspace.
#[derive(Parser)]
#[command(
    name = "contest",
    version,
    after_help = "To choose a problem, give its name, a prefix of its name, its letter in the last imported contest, or . inside its folder. test, diff, accept and judge take every problem that has the prefix.\n\nExit status: 0 all is well, 1 a solution was rejected, 2 the command could not do its job, 101 a test failed or an output has changed."
)]
enum Cli {
    /// Print a solution's output for a file, or for stdin
    Run {
        problem: String,
        /// The input, or a case's name; an interactive problem plays it against its interactor
        file: Option<PathBuf>,
        /// Use the local build, which has debug assertions, and show backtraces
        #[arg(long)]
        debug: bool,
    },
    /// Make the one file to submit
    Bundle {
        /// A problem, or the .rs file of any binary or example [default: every problem]
        problem: Option<String>,
        /// The judge to bundle for [default: the problem's]
        #[arg(long)]
        judge: Option<String>,
        /// Where to write it, or - for stdout [default: submit/PROBLEM.rs in the target folder]
        #[arg(short, long, value_name = "FILE", requires = "problem")]
        output: Option<Destination>,
        /// Minify the libraries even if they would fit in readable form
        #[arg(long)]
        minify: bool,
        /// Write it even if it may behave differently from Cargo's build
        #[arg(long)]
        anyway: bool,
    },
    /// Give a verdict, time and memory for each fixture
    Judge {
        /// [default: every problem]
        problem: Option<String>,
        /// A .rs, .c, .cpp or .py file, or an executable, to judge in place of the problem's solution
        #[arg(long, value_name = "PATH", requires = "problem")]
        solution: Option<PathBuf>,
        /// Use the local build, which has debug assertions, and write no file
        #[arg(long)]
        debug: bool,
        /// Write the file to submit even if it is rejected
        #[arg(long)]
        anyway: bool,
    },
    /// Judge a problem, then copy its file or run your submit command
    Submit {
        problem: String,
        /// Submit it without a question, even if it is rejected or risks a penalty
        #[arg(long)]
        anyway: bool,
    },
    /// Run a round: judge each solution when you save it, and submit it with a key
    Watch {
        /// Also import the problems that the browser sends
        #[arg(long)]
        listen: bool,
        /// The port on localhost; 0 picks a free one
        #[arg(long, value_name = "N", default_value_t = PORT, requires = "listen")]
        port: u16,
    },
    /// Make a case from stdin: the input, and after a line --- the answer
    Add {
        problem: String,
        /// [default: case-1, or the next that is free]
        name: Option<String>,
    },
    /// Search for a failing input, shrink it and save it as a fixture
    Stress {
        problem: String,
        /// A .rs, .c, .cpp or .py file, or an executable, to test in place of the problem's solution
        #[arg(long, value_name = "PATH")]
        solution: Option<PathBuf>,
        /// Use the local build, which has debug assertions
        #[arg(long)]
        debug: bool,
        #[command(flatten)]
        options: stress::StressOptions,
    },
    /// Create a problem
    New {
        problem: String,
        /// The judge that it is for [default: codeforces]
        #[arg(long)]
        judge: Option<String>,
        #[command(flatten)]
        extras: scaffold::Extras,
    },
    /// Test the solved problems and the libraries
    Test {
        /// A problem, or any other package [default: all]
        #[arg(allow_hyphen_values = true)]
        problem: Option<String>,
        /// Part of a test's name, and what else `cargo test` takes after `--`
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        filter: Vec<String>,
    },
    /// Show each output that differs from its snapshot
    Diff {
        /// [default: every problem]
        problem: Option<String>,
    },
    /// Update the snapshots, except for rejected outputs
    Accept {
        /// An unsolved problem is marked as solved if it passes [default: every problem]
        problem: Option<String>,
        /// [default: every case]
        case: Option<String>,
    },
    /// Import the problems that the Competitive Companion browser extension sends
    Listen {
        /// The port on localhost; 0 picks a free one
        #[arg(long, value_name = "N", default_value_t = PORT)]
        port: u16,
    },
    /// Time solutions on their worst cases, and time bundling (needs hyperfine)
    Bench {
        /// [default: every problem]
        problem: Option<String>,
    },
}

/// The `contest` binary.
pub fn main() -> ExitCode {
    crate::judge::serve_if_asked();
    // These hidden flags are how the harness and the tool's own processes call it.
    match &env::args_os().skip(1).collect_vec()[..] {
        [flag, package, arguments @ ..] if flag == "--fixtures" => {
            let package = package.to_string_lossy();
            return in_workspace(|workspace| {
                testing::run_as_libtest(workspace, &package, arguments)
            });
        }
        [flag, problem] if flag == scaffold::PREPARE => {
            return in_workspace(|workspace| {
                scaffold::prepare(workspace, &problem.to_string_lossy())
            });
        }
        [flag, folder] if flag == testing::SNAPSHOT => {
            let served = testing::serve_snapshot(folder.as_ref());
            return Status::of(served.map(|()| Status::Fine)).into();
        }
        [flag] if flag == delivery::HOLD_CLIPBOARD => {
            return Status::of(delivery::hold_clipboard().map(|()| Status::Fine)).into();
        }
        [flag] if flag == watch::WORKER => return Status::of(watch::serve()).into(),
        _ => {}
    }
    let command = Cli::parse();
    // A closed pipe must not end `watch`, which writes to workers that may have exited.
    if !matches!(command, Cli::Watch { .. }) {
        process::end_on_closed_pipe();
    }
    in_workspace(|workspace| execute(command, workspace))
}

/// Loads the workspace around the current folder, runs `job` in it, and then trims the cache.
fn in_workspace(job: impl FnOnce(&'static Workspace) -> Result<Status>) -> ExitCode {
    let run = || {
        let folder = env::current_dir().context("no current folder")?;
        let workspace = &*Box::leak(Box::new(Workspace::around(&folder)?));
        let status = job(workspace);
        Cache::evict(&workspace.target, workspace.members.len());
        status
    };
    Status::of(run()).into()
}

/// The problems whose stale files in `target/submit` are removed before a command runs.
enum Cleanup<'a> {
    /// The command has no problem, or it manages those files itself.
    Nothing,
    All,
    Named(&'a str),
}

impl Cli {
    fn cleanup(&self) -> Cleanup<'_> {
        match self {
            Cli::Run { problem, .. }
            | Cli::Add { problem, .. }
            | Cli::Stress { problem, .. }
            | Cli::New { problem, .. } => Cleanup::Named(problem),
            Cli::Test { problem, .. }
            | Cli::Diff { problem }
            | Cli::Accept { problem, .. }
            | Cli::Bench { problem }
            | Cli::Judge { problem, solution: Some(_), .. }
            | Cli::Judge { problem, debug: true, .. }
            | Cli::Bundle { problem, output: Some(_), .. } => {
                problem.as_deref().map_or(Cleanup::All, Cleanup::Named)
            }
            _ => Cleanup::Nothing,
        }
    }
}

fn execute(command: Cli, workspace: &Workspace) -> Result<Status> {
    match command.cleanup() {
        Cleanup::Nothing => {}
        Cleanup::All => submit_folder::remove_stale(workspace, &|_| true)?,
        Cleanup::Named(name) => {
            // If the name matches no problem, the command itself reports that.
            let chosen = workspace.packages_quietly(name).unwrap_or_default();
            let is_chosen = |package: &str| chosen.iter().any(|member| *member.name == package);
            submit_folder::remove_stale(workspace, &is_chosen)?;
        }
    }
    let build_kind = |debug| if debug { BuildKind::Local } else { BuildKind::Judge };
    match command {
        Cli::Run { problem, file, debug } => {
            run::run(&workspace.problem(&problem)?, file.as_deref(), build_kind(debug))
        }
        Cli::Bundle { problem, judge, output, minify, anyway } => {
            let site = judge.map(|name| workspace.sites.named(&name)).transpose()?;
            let style = if minify { Style::Minified } else { Style::Readable };
            let bundle =
                |problem: &Problem| bundle::bundle(problem, site, output.as_ref(), style, anyway);
            match problem {
                Some(file) if file.ends_with(".rs") => {
                    bundle(&workspace.problem_at(file.as_ref())?)
                }
                name => for_each_problem(workspace, &one_or_all(workspace, name)?, bundle),
            }
        }
        Cli::Judge { problem, solution, debug, anyway } => {
            let names = match problem {
                Some(name) if solution.is_none() => {
                    workspace.packages(&name)?.iter().map(|package| package.name.as_str()).collect()
                }
                name => one_or_all(workspace, name)?,
            };
            let options =
                Options { other_solution: solution.as_deref(), build_kind: build_kind(debug) };
            judge::build_validators(workspace, &names);
            for_each_problem(workspace, &names, |problem| {
                judge::status(&judge::judge(problem, options, anyway)?, anyway)
            })
        }
        Cli::Submit { problem, anyway } => submit::submit(&workspace.problem(&problem)?, anyway),
        Cli::Add { problem, name } => {
            add::add(&workspace.problem(&problem)?, name.as_deref(), add::text_from_stdin)
        }
        Cli::Watch { listen, port } => {
            watch::watch(&workspace.root, &workspace.target, listen.then_some(port))
        }
        Cli::Stress { problem, solution, debug, options } => stress::stress(
            &workspace.problem(&problem)?,
            solution.as_deref(),
            build_kind(debug),
            &options,
            &|_| (),
        ),
        Cli::New { problem, judge, extras } => {
            scaffold::new(workspace, &problem, judge.as_deref(), extras)
        }
        Cli::Test { mut problem, mut filter } => {
            // In `test --nocapture`, clap takes the flag for the problem's name.
            filter.splice(..0, problem.take_if(|word| word.starts_with('-')));
            filter.retain(|word| word != "--");
            testing::test(workspace, problem.as_deref().filter(|name| !name.is_empty()), &filter)
        }
        Cli::Diff { problem } => testing::diff(workspace, problem.as_deref()),
        Cli::Accept { problem, case } => {
            testing::accept(workspace, problem.as_deref(), case.as_deref())
        }
        Cli::Listen { port } => listen::listen(workspace.root.clone(), port),
        Cli::Bench { problem } => {
            for_each_problem(workspace, &one_or_all(workspace, problem)?, bench::bench)
        }
    }
}

/// The full name of the problem that `name` selects, or all problems if there is no `name`.
fn one_or_all(workspace: &Workspace, name: Option<String>) -> Result<Vec<&str>> {
    match name {
        Some(name) => Ok(vec![&workspace.package(&name)?.name]),
        None => Ok(workspace.problem_names()),
    }
}

/// Runs `job` on each of these problems, even if an earlier one fails, and returns the worst
/// status.
fn for_each_problem(
    workspace: &Workspace,
    names: &[&str],
    job: impl Fn(&Problem) -> Result<Status>,
) -> Result<Status> {
    ensure!(!names.is_empty(), "this workspace has no binary package; start one with `new`");
    if let [only] = names {
        return job(&workspace.problem(only)?);
    }
    let status = |&name: &&str| {
        Status::of(
            workspace.problem(name).and_then(|problem| job(&problem).context(name.to_string())),
        )
    };
    Ok(names.iter().map(status).fold(Status::Fine, Status::max))
}
