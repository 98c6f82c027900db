//! Creates fixtures, for `contest add` and for the failing inputs that `stress` saves.

use crate::files::{self, shown};
use crate::status::Status;
use crate::workspace::Problem;
use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;
use std::io::{self, IsTerminal};
use std::{collections::HashSet, fs, path::PathBuf};

const DIVIDER: &str = "---";

/// How to type a case.
pub const PROMPT: &str = "Type or paste the input, then a line --- and the answer if you have one.";

pub fn text_from_stdin() -> Result<String> {
    if io::stdin().is_terminal() {
        let end = if cfg!(windows) { "Ctrl-Z and Enter" } else { "Ctrl-D" };
        eprintln!("{PROMPT} End with {end} on a new line.");
    }
    io::read_to_string(io::stdin()).context("cannot read the case")
}

/// Saves a new case. `text` gives the input, optionally followed by a `---` line and the answer. It
/// is called only once the name is known to be free, so that the user does not type in vain.
pub fn add(
    problem: &Problem,
    name: Option<&str>,
    text: impl FnOnce() -> Result<String>,
) -> Result<Status> {
    let name = match name {
        Some(name) => name.strip_suffix(".in").unwrap_or(name).to_owned(),
        None => free_name(problem, "case")?,
    };
    ensure!(files::is_plain_name(&name), "{name:?} cannot be the name of a case");
    ensure!(
        !taken_names(problem).contains(&name.to_lowercase()),
        "{} has a case {name} already, and it is not replaced",
        problem.name()
    );
    let text = text()?.replace("\r\n", "\n").replace('\r', "\n");
    let lines = text.trim_start_matches('\u{feff}').lines().collect_vec();
    let joined = |lines: &[&str]| {
        let text = lines.join("\n") + "\n";
        if text.trim().is_empty() { None } else { Some(text) }
    };
    let (input, answer) = match lines.split(|line| line.trim() == DIVIDER).collect_vec()[..] {
        [input] => (joined(input), None),
        [input, answer] => (joined(input), joined(answer)),
        _ => bail!(
            "several lines are {DIVIDER}, so it is not clear where the answer starts; save this case as files in {}",
            shown(&problem.fixture_folder())
        ),
    };
    let input = input.context("the input is empty, so no case was made")?;
    let file = create(problem, &name, input.as_bytes(), answer.as_deref().map(str::as_bytes))?;
    let count = |text: &str| text.lines().count();
    match answer {
        Some(answer) => say!(
            "saved as {}: {} line(s), and {} in its .ans",
            shown(&file),
            count(&input),
            count(&answer)
        ),
        None => say!("saved as {}: {} line(s), without an answer", shown(&file), count(&input)),
    }
    Ok(Status::Fine)
}

/// The first of `stem-1`, `stem-2` and so on that no case or file uses.
pub fn free_name(problem: &Problem, stem: &str) -> Result<String> {
    let taken = taken_names(problem);
    let mut names = (1..).map(|number| format!("{stem}-{number}"));
    names.find(|name| !taken.contains(name)).context("no name is free")
}

/// The names of the cases and of any stray files, in lower case.
fn taken_names(problem: &Problem) -> HashSet<String> {
    let cases = problem.fixtures().unwrap_or_default().cases;
    let files = files::entries(&problem.fixture_folder())
        .map(|entry| entry.path())
        .filter(|path| !path.is_dir());
    let stems = files.filter_map(|file| Some(file.file_stem()?.to_string_lossy().into_owned()));
    let names = cases.into_iter().map(|case| case.name).chain(stems);
    names.map(|name| name.to_lowercase()).collect()
}

/// Writes a case's `.in` file, and its `.ans` file if it has an answer. If either fails, neither is
/// left. Returns the path of the `.in` file.
pub fn create(
    problem: &Problem,
    name: &str,
    input: &[u8],
    answer: Option<&[u8]>,
) -> Result<PathBuf> {
    let file = |extension| problem.fixture_folder().join(format!("{name}.{extension}"));
    files::create(&file("in"), input)?;
    if let Some(answer) = answer {
        files::create(&file("ans"), answer).inspect_err(|_| _ = fs::remove_file(file("in")))?;
    }
    Ok(file("in"))
}
