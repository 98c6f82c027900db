//! Outside evidence: each documentation example of these crates, read from the sources that Cargo
//! fetched, is bundled as a program for Codeforces, so in 64 KiB, and runs its own assertions.

use crate::case::{dependency, is_routine_note};
use crate::scratch::{Ran, Scratch, run};
use itertools::Itertools;
use libtest_mimic::{Failed, Trial};
use std::fs;
use std::path::{Path, PathBuf};

/// Each crate, the part of `src/` that is tried, the other crates that its examples use, and how
/// many of them Cargo compiles as they stand.
const CRATES: [(&str, &str, &str, usize); 16] = [
    ("num-traits", "", "", 183),
    ("itertools", "", "", 191),
    ("num-bigint", "", "num-traits", 33),
    ("ac-library-rs", "", "proconio", 25),
    ("proconio/derive", "", "", 17),
    ("num-integer", "", "num-traits", 8),
    ("num", "", "", 1),
    ("once_cell", "", "", 38),
    ("superslice", "", "", 15),
    ("maplit", "", "", 6),
    ("petgraph", "unionfind.rs", "", 5),
    ("rustc-hash", "", "", 3),
    ("ordered-float", "", "num-traits", 7),
    ("fixedbitset", "", "", 7),
    ("smallvec", "", "", 14),
    ("lazy_static", "", "", 1),
];

pub fn trials() -> impl Iterator<Item = Trial> {
    CRATES.into_iter().map(|(wanted, part, others, count)| {
        let name = wanted.split('/').next().unwrap();
        let dependencies =
            [wanted].into_iter().chain(others.split_whitespace()).map(dependency).join("\n");
        Trial::test(format!("documentation::{name}"), move || {
            check_crate(name, part, &dependencies, count)
        })
        .with_ignored_flag(true)
    })
}

struct Example {
    place: String,
    program: String,
    should_panic: bool,
}

fn rust_files(folder: &Path) -> Vec<PathBuf> {
    if folder.is_file() {
        return vec![folder.into()];
    }
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).sorted();
    paths.flat_map(|path| rust_files(&path)).collect()
}

/// The blocks of a file's documentation that rustdoc would run, made into programs as it does.
fn examples(file: &Path) -> Vec<Example> {
    let text = fs::read_to_string(file).unwrap();
    let mut docs = text
        .lines()
        .map(str::trim_start)
        .map(|line| {
            let doc = line.strip_prefix("///").or(line.strip_prefix("//!"));
            doc.map(str::trim_start)
        })
        .zip(1..);
    let is_fence = |line: &str| line.starts_with("```");
    let mut examples = Vec::new();
    while let Some((Some(fence), number)) = docs.find(|(line, _)| line.is_some_and(is_fence)) {
        // A block that is never closed ends with its comment.
        let lines = docs.by_ref().map_while(|(line, _)| line.filter(|line| !is_fence(line)));
        let code = lines
            .map(|line| line.strip_prefix("# ").unwrap_or(if line == "#" { "" } else { line }))
            .join("\n");
        if matches!(fence[3..].trim(), "" | "rust" | "should_panic") {
            examples.push(Example {
                place: format!("{}:{number}", file.display()),
                program: program(&code),
                should_panic: fence.contains("should_panic"),
            });
        }
    }
    examples
}

fn program(code: &str) -> String {
    // proconio wraps whole programs in a block that needs its feature.
    let inside = code
        .strip_prefix("#[cfg(feature = \"derive\")]\n{")
        .and_then(|rest| rest.strip_suffix('}'));
    let code = inside.unwrap_or(code);
    if code.contains("fn main") {
        return code.into();
    }
    let is_outer = |line: &&str| {
        line.contains("extern crate") || line.starts_with("#![") || *line == "#[macro_use]"
    };
    let (outer, inner): (Vec<_>, Vec<_>) = code.lines().partition(is_outer);
    let outer = outer.join("\n");
    let inner = inner.join("\n");
    match inner.trim_end().ends_with("(())") {
        true => format!("{outer}\nfn main() {{ (|| {{\n{inner}\n}})().unwrap() }}"),
        false => format!("{outer}\nfn main() {{\n{inner}\n}}"),
    }
}

/// The size of the example's minified bundle, if it passes; `None` if Cargo cannot compile it either.
fn check(scratch: &Scratch, package: &str, example: &Example) -> Result<Option<usize>, String> {
    scratch.write(&format!("crates/{package}/src/main.rs"), &example.program);
    let ends = |ran: Ran, status| {
        if ran.status == Some(status) { Ok(ran) } else { Err(ran.stderr) }
    };
    let bundled = scratch.contest(&format!("bundle {package} --judge codeforces --minify -o -"));
    if bundled.stderr.contains(&format!("{package} does not compile")) {
        return Ok(None);
    }
    let bundled = ends(bundled, 0)?;
    if !bundled.stderr.lines().all(is_routine_note) {
        return Err(bundled.stderr);
    }
    scratch.write("bundle.rs", &bundled.stdout);
    // The two crates that every new problem has must suit either of Codeforces' editions.
    let is_standard = ["itertools", "proconio"].iter().any(|name| package.ends_with(name));
    for edition in [2021].into_iter().chain(is_standard.then_some(2024)) {
        ends(run(&mut scratch.command("rustc", &format!("--edition {edition} bundle.rs"))), 0)?;
        ends(
            run(&mut scratch.command(scratch.join("bundle"), "")),
            if example.should_panic { 101 } else { 0 },
        )?;
    }
    Ok(Some(bundled.stdout.len()))
}

fn check_crate(name: &str, part: &str, dependencies: &str, count: usize) -> Result<(), Failed> {
    let package = format!("examples-of-{name}");
    let scratch = Scratch::lasting(&package);
    let manifest = format!(
        "[features]\ndefault = [\"derive\", \"std\"]\nderive = []\nstd = []\n[dependencies]\n{dependencies}"
    );
    scratch.package(&package, &manifest, "main.rs", "fn main() {}");
    let metadata = cargo_metadata::MetadataCommand::new().current_dir(&*scratch).exec()?;
    let source =
        metadata.packages.iter().find(|package| *package.name == name).ok_or("no such crate")?;
    let files = rust_files(source.manifest_path.with_file_name("src").join(part).as_ref());

    let results = files.iter().flat_map(|file| examples(file)).map(|example| {
        check(&scratch, &package, &example).map_err(|error| format!("{}\n{error}", example.place))
    });
    let (passed, failed): (Vec<_>, Vec<_>) = results.partition_result();
    let sizes = passed.iter().flatten().sorted().collect_vec();
    let [median, largest] =
        [sizes.get(sizes.len() / 2), sizes.last()].map(|size| size.map_or(0, |&&size| size));
    let skipped = passed.len() - sizes.len();
    println!(
        "{name}: {} pass, {skipped} do not compile under Cargo; median {median} bytes, largest {largest}",
        sizes.len()
    );
    match failed.is_empty() && sizes.len() == count {
        true => Ok(()),
        false => Err(format!("{} of {count} passed\n{}", sizes.len(), failed.join("\n")).into()),
    }
}
