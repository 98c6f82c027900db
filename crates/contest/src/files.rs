//! Reading, writing, comparing and naming files, with errors that say which file failed.

use anyhow::{Context, Result, bail, ensure};
use contest_text::{Comparison, Difference};
use std::env;
use std::fs::{self, File};
use std::io::{self, BufReader, BufWriter, ErrorKind, Read, Write};
use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::time::SystemTime;
use tempfile::NamedTempFile;
use walkdir::WalkDir;

const MAX_FILE_SIZE: u64 = 4 << 30;
const BLOCK_SIZE: usize = 1 << 16;

/// Opens a regular file of at most 4 GiB.
pub fn open(path: &Path) -> Result<BufReader<File>> {
    let context = || format!("cannot read {}", shown(path));
    let metadata = path.metadata().with_context(context)?;
    ensure!(metadata.is_file(), "{} is not a regular file", shown(path));
    ensure!(metadata.len() <= MAX_FILE_SIZE, "{} is over 4 GiB", shown(path));
    Ok(BufReader::with_capacity(BLOCK_SIZE, File::open(path).with_context(context)?))
}

pub fn read(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    open(path)?.read_to_end(&mut bytes).with_context(|| format!("cannot read {}", shown(path)))?;
    Ok(bytes)
}

/// Reads a UTF-8 file, dropping its byte-order mark and turning CRLF into LF.
pub fn read_text(path: &Path) -> Result<String> {
    decode(path, &read(path)?)
}

/// As [`read_text`], for a file whose bytes have been read already.
pub fn decode(path: &Path, mut bytes: &[u8]) -> Result<String> {
    let mut text = String::new();
    each_block(path, &mut bytes, &mut |block| {
        text += block;
        Ok(())
    })?;
    Ok(text)
}

/// A digest of a file's content, or of its absence.
pub fn digest(path: &Path) -> String {
    digest_of(read(path).ok().as_deref())
}

pub fn digest_of(content: Option<&[u8]>) -> String {
    crate::digest::digest(content)
}

/// The path of test data in the form that a judge would have it. That is usually `data` itself. If
/// `data` has a byte-order mark, or CRLF or CR line endings, a clean version with LF is written to
/// `copy`, and that path is returned.
pub fn normalised(data: &Path, copy: &Path) -> Result<PathBuf> {
    let mut size = 0;
    let mut has_returns = false;
    each_block(data, &mut open(data)?, &mut |block| {
        size += block.len() as u64;
        has_returns = has_returns || block.as_bytes().contains(&b'\r');
        Ok(())
    })?;
    // The decoded text is shorter than the file if that has a byte-order mark or a CRLF.
    if size == data.metadata()?.len() && !has_returns {
        return Ok(std::path::absolute(data)?);
    }
    let context = || format!("cannot write {}", shown(copy));
    let mut file = BufWriter::new(File::create(copy).with_context(context)?);
    each_block(data, &mut open(data)?, &mut |block| {
        file.write_all(contest_text::cr_to_lf(block).as_bytes())
    })?;
    file.flush().with_context(context)?;
    Ok(copy.into())
}

/// Decodes a file as [`read_text`] does, and passes the text to `take` a block at a time. `path` is
/// only for error messages.
fn each_block(
    path: &Path,
    file: &mut dyn Read,
    take: &mut dyn FnMut(&str) -> io::Result<()>,
) -> Result<()> {
    match contest_text::each_block(file, take) {
        Err(error) if error.kind() == ErrorKind::InvalidData => {
            bail!("{} is not UTF-8 text", shown(path))
        }
        done => done.with_context(|| format!("cannot read or copy {}", shown(path))),
    }
}

/// Where `output` first differs from `answer`, or `None` if they match under `comparison`.
pub fn first_difference(
    answer: &Path,
    output: &Path,
    comparison: Comparison,
) -> Result<Option<Difference>> {
    let compared = contest_text::first_difference(open(answer)?, open(output)?, comparison);
    compared.with_context(|| format!("cannot read {} or {}", shown(answer), shown(output)))
}

/// Whether two of the user's files contain the same tokens.
pub fn are_the_same(first: &Path, second: &Path) -> Result<bool> {
    let scratch = tempfile::tempdir()?;
    let normalise = |path, name| normalised(path, &scratch.path().join(name));
    Ok(first_difference(&normalise(first, "1")?, &normalise(second, "2")?, Comparison::default())?
        .is_none())
}

/// Fails if this many bytes cannot be written in this folder. Callers use it to tell a full disk
/// from a program's own failure.
pub fn ensure_room(folder: &Path, bytes: usize) -> Result<()> {
    let blocks = bytes.div_ceil(BLOCK_SIZE);
    let fill = |mut file: File| (0..blocks).try_for_each(|_| file.write_all(&[1; BLOCK_SIZE]));
    let written = tempfile::tempfile_in(folder).and_then(fill);
    written.with_context(|| format!("the disk that holds {} is full", folder.display()))
}

