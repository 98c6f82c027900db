//! What each online judge offers. Read from public sources; none was tried live.

use super::is_published;
use cargo_metadata::{Edition, Package, semver::VersionReq};
use serde::Deserialize;
use std::fmt;

/// An online judge.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Site {
    #[default]
    Codeforces,
    Atcoder,
    Kattis,
}

impl Site {
    /// The judge that serves this address; the default, whose limits are the strictest, if unknown.
    pub fn of_url(url: &str) -> Site {
        let host = url.split('/').nth(2).unwrap_or_default();
        let within = |domain| format!(".{host}").ends_with(domain);
        match () {
            () if within(".atcoder.jp") => Site::Atcoder,
            () if within(".kattis.com") => Site::Kattis,
            () => Site::Codeforces,
        }
    }

    /// The most bytes of source that it takes.
    pub fn source_limit(self) -> usize {
        match self {
            Site::Codeforces => 64 << 10,
            Site::Atcoder => 512 << 10,
            Site::Kattis => 128 << 10,
        }
    }

    /// The edition that it compiles a solution of this edition as.
    pub fn edition(self, written_in: Edition) -> Edition {
        match self {
            Site::Codeforces => written_in.clamp(Edition::E2021, Edition::E2024),
            Site::Atcoder => Edition::E2024,
            Site::Kattis => Edition::E2021,
        }
    }

    /// Whether it has this crate installed, in a compatible version.
    pub fn provides(self, package: &Package) -> bool {
        let crates: &[_] = match self {
            Site::Atcoder => &[("proconio", "0.5"), ("itertools", "0.14")],
            Site::Codeforces | Site::Kattis => &[],
        };
        let compatible =
            |range| VersionReq::parse(range).is_ok_and(|r| r.matches(&package.version));
        is_published(package)
            && crates
                .iter()
                .any(|&(name, range)| *package.name == name && compatible(range))
    }
}

impl fmt::Display for Site {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}
