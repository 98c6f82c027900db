//! Runs Cargo, and parses its messages.
//!
//! The *judge's build* is a build with the online judge's `cfg`s. [`Profile`] lists the kinds of
//! build.

use super::{Profile, Workspace, mtimes};
use crate::files;
use crate::process::{Limits, environment};
use crate::progress::{self, Wait};
use anyhow::{Context, Result, ensure};
use cargo_metadata::diagnostic::DiagnosticLevel;
use cargo_metadata::{Artifact, BuildScript, Message, Package, PackageId, Source};
use itertools::Itertools;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::process::{ChildStdout, Command, ExitStatus, Output, Stdio};
use std::{collections::BTreeSet, env, ffi::OsStr, fs, thread};

/// A Cargo command that runs in `folder`, with no colours and no progress bar.
pub fn cargo(folder: &Path) -> Command {
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    // A quiet Cargo would not say that it waits for a lock.
    cargo.current_dir(folder).args(["--color=never", "--config=term.quiet=false"]);
    cargo.arg("--config=term.progress.when='never'");
    cargo
}

/// Whether the package comes from crates.io.
pub fn is_published(package: &Package) -> bool {
    package.source.as_ref().is_some_and(Source::is_crates_io)
}

/// Runs a command without colours, and returns its stdout. If it fails, the error has its stderr.
pub fn stdout_of(command: &mut Command) -> Result<String> {
    environment::without_colour(command);
    let output = output_of(command)?;
    ensure!(
        output.status.success(),
        "{}",
        error_message(&output.stderr).trim_start_matches("error: ")
    );
    Ok(String::from_utf8(output.stdout)?)
}

/// As [`Command::output`], but tells the user while Cargo waits for a lock.
pub fn output_of(command: &mut Command) -> Result<Output> {
    let program = command.get_program().display().to_string();
    let mut bytes = Vec::new();
    let ended = run(command, |mut stdout| Ok(stdout.read_to_end(&mut bytes).map(drop)?));
    let (status, stderr) = ended.with_context(|| format!("cannot run {program}"))?;
    Ok(Output { status, stdout: bytes, stderr })
}

/// Runs a command, passes its stdout to `read`, and returns its exit status and its stderr.
fn run(
    command: &mut Command,
    read: impl FnOnce(BufReader<ChildStdout>) -> Result<()>,
) -> Result<(ExitStatus, Vec<u8>)> {
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn()?;
    let (stdout, stderr) = child.stdout.take().zip(child.stderr.take()).context("no pipe")?;
    let stderr = thread::spawn(|| {
        let mut bytes = Vec::new();
        // The notice of a wait lasts until Cargo's next line replaces this guard.
        let mut _wait = None;
        for line in BufReader::new(stderr).split(b'\n').map_while(Result::ok) {
            let lock = line.trim_ascii().strip_prefix(b"Blocking ").map(String::from_utf8_lossy);
            _wait = lock.map(|lock| Wait::begin(format!("Cargo is {lock}")));
            bytes.extend(line.into_iter().chain(*b"\n"));
        }
        bytes
    });
    // Wait for the child even if reading fails.
    let read_result = read(BufReader::new(stdout));
    let status = child.wait()?;
    read_result?;
    Ok((status, stderr.join().unwrap()))
}

/// A failed program's stderr, without the progress lines that Cargo prints before its first error.
fn error_message(stderr: &[u8]) -> String {
    let text = String::from_utf8_lossy(stderr);
    let start = format!("\n{text}").find("\nerror").unwrap_or(0);
    text[start..].trim().into()
}

/// One error from the compiler.
pub struct TargetError {
    pub package: PackageId,
    /// The name of the target that does not compile.
    pub target: String,
    /// The error as rustc renders it.
    pub text: String,
}

/// The result of one run of Cargo: what it built, and why it could not build the rest.
#[derive(Default)]
pub struct Artifacts {
    /// The root of the workspace, which rustc's paths start from.
    root: PathBuf,
    pub compiled: Vec<Artifact>,
    /// The build scripts that were run.
    pub scripts: Vec<BuildScript>,
    pub errors: Vec<TargetError>,
    /// Cargo's own error message, if it failed.
    pub failure: Option<String>,
}