/// Writes a file atomically, creating its folder if necessary.
pub fn replace(path: &Path, content: &[u8]) -> Result<()> {
    let written =
        write_temporary(path, content).and_then(|file| Ok(file.persist(path).map(drop)?));
    written.with_context(|| format!("cannot write {}", shown(path)))
}

/// As [`replace`], for a file that is not to be edited.
pub fn replace_read_only(path: &Path, content: &[u8]) -> Result<()> {
    _ = remove(path);
    replace(path, content)?;
    Ok(set_read_only(path, true)?)
}

/// Removes a file even if it is read-only, which Windows may otherwise refuse to do.
pub fn remove(path: &Path) -> io::Result<()> {
    fs::remove_file(path)
        .or_else(|_| set_read_only(path, false).and_then(|()| fs::remove_file(path)))
}

fn set_read_only(path: &Path, is_read_only: bool) -> io::Result<()> {
    let mut permissions = path.metadata()?.permissions();
    permissions.set_readonly(is_read_only);
    fs::set_permissions(path, permissions)
}

/// As [`replace`], but fails if the file exists.
pub fn create(path: &Path, content: &[u8]) -> Result<()> {
    let written =
        write_temporary(path, content).and_then(|f| Ok(f.persist_noclobber(path).map(drop)?));
    written.with_context(|| format!("cannot create {}", shown(path)))
}

/// Writes `content` to a temporary file in the folder of `path`, ready to be renamed to `path`.
fn write_temporary(path: &Path, content: &[u8]) -> Result<NamedTempFile> {
    let path = std::path::absolute(path)?;
    let folder = path.parent().context("it is not a file's name")?;
    fs::create_dir_all(folder)?;
    // `File::create_new` gives the usual permissions, where a temporary file's are private.
    let mut file = tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
    file.write_all(content)?;
    Ok(file)
}

/// A path as messages show it: relative to the current folder if it is inside that folder, and with
/// `/` as the separator on every system.
pub fn shown(path: &Path) -> String {
    let path = dunce::simplified(path);
    let inside = env::current_dir().ok().and_then(|here| {
        // A path may reach the current folder through a link, as every temporary one does on macOS.
        let by_link = || {
            let here = here.canonicalize().ok()?;
            let is_here = |up: &&Path| up.canonicalize().is_ok_and(|up| up == here);
            path.strip_prefix(path.ancestors().find(is_here)?).ok()
        };
        path.strip_prefix(&here).ok().or_else(by_link)
    });
    let inside = inside.filter(|rest| !rest.as_os_str().is_empty());
    inside.unwrap_or(path).to_string_lossy().replace(MAIN_SEPARATOR, "/")
}

/// The path's extension in lower case, or an empty string if it has none.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Whether `name` is, on every system, the name of a visible file with no folder part.
pub fn is_plain_name(name: &str) -> bool {
    let is_special = |c: char| c.is_control() || r#"/\:*?"<>|"#.contains(c);
    !name.is_empty() && !name.starts_with('.') && !name.contains(is_special)
}

/// Whether this is a hidden file, or an editor's backup or lock.
pub fn is_editor_file(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.starts_with('.') || name.ends_with(['~', '#'])
}

/// When a file was last written.
pub fn modified(file: &Path) -> Option<SystemTime> {
    file.metadata().ok()?.modified().ok()
}

/// The entries of a folder. A folder that cannot be read has none.
pub fn entries(folder: &Path) -> impl Iterator<Item = fs::DirEntry> + use<> {
    folder.read_dir().into_iter().flatten().flatten()
}

/// Every file at or below a path, sorted by name. Skips `.git`, the `target` folder, and any other
/// build folder that has a `CACHEDIR.TAG`.
pub fn all_under(path: &Path, target: &Path) -> impl Iterator<Item = PathBuf> {
    let is_wanted = move |entry: &walkdir::DirEntry| {
        let is_build = || entry.path() == target || entry.path().join("CACHEDIR.TAG").exists();
        entry.file_name() != ".git" && !(entry.file_type().is_dir() && is_build())
    };
    let entries = WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter();
    let files =
        entries.filter_entry(is_wanted).flatten().filter(|entry| !entry.file_type().is_dir());
    files.map(walkdir::DirEntry::into_path)
}

/// Parses the prerequisites of the first rule in a Makefile, such as a compiler's `.d` file. A
/// backslash escapes only a space, a `#` or a newline. Any other backslash is part of a Windows
/// path.
pub fn prerequisites(rule: &str) -> Vec<String> {
    // An escaped space becomes NUL until the rule has been split into words.
    let rule = rule.replace("\\\n", " ").replace("\\ ", "\0");
    let name = |word: &str| word.replace('\0', " ").replace("\\#", "#").replace("$$", "$");
    rule.lines().take(1).flat_map(str::split_ascii_whitespace).skip(1).map(name).collect()
}

#[test]
fn a_windows_path_keeps_its_backslashes() {
    let rule = "built: C:\\new\\it's.cpp \\\n C:\\my\\ files\\\\#1$$.h\n";
    assert_eq!(prerequisites(rule), [r"C:\new\it's.cpp", r"C:\my files\#1$.h"]);
}
