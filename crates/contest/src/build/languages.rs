//! Makes a runnable program from a file that is not Rust: C, C++, Python, or an executable.

use super::{CurrentDigests, Fingerprint, Input, executable_cache::cached_executable};
use crate::cache::Cache;
use crate::excerpt;
use crate::files::{self, extension, shown};
use crate::process::{Program, is_executable, split_command, stack_argument};
use crate::workspace::{Problem, stdout_of};
use anyhow::{Context, Result, bail, ensure};
use contest_bundler::CompileError;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::{env, fs, process::Command};

/// These flags trap at an overflow without the sanitiser's library, which not every system has.
const OVERFLOW_CHECKS: [&str; 2] =
    ["-fsanitize=signed-integer-overflow", "-fsanitize-undefined-trap-on-error"];

/// The program for a file, whose language is told by its extension. With `trap_overflow`, a C or
/// C++ program crashes at a signed overflow.
pub fn program(
    problem: &Problem,
    path: &Path,
    trap_overflow: bool,
    fingerprint: &mut Fingerprint,
) -> Result<Program> {
    let checks = if trap_overflow { &OVERFLOW_CHECKS[..] } else { &[] };
    let mut compiled = |variable, default_compiler: &str, standard| {
        let compiler = command_in_variable(variable).unwrap_or(vec![default_compiler.into()]);
        let words = command_line(problem, path, &compiler, &[&[standard], checks].concat());
        let make =
            |fingerprint: &mut Fingerprint| compile(problem, path, &words, variable, fingerprint);
        cached_executable(problem.workspace, &words, fingerprint, make).map(Program::new)
    };
    match &*extension(path) {
        "c" => compiled("CC", "gcc", "-std=gnu17"),
        "cpp" | "cc" | "cxx" => compiled("CXX", "g++", "-std=gnu++20"),
        "py" => {
            // A script may import the other scripts in its folder, so all of them are inputs.
            let beside = files::entries(&path.with_file_name("")).map(|entry| entry.path());
            let scripts =
                beside.filter(|file| extension(file) == "py" && !files::is_editor_file(file));
            fingerprint.add(scripts.map(Input::File), &mut CurrentDigests::of(problem.workspace));
            python(path)
                .with_context(|| format!("{} needs Python; install it, or set PYTHON", shown(path)))
        }
        _ => {
            fingerprint
                .add([Input::Mtimes(path.into())], &mut CurrentDigests::of(problem.workspace));
            ensure!(
                is_executable(path),
                "{} is not a .rs, .c, .cpp or .py file, and is not executable",
                shown(path)
            );
            Ok(Program::new(path.into()))
        }
    }
}

/// The program and arguments in an environment variable such as `CXX`, unless it is unset or blank.
fn command_in_variable(variable: &str) -> Option<Vec<String>> {
    let value = env::var(variable).ok().filter(|value| !value.trim().is_empty())?;
    Some(split_command(&value))
}

/// The command that runs a Python script. It asks the interpreter for the path of its real
/// executable, because a name such as `python3` is often a slow wrapper script, and on Windows may
/// be a stub that only offers to install Python.
fn python(script: &Path) -> Result<Program> {
    let ask = |name: &str| {
        let question = ["-X", "utf8", "-c", "import sys; print(sys.executable)"];
        anyhow::Ok(Program::new(stdout_of(Command::new(name).args(question))?.trim_end().into()))
    };
    let interpreter = match command_in_variable("PYTHON") {
        Some(words) => ask(&words[0])?.with(&words[1..]),
        None => ask("python3").or_else(|_| ask("python")).or_else(|_| ask("py"))?,
    };
    // `-B` stops Python from writing bytecode files among the user's files.
    Ok(interpreter.with(["-B"]).with([script]))
}

/// The compiler and its arguments, apart from those that choose the output.
fn command_line(
    problem: &Problem,
    source: &Path,
    compiler: &[String],
    flags: &[&str],
) -> Vec<OsString> {
    // The command may start with several words that are not flags, as in `ccache g++`.
    let first_flag = 1 + compiler[1..].iter().take_while(|word| !word.starts_with('-')).count();
    let (programs, user_flags) = compiler.split_at(first_flag);
    let our_flags = ["-O2"].iter().chain(flags).map(|flag| flag.to_string()).collect();
    // When two flags conflict the later one counts, so the user's go after ours.
    let words = [programs.to_vec(), our_flags, user_flags.to_vec()].concat().into_iter();
    let words = words.chain(stack_argument(problem.stack(), false)).map(OsString::from);
    let paths =
        [Path::new("-I"), problem.folder(), Path::new("-I"), &problem.workspace.root, source];
    words.chain(paths.map(OsString::from)).collect()
}

/// Compiles `source` with the command line `words`, and puts the executable in the cache. The
/// source and its headers are fingerprinted before they are compiled. `variable` is the environment
/// variable that chooses the compiler, for the error message.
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
    // `-MM` prints a Make rule that lists the headers, apart from the system's.
    let headers = files::prerequisites(&run(&["-MM", "-MT", "built"].map(OsStr::new))?);
    fingerprint.add(headers.iter().flat_map(std::path::absolute).map(Input::File), current);

    let scratch = cache.scratch()?;
    let built = scratch.path().join("built.exe");
    run(&["-o".as_ref(), built.as_ref(), "-lm".as_ref()])?;
    let named = built.with_file_name(files::digest(&built) + env::consts::EXE_SUFFIX);
    fs::rename(built, &named)?;
    Ok(cache.store(&named)?)
}
