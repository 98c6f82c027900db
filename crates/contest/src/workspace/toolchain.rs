//! The compiler that Cargo uses in a workspace.

use super::{RustVersion, Site, Workspace, stdout_of};
use crate::files;
use crate::process::{environment, stack_argument};
use anyhow::{Context, Result};
use cargo_config2::Config;
use std::path::{self, Path, PathBuf};
use std::{collections::BTreeMap, env, process::Command, sync::Mutex, thread};

/// With this variable set to 0, rustup does not download a toolchain that is missing.
const AUTO_INSTALL_VARIABLE: &str = "RUSTUP_AUTO_INSTALL";

#[derive(Clone, Hash)]
pub struct Toolchain {
    rustc: PathBuf,
    clippy: Option<PathBuf>,
    /// The linker that Cargo's configuration names, if it names one.
    pub linker: Option<PathBuf>,
    /// Those of the user's flags for rustc that say how to link, such as `-Clink-arg=-fuse-ld=lld`.
    pub link_flags: Vec<String>,
    /// The whole output of `rustc -vV`.
    pub version: String,
    pub release: RustVersion,
    /// This machine's target triple.
    pub host: String,
}

impl Toolchain {
    /// Finds the compiler and the linker that Cargo would use in this folder.
    pub fn of(root: &Path) -> Result<Toolchain> {
        let config = Config::load_with_cwd(root)?;
        let chosen = config.build.rustc.clone().unwrap_or("rustc".into());
        let is_bare_name = chosen.components().count() == 1;
        let chosen = if is_bare_name { chosen } else { root.join(chosen) };
        let ask = |flag| {
            stdout_of(
                Command::new(&chosen).arg(flag).current_dir(root).env(AUTO_INSTALL_VARIABLE, "0"),
            )
        };
        let (version, sysroot) = thread::scope(|scope| {
            let version = scope.spawn(|| ask("-vV"));
            let sysroot = ask("--print=sysroot");
            anyhow::Ok((version.join().unwrap()?, sysroot?))
        })?;
        // A bare name may be rustup's proxy, which picks a compiler by the folder that it is run in.
        // The compiler in the sysroot is the same wherever it is run.
        let rustc = if is_bare_name { in_sysroot(&sysroot, "rustc") } else { None };
        let field = |name| version.lines().find_map(|line| line.strip_prefix(name));
        let release = field("release: ").and_then(RustVersion::parse);
        let host = field("host: ").context("rustc named no host")?;
        let link_flags = link_flags(&config.rustflags(host)?.unwrap_or_default().flags);
        let linker_in_flags =
            link_flags.iter().rev().find_map(|flag| flag.strip_prefix("-Clinker="));
        let from_root = |name: &str| {
            if name.contains(path::is_separator) { root.join(name) } else { name.into() }
        };
        let linker = linker_in_flags.map(from_root).or(config.linker(host)?);
        let linker_flag = linker.as_ref().map(|linker| format!("-Clinker={}", linker.display()));
        Ok(Toolchain {
            link_flags: link_flags.into_iter().chain(linker_flag).collect(),
            linker,
            release: release.context("rustc gave no version")?,
            host: host.into(),
            rustc: rustc.unwrap_or(chosen),
            clippy: in_sysroot(&sysroot, "clippy-driver"),
            version,
        })
    }

    /// A command that runs rustc without the user's environment variables, as an online judge would.
    pub fn rustc(&self) -> Command {
        clean_command(&self.rustc)
    }

    /// As [`Toolchain::rustc`], but for `clippy-driver`, if that is installed.
    pub fn clippy(&self) -> Option<Command> {
        self.clippy.as_deref().map(clean_command)
    }

    /// The online judge's release of Rust, if it is older than this one.
    pub fn older_release_on(&self, site: &Site) -> Option<RustVersion> {
        site.rust_version.filter(|&theirs| theirs < self.release)
    }

    /// The rustc of another release, if rustup has it. Nothing is downloaded.
    pub fn of_release(&self, release: RustVersion) -> Option<Command> {
        static FOUND: Mutex<BTreeMap<RustVersion, Option<PathBuf>>> = Mutex::new(BTreeMap::new());
        let rustup = |arguments: &[&str]| {
            stdout_of(Command::new("rustup").args(arguments).env(AUTO_INSTALL_VARIABLE, "0")).ok()
        };
        let find = || {
            let list = rustup(&["toolchain", "list"])?;
            let mut names = list.lines().filter_map(|line| line.split_whitespace().next());
            let is_wanted = |name: &&str| {
                let (version, host) = name.split_once('-').unwrap_or((name, &self.host));
                host == self.host && RustVersion::parse(version) == Some(release)
            };
            let name = names.rfind(is_wanted)?;
            Some(rustup(&["which", "--toolchain", name, "rustc"])?.trim_end().into())
        };
        FOUND.lock().unwrap().entry(release).or_insert_with(find).as_deref().map(clean_command)
    }

    /// The flag that gives a program this many bytes of stack, on systems where the linker sets it.
    pub fn stack_flag(&self, bytes: u64) -> Option<String> {
        let argument = stack_argument(bytes, self.host.ends_with("msvc"))?;
        Some(format!("-Clink-arg={argument}"))
    }
}

impl Workspace {
    /// Advice on how to install a judge's older Rust, if it is missing. It is given only once.
    pub fn install_hint(&self, site: &Site) -> Option<String> {
        let toolchain = self.toolchain().ok()?;
        let theirs = toolchain.older_release_on(site)?;
        let marker = self.target.join(format!("contest/advised-{theirs}"));
        if marker.exists() || toolchain.of_release(theirs).is_some() {
            return None;
        }
        files::create(&marker, b"").ok()?;
        Some(format!(
            "to have bundles checked with the Rust of {site}: rustup toolchain install {theirs} --profile minimal"
        ))
    }
}

/// The flags among these that choose or configure the linker, each spelt as one word, `-Cname=value`.
fn link_flags(flags: &[String]) -> Vec<String> {
    const OPTIONS: [&str; 6] = [
        "linker",
        "linker-flavor",
        "linker-features",
        "link-arg",
        "link-args",
        "link-self-contained",
    ];
    let joined = flags.join("\n").replace("--codegen=", "-C").replace("--codegen\n", "-C");
    let is_link_flag = |flag: &&str| {
        let option = flag.strip_prefix("-C").and_then(|rest| rest.split('=').next());
        option.is_some_and(|option| OPTIONS.contains(&option))
    };
    joined.replace("-C\n", "-C").lines().filter(is_link_flag).map(String::from).collect()
}

/// A command that does not inherit the user's environment variables, except those needed to build.
fn clean_command(program: &Path) -> Command {
    let mut command = Command::new(program);
    environment::clear_to_build(&mut command);
    command
}

/// The path of a program in the toolchain's `bin` folder, if it is there.
fn in_sysroot(sysroot: &str, program: &str) -> Option<PathBuf> {
    let file = format!("bin/{program}{}", env::consts::EXE_SUFFIX);
    Some(Path::new(sysroot.trim_end()).join(file)).filter(|file| file.is_file())
}
