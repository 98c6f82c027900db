//! Changes to a problem's manifest, which keep the user's comments and line ends.

use crate::files;
use crate::workspace::Check;
use anyhow::{Context, Result};
use cargo_metadata::Package;
use toml_edit::{DocumentMut, Item, TableLike, Value};

/// The text of the package's manifest after a change.
pub(super) fn edited(
    package: &Package,
    change: impl FnOnce(&mut DocumentMut) -> Result<()>,
) -> Result<String> {
    let text = String::from_utf8(files::read(package.manifest_path.as_ref())?)?;
    let mut manifest: DocumentMut = text.parse()?;
    change(&mut manifest)?;
    Ok(match text.contains("\r\n") {
        true => manifest.to_string().replace("\r\n", "\n").replace('\n', "\r\n"),
        false => manifest.to_string(),
    })
}

fn edit(package: &Package, change: impl FnOnce(&mut DocumentMut) -> Result<()>) -> Result<()> {
    files::replace(package.manifest_path.as_ref(), edited(package, change)?.as_bytes())
}

/// Gives a problem's setting a value. A comment after the old value stays.
pub(super) fn set(manifest: &mut DocumentMut, key: &str, value: &str) -> Result<()> {
    let (setting, mut value) =
        (&mut manifest["package"]["metadata"]["problem"][key], value.parse::<Value>()?);
    *value.decor_mut() = setting.as_value().map(|old| old.decor().clone()).unwrap_or_default();
    *setting = Item::Value(value);
    Ok(())
}

/// Without a check, the setting is removed.
pub fn set_check(problem: &Package, check: Option<&Check>) -> Result<()> {
    edit(problem, |manifest| match check {
        Some(check) => set(manifest, "check", &check.to_string()),
        None => settings_in(manifest).map(|settings| _ = settings.remove("check")),
    })
}

fn settings_in(manifest: &mut DocumentMut) -> Result<&mut dyn TableLike> {
    let settings = manifest["package"]["metadata"]["problem"].as_table_like_mut();
    settings.context("its settings are not a table")
}

/// Takes `unsolved` out of a problem's manifest, with the comment above it if that is ours.
pub fn mark_as_solved(problem: &Package) -> Result<()> {
    edit(problem, |manifest| {
        let settings = settings_in(manifest)?;
        let above = settings.key("unsolved").and_then(|key| key.leaf_decor().prefix()?.as_str());
        let is_ours = |line: &&str| line.starts_with("# Tests skip ");
        let above: String =
            above.unwrap_or_default().split_inclusive('\n').filter(|it| !is_ours(it)).collect();
        let after =
            settings.get("unsolved").and_then(|it| it.as_value()?.decor().suffix()?.as_str());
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
