//! A text that is indexed by line.

use crate::excerpt;
use std::{fs, ops::Range, path::Path};

/// A larger file could not be searched in time.
pub const MAX_FILE_SIZE: u64 = 8 << 20;

pub struct IndexedText {
    pub bytes: Vec<u8>,
    /// The byte offset at which each line ends.
    line_ends: Vec<usize>,
}

impl IndexedText {
    pub fn new(bytes: Vec<u8>) -> IndexedText {
        IndexedText { line_ends: contest_text::line_ends(&bytes), bytes }
    }

    /// `None` if the file is too large or cannot be read.
    pub fn read(file: &Path) -> Option<IndexedText> {
        if excerpt::size(file) > MAX_FILE_SIZE {
            return None;
        }
        fs::read(file).ok().map(IndexedText::new)
    }

    pub fn line_count(&self) -> usize {
        self.line_ends.len()
    }

    /// The byte offset at which this line starts. For a line past the last, the end of the text.
    pub fn start(&self, line: usize) -> usize {
        self.line_ends[..line.min(self.line_count())].last().copied().unwrap_or(0)
    }

    pub fn byte_range(&self, lines: &Range<usize>) -> Range<usize> {
        self.start(lines.start)..self.start(lines.end)
    }

    pub fn is_blank(&self, line: usize) -> bool {
        self.bytes[self.byte_range(&(line..line + 1))] == *b"\n"
    }

    /// How many lines at the start of this text are also at the start of `other`.
    pub fn common_lines(&self, other: &[u8]) -> usize {
        self.line_ends.partition_point(|&end| other.starts_with(&self.bytes[..end]))
    }
}
