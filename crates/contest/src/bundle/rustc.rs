//! Compiling a bundle as a judge does: bare `rustc -O`, in an empty folder.

use super::crates::Crate;
use crate::status::CompileError;
use crate::workspace::{Problem, stdout_of};
use anyhow::{Context, Result, bail};
use cargo_metadata::Edition;
use itertools::Itertools;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use std::{env, fs, process::Command};

/// Old compiles are deleted once a problem has this many, unless they were just in use.
const KEPT_COMPILES: usize = 8;
const IN_USE: Duration = Duration::from_secs(600);

pub struct Rustc {
    pub edition: Edition,
    version: String,
    pub flags: Vec<String>,
    cache: PathBuf,
}

impl Rustc {
    pub fn new(problem: &Problem, edition: Edition) -> Result<Rustc> {
        let cache = problem
            .workspace
            .target
            .join("contest")
            .join(problem.name());
        fs::create_dir_all(&cache).with_context(|| format!("cannot create {}", cache.display()))?;
        Ok(Rustc {
            edition,
            version: stdout_of(command(&cache).arg("-vV"))?,
            flags: vec!["-O".into(), format!("--edition={}", edition.as_str())],
            cache,
        })
    }

    pub fn host(&self) -> &str {
        let mut lines = self.version.lines();
        lines
            .find_map(|line| line.strip_prefix("host: "))
            .unwrap_or_default()
    }

    /// Makes available the crates that the judge has installed.
    pub fn link(&mut self, problem: &Problem, crates: &[Crate]) -> Result<()> {
        if !crates.iter().any(|krate| krate.provided) {
            return Ok(());
        }
        let artifacts = problem.build_dependencies()?;
        for krate in crates.iter().filter(|krate| krate.provided) {
            let own = artifacts
                .iter()
                .filter(|artifact| artifact.package_id == krate.package.id);
            let library = own
                .flat_map(|own| &own.filenames)
                .find(|f| f.extension() == Some("rlib"));
            let library = library.with_context(|| format!("Cargo did not build {}", krate.name))?;
            self.flags
                .push(format!("--extern={}={library}", krate.name));
            self.flags.extend(
                library
                    .parent()
                    .map(|folder| format!("-Ldependency={folder}")),
            );
        }
        Ok(())
    }

    /// The executable. It is kept, so the same text, compiler and flags are compiled once.
    pub fn compile(&self, text: &str) -> Result<PathBuf> {
        let mut hasher = DefaultHasher::new();
        (text, &self.version, &self.flags).hash(&mut hasher);
        let name = |stem: &str| format!("{stem}{}", env::consts::EXE_SUFFIX);
        let executable = self.cache.join(name(&format!("{:016x}", hasher.finish())));
        if executable.exists() {
            _ = fs::File::open(&executable).and_then(|file| file.set_modified(SystemTime::now()));
            return Ok(executable);
        }

        let folder = tempfile::tempdir_in(&self.cache)?;
        fs::write(folder.path().join("main.rs"), text)?;
        let output = command(folder.path())
            .args(&self.flags)
            .args(["-Awarnings", "main.rs"])
            .output()?;
        if !output.status.success() {
            let (edition, errors) = (
                self.edition.as_str(),
                String::from_utf8_lossy(&output.stderr),
            );
            bail!(CompileError(format!(
                "the bundle does not compile as edition {edition}\n{errors}"
            )));
        }
        fs::rename(folder.path().join(name("main")), &executable)?;
        self.forget_old_compiles();
        Ok(executable)
    }

    fn forget_old_compiles(&self) {
        let entries = self.cache.read_dir().into_iter().flatten().flatten();
        let aged = entries.filter_map(|entry| {
            Some((
                entry.metadata().ok()?.modified().ok()?.elapsed().ok()?,
                entry.path(),
            ))
        });
        for (_, path) in aged
            .sorted()
            .skip(KEPT_COMPILES)
            .filter(|(age, _)| *age > IN_USE)
        {
            _ = fs::remove_file(&path).or_else(|_| fs::remove_dir_all(&path));
        }
    }
}

fn command(folder: &Path) -> Command {
    let mut rustc = Command::new(env::var_os("RUSTC").unwrap_or("rustc".into()));
    // A judge sets none of Cargo's variables, so `env!` must not find them here.
    for (name, _) in env::vars_os() {
        if name.to_string_lossy().starts_with("CARGO") && name != "CARGO_HOME" {
            rustc.env_remove(name);
        }
    }
    rustc.current_dir(folder);
    rustc
}
