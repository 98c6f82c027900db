//! Licence notices for other people's crates.

use cargo_metadata::Package;
use itertools::Itertools;

/// Writes notices, giving each licence text once.
#[derive(Default)]
pub struct Notices {
    /// Each licence text that has been printed, and the name of the crate that it was printed for.
    printed: Vec<(String, String)>,
}

impl Notices {
    /// Comment lines with the crate's name, authors, licence and source, and the text of the
    /// licence if it is among `texts`.
    pub fn of(&mut self, package: &Package, texts: &[String]) -> String {
        let Package { name, version, authors, license, repository, .. } = package;
        let facts = [
            Some(format!("{name} {version}, abridged")),
            (!authors.is_empty()).then(|| format!("Copyright {}", authors.join(", "))),
            license.as_ref().map(|license| format!("Licence: {license}")),
            repository.clone(),
        ];
        let mut notice = comment(&facts.iter().flatten().join(". "));
        for text in required(package, texts).map(|text| comment(text)) {
            match self.printed.iter().find(|(printed, _)| *printed == text) {
                Some((_, first)) => {
                    notice += &comment(&format!("The licence text is as for {first}."))
                }
                None => {
                    notice += &text;
                    self.printed.push((text, name.to_string()));
                }
            }
        }
        notice
    }
}

/// The licence texts that must go with the code. If there is a choice of licences, the shortest is
/// enough, and a dedication to the public domain needs none.
fn required<'a>(package: &Package, texts: &'a [String]) -> impl Iterator<Item = &'a String> {
    let terms = package.license.as_deref().unwrap_or_default();
    let is_free = |name| ["CC0-1.0", "Unlicense", "0BSD", "MIT-0"].contains(&name);
    let needs_all = terms.contains(" AND ");
    let count = if !needs_all && terms.split([' ', '/']).any(is_free) {
        0
    } else if !needs_all && (terms.contains(" OR ") || terms.contains('/')) {
        1
    } else {
        usize::MAX
    };
    texts.iter().sorted_by_key(|text| (text.len(), *text)).take(count)
}

/// Wraps the text as `//` comment lines, ignoring its own line breaks.
fn comment(text: &str) -> String {
    let mut lines = vec![String::from("//")];
    for word in
        text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty())
    {
        match lines.last_mut() {
            Some(line) if line.len() + word.len() < 160 => line.extend([" ", word]),
            _ => lines.push(format!("// {word}")),
        }
    }
    lines.join("\n") + "\n"
}