/// One of Cargo's commands that compile. It builds for this machine, as bare rustc does, whatever
/// `build.target` says, and into a folder of the tool's own.
pub struct Cargo<'a> {
    workspace: &'a Workspace,
    /// The folder that it builds into.
    folder: PathBuf,
    /// The folder of the crates that Cargo has downloaded.
    registry: PathBuf,
    pub command: Command,
}

impl<'a> Cargo<'a> {
    /// Prepares `cargo SUBCOMMAND`. The judge's build gets the `cfg`s of the online judge that
    /// `package` is for. Of the user's environment variables and flags, it gets only those for linking.
    pub fn new(
        workspace: &'a Workspace,
        subcommand: &str,
        profile: Profile,
        package: &Package,
    ) -> Result<Cargo<'a>> {
        let root = &*workspace.root;
        let toolchain = workspace.toolchain()?;
        let config = cargo_config2::Config::load_with_cwd(root)?;
        let folder = workspace.target.join("contest/cargo").join(profile.folder());
        let stack = toolchain.stack_flag(Limits::HELPER.stack);
        let mut command = cargo(root);
        let mut flags = cargo_config2::Flags::default();
        if profile.is_judge_build() {
            environment::clear_to_build(&mut command);
            command.env("RUSTC", toolchain.rustc().get_program());
            command.env("RUSTC_WRAPPER", "").env("RUSTC_WORKSPACE_WRAPPER", "");
            flags.flags.extend(toolchain.link_flags.iter().cloned().chain(stack));
            flags.flags.extend(profile.rustc_flags().iter().map(ToString::to_string));
            flags.flags.extend(workspace.site_of(package)?.cfg_flags());
            // Build scripts get no flags, and must be linked too.
            let host = toolchain.host.to_uppercase().replace(['-', '.'], "_");
            if let Some(linker) = &toolchain.linker {
                command.env(format!("CARGO_TARGET_{host}_LINKER"), linker);
            }
            // Cargo's unstable settings take effect only with this variable.
            if let Some(value) = env::var_os("RUSTC_BOOTSTRAP") {
                command.env("RUSTC_BOOTSTRAP", value);
            }
        } else if let Some(stack) = stack {
            flags = config.rustflags(&toolchain.host)?.unwrap_or_default();
            flags.flags.push(stack);
        }
        if !flags.flags.is_empty() {
            command.env("CARGO_ENCODED_RUSTFLAGS", flags.encode()?);
        }
        // These settings are passed as flags, since variables would reach the user's own tests.
        command.args([subcommand, "--target", &toolchain.host]).arg("--target-dir").arg(&folder);
        command.args(profile.cargo_flags());
        for (key, path) in [("build-dir", &*folder), ("dep-info-basedir", root)] {
            let path = toml::Value::from(&*path.to_string_lossy());
            command.arg(format!("--config=build.{key}={path}"));
        }
        let registry = config.cargo_home().unwrap_or(&folder).join("registry");
        Ok(Cargo { workspace, folder, registry, command })
    }

    /// Runs the command. `programs` is how many executables to expect, for the progress bar. Code
    /// that does not compile is reported in the [`Artifacts`], not as an error.
    pub fn build(mut self, arguments: &[impl AsRef<OsStr>], programs: usize) -> Result<Artifacts> {
        let has_colours = console::colors_enabled() && console::colors_enabled_stderr();
        let format = if has_colours { "json-diagnostic-rendered-ansi" } else { "json" };
        self.command.args(["--message-format", format]).args(arguments);
        let mut build = |bar: &indicatif::ProgressBar| {
            let mut artifacts =
                Artifacts { root: self.workspace.root.clone(), ..Artifacts::default() };
            let (status, stderr) = run(&mut self.command, |stdout| {
                for message in Message::parse_stream(stdout) {
                    let message = message?;
                    let is_program = match &message {
                        Message::CompilerArtifact(artifact) => artifact.executable.is_some(),
                        _ => false,
                    };
                    bar.inc(is_program.into());
                    artifacts.add(message)?;
                }
                Ok(())
            })?;
            if !status.success() {
                artifacts.failure = Some(error_message(&stderr));
            }
            Ok(artifacts)
        };
        progress::shown("Cargo is building", programs, |bar| {
            let build = || build(bar);
            mtimes::build_with_corrected_mtimes(self.workspace, &self.folder, &self.registry, build)
        })
    }
}

