//! The snapshot of a large output: its start, its end, and digests that say which lines changed.

use fnv::FnvHasher;
use std::collections::VecDeque;
use std::fs::File;
use std::hash::Hasher;
use std::io::{BufRead, BufReader, Result, Seek};

const KEPT_LINES: usize = 40;
const MAX_WIDTH: usize = 160;
/// At most this many digests. A digest covers a power of ten of lines, so that an output which
/// only grows a little keeps its other digests.
const MAX_DIGESTS: u64 = 500;

pub struct Abridged {
    pub text: String,
    /// Whether the output's last line has no line end, which the digests do not show.
    pub lacks_line_end: bool,
}

pub fn abridge(mut output: BufReader<File>) -> Result<Abridged> {
    let (mut first, mut last, mut count) = (Vec::new(), VecDeque::new(), 0);
    let mut start = Vec::new();
    each_piece(&mut output, |piece, ends_line| {
        start.extend(piece.iter().take(MAX_WIDTH + 1 - start.len()));
        if ends_line {
            let more = if start.len() > MAX_WIDTH { "…" } else { "" };
            let line =
                String::from_utf8_lossy(&start[..start.len().min(MAX_WIDTH)]).trim_end().to_owned()
                    + more;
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

    let step =
        (0..).map(|power| 10u64.pow(power)).find(|step| count <= step * MAX_DIGESTS).unwrap_or(1);
    let (mut digests, mut hasher, mut line) = (Vec::new(), FnvHasher::default(), 0);
    let lacks_line_end = each_piece(&mut output, |piece, ends_line| {
        hasher.write(piece);
        line += u64::from(ends_line);
        if ends_line && (line % step == 0 || line == count) {
            let digest = std::mem::take(&mut hasher).finish();
            digests
                .push(format!("lines {} to {line}: {digest:016x}", (line - 1) / step * step + 1));
        }
    })?;
    let (first, last, digests) = (first.join("\n"), Vec::from(last).join("\n"), digests.join("\n"));
    let text = format!("[abridged: {count} lines]\n{first}\n[…]\n{last}\n[digests]\n{digests}");
    Ok(Abridged { text, lacks_line_end })
}

/// Hands over a file in pieces, none of which runs past the end of a line. Says whether
/// the last line had to be given its end.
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
