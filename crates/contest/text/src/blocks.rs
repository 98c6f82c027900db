//! Normalising text to what an online judge would have: no byte-order mark, and LF line ends.

use std::io::{self, Read};
use std::mem;

const BLOCK: usize = 1 << 16;

/// Passes a file's text to `take` a block at a time, without its byte-order mark and with each CRLF
/// replaced by LF. Fails with `InvalidData` if the file is not UTF-8.
pub fn each_block(
    file: &mut dyn Read,
    take: &mut dyn FnMut(&str) -> io::Result<()>,
) -> io::Result<()> {
    let mut bytes = Vec::new();
    let mut is_first = true;
    loop {
        let is_last = file.take(BLOCK as u64).read_to_end(&mut bytes)? < BLOCK;
        // Keep the last character for the next block, since it may be cut off or be the CR of a
        // CRLF. It starts at the last byte that is not a UTF-8 continuation byte. A CR before it is
        // kept too.
        let mut whole = bytes.iter().rposition(|byte| byte & 0xc0 != 0x80).unwrap_or(bytes.len());
        whole -= usize::from(bytes[..whole].ends_with(b"\r"));
        let rest = bytes.split_off(if is_last { bytes.len() } else { whole });
        let text = String::from_utf8(mem::replace(&mut bytes, rest));
        let text = text.map_err(|_| io::ErrorKind::InvalidData)?;
        let text =
            if mem::take(&mut is_first) { text.trim_start_matches('\u{feff}') } else { &text };
        if text.contains('\r') {
            take(&text.replace("\r\n", "\n"))?;
        } else {
            take(text)?;
        }
        if is_last {
            return Ok(());
        }
    }
}

/// The text with each CR replaced by LF.
pub fn cr_to_lf(text: &str) -> String {
    text.replace('\r', "\n")
}

/// The offset just past each line, including the line's LF if it has one.
pub fn line_ends(text: &[u8]) -> Vec<usize> {
    let mut end = 0;
    let lines = text.split_inclusive(|&byte| byte == b'\n');
    lines
        .map(|line| {
            end += line.len();
            end
        })
        .collect()
}
