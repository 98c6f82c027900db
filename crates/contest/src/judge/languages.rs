//! Programs in C, C++ and Python, and executables.

use crate::cache::Cache;
use crate::files::{self, extension, shown};
use crate::process::{Program, is_executable, stack_argument};
use crate::workspace::{Problem, stdout_of};
use anyhow::{Context, Result, bail, ensure};
use contest_bundler::CompileError;
use std::path::{Path, PathBuf};
use std::{env, fs, process::Command};

/// These need no library, which not every system has.
const OVERFLOW_CHECKS: [&str; 2] =
    ["-fsanitize=signed-integer-overflow", "-fsanitize-undefined-trap-on-error"];

/// If it `is_checked`, a compiled program ends at a signed overflow.
pub fn of_file(problem: &Problem, path: &Path, is_checked: bool) -> Result<Program> {
    let checks = if is_checked { &OVERFLOW_CHECKS[..] } else { &[] };
    let compiled = |variable, usual, standard| {
        compile(problem, path, (variable, usual), &[&[standard], checks].concat()).map(Program::new)
    };
    match &*extension(path) {
        "c" => compiled("CC", "gcc", "-std=gnu17"),
        "cpp" | "cc" | "cxx" => compiled("CXX", "g++", "-std=gnu++20"),
        "py" => python(path)
            .with_context(|| format!("{} needs Python; install it, or set PYTHON", shown(path))),
        _ => {
            ensure!(
                is_executable(path),
                "{} is not a .rs, .c, .cpp or .py file, and is not executable",
                shown(path)
            );
            Ok(Program::new(path.into()))
        }
    }
}

/// The program and the arguments in a variable such as `CXX`.
fn chosen(variable: &str) -> Option<Vec<String>> {
    let value = env::var(variable).ok().filter(|value| !value.trim().is_empty())?;
    let words =
        shlex::split(&value).filter(|words| words.len() > 1 && !Path::new(&value).is_file());
    Some(words.unwrap_or(vec![value.trim().into()]))
}

/// Runs the interpreter itself. What a name such as `python3` stands for is often a script that
/// looks for it, which is slow, and on Windows may be a stub that only offers to install it.
fn python(script: &Path) -> Result<Program> {
    let ask = |name: &str| {
        let question = ["-X", "utf8", "-c", "import sys; print(sys.executable)"];
        anyhow::Ok(Program::new(stdout_of(Command::new(name).args(question))?.trim_end().into()))
    };
    let interpreter = match chosen("PYTHON") {
        Some(words) => ask(&words[0])?.with(&words[1..]),
        None => ask("python3").or_else(|_| ask("python")).or_else(|_| ask("py"))?,
    };
    Ok(interpreter.with([script]))
}

/// The executable is kept for as long as the source and its own headers stay the same.
fn compile(
    problem: &Problem,
    source: &Path,
    (variable, usual): (&str, &str),
    flags: &[&str],
) -> Result<PathBuf> {
    let (cache, compiler) =
        (Cache::open(&problem.workspace.target)?, chosen(variable).unwrap_or(vec![usual.into()]));
    let stack = stack_argument(problem.stack(), false);
    let list = format!("{}.d", Cache::key((source, problem.folder(), &compiler)));
    let name = |list: &Path| {
        let headers = files::prerequisites(&files::read_text(list).ok()?);
        let texts: Vec<_> = headers.iter().map(|file| fs::read(file).ok()).collect();
        Some(
            Cache::key((&compiler, flags, &stack, fs::read(source).ok(), texts))
                + env::consts::EXE_SUFFIX,
        )
    };
    if let Some(executable) = cache.find(&list).and_then(|list| cache.find(&name(&list)?)) {
        return Ok(executable);
    }

    let scratch = cache.scratch()?;
    let (list, built) = (scratch.path().join(list), scratch.path().join("built.exe"));
    // Of two flags the later counts, so the user's go after ours.
    let (start, own) =
        compiler.split_at(1 + compiler[1..].iter().take_while(|it| !it.starts_with('-')).count());
    let mut command = Command::new(&start[0]);
    command.args(&start[1..]).arg("-O2").args(flags).args(own).args(&stack);
    command.args(["-MMD", "-MT", "built", "-MF"]).arg(&list);
    command.arg("-I").arg(problem.folder()).arg("-I").arg(&problem.workspace.root);
    let ran = command.arg("-o").arg(&built).arg(source).arg("-lm").output();
    let ran = ran.with_context(|| {
        format!("{} needs the compiler {}; install it, or set {variable}", shown(source), start[0])
    })?;
    if !ran.status.success() {
        cache.ensure_room()?;
        let errors = super::excerpt::head(&ran.stderr);
        bail!(CompileError(format!("{} does not compile\n{errors}", shown(source))));
    }
    let executable = scratch.path().join(name(&list).context("the compiler listed no headers")?);
    fs::rename(built, &executable)?;
    cache.keep(&list)?;
    Ok(cache.keep(&executable)?)
}
