//! Reading where line breaks matter.

use super::*;

/// Reads a line as a `String`, with its spaces and without its end. After a token it reads the rest
/// of that line, less one space, or the next line if that rest is blank.
///
/// ```
/// use grid_utils::{read, Input, Line};
///
/// read!(from &mut Input::from("2\r\n a b\r\n\r\n"), n: usize, lines: [Line; n]);
/// assert_eq!(lines, [" a b", ""]);
/// ```
pub enum Line {}

impl<R: BufRead> Read<Input<R>> for Line {
    type Output = String;
    fn read(input: &mut Input<R>) -> String {
        input.line().unwrap_or_else(|| ended("a line"))
    }
}

/// Reads a [`Grid`] that has no sizes: the lines up to a blank one or the end, after any that are
/// blank. If a space is a cell, short rows are filled up with spaces.
pub struct Picture<T>(PhantomData<T>);

impl<R: BufRead, T: Cell> Read<Input<R>> for Picture<T> {
    type Output = Grid<T>;
    fn read(input: &mut Input<R>) -> Grid<T> {
        let lines = std::iter::from_fn(|| input.line()).skip_while(|line| line.trim().is_empty());
        let rows: Vec<String> = lines.take_while(|line| !line.trim().is_empty()).collect();
        let has_spaces = T::accepts(b' ');
        let rows: Vec<&str> =
            rows.iter().map(|row| if has_spaces { row } else { row.trim() }).collect();
        let cols = rows.iter().map(|row| row.len()).max().unwrap_or_else(|| ended("a row"));
        let (size, seen, mut cells) = (Size::new(rows.len(), cols), &mut 0, Vec::new());
        area(size);
        for row in rows {
            let padding = " ".repeat(if has_spaces { cols - row.len() } else { 0 });
            decode::row([row, &padding].concat().as_bytes(), cols, seen, &mut cells);
        }
        Grid::from_vec(size, cells)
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

impl<R: BufRead> Input<R> {
    fn line(&mut self) -> Option<String> {
        let line = self.rest_of_line()?;
        match mem::take(&mut self.is_after_token) {
            true if line.trim().is_empty() => self.rest_of_line(),
            true => Some(line.strip_prefix([' ', '\t']).unwrap_or(&line).into()),
            false => Some(line),
        }
    }

    /// A line ends in LF, CRLF or CR.
    fn rest_of_line(&mut self) -> Option<String> {
        let length =
            (0..).find(|&ahead| self.byte(ahead).map_or(true, |it| b"\r\n".contains(&it)))?;
        let end = match self.byte(length) {
            Some(b'\r') if self.byte(length + 1) == Some(b'\n') => 2,
            other => usize::from(other.is_some()),
        };
        let line = text(&self.take(length + end)[..length]);
        (length + end > 0).then(|| line.trim_start_matches('\u{feff}').into())
    }

    /// Waits for the byte that is this far ahead.
    fn byte(&mut self, ahead: usize) -> Option<u8> {
        self.ahead(ahead).first().copied()
    }
}
