//! What a program printed, as the text of a snapshot.

use crate::files;
use anyhow::Result;
use contest_text::abridge;
use std::path::{Path, PathBuf};

/// A larger output is abridged, which keeps every snapshot under 64 KiB.
const MAX_UNABRIDGED_BYTES: u64 = 60 << 10;
/// Marks where an output ends, unless that is with a word and one line end.
const END: &str = "⟦end⟧";
/// The snapshot of a right output that differs between runs. An output's own `⟦` is doubled, so no
/// output has this text.
pub const VARIES: &str = "⟦varies⟧";

pub struct Output {
    pub file: PathBuf,
    /// What the snapshot has after the output, such as an error message or an exit status.
    pub ending: String,
}

impl Output {
    /// A text that no other output has, and that neither insta nor Git would tidy.
    pub fn exact(&self) -> Result<String> {
        if !self.is_large()? {
            let text = exact(&[files::read(&self.file)?, self.ending.clone().into()].concat());
            if text.len() as u64 <= MAX_UNABRIDGED_BYTES {
                return Ok(text);
            }
        }
        let abridged = abridge(files::open(&self.file)?)?;
        let end = if abridged.lacks_line_end { END } else { "" };
        Ok(tidy(&format!("{}\n{end}{}", abridged.text, self.ending)))
    }

    /// The text to compare with a snapshot that is not marked as exact.
    pub fn loose(&self, stored: &str) -> Result<String> {
        let is_stored_whole =
            stored.len() as u64 > MAX_UNABRIDGED_BYTES / 2 && !stored.starts_with("[abridged: ");
        let text = match self.is_large()? && !is_stored_whole {
            true => abridge(files::open(&self.file)?)?.text + "\n",
            false => String::from_utf8_lossy(&files::read(&self.file)?).into(),
        };
        Ok(tidy(&(text + &self.ending)))
    }

    fn is_large(&self) -> Result<bool> {
        Ok(self.file.metadata()?.len() > MAX_UNABRIDGED_BYTES)
    }
}

/// A panic's message without what differs between runs or machines: the thread's id, and the folder
/// that holds someone else's crate.
pub fn normalise_panics(stderr: &str) -> String {
    let normalise_panics = |line: &str| {
        let (thread, place) = line.strip_prefix("thread '")?.split_once(" panicked at ")?;
        let place = place.replace('\\', "/");
        let start = match Path::new(&place).has_root() {
            true => place[..place.rfind("/src/")?].rfind('/')? + 1,
            false => 0,
        };
        Some(format!("thread '{}' panicked at {}", thread.rsplit_once('\'')?.0, &place[start..]))
    };
    stderr.split_inclusive('\n').map(|line| normalise_panics(line).unwrap_or(line.into())).collect()
}

/// The text as insta would store it.
pub fn tidy(text: &str) -> String {
    text.trim_end().replace("\r\n", "\n")
}

fn exact(bytes: &[u8]) -> String {
    let mut text = String::new();
    for chunk in bytes.utf8_chunks() {
        text += &chunk.valid().replace('⟦', "⟦⟦").replace('\r', "⟦0D⟧");
        text.extend(chunk.invalid().iter().map(|byte| format!("⟦{byte:02X}⟧")));
    }
    match text.strip_suffix('\n') {
        Some(lines) if lines == lines.trim_end() => lines.into(),
        _ => text + END,
    }
}

#[test]
fn no_two_outputs_have_one_text_and_none_is_tidied() {
    use itertools::Itertools;
    let pieces: [&[u8]; 9] =
        [b"", b"a", b" ", b"\n", b"\r", b"\xfe", b"\xff", "⟦FF⟧".as_bytes(), END.as_bytes()];
    let outputs = itertools::repeat_n(pieces, 4).multi_cartesian_product();
    let texts =
        outputs.map(|pieces| pieces.concat()).unique().map(|bytes| exact(&bytes)).collect_vec();
    assert!(texts.iter().all_unique() && texts.iter().all(|text| *text == tidy(text)));
    assert_eq!(exact(b"1\n2\n"), "1\n2");
}

#[test]
fn a_panic_reads_the_same_on_every_run_and_machine() {
    let said =
        |id, place| format!("\nthread 'main'{id} panicked at {place}/src/lib.rs:1:2:\nno (7)\n");
    assert_eq!(normalise_panics(&said(" (4711)", "crates/p")), said("", "crates/p"));
    assert_eq!(
        normalise_panics(&said(" (8)", "/home/registry/src/index/io-0.5.0")),
        said("", "io-0.5.0")
    );
}
