//! The test target through which `cargo test` runs a problem's fixtures. `cargo new` makes none.
//!
//! The target is `tests/fixtures.rs`, declared with `harness = false`. It calls `test_fixtures!` from
//! the *harness*, the dev-dependency that builds and starts this tool.

use super::{Details, Templates, manifest};
use crate::files::{self, shown};
use crate::workspace::{Problem, Workspace, runs_fixtures};
use anyhow::{Context, Result, ensure};
use cargo_metadata::{Package, Target};
use toml_edit::{DocumentMut, Item, Table};

const NAME: &str = "fixtures";
/// The dependency that has `test_fixtures!`.
const HARNESS: &str = "contest";

/// Whether `cargo test` skips a problem's fixtures, although the workspace has the harness.
pub fn lacks_test_target(workspace: &Workspace, problem: &Package) -> bool {
    let read = |path| files::read_text(path).ok()?.parse::<DocumentMut>().ok();
    let is_complete = |target: &Target| {
        runs_fixtures(target)
            && read(problem.manifest_path.as_ref())
                .is_some_and(|manifest| declares_test(&manifest, &target.name))
    };
    if problem.targets.iter().any(is_complete) {
        return false;
    }
    let root = workspace.root.join("Cargo.toml");
    read(&root).is_some_and(|root| {
        root.get("workspace").and_then(|table| table.get("dependencies")?.get(HARNESS)).is_some()
    })
}

/// Gives a problem the test target and the lints that `new` would have, and says what it has added.
pub fn add_test_target(problem: &Problem) -> Result<()> {
    let source = problem.folder().join(format!("tests/{NAME}.rs"));
    let has_clashing_name =
        |target: &Target| target.name == NAME && target.is_test() && !runs_fixtures(target);
    ensure!(
        !problem.package.targets.iter().any(has_clashing_name),
        "cannot add the test that runs the fixtures of {}: it has a test named {NAME}; rename that",
        problem.name()
    );
    let templates = Templates::of(problem.workspace)?;
    let details = Details::new(problem.name(), problem.site, false);
    // The manifest that `contest new` would write, from which the missing parts are copied.
    let model: DocumentMut =
        details.manifest(problem.workspace, &templates, problem.name())?.parse()?;

    let mut added = Vec::new();
    let text = manifest::edited(problem.package, |manifest| {
        if let Some(harness) = harness_dependency(&model)
            && harness_dependency(manifest).is_none()
        {
            manifest.entry("dev-dependencies").or_insert(toml_edit::table())[HARNESS] =
                harness.clone();
            added.push("the dev-dependency `contest`");
        }
        if let Some(lints) = model.get("lints").and_then(Item::as_table)
            && !manifest.contains_key("lints")
        {
            manifest["lints"] = Item::Table(without_position(lints));
            added.push("the `[lints]` of a new problem");
        }
        if !declares_test(manifest, NAME) {
            declare_fixtures_test(manifest)?;
            added.push("the test target `fixtures`");
        }
        Ok(())
    })?;
    if !source.exists() {
        files::create(&source, templates.fill("fixtures.rs", &[]).as_bytes())?;
        say!("created {}", shown(&source));
    }
    let path = problem.package.manifest_path.as_ref();
    files::replace(path, text.as_bytes())?;
    for what in added {
        say!("added {what} to {}", shown(path));
    }
    Ok(())
}

fn harness_dependency(manifest: &DocumentMut) -> Option<&Item> {
    manifest.get("dev-dependencies")?.get(HARNESS)
}

/// Whether a manifest has a test of this name with `harness = false`.
fn declares_test(manifest: &DocumentMut, name: &str) -> bool {
    // Indexing works both for `[[test]]` tables and for an inline array.
    let nth_test = |index| manifest.get("test")?.get(index);
    let is_wanted = |test: &Item| {
        test.get("name").and_then(Item::as_str) == Some(name)
            && test.get("harness").and_then(Item::as_bool) == Some(false)
    };
    (0..).map_while(nth_test).any(is_wanted)
}

/// Adds the `[[test]]` table for the fixtures, in place of any with the same name.
fn declare_fixtures_test(manifest: &mut DocumentMut) -> Result<()> {
    let tests = manifest.entry("test").or_insert(toml_edit::array());
    let tests = tests.as_array_of_tables_mut().context("its tests are not written as [[test]]")?;
    tests.retain(|test| test.get("name").and_then(Item::as_str) != Some(NAME));
    tests.push(Table::from_iter([
        ("name", toml_edit::value(NAME)),
        ("harness", toml_edit::value(false)),
    ]));
    Ok(())
}

/// A copy of a table that forgets its position in the manifest that it came from, so that it goes at
/// the end of another.
fn without_position(table: &Table) -> Table {
    let mut table = table.clone();
    table.set_position(None);
    table
}
