//! The online judges: the table in `judges.toml`, which a workspace can add to or override.

use super::address::host_and_path;
use anyhow::{Context, Result, bail, ensure};
use cargo_metadata::{Edition, Package, semver::VersionReq};
use contest_bundler::Target;
use itertools::Itertools;
use percent_encoding::percent_decode_str;
use serde::{Deserialize, Deserializer, de::Error};
use std::{collections::BTreeMap, fmt};
use toml::{Table, Value};

/// The judge to assume where none is known. It has no crates and a small size limit, so its bundles
/// suit most others.
pub const DEFAULT_SITE: &str = "codeforces";

/// An online judge.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Site {
    #[serde(skip)]
    pub name: String,
    /// The URLs of its problems. An entry is a host, which covers its subdomains too, and may be
    /// followed by the start of a path.
    urls: Vec<String>,
    editions: Vec<Edition>,
    #[serde(deserialize_with = "rust_version")]
    pub rust_version: Option<RustVersion>,
    /// Its flags for rustc, besides the edition.
    flags: Vec<String>,
    /// The size of its stack, if that is fixed. Otherwise the stack may be as large as the memory
    /// limit.
    pub stack_mb: Option<u32>,
    source_limit_kib: Option<f64>,
    /// Whether it runs solutions on Windows.
    pub windows: bool,
    /// Whether it accepts `Yes` for `YES`.
    pub ignores_case: bool,
    /// The crates that it provides, with their versions.
    crates: BTreeMap<String, VersionReq>,
    /// The features that its crates have besides their defaults.
    features: BTreeMap<String, Vec<String>>,
}

/// A release of Rust, such as 1.89.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RustVersion(u32, u32);

impl RustVersion {
    pub fn parse(text: &str) -> Option<RustVersion> {
        let mut numbers = text.split('.').map(str::parse);
        Some(RustVersion(numbers.next()?.ok()?, numbers.next()?.ok()?))
    }
}

impl fmt::Display for RustVersion {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}.{}", self.0, self.1)
    }
}

fn rust_version<'a, D: Deserializer<'a>>(from: D) -> Result<Option<RustVersion>, D::Error> {
    let version = RustVersion::parse(&String::deserialize(from)?);
    version.map(Some).ok_or(Error::custom("expected a version such as \"1.89\""))
}

pub struct Sites(Vec<Site>);

impl Sites {
    /// The built-in judges, overridden by the workspace's `own` table. A key there replaces the
    /// built-in one, except that `crates` and `features` are merged. In those two, `NAME = false`
    /// removes an entry.
    pub fn new(own: Table) -> Result<Sites> {
        let mut table: Table = include_str!("judges.toml").parse()?;
        let lower = |(name, site): (String, Value)| (name.to_lowercase(), site);
        overlay(&mut table, own.into_iter().map(lower).collect(), 0);
        let site = |(name, site): (String, Value)| {
            let site: Site = site.try_into().with_context(|| format!("bad judge {name}"))?;
            ensure!(!site.editions.is_empty(), "the judge {name} needs `editions`");
            Ok(Site { name, ..site })
        };
        table.into_iter().map(site).collect::<Result<_>>().map(Sites)
    }

    pub fn named(&self, name: &str) -> Result<&Site> {
        match self.0.iter().find(|site| site.name == name.to_lowercase()) {
            Some(site) => Ok(site),
            None => {
                bail!("there is no judge named {name:?}; there are: {}", self.0.iter().join(", "))
            }
        }
    }

    /// A requirement for exactly the version of a crate that some judge has.
    pub fn any_version_of(&self, name: &str) -> Option<String> {
        self.0.iter().find_map(|site| site.version_of(name))
    }

    /// The judge that serves this URL. If several entries match, the longest wins.
    pub fn of_url(&self, url: &str) -> Option<&Site> {
        let url = percent_decode_str(url).decode_utf8_lossy().to_lowercase();
        let url = url.replacen("vjudge.net.cn/", "vjudge.net/", 1);
        let (host, path) = host_and_path(&url);
        let fits = |entry: &String| {
            let entry = entry.to_lowercase();
            let (domain, start) = host_and_path(&entry);
            format!(".{host}").ends_with(&format!(".{domain}")) && path.starts_with(start)
        };
        let entries = self.0.iter().flat_map(|site| site.urls.iter().map(move |url| (url, site)));
        let best = entries.filter(|(entry, _)| fits(entry)).max_by_key(|(entry, _)| entry.len());
        best.map(|(_, site)| site)
    }
}

/// Merges `changes` into `table`. `depth` is 0 for the table of judges, 1 for one judge, and 2 for its
/// `crates` or `features`, where `false` removes an entry.
fn overlay(table: &mut Table, changes: Table, depth: usize) {
    for (key, change) in changes {
        match (table.get_mut(&key), change) {
            (Some(Value::Table(old)), Value::Table(new)) => overlay(old, new, depth + 1),
            (_, Value::Boolean(false)) if depth == 2 => _ = table.remove(&key),
            (_, change) => _ = table.insert(key, change),
        }
    }
}

