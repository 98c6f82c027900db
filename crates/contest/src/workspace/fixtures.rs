//! The cases in `fixtures/<problem>/`, in the layouts that contests publish their data in.
//!
//! A *dialogue* is an `.interaction` file: a transcript of an interactive problem. A *package* is a
//! problem's data in the ICPC format, or from Codeforces' Polygon.

use super::{Settings, icpc};
use crate::files::{extension, is_editor_file, shown};
use crate::output::Remark;
use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use walkdir::{DirEntry, WalkDir};

/// The folder of inputs that a solution must refuse.
pub const INVALID: &str = "invalid";
/// In ICPC and Polygon packages, these folders test the validators, and not solutions.
const VALIDATOR_TEST_FOLDERS: [&str; 6] = [
    "invalid_input",
    "invalid_inputs",
    "invalid_output",
    "valid_output",
    "validator-tests",
    "checker-tests",
];
/// Files with these extensions often come with test data, and are ignored without a warning.
const NON_DATA_EXTENSIONS: &str = "md yaml yml json toml xml html pdf tex png jpg jpeg svg gif desc hint ini rs c cpp cc h py java sh";

/// The files of one case. It has an input, a recorded dialogue or both, or else an illustration.
#[derive(Clone, Default)]
pub struct Fixture {
    /// Its path in the folder, with `/` between the parts and no extension.
    pub name: String,
    pub input: Option<PathBuf>,
    pub answer: Option<PathBuf>,
    /// A dialogue that the solution must repeat.
    pub dialogue: Option<PathBuf>,
    /// An example dialogue, which the solution need not repeat. It is a case only in an interactive
    /// problem that has no other.
    pub illustration: Option<PathBuf>,
}

#[derive(Default)]
pub struct Fixtures {
    /// In natural order, with `2` before `10`.
    pub cases: Vec<Fixture>,
    /// The names of the inputs that a package holds outside of its test data.
    pub left_out: Vec<String>,
    /// The files that may be test data, but belong to no case.
    unused: Vec<PathBuf>,
}

/// What a file is to its case.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum FileRole {
    Input,
    Answer,
    Dialogue,
}

impl Fixtures {
    /// The cases in a folder. A folder that does not exist has none.
    pub fn all_in(folder: &Path, settings: &Settings) -> Result<Fixtures> {
        let is_wanted = |entry: &DirEntry| {
            let name = entry.file_name().to_string_lossy();
            entry.depth() == 0
                || !(is_editor_file(entry.path())
                    || name == "__MACOSX"
                    || (entry.depth() == 1 && name == INVALID))
        };
        let mut fixtures = Fixtures::default();
        let mut files_by_case = BTreeMap::<_, Vec<_>>::new();
        let mut illustrations = Vec::new();
        let entries = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
        let package = settings.package.as_ref().filter(|package| package.root.starts_with(folder));
        let is_left_out =
            |path: &Path| package.is_some_and(|package| package.is_outside_data(path));
        for entry in entries.filter_entry(is_wanted) {
            if !folder.exists() {
                continue;
            }
            // A broken link is an error only if it could be a case. An editor's lock file is such a
            // link, and a package may have links to files that were not copied with it.
            let is_no_case = |path: &Path| is_editor_file(path) || is_left_out(path);
            if entry.as_ref().is_err_and(|error| error.path().is_some_and(is_no_case)) {
                continue;
            }
            let entry = entry.with_context(|| format!("cannot list {}", shown(folder)))?;
            if entry.file_type().is_dir() {
                continue;
            }
            let path = entry.path();
            match classify(folder, path) {
                Some((name, FileRole::Input)) if is_left_out(path) => {
                    fixtures.left_out.push(name);
                    fixtures.unused.push(path.into());
                }
                _ if is_left_out(path) => {}
                // As in the ICPC format, a dialogue in a subfolder is only an example.
                Some((name, FileRole::Dialogue)) if entry.depth() > 1 => {
                    let illustration = Some(path.into());
                    illustrations.push(Fixture { name, illustration, ..Fixture::default() })
                }
                Some((name, role)) => {
                    ensure!(entry.file_type().is_file(), "{} is not a regular file", shown(path));
                    files_by_case.entry(name).or_default().push((role, path.to_owned()));
                }
                None if is_unread_yaml(path, settings) => fixtures.unused.push(path.into()),
                None if NON_DATA_EXTENSIONS.split(' ').contains(&&*extension(path)) => {}
                None => fixtures.unused.push(path.into()),
            }
        }
        for (name, files) in files_by_case {
            fixtures.add(name, files)?;
        }
        if fixtures.cases.is_empty() && settings.check.is_interactive() {
            fixtures.cases = illustrations;
        }
        fixtures.cases.sort_by(|a, b| alphanumeric_sort::compare_str(&a.name, &b.name));
        Ok(fixtures)
    }

