//! Checks the name of a new problem, and makes one from a title.

use crate::files;
use crate::workspace::Workspace;
use anyhow::{Result, bail, ensure};
use itertools::Itertools;

const MAX_LENGTH: usize = 64;

/// Names that Rust, Cargo's target folder or Windows reserves, besides keywords.
const RESERVED: [&str; 14] = [
    "alloc",
    "core",
    "gen",
    "proc-macro",
    "std",
    "test",
    "build",
    "deps",
    "examples",
    "incremental",
    "aux",
    "con",
    "nul",
    "prn",
];

/// Refuses a name that no new problem of this workspace can have.
pub fn check(workspace: &Workspace, name: &str) -> Result<()> {
    let allowed = |c: char| c.is_ascii_alphanumeric() || c == '-' || c == '_';
    ensure!(
        name.starts_with(|c: char| c.is_ascii_alphabetic())
            && name.chars().all(allowed)
            && name.len() <= MAX_LENGTH,
        "{name:?} is not a valid package name: use a letter, then letters, digits, - and _, {MAX_LENGTH} at most"
    );
    // Cargo treats `-` and `_` as the same, and some file systems ignore letter case.
    let normalise = |name: &str| name.to_lowercase().replace('_', "-");
    let normalised = normalise(name);
    // Windows reserves COM1 to COM9 and LPT1 to LPT9.
    let is_port = matches!(
        normalised.as_bytes(),
        [b'c', b'o', b'm', b'1'..=b'9'] | [b'l', b'p', b't', b'1'..=b'9']
    );
    let is_keyword = syn::parse_str::<syn::Ident>(&name.replace('-', "_")).is_err();
    ensure!(
        !RESERVED.contains(&&*normalised) && !is_port && !is_keyword,
        "the name {name} is reserved; choose another"
    );

    let lock = files::read_text(&workspace.root.join("Cargo.lock")).unwrap_or_default();
    let lock: toml::Table = lock.parse().unwrap_or_default();
    let locked = lock.get("package").and_then(toml::Value::as_array).into_iter().flatten();
    let dependencies = locked.filter(|package| package.get("source").is_some());
    let dependencies = dependencies.filter_map(|package| package.get("name")?.as_str());
    let members = workspace.members.iter().map(|member| member.name.as_str());
    if let Some(other) = members.chain(dependencies).find(|other| normalise(other) == normalised) {
        bail!("the name {name} is taken by the package {other}");
    }
    let folder = workspace.folder_for(name);
    ensure!(
        folder.symlink_metadata().is_err(),
        "the name {name} is taken: {} exists",
        files::shown(&folder)
    );
    Ok(())
}

/// Text in any script as lower-case ASCII words with hyphens, in at most `length` bytes.
pub fn slug(text: &str, length: usize) -> String {
    let ascii = deunicode::deunicode_with_tofu(text, " ").to_lowercase().replace('\'', "");
    let mut slug =
        ascii.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).join("-");
    if slug.len() > length {
        // Cut between words, unless that would lose half of the allowed length or more.
        let word_end = slug[..=length].rfind('-').filter(|&end| end > length / 2);
        slug.truncate(word_end.unwrap_or(length));
    }
    slug.trim_end_matches('-').into()
}
