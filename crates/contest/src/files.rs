//! Reading and writing users' files.

use anyhow::{Context, Result, ensure};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};
use tempfile::NamedTempFile;

const LARGEST_FILE: u64 = 1 << 30;

pub fn read(path: &Path) -> Result<Vec<u8>> {
    let size = path.metadata().map_or(0, |file| file.len());
    ensure!(size <= LARGEST_FILE, "{} is over 1 GiB", shown(path));
    fs::read(path).with_context(|| format!("cannot read {}", shown(path)))
}

/// A UTF-8 file without its byte-order mark, and with LF for CRLF.
pub fn read_text(path: &Path) -> Result<String> {
    Ok(tidy(&read_utf8(path)?))
}

fn read_utf8(path: &Path) -> Result<String> {
    String::from_utf8(read(path)?).with_context(|| format!("{} is not UTF-8 text", shown(path)))
}

/// An input as a judge would have it: the file itself, or if it has a byte-order mark or CRLF,
/// a copy in `scratch` without them.
pub fn as_judges_have_it(input: &Path, scratch: &Path) -> Result<PathBuf> {
    let text = read_utf8(input)?;
    if !text.starts_with('\u{feff}') && !text.contains('\r') {
        return Ok(std::path::absolute(input)?);
    }
    let copy = scratch.join("input");
    fs::write(&copy, tidy(&text))?;
    Ok(copy)
}

fn tidy(text: &str) -> String {
    text.trim_start_matches('\u{feff}').replace("\r\n", "\n")
}

/// Writes a file whole or not at all.
pub fn replace(path: &Path, content: &[u8]) -> Result<()> {
    let written = staged(path, content).and_then(|file| Ok(file.persist(path).map(drop)?));
    written.with_context(|| format!("cannot write {}", shown(path)))
}

/// As [`replace`], but fails if the file exists.
pub fn create(path: &Path, content: &[u8]) -> Result<()> {
    let written = staged(path, content).and_then(|f| Ok(f.persist_noclobber(path).map(drop)?));
    written.with_context(|| format!("cannot create {}", shown(path)))
}

fn staged(path: &Path, content: &[u8]) -> Result<NamedTempFile> {
    let path = std::path::absolute(path)?;
    let folder = path.parent().context("it is not a file's name")?;
    fs::create_dir_all(folder)?;
    // `File::create_new` gives the usual permissions, where a temporary file's are private.
    let mut file = tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
    file.write_all(content)?;
    Ok(file)
}

/// The path as a message gives it: relative to the current folder if it is inside.
pub fn shown(path: &Path) -> String {
    let inside = env::current_dir()
        .ok()
        .and_then(|here| path.strip_prefix(here).ok());
    let inside = inside.filter(|rest| !rest.as_os_str().is_empty());
    inside.unwrap_or(path).display().to_string()
}
