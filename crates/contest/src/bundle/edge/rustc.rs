//! Running bare rustc, as a judge does. The same text, compiler and flags are compiled once.

use super::{llvm, remarks};
use crate::bundle::probe::Question;
use crate::bundle::report::{BUNDLE_FILE, Remark};
use crate::bundle::tree::SOLUTION;
use crate::bundle::trim::Generated;
use crate::cache::Cache;
use crate::files;
use crate::workspace::{RustVersion, Site, Workspace, is_machine_fault, stdout_of};
use anyhow::{Context, Result, bail, ensure};
use cargo_metadata::Edition;
use std::path::{Path, PathBuf};
use std::{env, fs, process::Command};

#[derive(Clone)]
pub struct Rustc {
    version: String,
    /// The judge's.
    pub flags: Vec<String>,
    cache: Cache,
}

#[derive(Default)]
pub struct Compiled {
    /// `None` if there are errors.
    pub output: Option<PathBuf>,
    pub remarks: Vec<Remark>,
}

impl Rustc {
    pub fn new(workspace: &Workspace, site: &Site) -> Result<Rustc> {
        Ok(Rustc {
            version: stdout_of(command(&workspace.root).arg("-vV"))?,
            // The same as `-O`, but a later flag can override it.
            flags: site
                .flags
                .iter()
                .map(|flag| if flag == "-O" { "-Copt-level=3" } else { flag }.into())
                .collect(),
            cache: Cache::open(&workspace.target)?,
        })
    }

    fn fact(&self, name: &str) -> &str {
        let mut lines = self.version.lines();
        lines
            .find_map(|line| line.strip_prefix(name))
            .unwrap_or_default()
    }

    pub fn host(&self) -> &str {
        self.fact("host: ")
    }

    pub fn release(&self) -> Option<RustVersion> {
        RustVersion::parse(self.fact("release: "))
    }

    /// Type-checks one crate. Its output serves as a dependency of other checks.
    pub(super) fn check(
        &self,
        question: &Question,
        name: &str,
        mut flags: Vec<String>,
    ) -> Result<Compiled> {
        let is_solution = question.krate == SOLUTION;
        flags.extend([
            format!("--edition={}", question.edition.as_str()),
            format!("--crate-type={}", if is_solution { "bin" } else { "lib" }),
            format!("--crate-name={}", if is_solution { "bundle" } else { name }),
            format!("-Ldependency={}", self.cache.folder().display()),
            "--emit=metadata".into(),
            "--cap-lints=allow".into(),
        ]);
        flags.extend(
            question
                .lints
                .iter()
                .map(|lint| format!("--force-warn={lint}")),
        );
        let number = question.krate.into_raw().into_u32();
        let key = Cache::key((number, &question.text, &self.version, &self.flags, &flags));
        flags.push(format!("-Cmetadata={key}"));
        let (source, output) = (
            format!("{number}-{key}.rs"),
            format!("lib{name}-{key}.rmeta"),
        );
        self.run(&question.text, &source, &output, &flags)
    }

    /// Makes the executable.
    pub fn compile(&self, text: &str, edition: Edition, flags: &[String]) -> Result<Compiled> {
        let own = [
            format!("--edition={}", edition.as_str()),
            "-Cstrip=debuginfo".into(),
        ];
        let flags = [&own, flags].concat();
        let key = Cache::key((text, &self.version, &self.flags, &flags));
        self.run(
            text,
            BUNDLE_FILE,
            &format!("{key}{}", env::consts::EXE_SUFFIX),
            &flags,
        )
    }

    /// The functions that a bundle compiles to, from the debug information of its unoptimised code.
    pub(super) fn generate(
        &self,
        text: &str,
        edition: Edition,
        links: &[String],
    ) -> Result<Generated> {
        let generate = |assertions| self.generate_with(assertions, text, edition, links);
        // With debug assertions more runs, and less only where the code asks about them.
        let (with, without) = std::thread::scope(|scope| {
            let asks = text.contains("debug_assertions");
            let without = asks.then(|| scope.spawn(|| generate("off")));
            (generate("on"), without.map(|thread| thread.join().unwrap()))
        });
        let (with, without) = (with?, without.unwrap_or(Ok(Ok(Vec::new())))?);
        Ok(with.and_then(|with| Ok([with, without?].concat())))
    }

    fn generate_with(
        &self,
        assertions: &str,
        text: &str,
        edition: Edition,
        links: &[String],
    ) -> Result<Generated> {
        let own = format!(
            "--edition={} --emit=llvm-ir --cap-lints=allow -Copt-level=0 -Cdebuginfo=line-tables-only \
             -Cno-prepopulate-passes -Ccodegen-units=1 -Cdebug-assertions={assertions}",
            edition.as_str()
        );
        let own = own.split(' ').map(String::from);
        let flags: Vec<_> = own.chain(links.iter().cloned()).collect();
        let key = Cache::key((text, &self.version, &self.flags, &flags));
        let compiled = self.run(text, BUNDLE_FILE, &format!("{key}.ll"), &flags)?;
        Ok(match compiled.output {
            Some(code) => Ok(llvm::instances(&files::read_text(&code)?)),
            None => Err(compiled.remarks),
        })
    }

    fn run(&self, text: &str, source: &str, output: &str, flags: &[String]) -> Result<Compiled> {
        let record = format!("{output}.json");
        if let (Some(output), Some(record)) = (self.cache.find(output), self.cache.find(&record)) {
            let remarks = serde_json::from_slice(&files::read(&record)?)?;
            return Ok(Compiled {
                output: Some(output),
                remarks,
            });
        }
        let folder = self.cache.scratch()?;
        fs::write(folder.path().join(source), text).context("cannot write the bundle for rustc")?;
        let mut rustc = command(folder.path());
        rustc
            .args(&self.flags)
            .args(flags)
            .args(["--error-format=json", "--json=diagnostic-short"]);
        let ran = rustc
            .args([source, "-o", output])
            .output()
            .context("cannot run rustc")?;
        let said = String::from_utf8_lossy(&ran.stderr);
        let remarks = remarks::parse(&said, source);
        if !ran.status.success() {
            let mut errors = remarks.iter().filter(|remark| remark.is_error).peekable();
            ensure!(
                errors.peek().is_some(),
                "rustc failed ({}): {}",
                ran.status,
                said.trim()
            );
            for error in errors.filter(|error| error.place.is_none() && error.code.is_empty()) {
                let text = format!("{}\n{}", error.message, error.notes.join("\n"));
                if is_machine_fault(&text) {
                    self.cache.ensure_room()?;
                    bail!(
                        "rustc failed, through no fault of the solution: {}",
                        text.trim()
                    );
                }
            }
            return Ok(Compiled {
                output: None,
                remarks,
            });
        }
        files::replace(
            &self.cache.folder().join(record),
            &serde_json::to_vec(&remarks)?,
        )?;
        Ok(Compiled {
            output: Some(self.cache.keep(&folder.path().join(output))?),
            remarks,
        })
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