    /// Adds the case that these files make up. It may have two answer files only if they agree.
    fn add(&mut self, name: String, mut files: Vec<(FileRole, PathBuf)>) -> Result<()> {
        // In a package's samples, an `.out` beside an `.ans` is only what the statement shows.
        if name.rsplit('/').skip(1).any(|folder| folder.eq_ignore_ascii_case("sample"))
            && files.iter().any(|(_, path)| extension(path) == "ans")
        {
            files.retain(|(_, path)| extension(path) != "out");
        }
        let mut fixture = Fixture { name, ..Fixture::default() };
        for (role, path) in files {
            let slot = match role {
                FileRole::Input => &mut fixture.input,
                FileRole::Answer => &mut fixture.answer,
                FileRole::Dialogue => &mut fixture.dialogue,
            };
            let first = slot.get_or_insert_with(|| path.clone());
            let what = ["inputs", "answers", "recordings"][role as usize];
            ensure!(
                *first == path
                    || (role == FileRole::Answer && crate::files::are_the_same(first, &path)?),
                "the case {} has two different {what}: {} and {}",
                fixture.name,
                shown(first),
                shown(&path)
            );
        }
        if fixture.input.is_none()
            && let Some(answer) = fixture.answer.take()
        {
            if extension(&answer) == "ans" && !fixture.name.contains('/') {
                bail!("{} has no .in beside it", shown(&answer));
            }
            self.unused.push(answer);
        }
        if fixture.input.is_some() || fixture.dialogue.is_some() {
            self.cases.push(fixture);
        }
        Ok(())
    }

    /// A warning about the files that look like test data but belong to no case.
    pub fn warning(&self) -> Option<Remark> {
        const MAX_SHOWN: usize = 20;
        if self.unused.is_empty() {
            return None;
        }
        let mut names = self.unused.iter().take(MAX_SHOWN).map(|path| shown(path)).collect_vec();
        if self.unused.len() > MAX_SHOWN {
            names.push(format!("and {} more", self.unused.len() - MAX_SHOWN));
        }
        let names = names.join("\n  ");
        Some(Remark::Warning(format!("these look like test data, but are not used:\n  {names}")))
    }
}

/// Whether this is an ICPC configuration file that is not read, since it is in no package.
fn is_unread_yaml(path: &Path, settings: &Settings) -> bool {
    let is_read = settings.package.as_ref().is_some_and(|package| path.starts_with(&package.root));
    !is_read && icpc::GROUP_FILES.iter().chain([&icpc::FILE]).any(|name| path.ends_with(name))
}

/// The name of the case that a file belongs to, and the file's role in it. `None` if the file is
/// not test data. `root` is the folder of fixtures.
fn classify(root: &Path, path: &Path) -> Option<(String, FileRole)> {
    let folders = path.parent()?.strip_prefix(root).ok()?.iter();
    let mut name = folders.map(|folder| folder.to_string_lossy().into_owned()).collect_vec();
    if name.iter().any(|folder| VALIDATOR_TEST_FOLDERS.contains(&&**folder)) {
        return None;
    }
    let by_folder = match name.last().map(|folder| folder.to_lowercase()).as_deref() {
        Some("in" | "input") => Some(FileRole::Input),
        Some("out" | "output") => Some(FileRole::Answer),
        _ => None,
    };
    // A folder such as `input` is not part of the case's name.
    if by_folder.is_some() {
        name.pop();
    }
    let stem = path.file_stem()?.to_string_lossy();
    // Polygon names an input `01`, and its answer `01.a`.
    let is_polygon_input =
        || stem.bytes().all(|byte| byte.is_ascii_digit()) || path.with_extension("a").exists();
    let role = match &*extension(path) {
        "in" => FileRole::Input,
        "ans" | "out" | "a" => FileRole::Answer,
        "interaction" => FileRole::Dialogue,
        "txt" => by_folder?,
        "" => by_folder.or(is_polygon_input().then_some(FileRole::Input))?,
        _ => return None,
    };
    // HackerRank pairs `output/output00.txt` with `input/input00.txt`, and the input names the case.
    let input_stem = stem.replacen("output", "input", 1);
    let input = path.parent()?.with_file_name("input").join(&input_stem).with_extension("txt");
    let is_hackerrank_answer = role == FileRole::Answer && input_stem != stem && input.exists();
    name.push(if is_hackerrank_answer { input_stem } else { stem.into() });
    Some((name.join("/"), role))
}
