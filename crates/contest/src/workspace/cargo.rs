//! Calling Cargo.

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

/// What a command prints, as plain text. If it fails, the error is what it said.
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

/// As [`Command::output`], but says so if Cargo waits for a lock.
pub fn output_of(command: &mut Command) -> Result<Output> {
    let (mut bytes, program) = (Vec::new(), command.get_program().display().to_string());
    let ended = run(command, |mut stdout| Ok(stdout.read_to_end(&mut bytes).map(drop)?));
    let (status, stderr) = ended.with_context(|| format!("cannot run {program}"))?;
    Ok(Output { status, stdout: bytes, stderr })
}

/// Hands a command's stdout to `read`, and returns its exit status and its stderr.
fn run(
    command: &mut Command,
    read: impl FnOnce(BufReader<ChildStdout>) -> Result<()>,
) -> Result<(ExitStatus, Vec<u8>)> {
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn()?;
    let (stdout, stderr) = child.stdout.take().zip(child.stderr.take()).context("no pipe")?;
    let stderr = thread::spawn(|| {
        let (mut said, mut _wait) = (Vec::new(), None);
        for line in BufReader::new(stderr).split(b'\n').map_while(Result::ok) {
            let lock = line.trim_ascii().strip_prefix(b"Blocking ").map(String::from_utf8_lossy);
            _wait = lock.map(|lock| Wait::begin(format!("Cargo is {lock}")));
            said.extend(line.into_iter().chain(*b"\n"));
        }
        said
    });
    let (read, status) = (read(BufReader::new(stdout)), child.wait()?);
    read.map(|()| (status, stderr.join().unwrap()))
}

/// What a program that failed has said, without the progress that Cargo reported before its error.
fn error_message(stderr: &[u8]) -> String {
    let said = String::from_utf8_lossy(stderr);
    let start = format!("\n{said}").find("\nerror").unwrap_or(0);
    said[start..].trim().into()
}

/// What Cargo made, and why it could not make the rest.
#[derive(Default)]
pub struct Artifacts {
    /// The root of the workspace, which rustc's paths start from.
    root: PathBuf,
    pub compiled: Vec<Artifact>,
    pub scripts: Vec<BuildScript>,
    /// The compiler's errors, each with the package and the name of the target that has it.
    pub errors: Vec<(PackageId, String, String)>,
    /// What Cargo itself said, if it failed.
    pub failure: Option<String>,
}

/// One of Cargo's commands that compile. It builds for this machine, as bare rustc does, whatever
/// `build.target` says, and into a folder of the tool's own.
pub struct Cargo<'a> {
    workspace: &'a Workspace,
    folder: PathBuf,
    fetched: PathBuf,
    pub command: Command,
}

impl<'a> Cargo<'a> {
    /// The judge's build gets the `cfg`s of this package's judge. Of the user's environment variables
    /// and flags it gets only those for linking.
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
            let variable = format!("CARGO_TARGET_{host}_LINKER");
            command.envs(toolchain.linker.iter().map(|linker| (&variable, linker)));
            // Cargo's unstable settings take effect only with this variable.
            command.envs(env::var_os("RUSTC_BOOTSTRAP").map(|value| ("RUSTC_BOOTSTRAP", value)));
        } else if let Some(stack) = stack {
            flags = config.rustflags(&toolchain.host)?.unwrap_or_default();
            flags.flags.push(stack);
        }
        if !flags.flags.is_empty() {
            command.env("CARGO_ENCODED_RUSTFLAGS", flags.encode()?);
        }
        // These are flags, since variables would reach the user's own tests.
        command.args([subcommand, "--target", &toolchain.host]).arg("--target-dir").arg(&folder);
        command.args(profile.cargo_flags());
        for (key, path) in [("build-dir", &*folder), ("dep-info-basedir", root)] {
            let path = toml::Value::from(&*path.to_string_lossy());
            command.arg(format!("--config=build.{key}={path}"));
        }
        let fetched = config.cargo_home().unwrap_or(&folder).join("registry");
        Ok(Cargo { workspace, folder, fetched, command })
    }

    /// Runs the command. On a terminal, its progress is shown as a count out of this many programs.
    pub fn build(mut self, arguments: &[impl AsRef<OsStr>], programs: usize) -> Result<Artifacts> {
        let has_colours = console::colors_enabled() && console::colors_enabled_stderr();
        let format = if has_colours { "json-diagnostic-rendered-ansi" } else { "json" };
        self.command.args(["--message-format", format]).args(arguments);
        let mut build = |bar: &indicatif::ProgressBar| {
            let mut build = Artifacts { root: self.workspace.root.clone(), ..Artifacts::default() };
            let (status, stderr) = run(&mut self.command, |messages| {
                Message::parse_stream(messages).try_for_each(|message| {
                    let message = message?;
                    let is_program = matches!(&message, Message::CompilerArtifact(made) if made.executable.is_some());
                    bar.inc(is_program.into());
                    build.take(message)
                })
            })?;
            Ok(Artifacts { failure: (!status.success()).then(|| error_message(&stderr)), ..build })
        };
        progress::shown("Cargo is building", programs, |bar| {
            mtimes::by_content(self.workspace, &self.folder, &self.fetched, || build(bar))
        })
    }
}

