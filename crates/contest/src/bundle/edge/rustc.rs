//! Running bare rustc, as a judge does. What compiles is kept, by its text, compiler and flags.

use super::{Instance, Question, diagnostics, llvm};
use crate::bundle::report::{BUNDLE_FILE, Diagnostic};
use crate::bundle::tree::SOLUTION;
use crate::cache::Cache;
use crate::files;
use crate::workspace::{Problem, RustVersion, Site, Toolchain, is_machine_fault};
use anyhow::{Context, Result, bail, ensure};
use cargo_metadata::Edition;
use itertools::Itertools;
use std::path::PathBuf;
use std::process::{Command, Output};
use std::{env, fs};

#[derive(Clone)]
pub struct Rustc {
    pub toolchain: Toolchain,
    /// The judge's.
    pub flags: Vec<String>,
    /// Gives a program the judge's stack.
    stack_flag: Option<String>,
    cache: Cache,
}

#[derive(Default)]
pub struct Compiled {
    /// `None` if there are errors.
    pub output: Option<PathBuf>,
    pub diagnostics: Vec<Diagnostic>,
}

/// What a bundle compiles to, or else the errors.
pub type Generated = Result<Vec<Instance>, Vec<Diagnostic>>;

impl Rustc {
    pub fn new(problem: &Problem, site: &Site) -> Result<Rustc> {
        let toolchain = problem.workspace.toolchain()?;
        // The same as `-O`, but a later flag can override it.
        let spelt_out = |flag: &String| if flag == "-O" { "-Copt-level=3" } else { flag }.into();
        Ok(Rustc {
            toolchain: toolchain.clone(),
            stack_flag: toolchain.stack_flag(problem.stack()),
            flags: site.flags.iter().map(spelt_out).collect(),
            cache: Cache::open(&problem.workspace.target)?,
        })
    }

    /// Type-checks one crate. Its output serves as a dependency of other checks.
    pub(super) fn check(
        &self,
        question: &Question,
        name: &str,
        links: Vec<String>,
    ) -> Result<Compiled> {
        let (kind, as_name) =
            if question.krate == SOLUTION { ("bin", "bundle") } else { ("lib", name) };
        let lints = question.lints.iter().map(|lint| format!(" --force-warn={lint}")).join("");
        let own = format!(
            "--crate-type={kind} --crate-name={as_name} --emit=metadata --cap-lints=allow{lints}"
        );
        let mut flags = self.with_flags(question.edition, &own, &links);
        flags.push(format!("-Ldependency={}", self.cache.folder().display()));
        let number = question.krate.into_raw().into_u32();
        let key = self.key(&question.text, (number, &flags));
        flags.push(format!("-Cmetadata={key}"));
        let names = [format!("{number}-{key}.rs"), format!("lib{name}-{key}.rmeta")];
        self.run(self.toolchain.rustc(), &question.text, names, &flags)
    }

    /// Makes the executable.
    pub fn compile(&self, text: &str, edition: Edition, flags: &[String]) -> Result<Compiled> {
        let flags = [self.stack_flag.as_slice(), flags].concat();
        let flags = self.with_flags(edition, "-Cstrip=debuginfo", &flags);
        let names = [BUNDLE_FILE.into(), self.key(text, &flags) + env::consts::EXE_SUFFIX];
        self.run(self.toolchain.rustc(), text, names, &flags)
    }

    /// The functions that a bundle compiles to, from the debug information of its unoptimised code.
    pub fn generate(
        &self,
        text: &str,
        edition: Edition,
        links: &[String],
        debug_assertions: bool,
    ) -> Result<Generated> {
        let own = format!(
            "--emit=llvm-ir --cap-lints=allow -Copt-level=0 -Cdebuginfo=line-tables-only \
             -Cno-prepopulate-passes -Ccodegen-units=1 -Cdebug-assertions={debug_assertions}"
        );
        let flags = self.with_flags(edition, &own, links);
        let names = [BUNDLE_FILE.into(), self.key(text, &flags) + ".ll"];
        let compiled = self.run(self.toolchain.rustc(), text, names, &flags)?;
        Ok(match compiled.output {
            Some(code) => Ok(llvm::instances(&files::read_text(&code)?)),
            None => Err(compiled.diagnostics),
        })
    }

