//! The test target through which `cargo test` runs a problem's fixtures. `cargo new` makes none.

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
            && read(problem.manifest_path.as_ref()).is_some_and(|it| declares(&it, &target.name))
    };
    if problem.targets.iter().any(is_complete) {
        return false;
    }
    let root = workspace.root.join("Cargo.toml");
    read(&root).is_some_and(|root| {
        root.get("workspace").and_then(|it| it.get("dependencies")?.get(HARNESS)).is_some()
    })
}

/// Gives a problem the test target and the lints that `new` would have, and says what it has added.
pub fn add_test_target(problem: &Problem) -> Result<()> {
    let source = problem.folder().join(format!("tests/{NAME}.rs"));
    let is_users =
        |target: &Target| target.name == NAME && target.is_test() && !runs_fixtures(target);
    ensure!(
        !problem.package.targets.iter().any(is_users),
        "cannot add the test that runs the fixtures of {}: it has a test named {NAME}; rename that",
        problem.name()
    );
    let templates = Templates::of(problem.workspace)?;
    let details = Details::new(problem.name(), problem.site, false);
    let model: DocumentMut =
        details.manifest(problem.workspace, &templates, problem.name())?.parse()?;

    let mut added = Vec::new();
    let text = manifest::edited(problem.package, |manifest| {
        let has_harness = manifest.get("dev-dependencies").and_then(|it| it.get(HARNESS)).is_some();
        if let Some(harness) = model.get("dev-dependencies").and_then(|it| it.get(HARNESS))
            && !has_harness
        {
            manifest.entry("dev-dependencies").or_insert(toml_edit::table())[HARNESS] =
                harness.clone();
            added.push("the dev-dependency `contest`");
        }
        if let Some(lints) = model.get("lints").and_then(Item::as_table)
            && !manifest.contains_key("lints")
        {
            manifest["lints"] = Item::Table(at_the_end(lints));
            added.push("the `[lints]` of a new problem");
        }
        if !declares(manifest, NAME) {
            declare(manifest)?;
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
    added.iter().for_each(|what| say!("added {what} to {}", shown(path)));
    Ok(())
}

/// Whether a manifest has a test of this name with `harness = false`.
fn declares(manifest: &DocumentMut, name: &str) -> bool {
    let test = |at| manifest.get("test")?.get(at);
    let is_it = |test: &Item| {
        test.get("name").and_then(Item::as_str) == Some(name)
            && test.get("harness").and_then(Item::as_bool) == Some(false)
    };
    (0..).map_while(test).any(is_it)
}

fn declare(manifest: &mut DocumentMut) -> Result<()> {
    let tests = manifest.entry("test").or_insert(toml_edit::array());
    let tests = tests.as_array_of_tables_mut().context("its tests are not written as [[test]]")?;
    tests.retain(|test| test.get("name").and_then(Item::as_str) != Some(NAME));
    tests.push(Table::from_iter([
        ("name", toml_edit::value(NAME)),
        ("harness", toml_edit::value(false)),
    ]));
    Ok(())
}

/// A copy of a table that does not keep its position in the other manifest.
fn at_the_end(table: &Table) -> Table {
    let mut table = table.clone();
    table.set_position(None);
    table
}
