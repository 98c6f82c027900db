//! `Sums`, a table of two-dimensional prefix sums (a summed-area table).

use crate::{Area, Grid, Pos, Size};
use std::ops::{Add, Sub};
use std::{any::type_name, convert::TryInto};

/// The sums of a grid's rectangles, each in O(1). It is made by [`Grid::sums`].
#[derive(Clone, Debug)]
pub struct Sums<T>(PrefixSums<T>);

/// A table with one more row and column than the grid. The entry at `(row, col)` is the sum of the
/// cells in `(..row, ..col)`.
#[derive(Clone, Debug)]
enum PrefixSums<T> {
    /// Sums in the cells' own type.
    Plain(Grid<T>),
    /// Sums in `i128`, for integers whose sums might overflow `T`, with the conversion back.
    Wide(Grid<i128>, Narrow<T>),
}

type Widen<T> = fn(T) -> i128;
type Narrow<T> = fn(i128) -> Option<T>;

/// A number of which a grid has [`sums`](Grid::sums): an integer, a float, or a modular integer
/// such as ac-library-rs has. For a type of your own, write `impl Summand for Mine {}`.
///
/// `Kind` is inferred. It only keeps the impl for modular integers from conflicting with the
/// others.
pub trait Summand<Kind = ()>: Copy + Default + Add<Output = Self> + Sub<Output = Self> {
    /// The conversions to `i128` and back, for a narrower integer type.
    #[doc(hidden)]
    const WIDE: Option<(Widen<Self>, Narrow<Self>)> = None;
}

macro_rules! summands {
    ($($small:ty)*; $($other:ty)*) => {
        $(impl Summand for $small {
            const WIDE: Option<(Widen<Self>, Narrow<Self>)> = Some((|n| n as i128, |n| n.try_into().ok()));
        })*
        $(impl Summand for $other {})*
    };
}
summands!(i8 i16 i32 i64 isize u8 u16 u32 u64 usize; i128 u128 f32 f64 Pos);

/// This covers modular integers, the only numbers that convert from both `i128` and `u128`.
impl<T: Copy + Default + Add<Output = T> + Sub<Output = T> + From<i128> + From<u128>> Summand<i128>
    for T
{
}

impl<T> Grid<T> {
    /// The table of rectangle sums. O(cells).
    #[must_use]
    pub fn sums<Kind>(&self) -> Sums<T>
    where
        T: Summand<Kind>,
    {
        if let Some((widen, narrow)) = T::WIDE {
            // If the sum of the absolute values fits in `T`, then so does every rectangle's sum.
            if narrow(self.cells().iter().map(|&n| widen(n).abs()).sum()).is_none() {
                return Sums(PrefixSums::Wide(prefix_sums(self, widen), narrow));
            }
        }
        Sums(PrefixSums::Plain(prefix_sums(self, |cell| cell)))
    }
}

/// Builds the table of [`PrefixSums`], converting each cell with `value`.
fn prefix_sums<T: Copy, U: Copy + Default + Add<Output = U>>(
    grid: &Grid<T>,
    value: impl Fn(T) -> U,
) -> Grid<U> {
    let size = Size::new(grid.size().rows + 1, grid.size().cols + 1);
    let mut table = Vec::with_capacity(size.area());
    table.resize(size.cols, U::default());
    for row in grid.rows() {
        let mut row_sum = U::default();
        table.push(row_sum);
        for &cell in row {
            row_sum = row_sum + value(cell);
            table.push(table[table.len() - size.cols] + row_sum);
        }
    }
    Grid::from_vec(size, table)
}

impl<T: Copy + Sub<Output = T>> Sums<T> {
    /// The sum of the cells in `area`. O(1).
    ///
    /// # Panics
    /// If `area` is not wholly inside the grid, or the sum overflows the integer type `T`.
    #[track_caller]
    pub fn over(&self, area: impl Area) -> T {
        match &self.0 {
            PrefixSums::Plain(table) => rectangle_sum(table, area),
            PrefixSums::Wide(table, narrow) => {
                let sum = rectangle_sum(table, area);
                let kind = type_name::<T>();
                let Some(sum) = narrow(sum) else {
                    panic!("the sum {} overflows {}; map the grid to a wider type first", sum, kind)
                };
                sum
            }
        }
    }
}

/// The sum over `area`, by inclusion-exclusion on the four corners in a table of prefix sums.
#[track_caller]
fn rectangle_sum<T: Copy + Sub<Output = T>>(table: &Grid<T>, area: impl Area) -> T {
    let (start, end) = area.corners(Size::new(table.size().rows - 1, table.size().cols - 1));
    let left_of = |col| table[Pos::new(end.row, col)] - table[Pos::new(start.row, col)];
    left_of(end.col) - left_of(start.col)
}