    /// What Clippy says of each API that is newer than this Rust. `None` if there is no Clippy.
    pub fn newer_than(
        &self,
        version: RustVersion,
        text: &str,
        edition: Edition,
        links: &[String],
    ) -> Result<Option<Vec<Diagnostic>>> {
        const LINT: &str = "clippy::incompatible_msrv";
        let Some(mut clippy) = self.toolchain.clippy() else {
            return Ok(None);
        };
        let (settings, msrv) = (self.cache.scratch()?, format!("msrv = \"{version}\""));
        fs::write(settings.path().join("clippy.toml"), msrv)?;
        clippy.env("CLIPPY_CONF_DIR", settings.path());
        let own = format!("--emit=metadata --cap-lints=allow --force-warn={LINT}");
        let flags = self.with_flags(edition, &own, links);
        let names = [BUNDLE_FILE.into(), self.key(text, (&flags, version)) + ".rmeta"];
        let mut said = self.run(clippy, text, names, &flags)?.diagnostics;
        said.retain(|diagnostic| diagnostic.code == LINT);
        Ok(Some(said))
    }

    /// The judge's flags and the edition, then the words of `own`, then `more`.
    pub fn with_flags(&self, edition: Edition, own: &str, more: &[String]) -> Vec<String> {
        let own = format!("--edition={} {own}", edition.as_str());
        let own = own.split_whitespace().map(String::from).collect_vec();
        [&self.flags, &own, more].concat()
    }

    fn key(&self, text: &str, settings: impl std::hash::Hash) -> String {
        Cache::key((text, &self.toolchain.version, settings))
    }

    fn run(
        &self,
        mut rustc: Command,
        text: &str,
        [source, output]: [String; 2],
        flags: &[String],
    ) -> Result<Compiled> {
        let record = format!("{output}.json");
        if let (output @ Some(_), Some(record)) =
            (self.cache.find(&output), self.cache.find(&record))
        {
            let diagnostics = serde_json::from_slice(&files::read(&record)?)?;
            return Ok(Compiled { output, diagnostics });
        }
        let folder = self.cache.scratch()?;
        fs::write(folder.path().join(&source), text)
            .context("cannot write the bundle for rustc")?;
        // The judge's crates can take more flags than a command on Windows holds.
        fs::write(folder.path().join("flags"), flags.join("\n"))
            .context("cannot write rustc's flags")?;
        as_on_a_judge(&mut rustc).current_dir(folder.path());
        rustc.args(["@flags", "--error-format=json", "--json=diagnostic-short"]);
        let ran = rustc.args([&source, "-o", &output]).output();
        let ran = ran.context("cannot run rustc")?;
        let diagnostics = diagnostics::parse(&String::from_utf8_lossy(&ran.stderr), &source);
        if !ran.status.success() {
            self.blame_the_code(&ran, &diagnostics)?;
            return Ok(Compiled { output: None, diagnostics });
        }
        let record = self.cache.folder().join(record);
        files::replace(&record, &serde_json::to_vec(&diagnostics)?)?;
        let output = folder.path().join(output);
        // Windows and macOS keep the lines for a backtrace beside the program.
        for lines in ["pdb", "dSYM"] {
            _ = self.cache.keep(&output.with_extension(lines));
        }
        let output = Some(self.cache.keep(&output)?);
        Ok(Compiled { output, diagnostics })
    }

    /// Fails if it is not the code that made the compiler fail.
    fn blame_the_code(&self, ran: &Output, said: &[Diagnostic]) -> Result<()> {
        let errors = said.iter().filter(|it| it.is_error).collect_vec();
        let stderr = String::from_utf8_lossy(ran.stderr.trim_ascii());
        ensure!(!errors.is_empty(), "rustc failed ({}): {stderr}", ran.status);
        for error in errors.iter().filter(|error| error.place.is_none() && error.code.is_empty()) {
            let text = format!("{}\n{}", error.message, error.notes.join("\n"));
            if is_machine_fault(&text) {
                self.cache.ensure_room()?;
                bail!("rustc failed, through no fault of the solution: {}", text.trim());
            }
        }
        Ok(())
    }
}

/// A judge sets none of Cargo's variables, so `env!` must not find them here.
fn as_on_a_judge(rustc: &mut Command) -> &mut Command {
    for (name, _) in env::vars_os() {
        if name.to_string_lossy().starts_with("CARGO") && name != "CARGO_HOME" {
            rustc.env_remove(name);
        }
    }
    rustc
}
