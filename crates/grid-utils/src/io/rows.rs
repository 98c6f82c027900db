//! Reading a [`Grid`] of a known size.

use super::*;
use proconio::source::{Readable, RuntimeReadable, Source};

const MOST_CELLS: usize = 1 << 30;
const BLOCK: usize = 128;

impl<W: Words, T: Cell> Read<W> for Grid<T> {
    type Output = Grid<T>;
    #[inline]
    fn read(words: &mut W) -> Grid<T> {
        let size = Of::<Size>::read(words);
        Grid::read_sized(words, size)
    }
}

impl<T: Cell> Grid<T> {
    /// Reads the rows of a grid whose size is known, as `Grid<T>[rows, cols]` does in `read!`. That
    /// is O(cells). Memory grows with the rows that arrive, not with the size claimed, and a grid of
    /// over 2³⁰ cells is rejected.
    ///
    /// ```
    /// use grid_utils::{Count, Grid, Input, Size};
    /// use proconio::input;
    ///
    /// let text = Input::from("2 ab cd");
    /// input! { from text, n: Count, square: with Grid::<char>::sized(Size::new(n, n)) }
    /// assert_eq!(square.transpose().to_string(), "ac\nbd");
    /// ```
    pub fn sized(size: Size) -> impl RuntimeReadable<Output = Grid<T>> {
        Rows(size, PhantomData)
    }

    #[doc(hidden)]
    #[inline]
    pub fn read_sized(words: &mut impl Words, size: Size) -> Grid<T> {
        let (area, seen, mut cells) = (area(size), &mut 0, Vec::new());
        if (1..=BLOCK).contains(&area) {
            let mut block = [0; 2 * BLOCK];
            if words.quick(|bytes| gather::<T>(bytes, size, &mut block)).is_some() {
                cells = Vec::with_capacity(BLOCK);
                decode::row(&block[..BLOCK], BLOCK, seen, &mut cells);
                cells.truncate(area);
            }
        }
        while cells.len() < area {
            decode::row(token(words, "a row"), size.cols, seen, &mut cells);
        }
        Grid::from_vec(size, cells)
    }

    /// The numbers that a grid of digits stands for. Any other cell is [`reject`](crate::reject)ed.
    /// O(cells).
    #[must_use]
    pub fn digits(&self) -> Grid<i64> {
        self.map(|cell| {
            let digit = cell.to_char().to_digit(10);
            require!(digit.is_some(), "expected a digit, found {:?}", cell.to_char());
            digit.unwrap_or(0).into()
        })
    }
}

pub fn area(size: Size) -> usize {
    let area = size.rows.saturating_mul(size.cols);
    require!(area <= MOST_CELLS, "a {size} grid has over 2^30 cells");
    area
}

/// Reads `rows cols` and then a token for each cell, as a [`Grid`]. `T` is anything that `input!`
/// reads, such as `i64`, `f64` or `Usize1`. Its limits are those of [`Grid::sized`].
pub struct Matrix<T>(Size, PhantomData<T>);

impl<T: Readable> Matrix<T> {
    /// Reads the cells of a grid whose size is known, as `Matrix<T>[rows, cols]` does in `read!`.
    /// O(bytes).
    pub fn sized(size: Size) -> impl RuntimeReadable<Output = Grid<T::Output>> {
        Matrix::<T>(size, PhantomData)
    }

    #[doc(hidden)]
    pub fn read_sized<R: BufRead>(input: &mut Input<R>, size: Size) -> Grid<T::Output> {
        matrix(size, || T::read(input))
    }
}

/// A grid of tokens. Bytes among them are numbers, and are printed so.
fn matrix<T>(size: Size, mut cell: impl FnMut() -> T) -> Grid<T> {
    let mut cells = Vec::new();
    for _ in 0..area(size) {
        cells.push(cell());
    }
    let mut grid = Grid::from_vec(size, cells);
    grid.has_numbers.0 = std::any::type_name::<T>() == "u8";
    grid
}

impl<W: Words> Read<W> for Matrix<Int> {
    type Output = Grid<i64>;
    fn read(words: &mut W) -> Grid<i64> {
        matrix(<Size as Read<W>>::read(words), || <Int as Read<W>>::read(words))
    }
}

impl<T: Readable> Readable for Matrix<T> {
    type Output = Grid<T::Output>;
    fn read<R: BufRead, S: Source<R>>(source: &mut S) -> Self::Output {
        Self::sized(<Size as Readable>::read(source)).read(source)
    }
}

impl<T: Readable> RuntimeReadable for Matrix<T> {
    type Output = Grid<T::Output>;
    fn read<R: BufRead, S: Source<R>>(self, source: &mut S) -> Self::Output {
        matrix(self.0, || T::read(source))
    }
}

struct Rows<T>(Size, PhantomData<T>);

impl<T: Cell> RuntimeReadable for Rows<T> {
    type Output = Grid<T>;
    fn read<R: BufRead, S: Source<R>>(self, source: &mut S) -> Grid<T> {
        Grid::read_sized(&mut words(source), self.0)
    }
}

/// Gathers the short rows of a small grid, to be decoded as one block of fixed length. Row by
/// row, each loop would end where the processor cannot predict, which slows Coil Judge by a sixth.
#[inline(always)]
fn gather<T: Cell>(bytes: &[u8], size: Size, block: &mut [u8]) -> Option<((), usize)> {
    let (cols, mut at) = (size.cols, 0);
    let stride = cols + 1 + usize::from(*bytes.get(cols)? == b'\r');
    for row in bytes.get(..size.rows * stride)?.chunks_exact(stride) {
        (is_space(row[cols]) & is_space(row[stride - 1])).then_some(())?;
        decode::copy(&row[..cols], &mut block[at..]);
        at += cols;
    }
    block[at..][..BLOCK].fill(bytes[0]);
    let bad =
        block[..BLOCK].iter().fold(false, |bad, &it| bad | (it as i8 <= 32) | !T::accepts(it));
    (!bad).then_some(((), (size.rows - 1) * stride + cols))
}