impl Site {
    /// The judge's limit on the size of a source file in bytes, if that is known.
    pub fn source_limit(&self) -> Option<usize> {
        self.source_limit_kib.map(|kib| (kib * 1024.0) as usize)
    }

    /// What the bundler needs to know about this judge.
    pub fn target(&self) -> Target {
        let Site { name, editions, flags, windows, crates, features, .. } = self.clone();
        Target { name, editions, flags, windows, crates, features, size_limit: self.source_limit() }
    }

    /// The `--cfg` flags that the judge gives rustc, each as one word.
    pub fn cfg_flags(&self) -> Vec<String> {
        self.joined_flags().filter(|flag| flag.starts_with("--cfg=")).collect()
    }

    /// The same judge without its `cfg`s, for the local build.
    pub fn without_cfgs(&self) -> Site {
        let flags = self.joined_flags().filter(|flag| !flag.starts_with("--cfg=")).collect();
        Site { flags, ..self.clone() }
    }

    /// Its flags, with each `--cfg` joined to its value.
    fn joined_flags(&self) -> impl Iterator<Item = String> {
        self.flags.iter().cloned().coalesce(|flag, next| match &*flag {
            "--cfg" => Ok(format!("--cfg={next}")),
            _ => Err((flag, next)),
        })
    }

    /// The newest of its editions, which new problems get.
    pub fn edition(&self) -> Edition {
        self.editions.iter().copied().max().unwrap_or_default()
    }

    pub fn has_crates(&self) -> bool {
        !self.crates.is_empty()
    }

    /// The features that the judge's copy of a crate has besides the defaults.
    pub fn features_of(&self, name: &str) -> &[String] {
        self.features.get(name).map_or(&[], |features| features)
    }

    /// A `cargo add` command for each of the judge's crates that these compile errors ask for, and
    /// that the package lacks.
    pub fn commands_to_add(&self, package: &Package, errors: &str) -> Vec<String> {
        let is_missing = |name: &&String| {
            // The crate's name in code, such as `ac_library` for `ac-library-rs`.
            let word = name.trim_end_matches("-rs").replace('-', "_");
            let phrases = ["crate `", "crate or module `", "crate for `", "unresolved import `"];
            phrases.iter().any(|phrase| errors.contains(&format!("{phrase}{word}`")))
                && !package.dependencies.iter().any(|dependency| dependency.name == **name)
        };
        let command = |name: &String| {
            let features =
                self.features_of(name).iter().map(|feature| format!(" -F {feature}")).join("");
            Some(format!(
                "cargo add -p {} {name}@{}{features}",
                package.name,
                self.version_of(name)?
            ))
        };
        self.crates.keys().filter(is_missing).filter_map(command).collect()
    }

    /// A requirement for exactly the judge's version of a crate, if it has that crate.
    pub fn version_of(&self, name: &str) -> Option<String> {
        Some(self.crates.get(name)?.to_string().replacen('^', "=", 1))
    }
}

impl fmt::Display for Site {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.name)
    }
}

#[cfg(test)]
mod tests {
    use super::Sites;

    #[test]
    fn an_address_names_its_judge_also_through_virtual_judge() {
        let sites = Sites::new(
            toml::toml! { Mine = { editions = ["2021"], urls = ["https://atcoder.jp/mine"] } },
        );
        let sites = sites.unwrap();
        for (url, expected) in [
            ("https://m1.codeforces.com/contest/1/problem/A", Some("codeforces")),
            ("https://open.kattis.com/problems/hello", Some("kattis")),
            ("https://judge.yosupo.jp/problem/aplusb", Some("library-checker")),
            ("https://vjudge.net/problem/AtCoder-abc300_a", Some("atcoder")),
            ("https://vjudge.net/problem/%E6%B4%9B%E8%B0%B7-P1001", Some("luogu")),
            ("https://vjudge.net.cn/problem/CSES-1068", Some("cses")),
            ("https://onlinejudge.u-aizu.ac.jp/problems/ITP1_1_A", Some("aoj")),
            ("https://acm.timus.ru/problem.aspx?space=1&num=1000", Some("timus")),
            ("https://atcoder.jp/mine/a", Some("mine")),
            ("https://vjudge.net/problem/HUST-1343", None),
            ("https://notdmoj.ca/dmoj.ca", None),
        ] {
            assert_eq!(sites.of_url(url).map(|site| &*site.name), expected, "{url}");
        }
        assert_eq!(sites.named("AtCoder").unwrap().crates.len(), 68);
        assert_eq!(sites.named("codechef").unwrap().source_limit(), Some(50_000));
    }
}
