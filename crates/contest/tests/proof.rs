//! Outside evidence for the bundler: every documentation example of itertools and proconio, read
//! from the sources that Cargo fetched, is bundled as a program and runs its own assertions.

#[allow(dead_code)] // what only the other tests use
#[path = "cli/scratch.rs"]
mod scratch;

use itertools::Itertools;
use scratch::{CRATES, Ran, Scratch, run};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::{fs, thread};

struct Example {
    place: String,
    program: String,
    should_panic: bool,
}

fn rust_files(folder: &Path) -> Vec<PathBuf> {
    let paths = folder
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .sorted();
    paths
        .flat_map(|path| {
            if path.is_dir() {
                rust_files(&path)
            } else {
                vec![path]
            }
        })
        .collect()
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
        let lines = docs
            .by_ref()
            .map_while(|(line, _)| line.filter(|line| !is_fence(line)));
        let code = lines
            .map(|line| {
                line.strip_prefix("# ")
                    .unwrap_or(if line == "#" { "" } else { line })
            })
            .join("\n");
        if matches!(&fence[3..], "" | "rust" | "should_panic") {
            examples.push(Example {
                place: format!("{}:{number}", file.display()),
                program: if code.contains("fn main") {
                    code
                } else {
                    format!("fn main() {{\n{code}\n}}")
                },
                should_panic: fence.contains("should_panic"),
            });
        }
    }
    examples
}

/// The size of the example's bundle, if it passes.
fn check(scratch: &Scratch, example: &Example) -> Result<usize, String> {
    scratch.package(
        "p",
        &format!("[dependencies]\n{CRATES}"),
        "main.rs",
        &example.program,
    );
    let succeeds = |ran: Ran| {
        if ran.status == Some(0) {
            Ok(ran)
        } else {
            Err(ran.stderr)
        }
    };
    let passes = |ran: Ran| match ran.status {
        Some(101) if example.should_panic && ran.stderr.contains("panicked") => Ok(()),
        Some(0) if !example.should_panic => Ok(()),
        _ => Err(ran.stderr),
    };
    let bundled = || {
        let bundle = succeeds(scratch.contest("bundle p -o -"))?;
        scratch.write("bundle.rs", &bundle.stdout);
        for edition in [2021, 2024] {
            succeeds(run(
                &mut scratch.command("rustc", &format!("--edition {edition} bundle.rs"))
            ))?;
            passes(run(&mut scratch.command(scratch.join("bundle"), "")))?;
        }
        // A note on stderr would mean that tight pruning had failed.
        if bundle.stderr.is_empty() {
            Ok(bundle.stdout.len())
        } else {
            Err(bundle.stderr)
        }
    };
    bundled().map_err(|error| format!("{}\n{error}", example.place))
}

#[test]
#[ignore = "long; `just prove` runs it"]
fn documentation_examples_pass_when_bundled() {
    let mut metadata = cargo_metadata::MetadataCommand::new();
    let packages = metadata
        .current_dir(scratch::repository())
        .exec()
        .unwrap()
        .packages;
    let sources = packages
        .iter()
        .filter(|package| ["itertools", "proconio"].contains(&package.name.as_str()));
    let files = sources
        .flat_map(|package| rust_files(package.manifest_path.with_file_name("src").as_ref()));
    // proconio marks the examples that need its procedural macros with this feature.
    let needs_macro = |example: &Example| example.program.contains("feature = \"derive\"");
    let (skipped, queue): (Vec<_>, Vec<_>) = files
        .flat_map(|file| examples(&file))
        .partition(needs_macro);
    let queue = Mutex::new(queue);

    let results = Mutex::new(Vec::new());
    thread::scope(|scope| {
        for _ in 0..thread::available_parallelism().unwrap().get() {
            scope.spawn(|| {
                let (scratch, next) = (Scratch::new(), || queue.lock().unwrap().pop());
                while let Some(example) = next() {
                    let result = check(&scratch, &example);
                    results.lock().unwrap().push(result);
                }
            });
        }
    });

    let (passed, failed): (Vec<_>, Vec<_>) =
        results.into_inner().unwrap().into_iter().partition_result();
    assert!(
        failed.is_empty(),
        "{} failed:\n{}",
        failed.len(),
        failed.join("\n")
    );
    let sizes = passed.iter().sorted().collect_vec();
    assert!(sizes.len() > 200, "only {} examples ran", sizes.len());
    let (median, largest) = (sizes[sizes.len() / 2], sizes[sizes.len() - 1]);
    println!(
        "{} examples pass, and {} need a procedural macro; median {median} bytes, largest {largest}",
        sizes.len(),
        skipped.len()
    );
}
