//! `Line` and `Picture`, the types for `read!` whose input depends on line breaks.

use super::read::Read;
use super::reject::ended;
use super::rows::{allocate, checked, decode};
use super::Input;
use crate::{require, Cell, Grid, Size};
use std::{io::BufRead, iter, marker::PhantomData};

/// Reads a line as a `String`, with its spaces and without its line break. After a token, it reads
/// the rest of that line without one leading space. If that rest is blank, it reads the next line.
///
/// ```
/// use grid_utils::{read, Input, Line};
///
/// read!(from &mut Input::from("2\r\n a b\r\n\r\n"), n: usize, lines: [Line; n]);
/// assert_eq!(lines, [" a b", ""]);
/// ```
pub enum Line {}

impl Read for Line {
    type Output = String;
    fn read<R: BufRead>(input: &mut Input<R>) -> String {
        input.line().unwrap_or_else(|| ended("a line"))
    }
}

/// Reads a [`Grid`] whose size is not given. It skips blank lines, and then reads rows up to the
/// next blank line or the end of the input. If a space is a valid cell, short rows are padded with
/// spaces.
///
/// Trailing spaces do not make the grid wider. A picture whose rows are all equally long and end in
/// a space is rejected, since its last column may or may not be meant. Read such rows with
/// [`Line`].
pub struct Picture<T>(PhantomData<T>);

impl<T: Cell> Read for Picture<T> {
    type Output = Grid<T>;
    fn read<R: BufRead>(input: &mut Input<R>) -> Grid<T> {
        let lines = iter::from_fn(|| input.line()).skip_while(|line| line.trim().is_empty());
        let rows: Vec<String> = lines.take_while(|line| !line.trim().is_empty()).collect();
        // Whether a space is a valid cell.
        let has_spaces = T::accepts(b' ');
        let is_padded = |row: &String| row.ends_with(' ') && row.len() == rows[0].len();
        require!(
            !(has_spaces && !rows.is_empty() && rows.iter().all(is_padded)),
            "row 1 of the picture ends in a space, as all its rows do, so its width is unclear"
        );
        let rows: Vec<&str> =
            rows.iter().map(|row| if has_spaces { row.trim_end() } else { row.trim() }).collect();
        let cols = rows.iter().map(|row| row.len()).max().unwrap_or_else(|| ended("a row"));
        let size = Size::new(rows.len(), cols);
        let mut text = allocate(size);
        for row in rows {
            // A short row is padded if spaces are cells. Otherwise `checked` rejects it.
            let width = if has_spaces { row.len() } else { cols };
            text.extend(checked::<T>(row.as_bytes(), width, "cell"));
            text.resize(text.len() + cols - width, b' ');
        }
        decode(size, text)
    }
}

impl<T: Cell> Grid<T> {
    /// Reads the text as one [`Picture`]. O(cells).
    ///
    /// ```
    /// let grid = grid_utils::Grid::<char>::from_text("a b\nc");
    /// assert_eq!(grid.transpose().to_string(), "ac\n  \nb ");
    /// ```
    pub fn from_text(text: &str) -> Grid<T> {
        let mut input = Input::from(text);
        let grid = Picture::read(&mut input);
        input.finish();
        grid
    }
}
