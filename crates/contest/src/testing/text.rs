//! Turns what a program printed into the text of a snapshot.
//!
//! insta trims white space from the end of a snapshot, and insta and Git both change line ends. An
//! *exact* snapshot escapes those bytes with `⟦…⟧`, so that no difference is lost. A *loose* snapshot,
//! as early releases wrote them, has no escapes.

use crate::files;
use anyhow::Result;
use contest_text::abridge;
use std::path::{Path, PathBuf};

/// A larger output is abridged, which keeps every snapshot under 64 KiB.
const MAX_UNABRIDGED_BYTES: u64 = 60 << 10;
/// Marks the end of an output. It is left out in the usual case, where the output ends with one
/// newline that follows no other white space.
const END: &str = "⟦end⟧";
/// The snapshot of an accepted output that differs between runs. An output's own `⟦` is doubled, so no
/// output has this text.
pub const VARIES: &str = "⟦varies⟧";

/// What one run printed.
pub struct Output {
    /// The file that has its stdout.
    pub file: PathBuf,
    /// What the snapshot has after the output, such as an error message or an exit status.
    pub ending: String,
}

impl Output {
    /// The text for an exact snapshot. No other output has the same text, and neither insta nor Git
    /// would alter it. A large output is abridged.
    pub fn exact(&self) -> Result<String> {
        if !self.is_large()? {
            let text = escape(&[files::read(&self.file)?, self.ending.clone().into()].concat());
            if text.len() as u64 <= MAX_UNABRIDGED_BYTES {
                return Ok(text);
            }
        }
        let abridged = abridge(files::open(&self.file)?)?;
        let end = if abridged.lacks_line_end { END } else { "" };
        Ok(tidy(&format!("{}\n{end}{}", abridged.text, self.ending)))
    }

    /// The text to compare with `stored`, the text of a loose snapshot.
    pub fn loose(&self, stored: &str) -> Result<String> {
        // A loose snapshot may have a large output in full, and is then compared in full.
        let is_stored_whole =
            stored.len() as u64 > MAX_UNABRIDGED_BYTES / 2 && !stored.starts_with("[abridged: ");
        let text = if self.is_large()? && !is_stored_whole {
            abridge(files::open(&self.file)?)?.text + "\n"
        } else {
            String::from_utf8_lossy(&files::read(&self.file)?).into()
        };
        Ok(tidy(&(text + &self.ending)))
    }

    fn is_large(&self) -> Result<bool> {
        Ok(self.file.metadata()?.len() > MAX_UNABRIDGED_BYTES)
    }
}

/// Removes from panic messages what differs between runs or machines: the thread's id, and the
/// folders above a dependency's own.
pub fn normalise_panics(stderr: &str) -> String {
    let lines = stderr.split_inclusive('\n');
    lines.map(|line| normalise_panic_line(line).unwrap_or(line.into())).collect()
}

/// `None` unless the line has the form `thread 'NAME' (ID) panicked at LOCATION`. The id is optional.
fn normalise_panic_line(line: &str) -> Option<String> {
    let (name_and_id, location) = line.strip_prefix("thread '")?.split_once(" panicked at ")?;
    let location = location.replace('\\', "/");
    // An absolute path is cut so that it starts with the crate's folder, which is above `src`.
    let start = if Path::new(&location).has_root() {
        location[..location.rfind("/src/")?].rfind('/')? + 1
    } else {
        0
    };
    let (name, _id) = name_and_id.rsplit_once('\'')?;
    Some(format!("thread '{}' panicked at {}", name, &location[start..]))
}

/// The text as insta would store it.
pub fn tidy(text: &str) -> String {
    text.trim_end().replace("\r\n", "\n")
}

/// Escapes carriage returns and invalid UTF-8 as `⟦XX⟧`, doubles `⟦`, and marks an unusual [`END`].
fn escape(bytes: &[u8]) -> String {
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
        outputs.map(|pieces| pieces.concat()).unique().map(|bytes| escape(&bytes)).collect_vec();
    assert!(texts.iter().all_unique() && texts.iter().all(|text| *text == tidy(text)));
    assert_eq!(escape(b"1\n2\n"), "1\n2");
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
