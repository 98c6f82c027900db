//! Programs in C, C++ and Python, and executables.

use super::{CurrentDigests, Fingerprint, Input, executable_cache::cached_executable};
use crate::cache::Cache;
use crate::excerpt;
use crate::files::{self, extension, shown};
use crate::process::{Program, is_executable, stack_argument, words_of};
use crate::workspace::{Problem, stdout_of};
use anyhow::{Context, Result, bail, ensure};
use contest_bundler::CompileError;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::{env, fs, process::Command};

/// These flags trap at an overflow without the sanitiser's library, which not every system has.
const OVERFLOW_CHECKS: [&str; 2] =
    ["-fsanitize=signed-integer-overflow", "-fsanitize-undefined-trap-on-error"];

/// The program for a file. If it `is_checked`, a compiled one ends at a signed overflow.
pub fn program(
    problem: &Problem,
    path: &Path,
    is_checked: bool,
    fingerprint: &mut Fingerprint,
) -> Result<Program> {
    let checks = if is_checked { &OVERFLOW_CHECKS[..] } else { &[] };
    let mut compiled = |variable, usual: &str, standard| {
        let compiler = command_in_variable(variable).unwrap_or(vec![usual.into()]);
        let words = command_line(problem, path, &compiler, &[&[standard], checks].concat());
        let make =
            |fingerprint: &mut Fingerprint| compile(problem, path, &words, variable, fingerprint);
        cached_executable(problem.workspace, &words, fingerprint, make).map(Program::new)
    };
    match &*extension(path) {
        "c" => compiled("CC", "gcc", "-std=gnu17"),
        "cpp" | "cc" | "cxx" => compiled("CXX", "g++", "-std=gnu++20"),
        "py" => {
            // A script may import those beside it.
            let beside = files::entries(&path.with_file_name("")).map(|entry| entry.path());
            let scripts =
                beside.filter(|file| extension(file) == "py" && !files::is_editor_file(file));
            fingerprint.add(scripts.map(Input::File), &mut CurrentDigests::of(problem.workspace));
            python(path)
                .with_context(|| format!("{} needs Python; install it, or set PYTHON", shown(path)))
        }
        _ => {
            fingerprint
                .add([Input::Saves(path.into())], &mut CurrentDigests::of(problem.workspace));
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
fn command_in_variable(variable: &str) -> Option<Vec<String>> {
    let value = env::var(variable).ok().filter(|value| !value.trim().is_empty())?;
    Some(words_of(&value))
}

/// Finds the interpreter's own executable. A name such as `python3` often stands for a slow script
/// that looks for it, and on Windows for a stub that only offers to install it.
fn python(script: &Path) -> Result<Program> {
    let ask = |name: &str| {
        let question = ["-X", "utf8", "-c", "import sys; print(sys.executable)"];
        anyhow::Ok(Program::new(stdout_of(Command::new(name).args(question))?.trim_end().into()))
    };
    let interpreter = match command_in_variable("PYTHON") {
        Some(words) => ask(&words[0])?.with(&words[1..]),
        None => ask("python3").or_else(|_| ask("python")).or_else(|_| ask("py"))?,
    };
    // With this flag it leaves no compiled files among the user's.
    Ok(interpreter.with(["-B"]).with([script]))
}

/// The compiler and its arguments, apart from those that say what to write.
fn command_line(
    problem: &Problem,
    source: &Path,
    compiler: &[String],
    flags: &[&str],
) -> Vec<OsString> {
    // When two flags conflict the later one counts, so the user's go after ours.
    let programs = 1 + compiler[1..].iter().take_while(|word| !word.starts_with('-')).count();
    let (programs, users) = compiler.split_at(programs);
    let ours = ["-O2"].iter().chain(flags).map(|flag| flag.to_string()).collect();
    let words = [programs.to_vec(), ours, users.to_vec()].concat().into_iter();
    let words = words.chain(stack_argument(problem.stack(), false)).map(OsString::from);
    let paths =
        [Path::new("-I"), problem.folder(), Path::new("-I"), &problem.workspace.root, source];
    words.chain(paths.map(OsString::from)).collect()
}

/// Puts the executable in the cache. Its inputs are noted before the compiler reads them.
fn compile(
    problem: &Problem,
    source: &Path,
    words: &[OsString],
    variable: &str,
    fingerprint: &mut Fingerprint,
) -> Result<PathBuf> {
    let cache = Cache::open(&problem.workspace.target)?;
    let run = |more: &[&OsStr]| {
        let ran =
            Command::new(&words[0]).args(&words[1..]).args(more).output().with_context(|| {
                let compiler = words[0].display();
                format!(
                    "{} needs the compiler {compiler}; install it, or set {variable}",
                    shown(source)
                )
            })?;
        if !ran.status.success() {
            cache.ensure_room()?;
            let errors = excerpt::head(&ran.stderr);
            bail!(CompileError(format!("{} does not compile\n{errors}", shown(source))));
        }
        Ok(String::from_utf8_lossy(&ran.stdout).into_owned())
    };
    let current = &mut CurrentDigests::of(problem.workspace);
    fingerprint.add([Input::Program((&words[0]).into()), Input::File(source.into())], current);
    let headers = files::prerequisites(&run(&["-MM", "-MT", "built"].map(OsStr::new))?);
    fingerprint.add(headers.iter().flat_map(std::path::absolute).map(Input::File), current);

    let scratch = cache.scratch()?;
    let built = scratch.path().join("built.exe");
    run(&["-o".as_ref(), built.as_ref(), "-lm".as_ref()])?;
    let named = built.with_file_name(files::digest(&built) + env::consts::EXE_SUFFIX);
    fs::rename(built, &named)?;
    Ok(cache.store(&named)?)
}
