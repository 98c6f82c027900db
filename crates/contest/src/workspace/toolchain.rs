//! The compiler that Cargo uses in a workspace.

use super::{RustVersion, Site, Workspace, stdout_of};
use crate::files;
use crate::process::{environment, stack_argument};
use anyhow::{Context, Result};
use cargo_config2::Config;
use std::path::{self, Path, PathBuf};
use std::{collections::BTreeMap, env, process::Command, sync::Mutex, thread};

const AUTO_INSTALL_VARIABLE: &str = "RUSTUP_AUTO_INSTALL";

#[derive(Clone, Hash)]
pub struct Toolchain {
    rustc: PathBuf,
    clippy: Option<PathBuf>,
    /// The linker that Cargo's configuration names, if it names one.
    pub linker: Option<PathBuf>,
    /// Those of the user's flags for rustc that say how to link, such as `-Clink-arg=-fuse-ld=lld`.
    pub link_flags: Vec<String>,
    /// All that `rustc -vV` says.
    pub version: String,
    pub release: RustVersion,
    pub host: String,
}

impl Toolchain {
    pub fn of(root: &Path) -> Result<Toolchain> {
        let config = Config::load_with_cwd(root)?;
        let chosen = config.build.rustc.clone().unwrap_or("rustc".into());
        let is_bare = chosen.components().count() == 1;
        let chosen = if is_bare { chosen } else { root.join(chosen) };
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
        // A bare name may be rustup's, which picks a compiler by the folder that it is run in.
        let rustc = in_sysroot(&sysroot, "rustc").filter(|_| is_bare);
        let fact = |name| version.lines().find_map(|line| line.strip_prefix(name));
        let release = fact("release: ").and_then(RustVersion::parse);
        let host = fact("host: ").context("rustc named no host")?;
        let link_flags = link_flags(&config.rustflags(host)?.unwrap_or_default().flags);
        let by_flag = link_flags.iter().rev().find_map(|flag| flag.strip_prefix("-Clinker="));
        let from_root = |name: &str| {
            if name.contains(path::is_separator) { root.join(name) } else { name.into() }
        };
        let linker = by_flag.map(from_root).or(config.linker(host)?);
        let named = linker.iter().map(|linker| format!("-Clinker={}", linker.display()));
        Ok(Toolchain {
            link_flags: link_flags.into_iter().chain(named).collect(),
            linker,
            release: release.context("rustc gave no version")?,
            host: host.into(),
            rustc: rustc.unwrap_or(chosen),
            clippy: in_sysroot(&sysroot, "clippy-driver"),
            version,
        })
    }

    /// The compiler, which as on a judge gets none of the user's environment variables.
    pub fn rustc(&self) -> Command {
        clean_command(&self.rustc)
    }

    /// Clippy in the place of rustc, if it is installed.
    pub fn clippy(&self) -> Option<Command> {
        self.clippy.as_deref().map(clean_command)
    }

    /// The judge's release of Rust, if it is older than this one.
    pub fn older_on(&self, site: &Site) -> Option<RustVersion> {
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
            let is_it = |name: &&str| {
                let (version, host) = name.split_once('-').unwrap_or((name, &self.host));
                host == self.host && RustVersion::parse(version) == Some(release)
            };
            Some(rustup(&["which", "--toolchain", names.rfind(is_it)?, "rustc"])?.trim_end().into())
        };
        FOUND.lock().unwrap().entry(release).or_insert_with(find).as_deref().map(clean_command)
    }

    /// The flag that gives a program this many bytes of stack, on a system where the linker must.
    pub fn stack_flag(&self, bytes: u64) -> Option<String> {
        let argument = stack_argument(bytes, self.host.ends_with("msvc"))?;
        Some(format!("-Clink-arg={argument}"))
    }
}

impl Workspace {
    /// Advice on how to install a judge's older Rust, if it is missing. It is given only once.
    pub fn install_hint(&self, site: &Site) -> Option<String> {
        let toolchain = self.toolchain().ok()?;
        let theirs = toolchain.older_on(site)?;
        let said = self.target.join(format!("contest/advised-{theirs}"));
        let is_news = !said.exists()
            && toolchain.of_release(theirs).is_none()
            && files::create(&said, b"").is_ok();
        is_news.then(|| {
            format!("to have bundles checked with the Rust of {site}: rustup toolchain install {theirs} --profile minimal")
        })
    }
}

/// The flags among these that choose or steer the linker, each as one word.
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
    let is_of_linker = |flag: &&str| {
        let option = flag.strip_prefix("-C").and_then(|rest| rest.split('=').next());
        option.is_some_and(|option| OPTIONS.contains(&option))
    };
    joined.replace("-C\n", "-C").lines().filter(is_of_linker).map(String::from).collect()
}

fn clean_command(program: &Path) -> Command {
    let mut command = Command::new(program);
    environment::clear_to_build(&mut command);
    command
}

fn in_sysroot(sysroot: &str, program: &str) -> Option<PathBuf> {
    let file = format!("bin/{program}{}", env::consts::EXE_SUFFIX);
    Some(Path::new(sysroot.trim_end()).join(file)).filter(|file| file.is_file())
}
