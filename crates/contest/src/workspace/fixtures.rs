//! The cases in `fixtures/<problem>/`, in the layouts that contests publish their data in.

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
/// In ICPC and Polygon packages, these hold tests of the validators and not of solutions.
const VALIDATOR_TEST_FOLDERS: [&str; 6] = [
    "invalid_input",
    "invalid_inputs",
    "invalid_output",
    "valid_output",
    "validator-tests",
    "checker-tests",
];
/// The extensions of what comes with test data, and is plainly not any.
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
    /// A dialogue that only shows how one may go. It is a case only in a problem that has no other.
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
        let (mut fixtures, mut parts) = (Fixtures::default(), BTreeMap::<_, Vec<_>>::new());
        let mut illustrations = Vec::new();
        let entries = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
        let package = settings.package.as_ref().filter(|it| it.root.starts_with(folder));
        let is_left_out = |path: &Path| package.is_some_and(|it| it.is_outside_data(path));
        for entry in entries.filter_entry(is_wanted).filter(|_| folder.exists()) {
            // An editor's lock is a link that leads nowhere, and so is one that leads out of a package.
            let is_no_case = |path: &Path| is_editor_file(path) || is_left_out(path);
            if entry.as_ref().is_err_and(|error| error.path().is_some_and(is_no_case)) {
                continue;
            }
            let entry = entry.with_context(|| format!("cannot list {}", shown(folder)))?;
            let (path, extension) = (entry.path(), extension(entry.path()));
            match classify(folder, path) {
                _ if entry.file_type().is_dir() => {}
                Some((name, FileRole::Input)) if is_left_out(path) => {
                    fixtures.left_out.push(name);
                    fixtures.unused.push(path.into());
                }
                _ if is_left_out(path) => {}
                // As in the package format, a dialogue in a subfolder only illustrates.
                Some((name, FileRole::Dialogue)) if entry.depth() > 1 => {
                    let illustration = Some(path.into());
                    illustrations.push(Fixture { name, illustration, ..Fixture::default() })
                }
                Some((name, part)) => {
                    ensure!(entry.file_type().is_file(), "{} is not a regular file", shown(path));
                    parts.entry(name).or_default().push((part, path.to_owned()));
                }
                None if is_unread_yaml(path, settings) => fixtures.unused.push(path.into()),
                None if NON_DATA_EXTENSIONS.split(' ').contains(&&*extension) => {}
                None => fixtures.unused.push(path.into()),
            }
        }
        for (name, parts) in parts {
            fixtures.add(name, parts)?;
        }
        if fixtures.cases.is_empty() && settings.check.is_interactive() {
            fixtures.cases = illustrations;
        }
        fixtures.cases.sort_by(|a, b| alphanumeric_sort::compare_str(&a.name, &b.name));
        Ok(fixtures)
    }

    fn add(&mut self, name: String, mut parts: Vec<(FileRole, PathBuf)>) -> Result<()> {
        // In a package's samples, an `.out` beside an `.ans` is only what the statement shows.
        if name.rsplit('/').skip(1).any(|folder| folder.eq_ignore_ascii_case("sample"))
            && parts.iter().any(|(_, path)| extension(path) == "ans")
        {
            parts.retain(|(_, path)| extension(path) != "out");
        }
        let mut fixture = Fixture { name, ..Fixture::default() };
        for (part, path) in parts {
            let slot = match part {
                FileRole::Input => &mut fixture.input,
                FileRole::Answer => &mut fixture.answer,
                FileRole::Dialogue => &mut fixture.dialogue,
            };
            let first = slot.get_or_insert_with(|| path.clone());
            let what = ["inputs", "answers", "recordings"][part as usize];
            ensure!(
                *first == path
                    || (part == FileRole::Answer && crate::files::are_the_same(first, &path)?),
                "the case {} has two different {what}: {} and {}",
                fixture.name,
                shown(first),
                shown(&path)
            );
        }
        if let Some(answer) = fixture.answer.take_if(|_| fixture.input.is_none()) {
            if extension(&answer) == "ans" && !fixture.name.contains('/') {
                bail!("{} has no .in beside it", shown(&answer));
            }
            self.unused.push(answer);
        }
        self.cases
            .extend((fixture.input.is_some() || fixture.dialogue.is_some()).then_some(fixture));
        Ok(())
    }

    /// Names the files that look like test data and belong to no case.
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

/// Whether this is a package's file of settings, where no package was found.
fn is_unread_yaml(path: &Path, settings: &Settings) -> bool {
    let is_read = settings.package.as_ref().is_some_and(|it| path.starts_with(&it.root));
    !is_read && icpc::GROUP_FILES.iter().chain([&icpc::FILE]).any(|name| path.ends_with(name))
}

/// The name of the case that a file belongs to, and which part of it the file is.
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
    name.pop_if(|_| by_folder.is_some());
    let stem = path.file_stem()?.to_string_lossy();
    let is_polygons =
        || stem.bytes().all(|byte| byte.is_ascii_digit()) || path.with_extension("a").exists();
    let part = match &*extension(path) {
        "in" => FileRole::Input,
        "ans" | "out" | "a" => FileRole::Answer,
        "interaction" => FileRole::Dialogue,
        "txt" => by_folder?,
        "" => by_folder.or(is_polygons().then_some(FileRole::Input))?,
        _ => return None,
    };
    // HackerRank answers `input/input00.txt` by `output/output00.txt`.
    let asked = stem.replacen("output", "input", 1);
    let question = path.parent()?.with_file_name("input").join(&asked).with_extension("txt");
    name.push(if part == FileRole::Answer && asked != stem && question.exists() {
        asked
    } else {
        stem.into()
    });
    Some((name.join("/"), part))
}