impl Artifacts {
    /// The files and folders that the user's own build scripts depend on, as Cargo counts them.
    pub fn script_inputs(&self) -> BTreeSet<PathBuf> {
        let own = || self.compiled.iter().filter(|it| it.package_id.repr.starts_with("path+"));
        let mut inputs = BTreeSet::new();
        for script in own().filter(|compiled| compiled.target.is_custom_build()) {
            let package = PathBuf::from(script.manifest_path.with_file_name(""));
            // Cargo keeps what a script printed in one of these files, depending on its layout.
            let runs = self.scripts.iter().filter(|run| run.package_id == script.package_id);
            let kept = runs.cartesian_product(["output", "run/stdout"]);
            let printed = kept.flat_map(|(run, name)| fs::read(run.out_dir.with_file_name(name)));
            let printed = String::from_utf8_lossy(&printed.concat()).replace("cargo::", "cargo:");
            let named = printed.lines().filter_map(|it| it.strip_prefix("cargo:rerun-if-changed="));
            inputs.extend(named.map(|path| package.join(path)));
            if !printed.contains("cargo:rerun-if-") {
                inputs.insert(package);
            }
            // The script's own code: the files that rustc listed, and any library that it may use.
            let beside = script.filenames.iter().filter_map(|file| file.parent());
            let lists =
                beside.flat_map(|folder| files::entries(folder.as_ref())).map(|it| it.path());
            let rules = lists.filter(|it| files::extension(it) == "d").flat_map(fs::read_to_string);
            let sources = rules.flat_map(|rule| files::prerequisites(&rule));
            inputs.extend(sources.map(|source| self.root.join(source)));
            let libraries = own().filter(|compiled| compiled.target.is_lib());
            inputs.extend(libraries.map(|it| it.target.src_path.with_file_name("").into()));
        }
        inputs
    }

    fn take(&mut self, message: Message) -> Result<()> {
        match message {
            Message::CompilerArtifact(artifact) => self.compiled.push(artifact),
            Message::BuildScriptExecuted(script) => self.scripts.push(script),
            // An error without a place in the code is the machine's, such as a full disk.
            Message::CompilerMessage(said) if said.message.level == DiagnosticLevel::Error => {
                let message = said.message;
                let is_the_codes = !message.spans.is_empty() || message.code.is_some();
                let text = message.rendered.unwrap_or(message.message);
                ensure!(is_the_codes || !is_machine_fault(&text), "{}", text.trim());
                self.errors.push((said.package_id, said.target.name, text));
            }
            _ => {}
        }
        Ok(())
    }
}

/// Whether a compiler's error that points at no code is the machine's fault. Only two such errors
/// are not: the closing count of errors, and a symbol that the linker cannot find.
pub fn is_machine_fault(error: &str) -> bool {
    // GNU's linker, LLVM's, Apple's, and Microsoft's by its numbers, since it is translated.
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
        assert!(!is_machine_fault(said), "{said}");
    }
    assert!(is_machine_fault("LINK : fatal error LNK1180: insufficient disk space"));
}
