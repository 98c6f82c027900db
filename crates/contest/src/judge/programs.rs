//! From a name or a path to something that can be run.

use crate::bundle::{Bundle, Checks, Purpose};
use crate::cache::Cache;
use crate::files::{self, extension, shown};
use crate::inputs::Inputs;
use crate::process::{Program, stack_argument};
use crate::workspace::{Problem, Profile, stdout_of};
use anyhow::{Context, Result, anyhow, bail, ensure};
use contest_bundler::CompileError;
use std::path::{self, Path, PathBuf};
use std::{env, fs, process::Command, sync::OnceLock};

/// What is judged.
pub struct Submission {
    pub program: Program,
    /// If it is written in Rust.
    pub bundle: Option<Bundle>,
    /// For each kind of [`Checks`].
    checked: [OnceLock<Option<Program>>; 3],
}

impl Submission {
    /// The problem's own solution or another file, built as its judge would build it.
    pub fn new(
        problem: &Problem,
        instead: Option<&Path>,
        profile: Profile,
        inputs: &Inputs,
    ) -> Result<Submission> {
        let path = path::absolute(instead.unwrap_or(problem.source()))?;
        ensure!(path.is_file(), "there is no file {}", shown(&path));
        if extension(&path) != "rs" {
            let program = of_file(problem, &path)?;
            return Ok(Submission { program, bundle: None, checked: Default::default() });
        }
        let bundle = Bundle::build(problem, &path, problem.site, Purpose::Running, inputs)?;
        let program = Program::new(match profile {
            Profile::Release => bundle.executable.clone(),
            Profile::Debug => bundle.checked_executable(Checks::All)?,
        });
        Ok(Submission { program, bundle: Some(bundle), checked: Default::default() })
    }

    /// The same with more checks, if it is in Rust. Code that only such builds have may not compile,
    /// and that changes no verdict.
    pub fn checked(&self, checks: Checks) -> Option<&Program> {
        let build = || self.bundle.as_ref()?.checked_executable(checks).ok().map(Program::new);
        self.checked[checks as usize].get_or_init(build).as_ref()
    }

    /// Why the judge would refuse it for its size, if it would.
    pub fn too_large(&self) -> Option<&str> {
        self.bundle.as_ref()?.too_large.as_deref()
    }

    /// The text, with each place in the bundle replaced by the one in the user's files.
    pub fn translate(&self, text: &str) -> String {
        self.bundle.as_ref().map_or_else(|| text.into(), |bundle| bundle.source.translate(text))
    }
}

/// A checker, an interactor, a generator or the like: an example's name, or a path from the crate.
pub fn helper(problem: &Problem, name: &str, profile: Profile) -> Result<Program> {
    // If it does not compile, that is no verdict on the solution.
    of_file(problem, &problem.build_helper(name, profile)?).map_err(|error| anyhow!("{error:#}"))
}

/// A file that is neither C++ nor Python is taken to be an executable.
fn of_file(problem: &Problem, path: &Path) -> Result<Program> {
    Ok(match &*extension(path) {
        "cpp" | "cc" | "cxx" => Program::new(compile_cpp(problem, path)?),
        "py" => python()
            .with_context(|| format!("{} needs Python; install it, or set PYTHON", shown(path)))?
            .with([path]),
        _ => Program::new(path.into()),
    })
}

/// The interpreter itself. What a name such as `python3` stands for is often a script that looks for
/// it, which is slow, and on Windows may be a stub that only offers to install it.
fn python() -> Result<Program> {
    let ask = |name: &str| {
        let script = ["-X", "utf8", "-c", "import sys; print(sys.executable)"];
        let real = stdout_of(Command::new(name).args(script))?;
        Ok(Program::new(real.trim_end().into()))
    };
    match env::var("PYTHON") {
        Ok(chosen) => ask(&chosen),
        Err(_) => ask("python3").or_else(|_| ask("python")).or_else(|_| ask("py")),
    }
}

/// The executable is kept for as long as the source and its own headers stay the same.
fn compile_cpp(problem: &Problem, source: &Path) -> Result<PathBuf> {
    let (cache, compiler) =
        (Cache::open(&problem.workspace.target)?, env::var("CXX").unwrap_or("g++".into()));
    let stack = stack_argument(problem.stack(), false);
    let list = format!("{}.d", Cache::key((source, problem.folder(), &compiler)));
    let name = |list: &Path| {
        let texts: Vec<_> = files::prerequisites(&files::read_text(list).ok()?)
            .iter()
            .map(|file| fs::read(file).ok())
            .collect();
        Some(format!(
            "{}{}",
            Cache::key((&compiler, &stack, fs::read(source).ok(), texts)),
            env::consts::EXE_SUFFIX
        ))
    };
    if let Some(executable) = cache.find(&list).and_then(|list| cache.find(&name(&list)?)) {
        return Ok(executable);
    }

    let scratch = cache.scratch()?;
    let (list, built) = (scratch.path().join(list), scratch.path().join("built.exe"));
    let mut command = Command::new(&compiler);
    command.args(["-O2", "-std=gnu++20", "-MMD", "-MT", "built", "-MF"]).arg(&list).args(&stack);
    command.arg("-I").arg(problem.folder()).arg("-I").arg(&problem.workspace.root);
    let ran = command.arg("-o").arg(&built).arg(source).output();
    let ran = ran.with_context(|| {
        format!("{} needs the C++ compiler {compiler}; install it, or set CXX", shown(source))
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
