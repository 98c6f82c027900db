//! Describes the judge that a bundle is made for: its editions, flags, size limit and crates.

use cargo_metadata::semver::{Comparator, Version, VersionReq};
use cargo_metadata::{Edition, Package, Source};
use itertools::Itertools;
use std::{collections::BTreeMap, fmt};

/// The compiler that will get the bundle, which this crate calls the judge.
#[derive(Clone, Debug, Default, Hash)]
pub struct Target {
    /// The judge's name, for messages.
    pub name: String,
    pub editions: Vec<Edition>,
    /// The flags that the judge gives rustc, besides the edition.
    pub flags: Vec<String>,
    /// The most bytes of source that the judge accepts.
    pub size_limit: Option<usize>,
    /// Whether the judge runs Windows.
    pub windows: bool,
    /// The crates from crates.io that the judge has installed, which stay outside the bundle.
    pub crates: BTreeMap<String, VersionReq>,
    /// The features that the judge's crates have besides their defaults.
    pub features: BTreeMap<String, Vec<String>>,
}

impl Target {
    /// The edition that the judge compiles this code as: the code's own if the judge has it, or
    /// else the next newer one, or else the judge's newest.
    pub(crate) fn edition(&self, written_in: Edition) -> Edition {
        let editions = || self.editions.iter().copied();
        let newer = editions().filter(|&edition| edition >= written_in).min();
        newer.or(editions().max()).unwrap_or(written_in)
    }

    /// The names that the judge's flags set with `--cfg`.
    pub(crate) fn cfgs(&self) -> impl Iterator<Item = &str> {
        let pairs = self.flags.iter().tuple_windows();
        let apart = pairs.filter_map(|(flag, value)| (flag == "--cfg").then_some(value.as_str()));
        let joined = self.flags.iter().filter_map(|flag| flag.strip_prefix("--cfg="));
        apart.chain(joined).filter_map(|cfg| cfg.split('=').next())
    }

    /// Whether the judge has this crate installed, in a version that Cargo counts as compatible.
    pub fn provides(&self, package: &Package) -> bool {
        let is_compatible = |theirs: &VersionReq| {
            let Version { major, minor, .. } = package.version;
            let same_series = |version: &Comparator| {
                version.major == major && (major > 0 || version.minor == Some(minor))
            };
            theirs.matches(&package.version) || theirs.comparators.iter().any(same_series)
        };
        package.source.as_ref().is_some_and(Source::is_crates_io)
            && self.crates.get(package.name.as_str()).is_some_and(is_compatible)
    }

    /// Whether the judge's copy of this crate has the feature on, directly or through another one.
    pub(crate) fn enables(&self, package: &Package, feature: &str) -> bool {
        let extra = self.features.get(package.name.as_str()).into_iter().flatten();
        let mut enabled: Vec<&str> = extra.map(String::as_str).chain(["default"]).collect();
        let mut next = 0;
        while let Some(&name) = enabled.get(next) {
            let implied = package.features.get(name).into_iter().flatten();
            let implied = implied.filter_map(|entry| entry.split('/').next());
            enabled.extend(implied.filter(|name| !enabled.contains(name)).collect_vec());
            next += 1;
        }
        enabled.contains(&feature)
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.name)
    }
}
