//! Grids in aligned columns, for debugging.

use crate::Grid;
use std::fmt::Debug;

impl<T: Debug> Grid<T> {
    /// The cells as `{:?}` prints them, in aligned columns. `Some(x)` is shown as `x`, and `None` as
    /// `-`. O(cells).
    ///
    /// ```
    /// let costs = grid_utils::Grid::from_rows([[Some(7), None], [Some(100), Some(2)]]);
    /// assert_eq!(costs.table(), "  7 -\n100 2");
    /// ```
    #[must_use]
    pub fn table(&self) -> String {
        aligned(&self.map(|cell| {
            let text = format!("{cell:?}");
            if text == "None" {
                return "-".into();
            }
            let inner = text.strip_prefix("Some(").and_then(|rest| rest.strip_suffix(')'));
            inner.unwrap_or(&text).into()
        }))
    }
}

/// Joins the texts into lines, with each column right-aligned.
pub(crate) fn aligned(texts: &Grid<String>) -> String {
    let widths = texts.columns().map(|column| column.map(|text| text.chars().count()).max());
    let widths: Vec<usize> = widths.flatten().collect();
    let line = |row: &[String]| {
        let cells = row.iter().zip(&widths).map(|(text, width)| format!("{text:>width$}"));
        cells.collect::<Vec<_>>().join(" ")
    };
    texts.rows().map(line).collect::<Vec<_>>().join("\n")
}
