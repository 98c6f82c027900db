//! How `read!` finds the way to read a type.

use super::*;
use proconio::source::Readable;

/// Tokens as bytes, which spares checking that each is UTF-8.
pub trait Words {
    fn word(&mut self) -> Option<&[u8]>;

    /// Lets `read` try the bytes at hand from the next token on, without a copy. It answers with a
    /// value and the bytes that it used. Unless a space follows those, nothing is read.
    fn quick<T>(&mut self, _read: impl FnOnce(&[u8]) -> Option<(T, usize)>) -> Option<T> {
        None
    }
}

/// What this crate reads by itself.
pub trait Read<W> {
    type Output;
    fn read(words: &mut W) -> Self::Output;
}

/// `Of::<T>::read` is the function below if `T` has `Read`, and otherwise that of `Other`.
pub struct Of<T>(T);

impl<T: Read<Input>> Of<T> {
    #[inline(always)]
    pub fn read<W>(input: &mut W) -> <T as Read<W>>::Output
    where
        T: Read<W>,
    {
        <T as Read<W>>::read(input)
    }
}

pub trait Other<T> {
    fn read<R: BufRead>(input: &mut Input<R>) -> T::Output
    where
        T: Readable,
    {
        T::read(input)
    }
}

impl<T> Other<T> for Of<T> {}

#[inline(always)]
pub fn token(words: &mut impl Words, wanted: impl Display) -> &[u8] {
    words.word().unwrap_or_else(move || ended(wanted))
}

#[cold]
pub fn ended(wanted: impl Display) -> ! {
    reject(format_args!("expected {wanted}, but the input ended"))
}
