//! Runs rustc directly, without Cargo, as an online judge does. Successful compilations are cached
//! by their source text, compiler and flags.

use crate::cache::Cache;
use crate::digest::digest;
use crate::files;
use crate::process::environment;
use crate::workspace::{Problem, RustVersion, Toolchain, is_system_error};
use anyhow::{Context, Result, bail, ensure};
use contest_bundler::{Compilation, Compiled, Compiler, Diagnostic, Product};
use itertools::Itertools;
use std::process::{Command, Output};
use std::{env, ffi::OsString, fs, hash::Hash};

pub struct Rustc {
    pub toolchain: Toolchain,
    /// Flags that choose the user's linker, and give a program the judge's stack size.
    link_flags: Vec<String>,
    cache: Cache,
}

impl Compiler for Rustc {
    fn run(&self, compilation: &Compilation) -> Result<Compiled> {
        self.compile_with(self.toolchain.rustc(), (), compilation)
    }
}

impl Rustc {
    pub fn new(problem: &Problem) -> Result<Rustc> {
        let toolchain = problem.workspace.toolchain()?;
        let stack = toolchain.stack_flag(problem.stack());
        Ok(Rustc {
            toolchain: toolchain.clone(),
            link_flags: toolchain.link_flags.iter().cloned().chain(stack).collect(),
            cache: Cache::open(&problem.workspace.target)?,
        })
    }

    /// Runs the compilation through Clippy, with `version` as the minimum supported Rust version.
    ///
    /// If Clippy is not installed, the first call fails, so that the user is told once. Later calls
    /// succeed with no diagnostics.
    pub fn clippy(&self, compilation: &Compilation, version: RustVersion) -> Result<Compiled> {
        let Some(mut clippy) = self.toolchain.clippy() else {
            let marker = self.cache.folder().join(format!("no-clippy-{}", self.toolchain.release));
            ensure!(
                files::create(&marker, b"").is_err(),
                "no bundle will be checked until Clippy is installed: rustup component add clippy"
            );
            return Ok(Compiled::default());
        };
        let settings = self.cache.scratch()?;
        let msrv = format!("msrv = \"{version}\"");
        fs::write(settings.path().join("clippy.toml"), &msrv)?;
        clippy.env("CLIPPY_CONF_DIR", settings.path());
        self.compile_with(clippy, msrv, compilation)
    }

    /// Compiles with another release of rustc. `None` if rustup does not have that release.
    pub fn of_release(
        &self,
        compilation: &Compilation,
        version: RustVersion,
    ) -> Result<Option<Compiled>> {
        self.toolchain
            .of_release(version)
            .map(|rustc| self.compile_with(rustc, version, compilation))
            .transpose()
    }

    /// Compiles with the command `rustc`, unless the result is cached. `identity` goes into the
    /// cache key, to tell this compiler from the toolchain's own.
    ///
    /// Errors in the code give an `Ok` with diagnostics and no output.
    fn compile_with(
        &self,
        mut rustc: Command,
        identity: impl Hash,
        compilation: &Compilation,
    ) -> Result<Compiled> {
        let linking =
            if let Product::Executable = compilation.product { &self.link_flags[..] } else { &[] };
        // An environment variable changes the result only if the code names it, as in
        // `env!("HOME")`.
        let is_named = |(name, _): &(OsString, _)| compilation.text.contains(&format!("{name:?}"));
        let variables = environment::to_build().filter(is_named).sorted().collect_vec();
        let key = digest((compilation, &self.toolchain.version, linking, identity, variables));
        let (output, product_flags) = match compilation.product {
            Product::Executable => (key + env::consts::EXE_SUFFIX, vec!["-Cstrip=symbols".into()]),
            Product::Llvm => (key + ".ll", Vec::new()),
            Product::Metadata(name) => {
                let others = format!("-Ldependency={}", self.cache.folder().display());
                (format!("lib{name}-{key}.rmeta"), vec![format!("-Cmetadata={key}"), others])
            }
        };
        let messages = format!("{output}.json");
        if let Some((output, messages)) = self.cache.find(&output).zip(self.cache.find(&messages)) {
            return Ok(Compiled::new(compilation, Some(output), &files::read_text(&messages)?));
        }

        let folder = self.cache.scratch()?;
        let write = |name: &str, text: &str| fs::write(folder.path().join(name), text);
        // The flags go in a file, since with the judge's crates they can exceed Windows' limit on
        // the length of a command line.
        let flags = product_flags.iter().chain(linking).chain(&compilation.flags).join("\n");
        write(&compilation.file, compilation.text)
            .and(write("flags", &flags))
            .context("cannot write for rustc")?;
        rustc.current_dir(folder.path());
        if let Product::Metadata(_) = compilation.product {
            // A crate's identity depends on the folder that it was compiled in. Without this, the
            // crates that use it could not be loaded once another run had compiled it again.
            let here = dunce::canonicalize(folder.path())?;
            for here in [folder.path(), &here] {
                rustc.arg(format!("--remap-path-prefix={}=.", here.display()));
            }
        }
        rustc.args(["@flags", "--error-format=json", "--json=diagnostic-short"]);
        let ran =
            rustc.args([&compilation.file, "-o", &output]).output().context("cannot run rustc")?;
        let mut compiled = Compiled::new(compilation, None, &String::from_utf8_lossy(&ran.stderr));
        if !ran.status.success() {
            self.ensure_code_is_to_blame(&ran, &compiled.diagnostics)?;
            return Ok(compiled);
        }
        files::replace(&self.cache.folder().join(messages), &ran.stderr)?;
        let output = folder.path().join(output);
        // Windows and macOS keep the line tables for backtraces in a file beside the program.
        for extension in ["pdb", "dSYM"] {
            _ = self.cache.store(&output.with_extension(extension));
        }
        compiled.output = Some(self.cache.store(&output)?);
        Ok(compiled)
    }

    /// Returns an error if rustc failed because of the machine, as on a full disk, and not because
    /// of the code.
    fn ensure_code_is_to_blame(&self, ran: &Output, diagnostics: &[Diagnostic]) -> Result<()> {
        let errors = diagnostics.iter().filter(|diagnostic| diagnostic.is_error).collect_vec();
        let stderr = String::from_utf8_lossy(ran.stderr.trim_ascii());
        ensure!(!errors.is_empty(), "rustc failed ({}): {stderr}", ran.status);
        for error in errors.iter().filter(|error| error.place.is_none() && error.code.is_empty()) {
            let text = format!("{}\n{}", error.message, error.notes.join("\n"));
            if is_system_error(&text) {
                self.cache.ensure_room()?;
                bail!("rustc failed, through no fault of the solution: {}", text.trim());
            }
        }
        Ok(())
    }
}
