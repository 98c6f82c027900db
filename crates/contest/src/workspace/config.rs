//! The `[workspace.metadata.contest]` table of the workspace's manifest.

use anyhow::{Result, bail};
use serde::{Deserialize, de::DeserializeOwned};
use std::path::PathBuf;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Config {
    /// Entries for the table of judges.
    pub judges: toml::Table,
    /// The crates that every new problem depends on.
    pub dependencies: Option<Vec<String>>,
    /// A folder, from the workspace's root, whose files replace the templates of the same names.
    pub templates: Option<PathBuf>,
    /// A program and its arguments, which `submit` runs in place of using the clipboard.
    pub submit: Option<Vec<String>>,
}

/// The table of this name in a manifest's `metadata`. A table with nearly that name is taken for a
/// typing mistake, and is an error.
pub fn table<T: DeserializeOwned>(
    metadata: &serde_json::Value,
    owner: &str,
    name: &str,
) -> Result<Option<T>> {
    for key in metadata.as_object().into_iter().flat_map(|all| all.keys()) {
        if key != name && strsim::osa_distance(&key.to_lowercase(), name) <= 2 {
            bail!("[{owner}.metadata.{key}] should be [{owner}.metadata.{name}]");
        }
    }
    // The table is converted to TOML, because TOML's errors name the key.
    let parse = |table| Ok(toml::Value::try_from(table)?.try_into()?);
    metadata.get(name).map(parse).transpose()
}
