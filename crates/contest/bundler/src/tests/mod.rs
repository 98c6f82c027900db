//! Snapshot tests of the stages that need no compiler. Each test reads a `.case` file in this
//! folder, which holds a solution and then, after a line `//-`, a library named `toolbox`. Whole
//! programs are tested in `cases/`.

use super::emit::{Program, emit};
use super::load::Sources;
use super::pipeline::load_reachable_crates;
use super::probe::{Draft, Findings};
use super::prune::{Kept, Trimming, Uses};
use super::rewrite::{Policy, rewrite};
use super::syntax::{Printer, Style};
use super::tree::{Crate, CrateId, CrateKind, Graph, ItemId, Options, SOLUTION, Script, Tree};
use anyhow::Result;
use cargo_metadata::Edition::{self, E2021, E2024};
use insta::assert_snapshot;
use itertools::Itertools;
use std::path::Path;

/// Serves the two halves of a `.case` file as the source files.
struct Files(&'static str);

impl Sources for Files {
    fn name(&self, file: &Path) -> String {
        file.display().to_string()
    }

    fn exists(&self, _: &Path) -> bool {
        false
    }

    fn text(&self, file: &Path) -> Result<String> {
        let (main, library) = self.0.split_once("//-\n").unwrap();
        Ok(if file == Path::new("main.rs") { main } else { library }.into())
    }

    fn bytes(&self, file: &Path) -> Result<Vec<u8>> {
        Ok(file.to_string_lossy().as_bytes().into())
    }

    fn script(&self, _: CrateId) -> Result<Script> {
        Ok(Script::default())
    }

    fn licence(&self, _: CrateId) -> Option<Vec<String>> {
        None
    }
}

/// The graph of the solution and its library, in these editions. Both have the feature `on`.
fn crates(editions: [Edition; 2]) -> Graph {
    let mut crates = Graph::new();
    for (name, edition) in ["main", "toolbox"].into_iter().zip(editions) {
        let package = serde_json::json!({
            "name": name, "version": "1.0.0", "id": name, "manifest_path": "",
            "dependencies": [], "targets": [], "features": {},
        });
        let id = crates.alloc(Crate {
            package: serde_json::from_value(package).unwrap(),
            name: name.into(),
            root_file: format!("{name}.rs").into(),
            edition,
            features: ["on".into()].into(),
            dependencies: [].into(),
            kind: CrateKind::Inlined,
            is_published: false,
        });
        if id != SOLUTION {
            crates[SOLUTION].dependencies.insert(name.into(), id);
        }
    }
    crates
}

fn loaded<'a>(crates: &'a Graph, text: &'static str) -> (Tree<'a>, Kept) {
    load_reachable_crates(crates, Options::of_judge(["ONLINE_JUDGE"].into_iter()), &Files(text))
        .unwrap()
}

fn printed(tree: Tree, kept: Kept, style: Style) -> String {
    let edition = tree.crates[crate::SOLUTION].edition;
    let program = Program { tree, kept, edition, allowed: [].into() };
    emit(&program, style).map.text().into()
}

/// A line for each item of the library.
fn items(text: &'static str) -> String {
    let crates = crates([E2021; 2]);
    let (tree, _) = loaded(&crates, text);
    let items = tree.items.iter().filter(|&(id, item)| id != tree.solution() && item.is_code());
    let lines = items.map(|(_, item)| {
        let mut printer = Printer::new(Style::Minified);
        printer.tokens(&item.tokens);
        printer.finish().text
    });
    lines.collect()
}

#[test]
fn load_settles_what_cargo_knows() {
    assert_snapshot!(items(include_str!("load.case")));
}

#[test]
fn load_expands_only_what_needs_no_hygiene() {
    assert_snapshot!(items(include_str!("expand.case")));
}

#[test]
fn prune_keeps_by_name_and_then_by_use() {
    let crates = crates([E2021; 2]);
    let (tree, kept_by_name) = loaded(&crates, include_str!("prune.case"));
    let is_used = |id: &ItemId| matches!(tree.items[*id].name.as_deref(), Some("Used" | "len"));
    let used = kept_by_name.all_code(&tree).filter(is_used).map(|id| (id, true));
    let uses = Uses::from([(tree.solution(), used.collect())]);
    let names = |kept: Kept| kept.all_code(&tree).flat_map(|id| &tree.items[id].name).join(" ");
    let by_use = names(Kept::by_use(&tree, &uses, &Trimming::default()));
    assert_snapshot!(format!("by name: {}\nby use: {by_use}", names(kept_by_name)));
}

#[test]
fn probe_marks_each_item() {
    let crates = crates([E2021; 2]);
    let (tree, kept_by_name) = loaded(&crates, include_str!("prune.case"));
    let library = kept_by_name.crates(&tree).last().unwrap();
    assert_snapshot!(Draft::new(&tree, &kept_by_name, library, &[].into()).printed.text);
}

#[test]
fn rewrite_keeps_the_meaning_or_names_the_place() {
    for (name, written, target) in [("to_2024", E2021, E2024), ("to_2021", E2024, E2021)] {
        let crates = crates([target, written]);
        let (tree, kept_by_name) = loaded(&crates, include_str!("rewrite.case"));
        let draft = |krate| (Draft::new(&tree, &kept_by_name, krate, &[].into()), Vec::new());
        let checked = kept_by_name.crates(&tree).map(draft).collect();
        let findings = Findings { checked, ..Findings::default() };
        let rewritten = rewrite(&tree, &kept_by_name, &findings, target, Policy::Certain);
        let origins = rewritten.differences.iter().map(|difference| difference.origin.unwrap());
        let places = origins.map(|origin| tree.place(origin)).join(" ");
        let bundle = printed(rewritten.tree, kept_by_name.clone(), Style::Readable);
        assert_snapshot!(name, format!("{bundle}differs at {places}"));
    }
}

#[test]
fn emit_moves_a_crate_into_a_module() {
    for (name, style) in [("readable", Style::Readable), ("minified", Style::Minified)] {
        let crates = crates([E2021; 2]);
        let (tree, kept_by_name) = loaded(&crates, include_str!("emit.case"));
        assert_snapshot!(name, printed(tree, kept_by_name, style));
    }
}