impl Artifacts {
    /// The files and folders that the user's own build scripts depend on, as Cargo counts them.
    pub fn script_inputs(&self) -> BTreeSet<PathBuf> {
        let local = || {
            self.compiled.iter().filter(|artifact| artifact.package_id.repr.starts_with("path+"))
        };
        let mut inputs = BTreeSet::new();
        for script in local().filter(|artifact| artifact.target.is_custom_build()) {
            let package_folder = PathBuf::from(script.manifest_path.with_file_name(""));
            let printed = self.script_stdout(&script.package_id).replace("cargo::", "cargo:");
            let watched =
                printed.lines().filter_map(|line| line.strip_prefix("cargo:rerun-if-changed="));
            inputs.extend(watched.map(|path| package_folder.join(path)));
            // A script that names no input depends on its whole package.
            if !printed.contains("cargo:rerun-if-") {
                inputs.insert(package_folder);
            }

            // The script's own code: the files that rustc listed in the `.d` files beside it.
            let folders = script.filenames.iter().filter_map(|file| file.parent());
            let entries = folders.flat_map(|folder| files::entries(folder.as_ref()));
            let dep_info_files =
                entries.map(|entry| entry.path()).filter(|path| files::extension(path) == "d");
            let rules = dep_info_files.flat_map(fs::read_to_string);
            let sources = rules.flat_map(|rule| files::prerequisites(&rule));
            inputs.extend(sources.map(|source| self.root.join(source)));

            // The source folder of each local library, since the script may use any of them.
            for library in local().filter(|artifact| artifact.target.is_lib()) {
                inputs.insert(library.target.src_path.with_file_name("").into());
            }
        }
        inputs
    }

    /// What the package's build script printed.
    fn script_stdout(&self, package: &PackageId) -> String {
        let runs = self.scripts.iter().filter(|run| run.package_id == *package);
        // Cargo saves it in one of these files, depending on the layout of its build folder.
        let candidates = runs.cartesian_product(["output", "run/stdout"]);
        let printed = candidates.flat_map(|(run, name)| fs::read(run.out_dir.with_file_name(name)));
        String::from_utf8_lossy(&printed.concat()).into_owned()
    }

    /// Adds one of Cargo's messages. Fails on an error that the machine caused, such as a full disk.
    fn add(&mut self, message: Message) -> Result<()> {
        match message {
            Message::CompilerArtifact(artifact) => self.compiled.push(artifact),
            Message::BuildScriptExecuted(script) => self.scripts.push(script),
            Message::CompilerMessage(compiler)
                if compiler.message.level == DiagnosticLevel::Error =>
            {
                let diagnostic = compiler.message;
                let is_about_code = !diagnostic.spans.is_empty() || diagnostic.code.is_some();
                let text = diagnostic.rendered.unwrap_or(diagnostic.message);
                ensure!(is_about_code || !is_system_error(&text), "{}", text.trim());
                let package = compiler.package_id;
                self.errors.push(TargetError { package, target: compiler.target.name, text });
            }
            _ => {}
        }
        Ok(())
    }
}

/// Whether a compiler error that points at no code was caused by the machine, as by a full disk. Only
/// two such errors are not: the closing count of errors, and a symbol that the linker cannot find.
pub fn is_system_error(error: &str) -> bool {
    // The wording of GNU's, LLVM's and Apple's linkers. Microsoft's is translated, so use its codes.
    let missing =
        ["undefined reference", "undefined symbol", "Undefined symbols", "LNK2001", "LNK2019"];
    !error.contains("aborting due to") && !missing.iter().any(|phrase| error.contains(phrase))
}

#[test]
fn a_missing_symbol_is_the_programs_fault_with_every_linker() {
    for said in [
        "main.o: undefined reference to `f'",
        "rust-lld: error: undefined symbol: f",
        "Undefined symbols for architecture arm64:",
        "main.o : error LNK2019: unresolved external symbol f",
    ] {
        assert!(!is_system_error(said), "{said}");
    }
    assert!(is_system_error("LINK : fatal error LNK1180: insufficient disk space"));
}
