//! Turning words into cells. The loops have no early exit, so that they become vector code. With
//! one, `grid-maze` is 7% slower.

use super::*;

#[inline(always)]
pub fn all_known<T: Cell>(bytes: &[u8]) -> bool {
    bytes.iter().fold(0, |bad, &b| bad | !T::accepts(b) as u8) == 0
}

/// Appends the cells of a word, which must have `width` of them. `what` names one in messages.
#[inline]
pub fn word<T: Cell>(word: &[u8], width: usize, what: &str, cells: &mut Vec<T>) {
    if word.len() != width || !all_known::<T>(word) {
        refuse::<T>(word, width, what);
    }
    cells.extend(word.iter().map(|&byte| T::from_byte(byte)));
}

/// As [`word`], for a row. `seen` is as for [`Cell::check`].
#[inline]
pub fn row<T: Cell>(row: &[u8], width: usize, seen: &mut u8, cells: &mut Vec<T>) {
    word(row, width, "cell", cells);
    T::check(row, seen);
}

/// Decodes a whole block, unless a byte is unknown. For short words this beats [`word`], whose
/// loops end at a point that the processor cannot predict, which slows Coil Judge by a sixth.
#[inline(never)]
pub fn block<T: Cell, const N: usize>(bytes: &[u8; N], cells: &mut [T; N]) -> bool {
    let known = all_known::<T>(bytes);
    if known {
        for i in 0..N {
            cells[i] = T::from_byte(bytes[i]);
        }
    }
    known
}

/// Copies to the start of `to`. From 4 to 16 bytes go as four overlapping pieces of 4, with no branch
/// on the length. `memcpy` has such branches, and with it Coil Judge is 6% slower.
#[inline(always)]
pub fn copy(from: &[u8], to: &mut [u8]) {
    #[inline(never)] // or the compiler merges both ways into one call
    fn any_length(from: &[u8], to: &mut [u8]) {
        to.copy_from_slice(from);
    }
    let (length, to) = (from.len(), &mut to[..from.len()]);
    if !(4..=16).contains(&length) {
        return any_length(from, to);
    }
    let (second, last) = (length / 8 * 4, length - 4);
    for at in [0, second, last - second, last] {
        to[at..at + 4].copy_from_slice(&from[at..at + 4]);
    }
}

/// Rejects a word for an unknown character, or else for its width.
#[cold]
pub fn refuse<T: Cell>(word: &[u8], width: usize, what: &str) -> ! {
    let unknown = |&c: &char| !c.is_ascii() || !T::accepts(c as u8);
    match text(word).chars().find(unknown) {
        Some(symbol) => unexpected(format_args!("a {what} in place of {symbol:?}"), word),
        None => unexpected(format_args!("a word of {width} {what}(s)"), word),
    }
}
