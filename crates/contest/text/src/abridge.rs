//! The snapshot of an output that is too large to store: its first and last lines, and digests that
//! show which ranges of lines have changed.

use fnv::FnvHasher;
use std::collections::VecDeque;
use std::fs::File;
use std::hash::Hasher;
use std::io::{BufRead, BufReader, Result, Seek};

/// How many lines are kept at each end of the output.
const KEPT_LINES: usize = 40;
/// A kept line is cut off after this many bytes.
const MAX_WIDTH: usize = 160;
/// The number of lines per digest is the least power of ten that needs at most this many digests.
/// So an output that grows only a little usually keeps its other digests.
const MAX_DIGESTS: u64 = 500;

pub struct Abridged {
    pub text: String,
    /// Whether the output's last line has no LF, which the digests do not show.
    pub lacks_line_end: bool,
}

/// Reads the output twice: to count its lines and keep those at its ends, and then to digest them.
pub fn abridge(mut output: BufReader<File>) -> Result<Abridged> {
    let mut first = Vec::new();
    let mut last = VecDeque::new();
    let mut count = 0;
    // The start of the current line. One extra byte shows whether the line is too long.
    let mut start = Vec::new();
    each_piece(&mut output, |piece, ends_line| {
        start.extend(piece.iter().take(MAX_WIDTH + 1 - start.len()));
        if ends_line {
            let line = shorten(&start);
            if first.len() < KEPT_LINES {
                first.push(line)
            } else {
                last.push_back(line)
            }
            last.drain(..last.len().saturating_sub(KEPT_LINES));
            start.clear();
            count += 1;
        }
    })?;

    // How many lines each digest covers.
    let step =
        (0..).map(|power| 10u64.pow(power)).find(|step| count <= step * MAX_DIGESTS).unwrap_or(1);
    let mut digests = Vec::new();
    let mut hasher = FnvHasher::default();
    let mut line = 0;
    let lacks_line_end = each_piece(&mut output, |piece, ends_line| {
        hasher.write(piece);
        line += u64::from(ends_line);
        if ends_line && (line % step == 0 || line == count) {
            let digest = std::mem::take(&mut hasher).finish();
            let first_line = (line - 1) / step * step + 1;
            digests.push(format!("lines {first_line} to {line}: {digest:016x}"));
        }
    })?;
    let first = first.join("\n");
    let last = Vec::from(last).join("\n");
    let digests = digests.join("\n");
    let text = format!("[abridged: {count} lines]\n{first}\n[…]\n{last}\n[digests]\n{digests}");
    Ok(Abridged { text, lacks_line_end })
}

/// The line without trailing white space, and cut off with "…" if it is over `MAX_WIDTH` bytes.
fn shorten(line: &[u8]) -> String {
    let more = if line.len() > MAX_WIDTH { "…" } else { "" };
    String::from_utf8_lossy(&line[..line.len().min(MAX_WIDTH)]).trim_end().to_owned() + more
}

/// Calls `take(piece, ends_line)` on the whole file, in pieces that never cross a line's end. If
/// the last line has no LF, `take` is given one, and the result is true.
fn each_piece(file: &mut BufReader<File>, mut take: impl FnMut(&[u8], bool)) -> Result<bool> {
    let mut is_mid_line = false;
    file.rewind()?;
    while let block @ [.., _] = file.fill_buf()? {
        for piece in block.split_inclusive(|&byte| byte == b'\n') {
            is_mid_line = !piece.ends_with(b"\n");
            take(piece, !is_mid_line);
        }
        let length = block.len();
        file.consume(length);
    }
    if is_mid_line {
        take(b"\n", true);
    }
    Ok(is_mid_line)
}
