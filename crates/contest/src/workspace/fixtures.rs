//! The files of `fixtures/<problem>/`.

use crate::files::shown;
use anyhow::{Context, Result, bail, ensure};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// The files that share a case's name. It has an input or a recorded dialogue, or both.
#[derive(Clone, Default)]
pub struct Fixture {
    pub name: String,
    pub input: Option<PathBuf>,
    pub answer: Option<PathBuf>,
    pub dialogue: Option<PathBuf>,
}

impl Fixture {
    /// The fixtures in a folder, by name; none if there is no such folder.
    pub fn all_in(folder: &Path) -> Result<Vec<Fixture>> {
        if !folder.exists() {
            return Ok(Vec::new());
        }
        let mut fixtures = BTreeMap::<String, Fixture>::new();
        for entry in folder
            .read_dir()
            .with_context(|| format!("cannot list {}", shown(folder)))?
        {
            let path = entry?.path();
            let name = path
                .file_stem()
                .unwrap_or_default()
                .to_string_lossy()
                .into_owned();
            let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
            let slot: fn(&mut Fixture) -> &mut Option<PathBuf> = match extension.to_str() {
                _ if name.starts_with('.') => continue,
                Some("in") => |fixture| &mut fixture.input,
                Some("ans") => |fixture| &mut fixture.answer,
                Some("interaction") => |fixture| &mut fixture.dialogue,
                _ => continue,
            };
            let fixture = fixtures.entry(name.clone()).or_default();
            fixture.name = name;
            if let Some(twin) = slot(fixture).replace(path) {
                bail!("two files differ only in letter case: {}", shown(&twin));
            }
        }
        for fixture in fixtures.values() {
            if let Some(answer) = &fixture.answer {
                ensure!(
                    fixture.input.is_some(),
                    "{} has no .in beside it",
                    shown(answer)
                );
            }
        }
        Ok(fixtures.into_values().collect())
    }
}
