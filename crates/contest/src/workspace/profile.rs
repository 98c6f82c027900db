//! The ways in which the tool has Cargo build a program.
//!
//! A solution has two builds. The judge's build has the judge's `cfg`s and no debug assertions. The
//! local build is what `cargo run` makes: debug assertions, and none of the judge's `cfg`s.

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Profile {
    /// The judge's build.
    Judge,
    /// The judge's build with overflow checks, and optimised less so that it compiles sooner.
    Test,
    /// The judge's build, for `cargo check`.
    Check,
    /// The local build.
    Local,
    /// A release build, for a generator. Its random numbers may wrap, so overflow checks are not added.
    Helper,
    /// A release build with overflow checks, for a checker, an interactor or a reference solution.
    CheckedHelper,
}

/// Flags for Cargo's `dev` profile, optimised enough for large test cases. Debug symbols and
/// incremental state are off, since they would take ten times the disk space for each problem.
const DEV: &[&str] = &[
    "--profile=dev",
    "--config=profile.dev.opt-level=1",
    "--config=profile.dev.package.'*'.opt-level=1",
    "--config=profile.dev.build-override.opt-level=0",
    "--config=profile.dev.debug=false",
    "--config=profile.dev.strip=true",
    "--config=profile.dev.incremental=false",
];

/// macOS can refuse to load a procedural macro that has been stripped. Cargo strips whatever has no debug
/// symbols, unless it is told not to. Any setting for `package.'*'` makes it forget that, so it is told
/// there too.
const UNSTRIPPED_MACROS: &[&str] = &[
    "--config=profile.dev.build-override.strip=false",
    "--config=profile.dev.package.'*'.strip=false",
    "--config=profile.release.build-override.strip=false",
    "--config=profile.release.package.'*'.strip=false",
];

impl Profile {
    /// Whether it is a form of the judge's build, which gets none of the user's variables and flags.
    pub fn is_judge_build(self) -> bool {
        matches!(self, Profile::Judge | Profile::Test | Profile::Check)
    }

    /// The name of its build folder. Each profile has its own, so that none waits for another's lock.
    pub(super) fn folder(self) -> &'static str {
        match self {
            Profile::Judge => "judge",
            Profile::Test => "test",
            Profile::Check => "check",
            Profile::Local => "local",
            Profile::Helper => "helper",
            Profile::CheckedHelper => "checked-helper",
        }
    }

    pub(super) fn cargo_flags(self) -> Vec<&'static str> {
        let own: &[&str] = match self {
            Profile::Judge => &[
                "--release",
                "--config=profile.release.panic='unwind'",
                "--config=profile.release.lto=false",
            ],
            Profile::Test | Profile::Check | Profile::Local => DEV,
            Profile::Helper => &["--release"],
            Profile::CheckedHelper => {
                &["--release", "--config=profile.release.overflow-checks=true"]
            }
        };
        [own, UNSTRIPPED_MACROS].concat()
    }

    /// Flags for rustc. They come after those from the user's own profiles, and so override them.
    pub(super) fn rustc_flags(self) -> &'static [&'static str] {
        match self {
            Profile::Judge => &["-Cdebug-assertions=off", "-Coverflow-checks=off"],
            Profile::Test | Profile::Check => &["-Cdebug-assertions=off", "-Coverflow-checks=on"],
            Profile::Local | Profile::Helper | Profile::CheckedHelper => &[],
        }
    }
}
