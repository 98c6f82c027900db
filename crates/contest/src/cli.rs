//! The command line.

use crate::bundle::{Destination, Style};
use crate::status::Status;
use crate::workspace::{Problem, Profile, Workspace};
use crate::{add, bench, bundle, judge, listen, process, scaffold, stress, submit, testing, watch};
use anyhow::{Context, Result, ensure};
use clap::Parser;
use std::{env, path::PathBuf, process::ExitCode};

/// One that Competitive Companion tries by default.
const PORT: u16 = 10043;

/// Bundles, judges and stress-tests contest solutions in a Cargo workspace.
#[derive(Parser)]
#[command(
    name = "contest",
    version,
    after_help = "A problem is named by its name, by a unique start of it, by . inside its folder, or by its letter in the contest imported last.\n\nExit status: 0 all is well, 1 a solution was rejected, 2 the command could not do its job."
)]
enum Command {
    /// Print a solution's output for a file, or for stdin
    Run {
        problem: String,
        /// The input, or a case's name; an interactive problem plays it against its interactor
        file: Option<PathBuf>,
        /// Build with overflow checks, and show backtraces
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
    },
    /// Give a verdict, time and memory for each fixture
    Judge {
        /// [default: every problem]
        problem: Option<String>,
        /// A .rs, .cpp or .py file, or an executable, to judge in place of the problem's solution
        #[arg(long, value_name = "PATH", requires = "problem")]
        solution: Option<PathBuf>,
        /// Run every case with overflow checks and debug assertions
        #[arg(long)]
        debug: bool,
    },
    /// Judge each solution, library or fixture as it is saved
    Watch {
        /// Also start the problems that the browser sends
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
    /// Hunt for a failing input, shrink it and save it as a fixture
    Stress {
        problem: String,
        /// A .rs, .cpp or .py file, or an executable, to test in place of the problem's solution
        #[arg(long, value_name = "PATH")]
        solution: Option<PathBuf>,
        /// Run every input with overflow checks and debug assertions
        #[arg(long)]
        debug: bool,
        #[command(flatten)]
        plan: stress::Plan,
    },
    /// Start a problem
    New {
        problem: String,
        /// The judge that it is for [default: codeforces]
        #[arg(long)]
        judge: Option<String>,
        #[command(flatten)]
        extras: scaffold::Extras,
    },
    /// Run every test and snapshot, but those of unsolved problems
    Test {
        /// A problem, or any other package [default: all]
        problem: Option<String>,
        /// For `cargo test`
        #[arg(last = true)]
        arguments: Vec<String>,
    },
    /// Show each output that differs from its snapshot
    Diff {
        /// [default: every problem]
        problem: Option<String>,
    },
    /// Store each changed output as its snapshot, unless it is a wrong answer
    Accept {
        /// [default: every problem]
        problem: Option<String>,
    },
    /// Start the problems that the Competitive Companion browser extension sends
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
    judge::serve_if_asked();
    process::end_on_closed_pipe();
    Status::of(execute(Command::parse())).into()
}

fn execute(command: Command) -> Result<Status> {
    let workspace = Workspace::around(&env::current_dir().context("no current folder")?)?;
    let removed = workspace.submit().sweep(bundle::is_bundle);
    if let Command::Watch { .. } = command {
        submit::note_removed(&removed);
    }
    let status = dispatch(command, workspace);
    submit::note_removed(removed);
    status
}

fn dispatch(command: Command, workspace: Workspace) -> Result<Status> {
    let profile = |debug| {
        if debug { Profile::Debug } else { Profile::Release }
    };
    match command {
        Command::Run { problem, file, debug } => {
            judge::run(&workspace.problem(&problem)?, file.as_deref(), profile(debug))
        }
        Command::Bundle { problem, judge, output, minify } => {
            let site = judge.map(|name| workspace.sites.named(&name)).transpose()?;
            let style = if minify { Style::Minified } else { Style::Readable };
            let bundle = |problem: &Problem| {
                bundle::bundle(problem, site.unwrap_or(problem.site), output.as_ref(), style)
            };
            match problem {
                Some(file) if file.ends_with(".rs") => {
                    bundle(&workspace.problem_at(file.as_ref())?)
                }
                name => each(&workspace, name, bundle),
            }
        }
        Command::Judge { problem, solution, debug } => each(&workspace, problem, |problem| {
            judge::judge(problem, solution.as_deref(), profile(debug))
        }),
        Command::Add { problem, name } => add::add(&workspace.problem(&problem)?, name.as_deref()),
        Command::Watch { listen, port } => watch::watch(workspace, listen.then_some(port)),
        Command::Stress { problem, solution, debug, plan } => stress::stress(
            &workspace.problem(&problem)?,
            solution.as_deref(),
            profile(debug),
            &plan,
        ),
        Command::New { problem, judge, extras } => {
            scaffold::new(&workspace, &problem, judge.as_deref(), extras)
        }
        Command::Test { problem, arguments } => testing::test(
            &workspace,
            problem.as_deref().filter(|name| !name.is_empty()),
            &arguments,
        ),
        Command::Diff { problem } => testing::snapshots(&workspace, problem.as_deref(), false),
        Command::Accept { problem } => testing::snapshots(&workspace, problem.as_deref(), true),
        Command::Listen { port } => listen::listen(workspace.root, port),
        Command::Bench { problem } => each(&workspace, problem, bench::bench),
    }
}

/// Does the job for the chosen problem, or else for every one, whatever becomes of the others.
fn each(
    workspace: &Workspace,
    chosen: Option<String>,
    job: impl Fn(&Problem) -> Result<Status>,
) -> Result<Status> {
    if let Some(name) = chosen {
        return job(&workspace.problem(&name)?);
    }
    let names = workspace.problem_names();
    ensure!(!names.is_empty(), "this workspace has no binary package; start one with `new`");
    let status = |name| {
        Status::of(
            workspace.problem(name).and_then(|problem| job(&problem).context(name.to_string())),
        )
    };
    Ok(names.into_iter().map(status).fold(Status::Fine, Status::max))
}
