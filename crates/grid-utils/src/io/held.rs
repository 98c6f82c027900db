//! Text that has left a reader and is still to be read.

/// A queue of characters. It is nearly always empty.
#[derive(Default)]
pub struct Held {
    text: String,
    /// The text before this byte has been read.
    start: usize,
}

impl Held {
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.start == self.text.len()
    }

    pub fn unread(&self) -> &str {
        &self.text[self.start..]
    }

    pub fn skip(&mut self, bytes: usize) {
        self.start += bytes;
    }

    pub fn push(&mut self, text: &str) {
        if self.is_empty() {
            *self = Held::default();
        }
        self.text.push_str(text);
    }

    /// Keeps a word that has been read, so that it can be lent out.
    pub fn keep(&mut self, word: String) -> &str {
        (self.start, self.text) = (word.len(), word + self.unread());
        &self.text[..self.start]
    }
}
