//! Text as a judge would have it, however it was saved.

use std::io::{self, Read};
use std::mem;

const BLOCK: usize = 1 << 16;

/// Hands over UTF-8 text a block at a time, without its byte-order mark and with LF for CRLF.
pub fn each_block(
    file: &mut dyn Read,
    take: &mut dyn FnMut(&str) -> io::Result<()>,
) -> io::Result<()> {
    let (mut bytes, mut is_first) = (Vec::new(), true);
    loop {
        let is_last = file.take(BLOCK as u64).read_to_end(&mut bytes)? < BLOCK;
        // The last character may be cut off, or be the CR of a CRLF, so it waits for the next block.
        let mut whole = bytes.iter().rposition(|byte| byte & 0xc0 != 0x80).unwrap_or(bytes.len());
        whole -= usize::from(bytes[..whole].ends_with(b"\r"));
        let rest = bytes.split_off(if is_last { bytes.len() } else { whole });
        let text = String::from_utf8(mem::replace(&mut bytes, rest));
        let text = text.map_err(|_| io::ErrorKind::InvalidData)?;
        let text =
            if mem::take(&mut is_first) { text.trim_start_matches('\u{feff}') } else { &text };
        match text.contains('\r') {
            true => take(&text.replace("\r\n", "\n"))?,
            false => take(text)?,
        }
        if is_last {
            return Ok(());
        }
    }
}

/// The text with LF for each CR.
pub fn without_returns(text: &str) -> String {
    text.replace('\r', "\n")
}

/// Where each line ends, which is after its LF if it has one.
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
