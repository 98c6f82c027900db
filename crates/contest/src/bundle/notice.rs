//! Licence notices for other people's crates.

use crate::files;
use cargo_metadata::Package;
use itertools::Itertools;

/// Writes notices, giving each licence text once.
#[derive(Default)]
pub struct Notices {
    given: Vec<(String, String)>,
}

impl Notices {
    /// Comment lines with the crate's name, authors, licence and source, and the text of the
    /// licence if the package has it.
    pub fn of(&mut self, package: &Package) -> String {
        let Package {
            name,
            version,
            authors,
            license,
            repository,
            ..
        } = package;
        let facts = [
            Some(format!("{name} {version}, abridged")),
            (!authors.is_empty()).then(|| format!("Copyright {}", authors.join(", "))),
            license
                .as_ref()
                .map(|license| format!("Licence: {license}")),
            repository.clone(),
        ];
        let mut notice = comment(&facts.iter().flatten().join(". "));
        for text in licence_texts(package).iter().map(|text| comment(text)) {
            match self.given.iter().find(|given| given.0 == text) {
                Some((_, first)) => {
                    notice += &comment(&format!("The licence text is as for {first}."))
                }
                None => {
                    notice += &text;
                    self.given.push((text, name.to_string()));
                }
            }
        }
        notice
    }
}

/// The package's licence files; where it offers a choice of licences, the shortest.
fn licence_texts(package: &Package) -> Vec<String> {
    let entries = package
        .manifest_path
        .with_file_name("")
        .read_dir()
        .into_iter()
        .flatten()
        .flatten();
    let named = entries.filter(|entry| {
        let name = entry.file_name().to_string_lossy().to_uppercase();
        name.starts_with("LICEN") || name.starts_with("UNLICEN")
    });
    let paths = named
        .map(|entry| entry.path())
        .chain(package.license_file().map(Into::into));
    let texts = paths.flat_map(|path| files::read_text(&path)).unique();
    let texts = texts.sorted_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
    let terms = package.license.as_deref().unwrap_or_default();
    let choice = (terms.contains(" OR ") || terms.contains('/')) && !terms.contains(" AND ");
    texts.take(if choice { 1 } else { usize::MAX }).collect()
}

/// The words as `//` lines, whatever line breaks they held.
fn comment(text: &str) -> String {
    let mut lines = vec![String::from("//")];
    for word in text
        .split(|c: char| c.is_whitespace() || c.is_control())
        .filter(|word| !word.is_empty())
    {
        match lines.last_mut() {
            Some(line) if line.len() + word.len() < 160 => line.extend([" ", word]),
            _ => lines.push(format!("// {word}")),
        }
    }
    lines.join("\n") + "\n"
}
