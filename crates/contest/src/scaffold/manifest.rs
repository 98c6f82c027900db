//! Changes to a problem's manifest, which keep the user's comments and line ends.

use crate::files;
use crate::workspace::Check;
use anyhow::{Context, Result};
use cargo_metadata::Package;
use toml_edit::{DocumentMut, Item, TableLike, Value};

/// The text that the package's manifest would have after a change. Nothing is written.
pub(super) fn edited(
    package: &Package,
    change: impl FnOnce(&mut DocumentMut) -> Result<()>,
) -> Result<String> {
    let text = String::from_utf8(files::read(package.manifest_path.as_ref())?)?;
    let mut manifest: DocumentMut = text.parse()?;
    change(&mut manifest)?;
    let edited = manifest.to_string();
    if text.contains("\r\n") {
        return Ok(edited.replace("\r\n", "\n").replace('\n', "\r\n"));
    }
    Ok(edited)
}

/// Changes the package's manifest on disk.
fn edit(package: &Package, change: impl FnOnce(&mut DocumentMut) -> Result<()>) -> Result<()> {
    files::replace(package.manifest_path.as_ref(), edited(package, change)?.as_bytes())
}

/// Sets a problem's setting to `value`, which is TOML. A comment after the old value stays.
pub(super) fn set(manifest: &mut DocumentMut, key: &str, value: &str) -> Result<()> {
    let setting = &mut manifest["package"]["metadata"]["problem"][key];
    let mut value: Value = value.parse()?;
    *value.decor_mut() = setting.as_value().map(|old| old.decor().clone()).unwrap_or_default();
    *setting = Item::Value(value);
    Ok(())
}

/// Writes the `check` setting to the problem's manifest, or removes it for `None`.
pub fn set_check(problem: &Package, check: Option<&Check>) -> Result<()> {
    edit(problem, |manifest| match check {
        Some(check) => set(manifest, "check", &check.to_string()),
        None => {
            settings_in(manifest)?.remove("check");
            Ok(())
        }
    })
}

fn settings_in(manifest: &mut DocumentMut) -> Result<&mut dyn TableLike> {
    let settings = manifest["package"]["metadata"]["problem"].as_table_like_mut();
    settings.context("its settings are not a table")
}

/// Removes `unsolved` from a problem's manifest, along with the template's comment above it. If the
/// user has commented on the key, it is set to `false` instead.
pub fn mark_as_solved(problem: &Package) -> Result<()> {
    edit(problem, |manifest| {
        let settings = settings_in(manifest)?;
        let above = settings.key("unsolved").and_then(|key| key.leaf_decor().prefix()?.as_str());
        let is_from_template = |line: &&str| line.starts_with("# Tests skip ");
        let lines_above = above.unwrap_or_default().split_inclusive('\n');
        let above: String = lines_above.filter(|line| !is_from_template(line)).collect();
        let after =
            settings.get("unsolved").and_then(|item| item.as_value()?.decor().suffix()?.as_str());
        // Removing the key would remove the user's comments too.
        if above.contains('#') || after.is_some_and(|after| after.contains('#')) {
            if let Some(mut key) = settings.key_mut("unsolved") {
                key.leaf_decor_mut().set_prefix(above);
            }
            return set(manifest, "unsolved", "false");
        }
        settings.remove("unsolved");
        Ok(())
    })
}
