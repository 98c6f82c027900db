//! Turning words into cells. The loops have no early exit, so that they become vector code.

use super::input::{is_ascii_space, text};
use super::reject::unexpected;
use crate::{Cell, Size};

/// A small grid has at most this many columns, and this many cells.
pub const WIDEST: usize = 16;
pub const SMALL: usize = 128;

#[inline(always)]
fn all_known<T: Cell>(bytes: &[u8]) -> bool {
    bytes.iter().fold(0, |bad, &byte| bad | u8::from(!T::accepts(byte))) == 0
}

/// Appends the cells of a word, which must have `width` of them. `what` names one in messages.
#[inline]
pub fn word<T: Cell>(word: &[u8], width: usize, what: &str, cells: &mut Vec<T>) {
    if word.len() != width || !all_known::<T>(word) {
        refuse::<T>(word, width, what);
    }
    cells.extend(word.iter().map(|&byte| T::from_byte(byte)));
}

/// Packs the rows of a small grid into `N` bytes of a buffer that has room for twice as many, and
/// fills the rest of those with its first byte. Returns where the last row ends, if all rows have arrived and have the right width.
///
/// A loop over a short row ends where the processor cannot predict. Packing and then decoding a
/// fixed number of bytes avoids that, and gains on any input of many small grids or short moves.
#[inline(always)]
pub fn pack<const N: usize>(bytes: &[u8], size: Size, packed: &mut [u8]) -> Option<usize> {
    let Size { rows, cols } = size;
    (cols <= WIDEST && rows <= N && (1..=N).contains(&(rows * cols))).then_some(())?;
    let stride = cols + 1 + usize::from(*bytes.get(cols)? == b'\r');
    let mut are_ends_spaces = true;
    for row in 0..rows {
        // Too much is copied, and the next row or the filler writes over the rest.
        let text = bytes.get(row * stride..row * stride + WIDEST + 2)?;
        are_ends_spaces &= is_ascii_space(text[cols]) & is_ascii_space(text[stride - 1]);
        packed[row * cols..][..WIDEST].copy_from_slice(&text[..WIDEST]);
    }
    packed[rows * cols..][..N].fill(bytes[0]);
    are_ends_spaces.then_some((rows - 1) * stride + cols)
}

/// Decodes the first `N` packed bytes, and says whether all are visible and known. If this is
/// inlined, the compiler does not make vector code of it.
#[inline(never)]
pub fn unpack<T: Cell, const N: usize>(packed: &[u8], cells: &mut [T; N]) -> bool {
    let packed = &packed[..N];
    let is_bad = |byte: u8| (byte as i8 <= 32) | !T::accepts(byte);
    if packed.iter().fold(0, |bad, &byte| bad | u8::from(is_bad(byte))) != 0 {
        return false;
    }
    T::check(packed, &mut 0);
    for at in 0..N {
        cells[at] = T::from_byte(packed[at]);
    }
    true
}

/// Rejects a word for an unknown character, or else for its width.
#[cold]
fn refuse<T: Cell>(word: &[u8], width: usize, what: &str) -> ! {
    let unknown = |&c: &char| !c.is_ascii() || !T::accepts(c as u8);
    match text(word).chars().find(unknown) {
        Some(symbol) => unexpected(format_args!("a {what} in place of {symbol:?}"), word),
        None => unexpected(format_args!("a word of {width} {what}(s)"), word),
    }
}
